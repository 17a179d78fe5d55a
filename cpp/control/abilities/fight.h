// Handing every choice over. `search/ai/` makes them.
#pragma once

#include "base/gain.h"
#include "control/intents.h"

namespace thew::control {

struct Fight {
  static constexpr std::string_view kName = "Fight";
  static constexpr std::string_view kHelp =
      "Hand the choice of intents to the AI, against one character or whoever is nearest.";
  static constexpr std::array<std::string_view, 3> kEndsOnRelease{"Swing", "Thrust", "Throw"};

  int opponent = kNoCharacter;  ///< An id.

  void Declare(IntentFields& fields) { fields.Character("opponent", opponent); }
};

struct FightGains {
  static constexpr std::string_view kTopic = "The AI";

  // clang-format off
  double fight_caution = Gain("fight_caution", 0.9, "m", 0.3, 1.6, "How far outside an opponent's reach the AI waits.");
  double fight_boldness = Gain("fight_boldness", 0.2, "", -1.0, 1.0, "How much of the time the AI presses in. At 0 it is half.");
  double fight_tempo = Gain("fight_tempo", 0.6, "1/s", 0.1, 3.0, "How often the AI changes its mind.");
  double fight_thrusts = Gain("fight_thrusts", 0.8, "", 0.0, 1.0, "The share of the AI's attacks that are thrusts, where there is room for one.");

  double fight_range = PrivateGain("fight_range", 0.55, "m", 0.1, 1.0, "The AI's range, beyond its weapon's striking place.");
  double fight_pace = PrivateGain("fight_pace", 0.7, "m/s", 0.2, 1.6, "Its top speed forward. Backward it has 0.7 of that, and sideways 0.3.");
  double fight_lead = PrivateGain("fight_lead", 0.4, "s", 0.0, 0.8, "How far ahead it judges the range, in starting an attack.");
  double fight_rest = PrivateGain("fight_rest", 0.35, "", 0.1, 1.0, "The tired share of its arm at which it only keeps away.");
  double fight_retreat = PrivateGain("fight_retreat", 0.5, "m/s", 0.0, 1.6, "The speed at which it gives way to a stroke that it sees coming.");
  double fight_riposte = PrivateGain("fight_riposte", 2.0, "", 0.0, 3.0, "Added to its boldness while the other's point is down.");
  double fight_alarm = PrivateGain("fight_alarm", 0.9, "m", 0.0, 1.5, "How far beyond a stroke's reach it still takes that to be meant for it.");
  // clang-format on
};

}  // namespace thew::control
