#pragma once

#include <array>
#include <memory>
#include <random>
#include <vector>

#include "control/abilities/limp.h"
#include "control/abilities/move.h"
#include "sim/simulation.h"

extern "C" long thew_allocation_count();  // NOLINT(readability-identifier-naming)

namespace thew {

inline double Uniform(std::mt19937& random, double low, double high) {
  return std::uniform_real_distribution(low, high)(random);
}

inline Vector RandomVector(std::mt19937& random, int size, double scale) {
  Vector vector(size);
  for (double& value : vector) value = Uniform(random, -scale, scale);
  return vector;
}

inline body::Build RandomBuild(std::mt19937& random) {
  const double height = Uniform(random, 1.4, 2.3);
  return {.height = height,
          .mass = Uniform(random, 17.0, 40.0) * Square(height),
          .limb_length = Uniform(random, 0.9, 1.1),
          .mass_distribution = Uniform(random, 0.8, 1.25)};
}

/// High in the air, with each joint up to `bend` of the way from its middle to an end, and moving.
inline physics::Motion RandomMotion(std::mt19937& random, const body::Body& body, double bend) {
  Vector angles(body.skeleton.axis_count());
  for (int i = 0; i < angles.size(); ++i) {
    angles[i] = std::lerp(body.joints[i].min_angle, body.joints[i].max_angle,
                          0.5 + Uniform(random, -0.5 * bend, 0.5 * bend));
  }
  physics::Motion motion = body::MotionAt(body, angles);
  motion.position.head<3>() = Vec3(3.0, -2.0, 10.0);
  motion.position.segment<4>(3) = RandomVector(random, 4, 1.0).normalized();
  motion.velocity = RandomVector(random, body.skeleton.dof_count(), 2.0);
  return motion;
}

inline sim::CharacterDef Person(const std::string& name, const body::Build& build = {},
                                const world::Start& start = {}) {
  return {
      .name = name, .body = std::make_shared<body::Body>(body::MakeBody(build)), .start = start};
}

inline sim::Simulation Staged(const std::vector<sim::CharacterDef>& cast,
                              const world::Environment& environment = {}) {
  sim::SceneDef scene(environment, {.name = "stone"});
  for (const sim::CharacterDef& each : cast)
    scene.Add(std::make_shared<const sim::CharacterDef>(each));
  return sim::Simulation(scene);
}

inline sim::Simulation Standing(const body::Build& build = {},
                                const world::Environment& environment = {}) {
  return Staged({Person("ada", build)}, environment);
}

inline sim::PropDef Sword(const std::string& name, double hands = 2.0) {
  auto rigid = std::make_shared<physics::Rigid>();
  rigid->pieces = {{.kind = physics::Piece::Kind::kConvex,
                    .vertices = {{0.06, 0.004, 0.0},
                                 {0.06, -0.004, 0.0},
                                 {0.06, 0.0, 0.025},
                                 {0.06, 0.0, -0.025},
                                 {0.98, 0.0, 0.0}},
                    .material = {.density = 7850.0},
                    .blade = true},
                   {.kind = physics::Piece::Kind::kBox,
                    .size = {0.13, 0.01, 0.01},
                    .position = {-0.07, 0.0, 0.0},
                    .material = {.density = 3000.0}}};
  rigid->Finish(1.5);
  auto hilt = std::make_shared<equipment::Hilt>(equipment::Hilt{.hands = hands});
  hilt->Fit(*rigid);
  return {name, rigid, hilt};
}

inline std::uint64_t HashOf(const world::World& world) {
  return world::Hash(world::Flatten(world.scene(), world.state()));
}

}  // namespace thew
