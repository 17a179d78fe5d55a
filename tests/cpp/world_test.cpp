#include <gtest/gtest.h>

#include <cstdint>

#include "control/abilities/look.h"
#include "control/abilities/posture.h"
#include "control/abilities/reach.h"
#include "helpers.h"

namespace thew {
namespace {

void Shove(world::World& world, const Vec3& force) {
  world.AddPush(0, {.link = world.BodyOf(0).chest,
                    .force = force,
                    .start = world.state().time(),
                    .duration = 0.2});
}

TEST(World, TicksAllocateNothingThroughAWalkAStaggerAndAFall) {
  sim::Simulation simulation = Standing();
  world::World& world = simulation.world();
  const control::Target target{.point = {2.0, 1.0, 1.5}};
  bool has_fallen = false;
  const auto allocations = [&](int ticks) {
    const long before = thew_allocation_count();
    for (int i = 0; i < ticks; ++i) {
      world.Tick();
      has_fallen |= world.state().characters[0].labels.fallen;
    }
    return thew_allocation_count() - before;
  };
  world.SetIntents(0, control::Intents(control::Move{.forward = 1.0, .turn = 0.3},
                                       control::Look{target}, control::Reach{kLeft, target}));
  EXPECT_EQ(allocations(2 * world::kTicksPerSecond), 0);
  Shove(world, {0.0, 200.0, 0.0});
  EXPECT_EQ(allocations(world::kTicksPerSecond), 0);
  Shove(world, {-2000.0, 0.0, 0.0});
  EXPECT_EQ(allocations(2 * world::kTicksPerSecond), 0);
  EXPECT_TRUE(has_fallen);
  world.SetIntents(0, control::Intents(control::Limp{}));
  EXPECT_EQ(allocations(world::kTicksPerSecond), 0);

  const long before = thew_allocation_count();
  const world::WorldState copy = world.state();
  EXPECT_GT(thew_allocation_count() - before, 0) << "the counter is not counting " << copy.tick;
}

// A field left out of a `Visit`, or anything that lingers in working space, would show here.
TEST(World, AnyTickContinuesBitForBitFromItsFlatState) {
  sim::Simulation original = Standing();
  world::World& world = original.world();
  const control::Target target{.point = {1.0, 1.0, 1.2}};
  world.SetIntents(0,
                   control::Intents(control::Move{.forward = 1.2}, control::Posture{.twist = 0.2},
                                    control::Reach{kLeft, target}));
  original.Advance(world::kTicksPerSecond);
  Shove(world, {50.0, 250.0, 0.0});

  sim::Simulation other = Standing({.mass = 90.0});
  for (int round = 0; round < 40; ++round) {
    other.Restore(original.Save());
    original.Advance(13);
    other.Advance(13);
    ASSERT_EQ(HashOf(other.world()), HashOf(world)) << "round " << round;
    other.Advance(round);
  }
}

TEST(World, AFailedTickLeavesTheStateAsItWas) {
  sim::Simulation simulation = Standing();
  world::World& world = simulation.world();
  simulation.Advance(10);
  const world::WorldState good = world.state();
  simulation.Advance(10);
  const std::uint64_t expected = HashOf(world);

  world.Restore(good);
  Shove(world, {1e15, 0.0, 0.0});
  const std::uint64_t before = HashOf(world);
  EXPECT_THROW(world.Tick(), SimulationError);
  EXPECT_EQ(HashOf(world), before);
  world.Restore(good);
  simulation.Advance(10);
  EXPECT_EQ(HashOf(world), expected);
}

TEST(Audit, MeasuresAHiddenForceAndAHiddenCouple) {
  sim::Simulation simulation = Standing();
  world::World& world = simulation.world();
  Shove(world, {300.0, 0.0, 0.0});
  simulation.Advance(20);
  EXPECT_LT(world.Report(0).audit.force, 1e-6);
  EXPECT_LT(world.Report(0).audit.torque, 1e-6);

  world.InjectHiddenWrench(0, Spatial(Vec3::Zero(), {0.0, 3.0, 4.0}));
  world.Tick();
  EXPECT_NEAR(world.Report(0).audit.force, 5.0, 1e-6);
  world.InjectHiddenWrench(0, Spatial({0.0, 2.0, 0.0}, Vec3::Zero()));
  world.Tick();
  EXPECT_LT(world.Report(0).audit.force, 1e-6);
  EXPECT_NEAR(world.Report(0).audit.torque, 2.0, 1e-6);
}

TEST(Audit, MeasuresAWrittenPoseAndAWrittenVelocity) {
  const body::Body body = body::MakeBody({});
  physics::Motion motion = body::MotionAt(body, body::RestAngles(body));
  body::Dynamics model(body.skeleton);
  model.Move(motion);
  world::Ledger ledger;
  ledger.Open(world::Totals(model));

  motion.position.z() += 0.01;
  model.Move(motion);
  EXPECT_NEAR(ledger.Close(world::Totals(model), world::kTick).shift, 0.01, 1e-12);
  motion.velocity.x() = 0.01;
  model.Move(motion);
  EXPECT_NEAR(ledger.Close(world::Totals(model), world::kTick).force, 75.0 * 0.01 / world::kTick,
              1e-9);
}

TEST(World, ALineOfSightMeetsWhatARayMeetsFirstAsBodiesMove) {
  std::vector<sim::CharacterDef> cast;
  cast.reserve(3);
  for (int i = 0; i < 3; ++i)
    cast.push_back(Person(Text("c", i), {},
                          {.position = {0.0, 1.1 * i * i, 1.0}, .velocity = {4.0, 0.0, 0.0}}));
  sim::Simulation simulation = Staged(cast);
  const world::WorldState start = simulation.world().state();
  std::mt19937 random(5);
  int bodies_met = 0;
  for (int round = 0; round < 4; ++round) {
    if (round < 3) simulation.Advance(60);
    if (round == 3) simulation.world().Restore(start);
    const physics::Engines& engine = simulation.world().engines();
    for (int i = 0; i < 200; ++i) {
      const Vec3 to = engine.Centre({.tree = i % 3, .link = i % 22}) + RandomVector(random, 3, 0.2);
      const Vec3 from = to + RandomVector(random, 3, 3.0);
      const std::vector<physics::RayHit> all =
          engine.Raycast(from, (to - from).normalized(), (to - from).norm());
      const std::optional<physics::RayHit> first =
          engine.FirstBetween(from, to, {.tree = i % 2, .link = 99});
      ASSERT_EQ(first.has_value(), !all.empty());
      if (!first) continue;
      EXPECT_EQ(first->distance, all.front().distance);
      bodies_met += first->link.is_ground() ? 0 : 1;
    }
  }
  EXPECT_GT(bodies_met, 200);
}

}  // namespace
}  // namespace thew
