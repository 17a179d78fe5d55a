// The gains of flight.
#pragma once

#include "base/gain.h"
#include "base/variant.h"

namespace thew::control {

struct FlightGains {
  static constexpr std::string_view kTopic = "Flight";

  // clang-format off
  double fly_top_speed = Gain("fly_top_speed", 30.0, "m/s", 1.0, 60.0, "The fastest flight that is attempted.");
  double fly_top_climb = Gain("fly_top_climb", 6.0, "m/s", 0.5, 20.0, "The fastest climb or descent that is attempted in flight.");
  double flare_drop = Gain("flare_drop", 4.5, "m/s", 2.0, 100.0, "The speed of a fall above which a flier catches itself in the air.");

  // The course in the air.
  double hover_rate = PrivateGain("hover_rate", 4.0, "1/s", 0.5, 10.0, "Pull to the planned place and velocity, where darkfire carries the body.");
  double cruise_rate = PrivateGain("cruise_rate", 0.364, "1/s", 0.1, 1.9, "The same on wings alone.");
  double cruise_lag = PrivateGain("cruise_lag", 1.91, "s", 0.3, 5.0, "With which a new turn or climb is then taken up.");
  double fly_acceleration = PrivateGain("fly_acceleration", 4.0, "m/s²", 0.5, 12.0, "Fastest change of the planned velocity.");
  double fly_top_bank = PrivateGain("fly_top_bank", 0.8, "rad", 0.1, 1.2, "Steepest bank.");
  double fly_slowest_lift = PrivateGain("fly_slowest_lift", 0.9, "", 0.5, 1.45, "Lift coefficient of the slowest flight that is planned on wings.");
  double fly_body_attack = PrivateGain("fly_body_attack", 0.401, "rad", 0.0, 0.8, "Angle of the trunk to the airflow, on wings.");
  double fly_trunk_rate = PrivateGain("fly_trunk_rate", 8.0, "1/s", 2.0, 25.0, "Pull of the trunk to its attitude, by darkfire.");
  double fly_trunk_weight = PrivateGain("fly_trunk_weight", 2.0, "", 0.02, 50.0, "Weight of that.");
  double fly_leg_weight = PrivateGain("fly_leg_weight", 46.1, "", 0.05, 100.0, "Weight of the joints of the legs when the body lies prone on its wings.");
  double fly_joint_weight = PrivateGain("fly_joint_weight", 0.3, "", 0.05, 50.0, "Their weight, and that of the spine, at other times in the air.");
  double fly_spine_weight = PrivateGain("fly_spine_weight", 318.0, "", 0.1, 1000.0, "The weight of the spine when the body hangs from its wings.");
  double fly_spine_rate = PrivateGain("fly_spine_rate", 10.1, "1/s", 4.0, 35.0, "Its pull then.");

  // Landing.
  double flare_braking = PrivateGain("flare_braking", 4.0, "m/s²", 1.0, 15.0, "With which a descent is planned to end.");
  double flare_sink = PrivateGain("flare_sink", 0.8, "m/s", 0.2, 3.0, "Downward speed at touchdown.");
  double flare_speed = PrivateGain("flare_speed", 1.8, "m/s", 0.0, 5.0, "Most forward speed at touchdown, which the legs run off.");
  double flare_reach = PrivateGain("flare_reach", 0.3, "m", 0.05, 1.0, "Height at which the feet begin to reach for the ground.");
  double steady_time = PrivateGain("steady_time", 1.5, "s", 0.1, 4.0, "For how long darkfire steadies a body that has landed.");

  // Wings.
  double wing_spread_time = PrivateGain("wing_spread_time", 0.7, "s", 0.3, 3.0, "Time to spread or to fold the wings.");
  double wing_dihedral = PrivateGain("wing_dihedral", -0.125, "rad", -0.35, 0.2, "Of the spread wings. Below zero they turn the body into the airflow.");
  double wing_beat = PrivateGain("wing_beat", 5.4, "", 2.0, 7.0, "Frequency of a beat in radians, times the span, over the cruising speed.");
  double wing_stroke = PrivateGain("wing_stroke", 0.73, "rad", 0.1, 1.0, "Amplitude of the hardest beat.");
  double wing_pulse = PrivateGain("wing_pulse", 1.13, "", 0.1, 1.3, "The share by which lift then rises in the downstroke.");
  double wing_pitch_rate = PrivateGain("wing_pitch_rate", 3.82, "1/s", 0.5, 10.0, "Pull to the trunk's pitch, by sweeping them.");
  double wing_roll_rate = PrivateGain("wing_roll_rate", 2.21, "1/s", 0.3, 10.0, "Pull to its bank, by twisting them.");
  double wing_yaw_damping = PrivateGain("wing_yaw_damping", -0.0819, "s", -1.0, 1.0, "How far they are skewed, for each rad/s of unwanted yaw.");
  double wing_yaw_response = PrivateGain("wing_yaw_response", -1.15, "", -4.0, 1.0, "Likewise for each radian of it.");
  double wing_slip_roll = PrivateGain("wing_slip_roll", 3.6, "1/s", 0.0, 7.0, "Rate of roll for each radian of it: a wing that sinks pulls forward.");
  double wing_top_roll = PrivateGain("wing_top_roll", 0.766, "1/s", 0.1, 2.0, "Fastest change of bank, rad/s.");
  double wing_roll_skew = PrivateGain("wing_roll_skew", 0.432, "s", -1.0, 1.0, "Skew for each rad/s of that.");
  double wing_pitch_damping = PrivateGain("wing_pitch_damping", 0.259, "", 0.0, 2.0, "Damping ratio of the pitch.");
  double wing_pitch_share = PrivateGain("wing_pitch_share", 0.891, "", 0.0, 1.0, "How far that damps the whole body's pitch, and not the trunk's alone.");
  double wing_rate = PrivateGain("wing_rate", 44.7, "1/s", 5.0, 70.0, "Pull of their joints.");
  double wing_twist_rate = PrivateGain("wing_twist_rate", 101.0, "1/s", 10.0, 130.0, "The same for those that twist them.");
  double wing_weight = PrivateGain("wing_weight", 100.0, "", 0.01, 100.0, "Weight of all of those, when they are spread.");

  // Darkfire on the ground.
  double bearing_share = PrivateGain("bearing_share", 0.7, "", 0.2, 5.0, "Share of what the ground bears that a footfall is planned to use.");
  // clang-format on
};

}  // namespace thew::control
