// Every change that can be made to a simulation. A log of them replays it. Each names its character
// or its prop by id.
#pragma once

#include <bitset>
#include <cstdint>
#include <memory>
#include <optional>
#include <utility>
#include <variant>
#include <vector>

#include "sim/definitions.h"
#include "world/world.h"

namespace thew::sim::command {

struct Intend {
  int character = 0;
  std::vector<control::Intent> intents;
  control::Skills skills;  ///< In a log, it keeps those of the intents alive.
};

struct Release {
  int character = 0;
  std::bitset<control::Intents::kMostSlots> slots;
};

struct SetObjectives {
  int character = 0;
  std::vector<control::Objective> objectives;
};

struct AddPush {
  int character = 0;
  world::Push push;
};

struct SetGains {
  int character = 0;
  std::vector<std::pair<int, double>> gains;  ///< By their places in `GainSet::Table`.
};

struct SetStrength {
  int character = 0;
  std::vector<int> muscles;
  double strength = 1.0;
};

struct SetInjury {
  int character = 0;
  int segment = 0;
  double severity = 0.0;
};

struct Suppress {
  int character = 0;
  bool suppressed = true;
};

/// Excitations in the place of the controller's, or a correction that is added to those.
struct Excite {
  int character = 0;
  bool is_correction = false;
  bool ends = false;
  Vector values;
};

struct SetCondition {
  int character = 0;
  SuitCondition condition;
};

/// Gives a character its own build in other armour.
struct Wear {
  int character = 0;
  std::shared_ptr<const body::Body> body;
  std::optional<SuitCondition> condition;
};

/// Takes another candidate of the search that has just ended.
struct ChooseDodge {
  int character = 0;
  int candidate = 0;
};

struct Drive {
  int prop = 0;
  Vec3 velocity = Vec3::Zero();
  Vec3 spin = Vec3::Zero();
};

struct SetQuality {
  world::Quality quality = world::Quality::kHigh;
};

/// Ids are given out from `first_id`: to the characters, to their equipment, then to the things.
struct Spawn {
  int first_id = 0;
  std::vector<std::shared_ptr<const CharacterDef>> characters;
  std::vector<ThingDef> things;
};

/// A character takes its equipment with it, and a prop its joints.
struct Remove {
  int id = 0;
};

/// What makes some plates, or with no names all, as good as new. One that has come off goes back
/// on.
SetCondition Repair(const world::World& world, int index, std::span<const std::string> plates);

using Any = std::variant<Intend, Release, SetObjectives, AddPush, SetGains, SetStrength, SetInjury,
                         Suppress, Excite, SetCondition, Wear, ChooseDodge, Drive, SetQuality,
                         Spawn, Remove>;

/// No two commands that were logged in one process have the same.
using Serial = std::uint64_t;

struct Logged {
  std::int64_t tick = 0;
  Serial serial = 0;
  Any command;
};

}  // namespace thew::sim::command
