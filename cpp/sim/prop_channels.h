// What can be read off a prop or a joint. Live attributes and recordings use the same rows.
#pragma once

#include <span>
#include <string_view>
#include <vector>

#include "sim/sampling.h"
#include "world/world.h"

namespace thew {

struct Column {
  std::string_view name;
  std::vector<int> shape;
  std::string_view unit;
  std::string_view help;
  Sample sample = Sample::kSmooth;
};

/// In the order of a frame.
std::vector<Column> PropColumns(const Rigid& rigid);
std::vector<Column> JointColumns();
Sampling SamplingOf(const std::vector<Column>& columns);

int PropFrameSize(const Rigid& rigid);
inline constexpr int kJointFrameSize = 9;

void WritePropFrame(const World& world, int index, std::span<double> frame);
void WriteJointFrame(const World& world, int index, std::span<double> frame);

}  // namespace thew
