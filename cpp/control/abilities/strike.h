// One cut, thrust or throw.
#pragma once

#include "control/intents.h"
#include "control/requests.h"

namespace thew::control {

struct Swing {
  static constexpr std::string_view kName = "Swing";
  static constexpr std::string_view kHelp =
      "One cut, from a `side` of the wielder: \"right\", \"left\", \"high\", \"low\", or an angle "
      "from above, positive to the left. It steps into range if no `Move` is held, and ends with "
      "an event.";
  static constexpr std::array<std::string_view, 2> kEnds{"Thrust", "Throw"};
  static constexpr bool kLapses = true;

  Target target;
  double side = -0.5 * kPi;
  double effort = 1.0;
  bool aimed = false;  ///< Whether assistance has had its say.

  void Declare(IntentFields& fields) {
    fields.Aim(target);
    fields.Side("side", side);
    fields.Share("effort", effort);
    fields.Hidden("aimed", aimed);
  }
};

struct Thrust {
  static constexpr std::string_view kName = "Thrust";
  static constexpr std::string_view kHelp =
      "One thrust with the point. Like a `Swing`, it closes the range and ends with an event.";
  static constexpr std::array<std::string_view, 2> kEnds{"Swing", "Throw"};
  static constexpr bool kLapses = true;

  Target target;
  double effort = 1.0;
  bool aimed = false;

  void Declare(IntentFields& fields) {
    fields.Aim(target);
    fields.Share("effort", effort);
    fields.Hidden("aimed", aimed);
  }
};

struct Throw {
  static constexpr std::string_view kName = "Throw";
  static constexpr std::string_view kHelp =
      "Throw what is held, with the right hand if both hold something. It ends with an event.";
  static constexpr std::array<std::string_view, 2> kEnds{"Swing", "Thrust"};
  static constexpr bool kLapses = true;

  Target target;
  double effort = 1.0;
  bool aimed = false;

  void Declare(IntentFields& fields) {
    fields.Aim(target);
    fields.Share("effort", effort);
    fields.Hidden("aimed", aimed);
  }
};

/// Any of the three.
struct Attack {
  Stroke::Kind kind = Stroke::Kind::kSwing;
  Target target;
  double side = 0.0;
  double effort = 1.0;
  bool aimed = false;
};

inline std::optional<Attack> AttackOf(const Intents& intents) {
  using Kind = Stroke::Kind;
  if (const auto* x = intents.Find<Swing>())
    return Attack{Kind::kSwing, x->target, x->side, x->effort, x->aimed};
  if (const auto* x = intents.Find<Thrust>())
    return Attack{Kind::kThrust, x->target, 0.0, x->effort, x->aimed};
  if (const auto* x = intents.Find<Throw>())
    return Attack{Kind::kThrow, x->target, 0.0, x->effort, x->aimed};
  return std::nullopt;
}

inline void SetAttack(const std::optional<Attack>& attack, Intents& intents) {
  intents.Clear<Swing>();
  intents.Clear<Thrust>();
  intents.Clear<Throw>();
  if (!attack) return;
  const auto& [kind, target, side, effort, aimed] = *attack;
  if (kind == Stroke::Kind::kSwing) intents.Set(Swing{target, side, effort, aimed});
  if (kind == Stroke::Kind::kThrust) intents.Set(Thrust{target, effort, aimed});
  if (kind == Stroke::Kind::kThrow) intents.Set(Throw{target, effort, aimed});
}

}  // namespace thew::control
