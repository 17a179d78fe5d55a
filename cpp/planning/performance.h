// The state of a skill that is being performed.
#pragma once

#include "base/archive.h"
#include "planning/felt.h"

namespace thew::planning {

class Skill;

using Inputs = std::array<double, kMostInputs>;

/// What a search adds to a policy's actions: a line through knots at fixed times.
struct Detour {
  static constexpr int kKnots = 6;
  static constexpr int kKnotTicks = 48;
  using Knots = Eigen::Matrix<double, kKnots, kActionCount, Eigen::RowMajor>;
  using Actions = Eigen::Matrix<double, 1, kActionCount>;

  /// @param ticks Since the first knot. After the last, it holds.
  static Actions At(const Knots& knots, int ticks);
};

/// The share of its practised speed at which a policy moves. It is below 1 in a weak gravity.
double TempoIn(double gravity);

/// All that a performance carries from one tick to the next.
struct Performance {
  using AxisValues = Eigen::Matrix<double, kMostAxes, 1>;

  /// From where the body is now. Each input is the middle of its range.
  static Performance Of(const Skill& skill, const sense::Percept& percept,
                        const AxisValues& targets);
  /// A place in the world, in the frame of the start.
  [[nodiscard]] Vec3 FromHome(const Vec3& place) const;
  /// Whether its cost has been done for long enough.
  [[nodiscard]] bool is_done() const;
  void Visit(Archive& archive);

  std::uint64_t skill = 0;  ///< Its id.
  int ticks = 0;
  bool is_released = false;  ///< Whether its intent has gone, so that a like one starts anew.
  Vec3 home = Vec3::Zero();  ///< It moves with the ground.
  double home_heading = 0.0;
  AxisValues targets = AxisValues::Zero();
  AxisValues aims = AxisValues::Zero();
  Eigen::Matrix<double, kActionCount, 1> actions = decltype(actions)::Zero();
  Eigen::Matrix<double, kMemorySize, 1> memory = decltype(memory)::Zero();
  Inputs inputs{};
  std::optional<Detour::Knots> detour;  ///< Its first knot is the last that has been passed.
  Felt felt;

  // As of the last action.
  Eigen::Matrix<double, kMostWants, 1> terms = decltype(terms)::Zero();
  int term_count = 0;     ///< Of those that are no manners.
  double done_for = 0.0;  ///< s.
  bool has_failed = false;
  double stuck_for = 0.0;  ///< s, up to 1.
};

}  // namespace thew::planning
