// Everything in a world that changes. A copy of it is a snapshot.
#pragma once

#include <cstdint>
#include <limits>
#include <vector>

#include "control/controller.h"
#include "equipment/armour/protection.h"
#include "physics/engine.h"
#include "world/choice.h"
#include "world/delegation.h"
#include "world/effects/contact_pair.h"
#include "world/effects/exchange.h"
#include "world/labels.h"
#include "world/quality.h"
#include "world/sight.h"

namespace thew::world {

/// A declared force, fixed in the world's frame.
struct Push {
  int link = 0;
  Vec3 force = Vec3::Zero();  ///< N.
  Vec3 point = Vec3::Zero();  ///< From the link's centre of mass, in its frame, m.
  double start = 0.0;         ///< s.
  double duration = 0.0;      ///< s.

  void Visit(Archive& archive);
};

/// Which things one is stepped with, and whether it need be stepped at all. See `grouping.h`.
struct Membership {
  static constexpr int kApart = -1;  ///< A character alone, or a prop that is near to none.
  static constexpr int kSettled = 240;

  int group = kApart;  ///< Those with the same number are together.
  int still = 0;       ///< Ticks for which it has lain at rest, up to `kSettled`.

  void Visit(Archive& archive) {
    archive.Integer("group", group, kApart, std::numeric_limits<int>::max());
    archive.Integer("still", still, 0, kSettled);
  }
};

struct CharacterState {
  static constexpr int kMostPushes = 10000;
  static constexpr int kMostCraters = 16;

  /// At rest at the origin, with fresh muscles.
  explicit CharacterState(const body::Body& body);

  physics::Motion motion;
  body::MuscleState muscles;
  sense::ContactSensors sensors;
  Matrix strain;  ///< See `Harm`.
  std::array<equipment::Hand, 2> hands;
  equipment::ArmourState armour;
  body::DarkfireState darkfire;
  std::vector<physics::Crater> craters;  ///< The last that it has made, oldest first.
  Sight sight;
  control::Intents intents;
  control::Skills skills;  ///< It keeps those of the intents alive.
  /// What the AI or assistance has chosen. They fill in the kinds that `intents` leaves free.
  std::optional<control::Intents> delegated;
  std::vector<control::Objective> objectives;
  std::vector<Push> pushes;  ///< Those that have not ended.
  bool direct = false;       ///< Whether `direct_excitation` replaces the controller.
  Vector direct_excitation;
  bool corrected = false;  ///< Whether `correction` is added to the excitations.
  Vector correction;
  control::GainSet gains;
  control::ControllerMemory memory;
  Labels labels;
  Exchange exchange;
  Choice choice;
  std::optional<Paths> paths;
  control::DodgeAdvice advice;
  Membership membership;

  /// Those that the controller is given.
  [[nodiscard]] control::Intents AllIntents() const {
    return delegated ? WithDelegated(intents, *delegated) : intents;
  }
  /// The dodge that the controller holds, or is about to be advised of.
  [[nodiscard]] control::Evasion evasion() const {
    control::Evasion context = memory.plan.requests.evasion.value_or(control::Evasion{});
    if (advice.IsFor(context)) context.dodge = advice.dodge;
    return context;
  }
  void Visit(Archive& archive);
};

struct PropState {
  physics::Motion motion;     ///< Of its centre of mass. A prop that stays still has no numbers.
  Vec3 force = Vec3::Zero();  ///< The mean of its contacts over the last tick, N.
  Membership membership;

  void Visit(Archive& archive) {
    archive.Group("motion", motion);
    archive.Group("belonging", membership);
    archive.Field("force", force);
  }
};

struct TieState {
  bool broken = false;
  double force = 0.0;  ///< The mean over the last tick, N.

  void Visit(Archive& archive) {
    archive.Field("broken", broken);
    archive.Field("force", force);
  }
};

struct WorldState {
  std::int64_t tick = 0;
  Quality quality = Quality::kHigh;
  std::vector<CharacterState> characters;  ///< In the scene's order, as the next two are.
  std::vector<PropState> props;
  std::vector<TieState> ties;
  std::vector<ContactPair> pairs;
  std::vector<TriggerOverlap> trigger_overlaps;

  [[nodiscard]] double time() const { return static_cast<double>(tick) / kTicksPerSecond; }
  void Visit(Archive& archive, const Scene& scene);
  /// Drops all that refers to a character or a prop that has gone, and wakes what it may have held
  /// up.
  void Forget(int id);
};

}  // namespace thew::world
