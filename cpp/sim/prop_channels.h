// What can be read off a prop or a joint. Live attributes and recordings use the same rows.
#pragma once

#include <array>
#include <optional>
#include <span>
#include <string_view>
#include <vector>

#include "sim/sampling.h"
#include "world/world.h"

namespace thew::sim {

struct Column {
  std::string_view name;
  std::array<std::optional<int>, 2> shape;  ///< The dimensions that it has.
  std::string_view unit;
  std::string_view help;
  Sample sample = Sample::kSmooth;

  [[nodiscard]] int size() const { return shape[0].value_or(1) * shape[1].value_or(1); }
};

/// In the order of a frame.
std::array<Column, 13> PropColumns(const physics::Rigid& rigid);
std::array<Column, 4> JointColumns();
Sampling SamplingOf(std::span<const Column> columns);

int PropFrameSize(const physics::Rigid& rigid);
inline constexpr int kJointFrameSize = 9;

void WritePropFrame(const world::World& world, int index, std::span<double> frame);
void WriteJointFrame(const world::World& world, int index, std::span<double> frame);
/// Either, by its id. @throws std::invalid_argument if it is not there.
void ReadThing(const world::World& world, int id, std::vector<double>& frame);

}  // namespace thew::sim
