// The gains of the trunk, the head and the arms.
#pragma once

#include "base/gain.h"
#include "base/variant.h"

namespace thew::control {

struct PostureGains {
  static constexpr std::string_view kTopic = "Posture";

  // clang-format off
  double hip_response = Gain("hip_response", 2.22, "rad/m", 0.0, 8.0, "How far the trunk tilts towards a fall, for each metre of pressure that the feet cannot give.");
  double gaze_rate = Gain("gaze_rate", 14.0, "1/s", 3.0, 40.0, "How quickly the head turns to what it looks at.");
  double posture_rate = Gain("posture_rate", 5.0, "1/s", 0.5, 20.0, "How quickly the trunk takes up a new posture.");
  double damping_ratio = Gain("damping_ratio", 0.961, "", 0.3, 2.0, "The damping of the pelvis, chest and head. Below 1 they overshoot.");
  double chest_weight = Gain("chest_weight", 20.0, "", 0.05, 200.0, "The weight in the solve of holding the chest at its angle.");
  double reach_weight = Gain("reach_weight", 3.0, "", 0.01, 50.0, "The weight in the solve of a hand that reaches.");
  double arm_swing = Gain("arm_swing", 0.35, "", 0.0, 1.0, "How far each arm swings in a walk, over the swing of the legs.");

  // Step timing.
  double ledge_lean = PrivateGain("ledge_lean", 0.645, "rad/m", 0.0, 3.0, "Forward lean for each metre of a step up.");

  // Legs.
  double head_gap = PrivateGain("head_gap", 0.1, "m", 0.0, 0.3, "Gap that is kept between the head and a ceiling.");
  double duck_crouch = PrivateGain("duck_crouch", 0.401, "", 0.2, 1.0, "Crouch under a ceiling at three quarters of the stature.");
  double duck_lean = PrivateGain("duck_lean", 1.0, "rad", 0.0, 1.0, "The lean that goes with it.");
  double duck_pelvis = PrivateGain("duck_pelvis", 0.213, "", 0.0, 0.7, "The pelvis' part in that lean. The back is rounded for the rest.");
  double duck_nod = PrivateGain("duck_nod", 1.1, "rad", 0.0, 1.4, "How far the head is then bowed.");

  // Running. These hold at 3.5 m/s.
  double run_lean = PrivateGain("run_lean", 0.106, "rad", -0.1, 0.4, "Forward lean of the chest.");
  double run_elbow = PrivateGain("run_elbow", 1.25, "rad", 0.0, 1.8, "Bend that is added to the elbows.");
  double run_arm_swing = PrivateGain("run_arm_swing", 0.852, "", 0.0, 1.5, "Swing of each arm, over the angle between the legs.");

  // Landing.
  double sink_pitch = PrivateGain("sink_pitch", 2.21, "rad/m", 0.0, 5.0, "Forward lean for each metre that the hips sink in a landing.");
  double most_sink_pitch = PrivateGain("most_sink_pitch", 0.83, "rad", 0.2, 1.3, "The most of that.");
  double sink_lead = PrivateGain("sink_lead", 0.329, "s", 0.0, 0.4, "How far it looks ahead as they sink.");
  double rise_lead = PrivateGain("rise_lead", 0.3, "s", 0.0, 0.4, "The same as they rise.");

  // Natural frequencies of the objectives.
  double trunk_rate = PrivateGain("trunk_rate", 5.71, "1/s", 3.0, 30.0, "Angle of the pelvis and the chest.");
  double run_trunk_rate = PrivateGain("run_trunk_rate", 14.3, "1/s", 3.0, 30.0, "The same in a run.");
  double jump_trunk_rate = PrivateGain("jump_trunk_rate", 13.5, "1/s", 3.0, 30.0, "The same in a landing.");
  double posture_lead = PrivateGain("posture_lead", 0.8, "", 0.0, 1.0, "Share of the speed of a change of posture which the trunk is given at once.");

  // Weights in the whole-body solve.
  double pelvis_weight = PrivateGain("pelvis_weight", 2.0, "", 0.02, 100.0, "Tilt of the pelvis.");
  double yaw_weight = PrivateGain("yaw_weight", 0.559, "", 0.005, 20.0, "Heading of the pelvis and the chest.");
  double gaze_weight = PrivateGain("gaze_weight", 0.15, "", 0.001, 10.0, "Angle of the head.");
  double spine_weight = PrivateGain("spine_weight", 0.0968, "", 0.005, 10.0, "The spine's joints.");
  double arm_weight = PrivateGain("arm_weight", 0.295, "", 0.002, 5.0, "The joints of the arms and neck.");
  double run_trunk_share = PrivateGain("run_trunk_share", 0.32, "", 0.02, 5.0, "Tilt of the pelvis and the chest in a run, over that in a walk.");
  double jump_trunk_share = PrivateGain("jump_trunk_share", 0.421, "", 0.01, 5.0, "The same in a landing.");
  double run_yaw_weight = PrivateGain("run_yaw_weight", 5.92, "", 0.005, 20.0, "Their heading in a run.");

  static constexpr auto kVariants = std::to_array<Variant>({
      {kSprint, "run_lean", Variant::kPlus, 0.0922},
      {kSprint, "run_arm_swing", Variant::kTimes, 1.05},
      {kSprint, "run_trunk_share", Variant::kTimes, 1.74},
      {kSprint, "run_yaw_weight", Variant::kTimes, 0.0648},
      {kBoost, "run_trunk_share", Variant::kTimes, 0.571},
      {kBoost, "run_trunk_rate", Variant::kTimes, 17.3},
      {kBoost, "run_lean", Variant::kPlus, 0.6},
      {kBoost, "run_arm_swing", Variant::kTimes, 1.3},
      {kUrgent, "pelvis_weight", Variant::kTimes, 1.96},
      {kUrgent, "yaw_weight", Variant::kTimes, 0.597},
      {kUrgent, "chest_weight", Variant::kTimes, 33.1},
      {kUrgent, "trunk_rate", Variant::kTimes, 13.8},
      {kUrgent, "arm_weight", Variant::kTimes, 0.0675},
      {kDodge, "posture_rate", Variant::kTimes, 19.9},
      {kDodge, "posture_lead", Variant::kTimes, 0.972},
      {kDodge, "trunk_rate", Variant::kTimes, 11.6},
      {kDodge, "chest_weight", Variant::kTimes, 53.5},
      {kDodge, "pelvis_weight", Variant::kTimes, 6.45},
      {kDodge, "yaw_weight", Variant::kTimes, 0.145},
      {kDodge, "hip_response", Variant::kTimes, 1.64},
  });
  // clang-format on
};

}  // namespace thew::control
