// What can be read off a character. Live attributes and recordings use the same table.
#pragma once

#include <span>
#include <string_view>
#include <vector>

#include "sim/sampling.h"
#include "world/world.h"

namespace thew::sim {

/// One character at one instant.
struct View {
  View(const world::World& world, int index);

  const body::Body& body;
  const world::CharacterState& state;
  const world::TickReport& report;
  sense::Percept percept;
};

struct Channel {
  enum class Rows : std::uint8_t {
    kOne,
    kAxes,
    kMuscles,
    kLinks,
    kPositions,
    kSupportCorners,
    kHands,
    kTrail,
    kCandidates,
    kTerms,
    kPlates,
    kFacets,
    kPanels,
    kVents,
    kCraters
  };
  enum class Source : std::uint8_t {
    kPercept,  ///< It follows from the state, and the character knows it.
    kReport,   ///< It tells of the last tick, and so is blank after a restore.
    kLabel,    ///< It follows from the state, but is only for those who look on.
  };
  /// Sized to the channel's shape. A row of `kOne`, or a column if `columns` is 1.
  using Output = Eigen::Map<Matrix>;

  std::string_view name;
  Rows rows;
  int columns;
  std::string_view unit;
  std::string_view help;
  void (*write)(const View& view, Output& out);
  Source source = Source::kPercept;
  Sample sample = Sample::kSmooth;
  std::string_view force;  ///< For a point, the channel of the force that acts there.

  [[nodiscard]] int RowCount(const body::Body& body) const;
  [[nodiscard]] int Size(const body::Body& body) const { return RowCount(body) * columns; }
  /// Without the dimensions that are always 1.
  [[nodiscard]] std::vector<int> Shape(const body::Body& body) const;
  /// @pre `out` has `Size` elements.
  void Read(const View& view, std::span<double> out) const;
};

std::span<const Channel> Channels();

/// How many numbers all channels have together.
int FrameSize(const body::Body& body);

Sampling SamplingOf(const body::Body& body);

/// Every channel in turn, or unless `whole` only those that are of an interval.
/// @pre `frame` has `FrameSize` elements.
void WriteFrame(const View& view, std::span<double> frame, bool whole = true);

}  // namespace thew::sim
