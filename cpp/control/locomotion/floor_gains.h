// The gains of rolling.
#pragma once

#include "base/gain.h"
#include "base/variant.h"

namespace thew::control {

struct FloorGains {
  static constexpr std::string_view kTopic = "Rolling";

  // clang-format off
  // The pull on each joint of a body that is on the floor.
  double lying_give = PrivateGain("lying_give", 0.12, "rad", 0.08, 0.8, "The error at which a joint pulls with all its strength.");
  double lying_rate = PrivateGain("lying_rate", 56.0, "1/s", 20.0, 70.0, "The most that this may make a free limb ring at.");
  double lying_damping = PrivateGain("lying_damping", 0.09, "s", 0.03, 0.25, "Its damping, over its stiffness.");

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
      {kRollAside, "roll_tuck_at", Variant::kTimes, 0.3010274},
      {kRollAside, "roll_lead_hip", Variant::kTimes, 1.112903},
      {kRollAside, "roll_lead_knee", Variant::kTimes, 83.75},
      {kRollAside, "roll_ankle", Variant::kPlus, 0.801},
      {kRollAside, "roll_trail_hip", Variant::kTimes, 0.6956522},
      {kRollAside, "roll_trail_spread", Variant::kPlus, -0.326},
      {kRollAside, "roll_trail_knee", Variant::kTimes, 0.2971831},
      {kRollAside, "roll_lead_across", Variant::kPlus, -0.943},
      {kRollAside, "roll_lead_raise", Variant::kTimes, 0.3603306},
      {kRollAside, "roll_elbow", Variant::kTimes, 11.31579},
      {kRollAside, "roll_trail_raise", Variant::kTimes, 2.561983},
      {kRollAside, "roll_twist", Variant::kPlus, 0.8828},
      {kRollAside, "roll_lean", Variant::kTimes, 0.7936937},
      {kRollAside, "roll_speed", Variant::kTimes, 0.7880795},
      {kRollAside, "roll_crouch_time", Variant::kTimes, 0.8544304},
      {kRollBack, "roll_tuck_at", Variant::kTimes, 0.75},
      {kRollBack, "roll_lead_hip", Variant::kTimes, 1.137097},
      {kRollBack, "roll_lead_knee", Variant::kTimes, 60.875},
      {kRollBack, "roll_ankle", Variant::kPlus, 0.527},
      {kRollBack, "roll_trail_hip", Variant::kTimes, 0.9855072},
      {kRollBack, "roll_trail_spread", Variant::kPlus, 0.222},
      {kRollBack, "roll_trail_knee", Variant::kTimes, 0.9061033},
      {kRollBack, "roll_lead_across", Variant::kPlus, -0.372},
      {kRollBack, "roll_lead_raise", Variant::kTimes, 0.8842975},
      {kRollBack, "roll_elbow", Variant::kTimes, 3.745614},
      {kRollBack, "roll_trail_raise", Variant::kTimes, 0.1763085},
      {kRollBack, "roll_twist", Variant::kPlus, -0.0564},
      {kRollBack, "roll_lean", Variant::kTimes, 0.3594595},
      {kRollBack, "roll_speed", Variant::kTimes, 0.7748344},
      {kRollBack, "roll_crouch_time", Variant::kTimes, 1.14135},
  });
  // clang-format on
};

}  // namespace thew::control
