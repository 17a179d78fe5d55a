// The gains of getting up and rolling.
#pragma once

#include "base/gain.h"
#include "base/variant.h"

namespace thew::control {

struct FloorGains {
  static constexpr std::string_view kTopic = "The floor";

  // clang-format off
  // The pull on each joint of a body that is on the floor.
  double lying_give = PrivateGain("lying_give", 0.12, "rad", 0.08, 0.8, "The error at which a joint pulls with all its strength.");
  double lying_rate = PrivateGain("lying_rate", 56.0, "1/s", 20.0, 70.0, "The most that this may make a free limb ring at.");
  double lying_damping = PrivateGain("lying_damping", 0.09, "s", 0.03, 0.25, "Its damping, over its stiffness.");
  double lying_speed = PrivateGain("lying_speed", 3.7, "1/s", 1.5, 8.0, "How fast, in radians, the goal of a joint may move in getting up.");

  // Turning face down. The upper limbs are those that go over the top.
  double prone_within = PrivateGain("prone_within", 0.56, "rad", 0.3, 1.3, "How far from face down it starts to push itself up.");
  double flank_within = PrivateGain("flank_within", 1.19, "rad", 0.9, 2.2, "How far from face down it counts as on its side.");
  double supine_upper_hip = PrivateGain("supine_upper_hip", -0.5, "rad", -0.5, 2.0, "On its back: flexion of the upper hip.");
  double supine_upper_spread = PrivateGain("supine_upper_spread", -0.55, "rad", -0.55, 0.8, "Its abduction.");
  double supine_upper_knee = PrivateGain("supine_upper_knee", 1.96, "rad", 0.0, 2.3, "Its knee.");
  double supine_lower_hip = PrivateGain("supine_lower_hip", -0.5, "rad", -0.5, 2.0, "Flexion of the lower hip.");
  double supine_lower_spread = PrivateGain("supine_lower_spread", 0.8, "rad", -0.55, 0.8, "Its abduction.");
  double supine_lower_knee = PrivateGain("supine_lower_knee", 0.657, "rad", 0.0, 2.3, "Its knee.");
  double supine_upper_across = PrivateGain("supine_upper_across", 0.16, "rad", -1.5, 1.5, "How far the upper arm goes across.");
  double supine_upper_raise = PrivateGain("supine_upper_raise", 1.82, "rad", -0.5, 3.0, "How far it is raised.");
  double supine_upper_elbow = PrivateGain("supine_upper_elbow", 0.2, "rad", 0.2, 2.4, "Its elbow.");
  double supine_lower_across = PrivateGain("supine_lower_across", 1.12, "rad", -1.5, 1.5, "How far the lower arm goes across.");
  double supine_lower_raise = PrivateGain("supine_lower_raise", 2.74, "rad", -0.5, 3.0, "How far it is raised.");
  double supine_lower_elbow = PrivateGain("supine_lower_elbow", 0.2, "rad", 0.2, 2.4, "Its elbow.");
  double supine_bend = PrivateGain("supine_bend", -0.235, "", -1.0, 1.0, "The spine's bend to the lower side, as a share of its range.");
  double supine_flex = PrivateGain("supine_flex", -0.7, "", -0.7, 1.0, "Likewise its flexion.");
  double supine_twist = PrivateGain("supine_twist", 0.46, "", -1.0, 1.0, "Likewise its twist to the lower side.");
  double flank_upper_hip = PrivateGain("flank_upper_hip", -0.5, "rad", -0.5, 2.0, "On its side: flexion of the upper hip.");
  double flank_upper_spread = PrivateGain("flank_upper_spread", -0.55, "rad", -0.55, 0.8, "Its abduction.");
  double flank_upper_knee = PrivateGain("flank_upper_knee", 0.0, "rad", 0.0, 2.3, "Its knee.");
  double flank_lower_hip = PrivateGain("flank_lower_hip", 0.0971, "rad", -0.5, 2.0, "Flexion of the lower hip.");
  double flank_lower_spread = PrivateGain("flank_lower_spread", 0.593, "rad", -0.55, 0.8, "Its abduction.");
  double flank_lower_knee = PrivateGain("flank_lower_knee", 1.05, "rad", 0.0, 2.3, "Its knee.");
  double flank_upper_across = PrivateGain("flank_upper_across", -0.942, "rad", -1.5, 1.5, "How far the upper arm goes across.");
  double flank_upper_raise = PrivateGain("flank_upper_raise", 0.617, "rad", -0.5, 3.0, "How far it is raised.");
  double flank_upper_elbow = PrivateGain("flank_upper_elbow", 0.698, "rad", 0.2, 2.4, "Its elbow.");
  double flank_lower_across = PrivateGain("flank_lower_across", -0.77, "rad", -1.5, 1.5, "How far the lower arm goes across.");
  double flank_lower_raise = PrivateGain("flank_lower_raise", 3.0, "rad", -0.5, 3.0, "How far it is raised.");
  double flank_lower_elbow = PrivateGain("flank_lower_elbow", 0.2, "rad", 0.2, 2.4, "Its elbow.");
  double flank_bend = PrivateGain("flank_bend", 1.0, "", -1.0, 1.0, "The spine's bend to the lower side, as a share of its range.");
  double flank_flex = PrivateGain("flank_flex", -0.7, "", -0.7, 1.0, "Likewise its flexion.");
  double flank_twist = PrivateGain("flank_twist", 0.416, "", -1.0, 1.0, "Likewise its twist to the lower side.");

  // Pushing back from the hands to the feet, as the legs fold under.
  double heave_down = PrivateGain("heave_down", 0.85, "", 0.2, 1.2, "The force that each hand asks of the floor, in body weights.");
  double heave_level = PrivateGain("heave_level", 0.3, "", 0.0, 1.0, "How much more the lower hand asks for each radian of roll.");
  double heave_along = PrivateGain("heave_along", 0.2, "", 0.05, 0.4, "The most that it pulls along the floor, towards its place.");
  double heave_ahead = PrivateGain("heave_ahead", 0.7, "", -0.3, 1.5, "That place: ahead of the shoulder, in arm's lengths.");
  double heave_further = PrivateGain("heave_further", 1.15, "", 0.0, 2.0, "How much further once the hips have folded.");
  double heave_out = PrivateGain("heave_out", 1.0, "", 0.0, 1.5, "How far out to the side.");
  double heave_damping = PrivateGain("heave_damping", 0.085, "s/m", 0.02, 0.2, "Body weights against the hand's speed.");
  double heave_raise = PrivateGain("heave_raise", 1.35, "rad", 0.0, 2.5, "The shoulder that the arm prefers meanwhile.");
  double heave_twist = PrivateGain("heave_twist", 0.94, "rad", -0.5, 1.5, "Its inward twist.");
  double heave_wrist = PrivateGain("heave_wrist", 1.2, "rad", 0.0, 1.3, "How far the wrist is bent back.");
  double squat_spread = PrivateGain("squat_spread", 0.75, "rad", 0.1, 0.9, "Abduction of the hips.");
  double squat_level = PrivateGain("squat_level", 0.9, "", 0.0, 1.5, "How much more on the lower side for each radian of roll.");
  double squat_twist = PrivateGain("squat_twist", 0.33, "rad", -0.5, 0.8, "Their inward twist.");
  double squat_ankle = PrivateGain("squat_ankle", 0.55, "rad", 0.0, 0.65, "Dorsiflexion of the ankles.");
  double squat_toes = PrivateGain("squat_toes", 0.6, "rad", 0.0, 1.4, "Extension of the toes.");
  double squat_arch = PrivateGain("squat_arch", 0.23, "", -1.0, 1.0, "The spine's flexion before the hips have folded, as a share of its range.");
  double squat_curl = PrivateGain("squat_curl", 1.1, "", 0.0, 1.2, "The same afterwards.");
  double squat_uncurl = PrivateGain("squat_uncurl", 0.5, "", 0.0, 1.5, "How much of that goes as the weight comes over the feet.");
  double squat_near = PrivateGain("squat_near", 0.03, "m", -0.1, 0.3, "How far ahead of their balls it then is.");
  double squat_counter = PrivateGain("squat_counter", 1.5, "", -1.0, 2.5, "The spine's twist for each radian of roll.");

  // Handing the body back to its feet.
  double handover_within = PrivateGain("handover_within", 0.1, "m", 0.0, 0.2, "How far ahead of them the capture point may be.");
  double handover_heel = PrivateGain("handover_heel", 0.38, "rad", 0.1, 0.8, "How far their heels may be up.");
  double handover_foothold = PrivateGain("handover_foothold", 0.46, "", 0.32, 0.95, "The footing that it needs.");
  double handover_lost = PrivateGain("handover_lost", 0.31, "m", 0.2, 0.5, "How far ahead the capture point is when the hands are needed again.");
  double handover_crouch = PrivateGain("handover_crouch", 0.35, "", 0.0, 1.0, "The crouch that it starts from.");
  double handover_lean = PrivateGain("handover_lean", 0.2, "rad", -0.3, 0.7, "The lean.");
  double handover_time = PrivateGain("handover_time", 0.6, "s", 0.3, 2.0, "In which those fade, once the hips are high enough to step.");
  double handover_hips = PrivateGain("handover_hips", 0.8, "", 0.6, 0.92, "That height, as a share of their usual one.");
  double stuck_after = PrivateGain("stuck_after", 0.7, "s", 0.3, 2.0, "For how long it may get nowhere before it stretches out to start again.");
  double stretch_time = PrivateGain("stretch_time", 0.7, "s", 0.3, 1.5, "For how long it does so.");

  // A roll forward.
  double roll_tuck_at = PrivateGain("roll_tuck_at", 2.92, "rad", 0.2, 3.5, "The turn at which it stops driving and curls up.");
  double roll_lead_hip = PrivateGain("roll_lead_hip", 1.24, "rad", 0.0, 2.25, "Until then: flexion of the hip on the side that it rolls to.");
  double roll_lead_knee = PrivateGain("roll_lead_knee", 0.016, "rad", 0.0, 2.35, "That knee.");
  double roll_ankle = PrivateGain("roll_ankle", -0.209, "rad", -0.9, 0.65, "Dorsiflexion of both ankles.");
  double roll_trail_hip = PrivateGain("roll_trail_hip", 2.07, "rad", 0.0, 2.25, "Flexion of the other hip.");
  double roll_trail_spread = PrivateGain("roll_trail_spread", 0.549, "rad", -0.4, 0.8, "Its abduction.");
  double roll_trail_knee = PrivateGain("roll_trail_knee", 2.13, "rad", 0.0, 2.35, "That knee.");
  double roll_lead_across = PrivateGain("roll_lead_across", 0.763, "rad", -1.0, 1.5, "How far the leading arm goes across.");
  double roll_lead_raise = PrivateGain("roll_lead_raise", 1.21, "rad", 0.0, 3.0, "How far it is raised.");
  double roll_elbow = PrivateGain("roll_elbow", 0.114, "rad", 0.1, 2.4, "Both elbows.");
  double roll_trail_raise = PrivateGain("roll_trail_raise", 0.726, "rad", 0.0, 3.0, "How far the other arm is raised.");
  double roll_twist = PrivateGain("roll_twist", 0.0302, "", -1.0, 1.0, "The spine's twist, which puts the leading shoulder first.");
  double roll_lean = PrivateGain("roll_lean", 1.11, "rad", 0.0, 1.3, "Its lean as it crouches.");
  double roll_speed = PrivateGain("roll_speed", 1.51, "m/s", 0.0, 2.2, "The speed that its feet drive it to.");
  double roll_crouch_time = PrivateGain("roll_crouch_time", 0.474, "s", 0.15, 0.6, "For how long they do.");
  double curl_spread = PrivateGain("curl_spread", -0.0962, "rad", -0.2, 0.7, "Curled up: abduction of the hips.");
  double curl_raise = PrivateGain("curl_raise", 1.02, "rad", 0.0, 2.5, "How far the arms are raised.");
  double curl_elbow = PrivateGain("curl_elbow", 1.64, "rad", 0.2, 2.5, "The elbows.");

  static constexpr auto kVariants = std::to_array<Variant>({
      {kRollAside, "roll_tuck_at", Variant::kTimes, 0.879},
      {kRollAside, "roll_lead_hip", Variant::kTimes, 1.38},
      {kRollAside, "roll_lead_knee", Variant::kTimes, 1.34},
      {kRollAside, "roll_ankle", Variant::kPlus, 0.592},
      {kRollAside, "roll_trail_hip", Variant::kTimes, 1.44},
      {kRollAside, "roll_trail_spread", Variant::kPlus, 0.223},
      {kRollAside, "roll_trail_knee", Variant::kTimes, 0.633},
      {kRollAside, "roll_lead_across", Variant::kPlus, -0.18},
      {kRollAside, "roll_lead_raise", Variant::kTimes, 0.436},
      {kRollAside, "roll_elbow", Variant::kTimes, 1.29},
      {kRollAside, "roll_trail_raise", Variant::kTimes, 1.86},
      {kRollAside, "roll_twist", Variant::kPlus, 0.913},
      {kRollAside, "roll_lean", Variant::kTimes, 0.881},
      {kRollAside, "roll_speed", Variant::kTimes, 1.19},
      {kRollAside, "roll_crouch_time", Variant::kTimes, 0.405},
      {kRollBack, "roll_tuck_at", Variant::kTimes, 2.19},
      {kRollBack, "roll_lead_hip", Variant::kTimes, 1.41},
      {kRollBack, "roll_lead_knee", Variant::kTimes, 0.974},
      {kRollBack, "roll_ankle", Variant::kPlus, 0.318},
      {kRollBack, "roll_trail_hip", Variant::kTimes, 2.04},
      {kRollBack, "roll_trail_spread", Variant::kPlus, 0.771},
      {kRollBack, "roll_trail_knee", Variant::kTimes, 1.93},
      {kRollBack, "roll_lead_across", Variant::kPlus, 0.391},
      {kRollBack, "roll_lead_raise", Variant::kTimes, 1.07},
      {kRollBack, "roll_elbow", Variant::kTimes, 0.427},
      {kRollBack, "roll_trail_raise", Variant::kTimes, 0.128},
      {kRollBack, "roll_twist", Variant::kPlus, -0.0262},
      {kRollBack, "roll_lean", Variant::kTimes, 0.399},
      {kRollBack, "roll_speed", Variant::kTimes, 1.17},
      {kRollBack, "roll_crouch_time", Variant::kTimes, 0.541},
  });
  // clang-format on
};

}  // namespace thew::control
