// The gains of the whole-body solve and of the excitation of muscles.
#pragma once

#include "base/gain.h"
#include "base/variant.h"

namespace thew::control {

struct SolveGains {
  static constexpr std::string_view kTopic = "Muscles and the solve";

  // clang-format off
  double torque_lookahead = Gain("torque_lookahead", 0.678, "", 0.5, 6.0, "How many ticks of muscle response the solve counts on in standing and walking.");
  double co_contraction = Gain("co_contraction", 0.0, "", 0.0, 0.5, "How hard opposed muscles pull against each other, as a share of the weaker one. It stiffens and tires.");

  double joint_rate = PrivateGain("joint_rate", 11.4, "1/s", 2.0, 40.0, "Pull of each joint towards its preferred angle.");
  double limit_rate = PrivateGain("limit_rate", 42.3, "1/s", 5.0, 60.0, "Braking before the end of a joint's range.");

  double moment_weight = PrivateGain("moment_weight", 17.1, "", 0.5, 1000.0, "Pressure stays near the middle of each sole.");

  double run_lookahead = PrivateGain("run_lookahead", 1.87, "", 0.5, 6.0, "Ticks of muscle response that the solve counts on in a run or a landing.");
  double tendon_horizon = PrivateGain("tendon_horizon", 0.00674, "s", 0.005, 0.06, "Time that a tendon is given to take up a torque.");

  double wield_lookahead = PrivateGain("wield_lookahead", 2.58, "", 0.5, 8.0, "Ticks of muscle response that the solve counts on in arms that wield.");

  double clasp_weight = PrivateGain("clasp_weight", 36.8, "", 0.1, 500.0, "The force between the two hands stays small.");

  double fire_weight = PrivateGain("fire_weight", 50.0, "", 0.1, 1e5, "Cost of a body weight at a vent.");

  static constexpr auto kVariants = std::to_array<Variant>({
      {kSprint, "run_lookahead", Variant::kTimes, 4.45},
      {kBoost, "limit_rate", Variant::kTimes, 56.9},
      {kBoost, "joint_rate", Variant::kTimes, 38.5},
      {kUrgent, "torque_lookahead", Variant::kTimes, 3.81},
      {kPole, "clasp_weight", Variant::kTimes, 66.7},
      {kDodge, "torque_lookahead", Variant::kTimes, 3.68},
  });
  // clang-format on
};

}  // namespace thew::control
