// A user's own moves: a skill that has been practised, or a search for what a cost wants.
#pragma once

#include "base/gain.h"
#include "control/intents.h"

namespace thew::control {

/// What both intents hold.
struct SkillOrder {
  const planning::Skill* skill = nullptr;
  std::optional<Target> target;
  std::optional<double> amount;
  std::optional<double> duration;

  void DeclareInputs(IntentFields& fields) {
    fields.Aim(target);
    fields.Number("amount", amount, "", -IntentFields::kLargest, IntentFields::kLargest);
    fields.Number("duration", duration, "s", 0.0, IntentFields::kLargest);
  }
};

struct Perform : SkillOrder {
  static constexpr std::string_view kName = "Perform";
  static constexpr std::string_view kHelp =
      "Let a practised `skill` drive the body, from where it is now. `target` and `amount` are for "
      "a cost that reads them. "
      "It ends with a `performed` event, once its cost says that it is done or has failed, or its "
      "`duration` has run out. That is the practised one, unless it is given.";
  static constexpr std::array<std::string_view, 1> kEnds{"Pursue"};

  void Declare(IntentFields& fields) {
    fields.Skill(skill);
    DeclareInputs(fields);
  }
};

struct Pursue : SkillOrder {
  static constexpr std::string_view kName = "Pursue";
  static constexpr std::string_view kHelp =
      "Search, as it moves, for what a `cost` wants. It needs no practice, and much of a "
      "processor. Given a skill, it searches near what that would do. "
      "A cost has 10 s to be done, unless a `duration` is given. Otherwise it is like `Perform`.";
  static constexpr std::array<std::string_view, 1> kEnds{"Perform"};

  void Declare(IntentFields& fields) {
    fields.Cost(skill);
    DeclareInputs(fields);
  }
};

/// `search/pursuit.cpp` reads them.
struct PursuitGains {
  static constexpr std::string_view kTopic = "Skills";

  // clang-format off
  double pursuit_budget = Gain("pursuit_budget", 64.0, "", 32.0, 1024.0, "Candidates in each round of a `Pursue`, to a multiple of 16. There are 60 rounds a second.");

  double pursuit_horizon = PrivateGain("pursuit_horizon", 0.9, "s", 0.2, 2.0, "How far ahead it looks.");
  double pursuit_spread = PrivateGain("pursuit_spread", 0.3, "", 0.02, 2.0, "Of the changes that it tries in the actions.");
  double pursuit_thrift = PrivateGain("pursuit_thrift", 0.02, "", 0.0, 2.0, "The cost of each action's squared change from the policy's.");
  // clang-format on
};

}  // namespace thew::control
