// The fixed description of a world. It is immutable, and copies share their bodies.
#pragma once

#include <cstdint>
#include <memory>
#include <string>
#include <vector>

#include "body/body.h"
#include "equipment/weapons/hilt.h"
#include "physics/terrain/terrain.h"

namespace thew::world {

inline constexpr int kTicksPerSecond = 240;
inline constexpr int kSubsteps = 2;  ///< Physics steps in each tick.
inline constexpr double kTick = 1.0 / kTicksPerSecond;
inline constexpr double kSubstep = kTick / kSubsteps;

struct Environment {
  double slope = 0.0;  ///< That of the terrain's ground.
  double gravity = kEarthGravity;
  double air_density = 1.2;
  double gusts = 0.0;
  double contact_memory = 64.0;
  Vec3 wind = Vec3::Zero();
  std::uint64_t seed = 0;  ///< Of all noise.
  std::shared_ptr<const physics::Terrain> terrain = std::make_shared<physics::Terrain>();

  [[nodiscard]] physics::Weather weather() const { return {{air_density, wind}, gusts, seed}; }
};

std::span<const Parameter<Environment>> ParametersOf(std::type_identity<Environment>);

struct Character {
  int id = 0;  ///< Never reused in a simulation, so a target cannot pass to another character.
  std::string name;
  std::shared_ptr<const body::Body> body;

  bool operator==(const Character&) const = default;
};

/// Characters, props and joints take their ids from one count.
struct Prop {
  int id = 0;
  std::string name;
  std::shared_ptr<const physics::Rigid> rigid;
  std::shared_ptr<const equipment::Hilt> hilt;  ///< Null unless it is a weapon or a shield.

  bool operator==(const Prop&) const = default;
};

struct Joint {
  int id = 0;
  std::string name;
  physics::Tie tie;  ///< Its ends are the ids of props.

  bool operator==(const Joint&) const = default;
};

struct Scene {
  Environment environment;
  std::vector<Character> characters;
  std::vector<Prop> props;
  std::vector<Joint> joints;
  bool fused = false;  ///< Whether plates are only mass, as they are in a rollout.

  /// The position of a character in `characters`, or -1.
  [[nodiscard]] int Find(int id) const;
  [[nodiscard]] int FindProp(int id) const;
  [[nodiscard]] int FindJoint(int id) const;
  /// Makes the worlds of its attached models, and of no others, part of its terrain.
  void LendScenery();
  /// @throws std::invalid_argument that names the field at fault.
  void Check() const;
};

}  // namespace thew::world
