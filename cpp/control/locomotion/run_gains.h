// The gains of running and jumping.
#pragma once

#include "base/gain.h"
#include "base/variant.h"

namespace thew::control {

inline constexpr double kRunningSpeed = 3.5;  ///< m/s at which the gains of running hold.
inline constexpr double kSprintingSpeed = 4.5;

struct RunGains {
  static constexpr std::string_view kTopic = "Running and jumping";

  // clang-format off
  double jump_height = Gain("jump_height", 0.36, "m", 0.1, 1.0, "The height that a jump aims for, over its effort. At the default, full effort gives all that the legs have.");

  // Running. These hold at 3.5 m/s.
  double run_entry = PrivateGain("run_entry", 0.37, "", 0.1, 1.1, "Speed, over `run_speed`, which a walk must reach before it becomes a run.");
  double run_shortening = PrivateGain("run_shortening", 0.628, "", 0.0, 1.0, "How far the last step of that walk is shortened to a running one.");
  double run_forcing = PrivateGain("run_forcing", 2.48, "", 1.0, 3.0, "Speed, over `run_speed`, at which a walk breaks into a run unasked.");
  double trip_lift = PrivateGain("trip_lift", 0.067, "m", 0.0, 0.2, "How much higher the first step of such a run takes off than a run lands.");
  double run_stopping = PrivateGain("run_stopping", 1.11, "", 0.6, 1.6, "Speed, over that, below which a run can become a walk.");
  double run_jolt = PrivateGain("run_jolt", 0.58, "m/s", 0.3, 2.0, "Downward speed above which a landing is too hard for that.");
  double run_period = PrivateGain("run_period", 0.348, "s", 0.22, 0.5, "Time from one landing to the next.");
  double run_quickening = PrivateGain("run_quickening", 0.237, "", 0.0, 0.7, "Power of the speed with which that shortens.");
  double run_contact = PrivateGain("run_contact", 0.246, "s", 0.1, 0.32, "Time on the ground.");
  double contact_shortening = PrivateGain("contact_shortening", 0.443, "", 0.2, 1.1, "Power of the speed with which that shortens.");
  double run_sparing = PrivateGain("run_sparing", 0.101, "", 0.0, 1.0, "Power of the legs' weakness with which it grows.");
  double run_grounding = PrivateGain("run_grounding", 0.546, "", 0.0, 1.0, "Share of the flight that is spent on the ground instead, in the first and last steps of a run.");
  double run_lift = PrivateGain("run_lift", 0.00576, "m", -0.05, 0.1, "How much higher the hips take off than they land.");
  double run_climb = PrivateGain("run_climb", -0.0517, "m/s", -0.3, 0.8, "Upward speed that a take-off aims for beyond what its flight needs: a push ends weaker than planned.");
  double run_drop = PrivateGain("run_drop", -0.00965, "m", -0.05, 0.08, "How much higher the hips are at landing than over a flat foot.");
  double run_reach = PrivateGain("run_reach", 0.541, "m", 0.3, 0.9, "How far past the middle of the sole the body can go before it has to take off.");
  double run_catch_up = PrivateGain("run_catch_up", 0.973, "", 0.0, 1.5, "Share of a stance that is cut short which is added to its flight.");
  double run_easing = PrivateGain("run_easing", 0.102, "", 0.0, 1.0, "Share of the time that a foot well ahead allows which is added to its stance.");
  double run_trail = PrivateGain("run_trail", 0.474, "m", 0.2, 1.0, "How far behind the body the other foot may be left as it lands.");
  double run_waiting = PrivateGain("run_waiting", 0.115, "s/m", 0.0, 0.8, "Flight that is added for each metre more.");
  double run_yielding = PrivateGain("run_yielding", 0.0759, "s", 0.0, 0.2, "How much lower the hips take off, for each m/s by which a landing is harder than `run_jolt`.");
  double run_stooping = PrivateGain("run_stooping", 0.854, "", 0.0, 2.0, "How far a take-off allows for the lower landing of a step that brakes.");
  double run_learning = PrivateGain("run_learning", 0.0446, "", 0.0, 0.7, "Share of a bounce's error in speed that the next ones allow for.");
  double flight_learning = PrivateGain("flight_learning", 0.117, "", 0.0, 0.8, "The same for its error in climb.");
  double run_flatness = PrivateGain("run_flatness", 0.203, "", 0.0, 1.0, "How much squarer than a parabola the push is.");
  double run_height_share = PrivateGain("run_height_share", 5.0, "", 0.0, 6.0, "How much the height of a take-off counts against its climb.");
  double run_stubbornness = PrivateGain("run_stubbornness", 1.48, "", 0.001, 10.0, "Cost of changing the push in the course of a stance.");
  double thrust_lead = PrivateGain("thrust_lead", 0.0255, "s", 0.0, 0.04, "How early the push is asked for.");
  double run_pressure = PrivateGain("run_pressure", 0.0745, "m", -0.05, 0.1, "Mean place of the pressure, ahead of the middle of the sole.");
  double run_roll = PrivateGain("run_roll", 0.067, "m", 0.0, 0.3, "Its travel in the course of a stance.");
  double run_steering = PrivateGain("run_steering", 0.0824, "s", 0.0, 0.5, "How far it moves for each m/s by which the take-off would miss.");
  double run_heel_lead = PrivateGain("run_heel_lead", -0.14, "m", -0.35, 0.25, "How far past the ball of the foot the body is when the heel may rise.");
  double run_heel_pitch = PrivateGain("run_heel_pitch", 0.762, "rad", 0.4, 1.6, "The most that it has risen at take-off.");
  double run_heel_phase = PrivateGain("run_heel_phase", 0.365, "", 0.0, 0.7, "Share of the stance until which it is kept from rising.");
  double run_overlap = PrivateGain("run_overlap", 0.0743, "", -0.1, 0.25, "How much nearer the body a foot lands than a pendulum needs, over the travel in a stance.");
  double run_turning = PrivateGain("run_turning", 0.897, "", 0.0, 2.0, "How far ahead a take-off is aimed on a bend, over the time until the middle of its flight.");
  double run_response = PrivateGain("run_response", 0.617, "", 0.1, 1.2, "Share of an error in speed that one step removes.");
  double run_gaining = PrivateGain("run_gaining", 1.0, "m/s²", 0.3, 6.0, "Most that the steps speed the body up.");
  double run_braking = PrivateGain("run_braking", 1.6, "m/s²", 0.5, 7.0, "Most that they slow it.");
  double run_width = PrivateGain("run_width", 1.04, "", 0.0, 2.0, "Distance between the tracks of the feet, over that between the hips.");
  double run_stretch = PrivateGain("run_stretch", 0.15, "m", 0.0, 0.5, "How far a step is moved to find a foothold.");
  double run_landing_knee = PrivateGain("run_landing_knee", 0.524, "rad", 0.1, 0.8, "Bend of the knee at landing.");
  double run_knee_yield = PrivateGain("run_knee_yield", 1.56, "1/s", 0.0, 8.0, "Rate at which it is already bending, in radians.");
  double run_leaving_knee = PrivateGain("run_leaving_knee", 0.171, "rad", 0.1, 0.9, "Its bend at take-off.");
  double run_strike = PrivateGain("run_strike", 0.277, "rad", -0.4, 0.5, "Pitch of the foot at landing, positive with the heel up.");
  double fold_knee = PrivateGain("fold_knee", 1.57, "rad", 0.9, 2.1, "Greatest bend of the swinging knee.");
  double fold_share = PrivateGain("fold_share", 0.556, "", 0.25, 0.65, "Share of the swing at which it has that bend.");
  double knee_lead = PrivateGain("knee_lead", 0.0479, "s", 0.0, 0.08, "How long before landing it is ready.");
  double drive_angle = PrivateGain("drive_angle", 0.31, "rad", 0.0, 0.7, "How far the thigh swings past its angle at landing.");
  double drive_share = PrivateGain("drive_share", 0.748, "", 0.5, 0.9, "Share of the swing at which it is furthest forward.");
  double retraction = PrivateGain("retraction", 0.589, "", 0.0, 1.4, "Backward speed of the leg at landing, over the travel speed.");
  double stride_horizon = PrivateGain("stride_horizon", 0.145, "s", 0.025, 0.2, "Shortest time for which a running leg plans.");
  double stride_clearance = PrivateGain("stride_clearance", 0.0339, "m", 0.0, 0.15, "Least height of its foot.");
  double stride_descent = PrivateGain("stride_descent", 0.145, "s", 0.05, 0.3, "How long before landing that begins to shrink.");
  double stride_ankle = PrivateGain("stride_ankle", 0.232, "rad", -0.3, 0.45, "Angle of its ankle, positive with the toes up.");
  double stride_trail = PrivateGain("stride_trail", 0.7, "rad", 0.0, 1.0, "How far behind the vertical its thigh may swing.");
  double stride_toes = PrivateGain("stride_toes", 1.08, "", 0.0, 1.3, "How far its toes stay raised, over its pitch.");
  double stride_matching = PrivateGain("stride_matching", 0.0813, "s", 0.03, 0.2, "How long before landing it begins to come to rest over its footstep.");
  double stride_spread = PrivateGain("stride_spread", -0.00159, "m", -0.05, 0.1, "How far outside its hip a foot swings.");
  double stride_gap = PrivateGain("stride_gap", 0.138, "m", 0.05, 0.3, "Least distance to the side at which it passes the other.");
  double stride_passing = PrivateGain("stride_passing", -0.0166, "m", -0.3, 0.3, "How far behind that foot it begins to head for its footstep.");

  // Natural frequencies of the objectives.
  double stride_rate = PrivateGain("stride_rate", 28.9, "1/s", 8.0, 70.0, "Ankle and foot of a leg that swings in a run.");
  double stride_side_rate = PrivateGain("stride_side_rate", 18.1, "1/s", 5.0, 50.0, "That foot, sideways.");
  double stride_lift_rate = PrivateGain("stride_lift_rate", 28.1, "1/s", 10.0, 100.0, "Its braking above the ground.");
  double run_damping = PrivateGain("run_damping", 76.6, "1/s", 2.0, 160.0, "Rate at which a planted foot is brought to rest in a run.");

  // Weights in the whole-body solve.
  double thrust_weight = PrivateGain("thrust_weight", 50.7, "", 0.5, 1000.0, "The vertical force of a running stance.");
  double run_balance_weight = PrivateGain("run_balance_weight", 754.0, "", 1.0, 5000.0, "The force of a running stance acts where it is planned.");
  double run_leaving_weight = PrivateGain("run_leaving_weight", 0.0407, "", 0.002, 5.0, "The knee as such a stance ends.");
  double run_heel_weight = PrivateGain("run_heel_weight", 0.154, "", 0.001, 5.0, "Its heel does not rise too soon.");
  double stride_thigh_weight = PrivateGain("stride_thigh_weight", 2.71, "", 0.02, 50.0, "A thigh that swings in a run.");
  double stride_knee_weight = PrivateGain("stride_knee_weight", 0.522, "", 0.005, 20.0, "Its knee.");
  double stride_side_weight = PrivateGain("stride_side_weight", 80.5, "", 0.1, 500.0, "Its foot, sideways.");
  double stride_lift_weight = PrivateGain("stride_lift_weight", 291.0, "", 0.1, 500.0, "Its foot, clear of the ground.");
  double stride_foot_weight = PrivateGain("stride_foot_weight", 0.0555, "", 0.002, 5.0, "The angle of its foot.");
  double stride_match_weight = PrivateGain("stride_match_weight", 0.386, "", 0.01, 100.0, "Its foot, coming to rest.");
  double stride_joint_weight = PrivateGain("stride_joint_weight", 0.0296, "", 0.001, 2.0, "Its ankle and its twist.");
  double run_stance_weight = PrivateGain("run_stance_weight", 15.2, "", 1.0, 5000.0, "A planted foot stays put, in a run.");

  static constexpr auto kVariants = std::to_array<Variant>({
      {kSprint, "run_period", Variant::kTimes, 0.305},
      {kSprint, "run_contact", Variant::kTimes, 0.2},
      {kSprint, "run_reach", Variant::kTimes, 0.496},
      {kSprint, "run_drop", Variant::kPlus, -0.00176},
      {kSprint, "run_braking", Variant::kTimes, 1.02},
      {kSprint, "run_lift", Variant::kPlus, -0.00361},
      {kSprint, "run_climb", Variant::kPlus, 0.142},
      {kSprint, "run_pressure", Variant::kPlus, 0.0589},
      {kSprint, "run_roll", Variant::kTimes, 0.197},
      {kSprint, "run_heel_lead", Variant::kPlus, -0.149},
      {kSprint, "run_heel_pitch", Variant::kTimes, 0.877},
      {kSprint, "run_heel_phase", Variant::kTimes, 0.257},
      {kSprint, "run_overlap", Variant::kPlus, 0.0226},
      {kSprint, "run_gaining", Variant::kTimes, 0.6},
      {kSprint, "run_landing_knee", Variant::kTimes, 0.569},
      {kSprint, "run_knee_yield", Variant::kTimes, 0.687},
      {kSprint, "run_leaving_knee", Variant::kTimes, 0.576},
      {kSprint, "run_strike", Variant::kPlus, 0.364},
      {kSprint, "fold_knee", Variant::kTimes, 1.79},
      {kSprint, "fold_share", Variant::kTimes, 0.565},
      {kSprint, "knee_lead", Variant::kTimes, 0.0331},
      {kSprint, "drive_angle", Variant::kTimes, 0.231},
      {kSprint, "drive_share", Variant::kTimes, 0.678},
      {kSprint, "retraction", Variant::kTimes, 1.24},
      {kSprint, "stride_horizon", Variant::kTimes, 0.141},
      {kSprint, "run_width", Variant::kTimes, 0.729},
      {kSprint, "thrust_lead", Variant::kTimes, 0.00759},
      {kSprint, "run_flatness", Variant::kTimes, 0.329},
      {kSprint, "run_height_share", Variant::kTimes, 1.82},
      {kSprint, "run_stubbornness", Variant::kTimes, 0.25},
      {kSprint, "run_learning", Variant::kTimes, 0.0231},
      {kSprint, "stride_descent", Variant::kTimes, 0.0919},
      {kSprint, "stride_ankle", Variant::kPlus, 0.39},
      {kSprint, "stride_trail", Variant::kTimes, 0.864},
      {kSprint, "stride_matching", Variant::kTimes, 0.0976},
      {kSprint, "run_heel_weight", Variant::kTimes, 0.0269},
      {kSprint, "stride_toes", Variant::kTimes, 1.18},
      {kSprint, "stride_clearance", Variant::kTimes, 0.0265},
      {kSprint, "thrust_weight", Variant::kTimes, 14.0},
      {kSprint, "run_balance_weight", Variant::kTimes, 82.0},
      {kSprint, "run_leaving_weight", Variant::kTimes, 0.0306},
      {kSprint, "stride_thigh_weight", Variant::kTimes, 0.738},
      {kSprint, "stride_knee_weight", Variant::kTimes, 0.467},
      {kSprint, "run_stance_weight", Variant::kTimes, 1.65},
      {kSprint, "stride_match_weight", Variant::kTimes, 0.0579},
      {kSprint, "run_quickening", Variant::kTimes, 0.453},
      {kSprint, "contact_shortening", Variant::kTimes, 1.07},
      {kBoost, "run_period", Variant::kTimes, 0.319},
      {kBoost, "run_contact", Variant::kTimes, 0.217},
      {kBoost, "run_reach", Variant::kTimes, 0.577},
      {kBoost, "run_drop", Variant::kPlus, -0.0123},
      {kBoost, "run_lift", Variant::kPlus, -0.043},
      {kBoost, "run_climb", Variant::kPlus, 0.224},
      {kBoost, "run_pressure", Variant::kPlus, 0.099},
      {kBoost, "run_roll", Variant::kTimes, 0.0},
      {kBoost, "run_heel_lead", Variant::kPlus, -0.468},
      {kBoost, "run_heel_pitch", Variant::kTimes, 1.25},
      {kBoost, "run_heel_phase", Variant::kTimes, 0.0},
      {kBoost, "run_overlap", Variant::kPlus, 0.186},
      {kBoost, "run_braking", Variant::kTimes, 5.54},
      {kBoost, "run_landing_knee", Variant::kTimes, 0.618},
      {kBoost, "run_knee_yield", Variant::kTimes, 0.754},
      {kBoost, "run_leaving_knee", Variant::kTimes, 0.533},
      {kBoost, "run_strike", Variant::kPlus, 0.425},
      {kBoost, "stride_horizon", Variant::kTimes, 0.077},
      {kBoost, "run_flatness", Variant::kTimes, 0.313},
      {kBoost, "run_height_share", Variant::kTimes, 0.0},
      {kBoost, "run_stubbornness", Variant::kTimes, 0.0617},
      {kBoost, "run_learning", Variant::kTimes, 0.399},
      {kBoost, "stride_descent", Variant::kTimes, 0.0916},
      {kBoost, "stride_ankle", Variant::kPlus, -0.106},
      {kBoost, "stride_trail", Variant::kTimes, 0.498},
      {kBoost, "stride_matching", Variant::kTimes, 0.0888},
      {kBoost, "stride_clearance", Variant::kTimes, 0.0},
      {kBoost, "stride_rate", Variant::kTimes, 28.7},
      {kBoost, "stride_side_rate", Variant::kTimes, 37.3},
      {kBoost, "stride_lift_rate", Variant::kTimes, 66.3},
      {kBoost, "fold_knee", Variant::kTimes, 2.09},
      {kBoost, "fold_share", Variant::kTimes, 0.483},
      {kBoost, "drive_share", Variant::kTimes, 0.58},
      {kBoost, "drive_angle", Variant::kTimes, 0.385},
      {kBoost, "retraction", Variant::kTimes, 1.24},
      {kBoost, "knee_lead", Variant::kTimes, 0.0314},
      {kBoost, "thrust_lead", Variant::kTimes, 0.00561},
      {kBoost, "stride_thigh_weight", Variant::kTimes, 0.457},
      {kBoost, "stride_knee_weight", Variant::kTimes, 0.0506},
      {kBoost, "run_stance_weight", Variant::kTimes, 1.0},
      {kBoost, "stride_match_weight", Variant::kTimes, 0.117},
      {kBoost, "thrust_weight", Variant::kTimes, 175.0},
      {kBoost, "run_balance_weight", Variant::kTimes, 825.0},
      {kBoost, "run_waiting", Variant::kTimes, 0.0672},
      {kBoost, "run_catch_up", Variant::kTimes, 0.689},
      {kBoost, "run_leaving_weight", Variant::kTimes, 0.0443},
      {kBoost, "run_heel_weight", Variant::kTimes, 0.0199},
      {kBoost, "run_damping", Variant::kTimes, 54.3},
      {kBoost, "flight_learning", Variant::kTimes, 0.0578},
  });
  // clang-format on
};

}  // namespace thew::control
