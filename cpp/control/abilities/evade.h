// Getting clear. It only asks: the solve and the physics decide what is hit.
#pragma once

#include "base/gain.h"
#include "base/variant.h"
#include "control/intents.h"

namespace thew::control {

struct Evade {
  static constexpr std::string_view kName = "Evade";
  static constexpr std::string_view kHelp =
      "Get clear. With no direction it is held, and answers whatever threat is seen.\n\nWith one "
      "it is a single act: \"left\", \"right\", \"back\", \"forward\", \"down\", an angle to the "
      "left of straight ahead, or a vector of forward, left and up.";

  Vec3 direction = Vec3::Zero();

  [[nodiscard]] bool directed() const { return !direction.isZero(0.0); }

  void Declare(IntentFields& fields) { fields.Direction(direction); }
};

struct EvadeGains {
  static constexpr std::string_view kTopic = "Evading";

  // clang-format off
  double evade_speed = Gain("evade_speed", 0.0934, "m/s", 0.0, 2.0, "The speed at which a dodge leaves the line of a threat.");
  double evade_lean = Gain("evade_lean", 0.774, "rad", -0.3, 0.9, "How far the chest leans away from a threat to the head.");
  double search_budget = Gain("search_budget", 32.0, "", 0.0, 1000.0, "How many ticks of rollout a search may take on each tick. At 0 there is no search.");
  double search_patience = Gain("search_patience", 0.05, "s", 0.01, 0.2, "The longest that a search takes before it acts.");
  double search_beyond = Gain("search_beyond", 0.25, "s", 0.1, 0.8, "How long a rollout goes on after its threat is due.");
  double search_room = Gain("search_room", 0.08, "m", 0.02, 0.3, "The gap from a threat beyond which a dodge gains nothing more.");
  double score_clearance = Gain("score_clearance", 1.0, "", 0.0, 10.0, "In a dodge's score, the weight of clearing the threat.");
  double score_exposure = Gain("score_exposure", 1.0, "", 0.0, 10.0, "In a dodge's score, the weight of clearing any other threats.");
  double score_balance = Gain("score_balance", 1.2, "", 0.0, 10.0, "In a dodge's score, the weight of keeping its balance.");
  double score_support = Gain("score_support", 0.2, "", 0.0, 10.0, "In a dodge's score, the weight of having a foot on the ground that does not slide.");
  double score_weapon_control = Gain("score_weapon_control", 0.1, "", 0.0, 10.0, "In a dodge's score, the weight of keeping the weapon in hand and in line.");
  double score_counterattack = Gain("score_counterattack", 0.1, "", 0.0, 10.0, "In a dodge's score, the weight of ending in range to strike back.");
  double score_energy = Gain("score_energy", 0.1, "", 0.0, 10.0, "In a dodge's score, the weight of sparing the muscles.");
  double score_reachability = Gain("score_reachability", 0.15, "", 0.0, 10.0, "In a dodge's score, the weight of ending high and slow, and so able to go any way next.");

  // The derived dodge.
  double evade_horizon = PrivateGain("evade_horizon", 0.8, "s", 0.2, 0.9, "How soon a threat has to be expected, for it to be dodged.");
  double evade_time = PrivateGain("evade_time", 0.4, "s", 0.1, 1.0, "For how long a dodge with a given direction is driven.");
  double evade_asked_speed = PrivateGain("evade_asked_speed", 0.85, "m/s", 0.0, 2.0, "Its speed.");
  double evade_linger = PrivateGain("evade_linger", 0.13, "s", 0.02, 0.5, "For how long a dodge is held after its threat is due.");
  double evade_coast = PrivateGain("evade_coast", 0.0267, "s", 0.0, 0.3, "How long before then the feet stop driving.");
  double evade_fade = PrivateGain("evade_fade", 0.356, "s", 0.1, 1.5, "The time in which it then goes back to its posture.");
  double evade_back_speed = PrivateGain("evade_back_speed", 0.0979, "m/s", 0.0, 2.0, "The speed of a dodge backward.");
  double evade_low_lean = PrivateGain("evade_low_lean", 0.147, "rad", -0.6, 0.7, "How far the chest leans away from a threat to the hips.");
  double evade_back_lean = PrivateGain("evade_back_lean", 1.02, "", 0.0, 2.0, "A lean backward, over those.");
  double evade_crouch = PrivateGain("evade_crouch", 0.466, "", 0.0, 1.0, "Its crouch meanwhile.");
  double evade_twist = PrivateGain("evade_twist", 0.312, "rad", -1.1, 1.1, "How far it turns its chest edge-on in going sideways.");
  double evade_tuck = PrivateGain("evade_tuck", 0.427, "", 0.0, 1.0, "How far it draws in the threatened hand.");
  double evade_duck = PrivateGain("evade_duck", 0.972, "", 0.3, 1.0, "The crouch of a duck.");
  double evade_duck_lean = PrivateGain("evade_duck_lean", 0.742, "rad", -0.5, 1.0, "Its lean forward, beyond that of a crouch.");
  double evade_duck_back = PrivateGain("evade_duck_back", 0.339, "m/s", -0.5, 1.2, "Its speed backward.");
  double evade_back_ease = PrivateGain("evade_back_ease", 0.432, "", 0.3, 2.5, "How far it expects to get backward, over sideways.");
  double evade_duck_ease = PrivateGain("evade_duck_ease", 3.24, "", 0.5, 4.0, "Likewise how far it expects to lower its head.");
  double evade_deepest = PrivateGain("evade_deepest", 1.0, "", 0.2, 1.0, "The share of a full crouch and lean that a search may try.");
  double tuck_ahead = PrivateGain("tuck_ahead", 0.265, "m", 0.12, 0.4, "Where a hand is drawn to: ahead of the chest.");
  double tuck_across = PrivateGain("tuck_across", 0.0647, "m", -0.1, 0.2, "Across its middle.");
  double tuck_below = PrivateGain("tuck_below", 0.11, "m", -0.2, 0.35, "Below it.");

  // Search.
  double search_loyalty = PrivateGain("search_loyalty", 0.05, "", 0.0, 1.0, "Score by which a candidate has to beat the dodge that is under way.");

  // The reduced model that screens candidates.
  double sketch_lag = PrivateGain("sketch_lag", 0.0495, "s", 0.0, 0.25, "Before the centre of mass answers a dart.");
  double sketch_push = PrivateGain("sketch_push", 0.739, "m/s²", 0.5, 8.0, "Its acceleration on firm ground, when fresh.");
  double sketch_rate = PrivateGain("sketch_rate", 12.9, "1/s", 3.0, 30.0, "At which the chest follows a lean or a twist.");
  double sketch_drop_rate = PrivateGain("sketch_drop_rate", 14.4, "1/s", 3.0, 30.0, "At which the hips follow a crouch.");
  double sketch_drop = PrivateGain("sketch_drop", 0.175, "m", 0.1, 0.5, "How far a full crouch lowers them.");
  double sketch_recoil = PrivateGain("sketch_recoil", 0.434, "", 0.0, 0.6, "Share of the chest's travel in a lean by which they go the other way.");
  double sketch_speed = PrivateGain("sketch_speed", 0.679, "m/s", 0.4, 3.0, "The dart that is as likely as not to end in a fall.");
  double sketch_lean = PrivateGain("sketch_lean", 0.074, "", 0.0, 1.0, "Risk of a lean of one radian, sideways or backward.");
  double sketch_stumble = PrivateGain("sketch_stumble", 0.0268, "", 0.0, 2.0, "Risk of a full crouch at that speed.");

  static constexpr auto kVariants = std::to_array<Variant>({
      {kArmed, "evade_speed", Variant::kTimes, 0.5},
      {kArmed, "evade_back_speed", Variant::kTimes, 0.9},
      {kArmed, "evade_lean", Variant::kPlus, 0.5},
      {kArmed, "evade_back_lean", Variant::kTimes, 0.6},
      {kArmed, "evade_crouch", Variant::kTimes, 0.25},
      {kArmed, "evade_duck", Variant::kTimes, 0.55},
      {kArmed, "evade_duck_lean", Variant::kPlus, 0.2},
      {kArmed, "evade_back_ease", Variant::kTimes, 1.3},
      {kArmed, "evade_duck_ease", Variant::kTimes, 0.6},
      {kArmed, "evade_deepest", Variant::kTimes, 0.6},
  });
  // clang-format on
};

}  // namespace thew::control
