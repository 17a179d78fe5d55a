#include <gtest/gtest.h>

#include <cstdint>

#include "control/abilities/look.h"
#include "control/abilities/posture.h"
#include "control/abilities/reach.h"
#include "helpers.h"

namespace thew {
namespace {

void Shove(World& world, const Vec3& force) {
  world.AddPush(0, {.link = world.BodyOf(0).chest,
                    .force = force,
                    .start = world.state().time(),
                    .duration = 0.2});
}

TEST(World, TicksAllocateNothingThroughAWalkAStaggerAndAFall) {
  Simulation simulation = Standing();
  World& world = simulation.world();
  const Target target{.point = {2.0, 1.0, 1.5}};
  const auto allocations = [&](int ticks) {
    const long before = thew_allocation_count();
    for (int i = 0; i < ticks; ++i) world.Tick();
    return thew_allocation_count() - before;
  };
  world.SetIntents(0, Intents(Move{.forward = 1.0, .turn = 0.3}, Look{target}, Reach{kLeft, target}));
  EXPECT_EQ(allocations(2 * kTicksPerSecond), 0);
  Shove(world, {0.0, 200.0, 0.0});
  EXPECT_EQ(allocations(kTicksPerSecond), 0);
  Shove(world, {-2000.0, 0.0, 0.0});
  EXPECT_EQ(allocations(2 * kTicksPerSecond), 0);
  EXPECT_TRUE(world.state().characters[0].labels.fallen);
  world.SetIntents(0, Intents(Limp{}));
  EXPECT_EQ(allocations(kTicksPerSecond), 0);

  const long before = thew_allocation_count();
  const WorldState copy = world.state();
  EXPECT_GT(thew_allocation_count() - before, 0) << "the counter is not counting " << copy.tick;
}

// A field left out of a `Visit`, or anything that lingers in working space, would show here.
TEST(World, AnyTickContinuesBitForBitFromItsFlatState) {
  Simulation original = Standing();
  World& world = original.world();
  const Target target{.point = {1.0, 1.0, 1.2}};
  world.SetIntents(0, Intents(Move{.forward = 1.2}, Posture{.twist = 0.2}, Reach{kLeft, target}));
  original.Advance(kTicksPerSecond);
  Shove(world, {50.0, 250.0, 0.0});

  Simulation other = Standing({.mass = 90.0});
  for (int round = 0; round < 40; ++round) {
    other.Restore(original.Save());
    original.Advance(13);
    other.Advance(13);
    ASSERT_EQ(HashOf(other.world()), HashOf(world)) << "round " << round;
    other.Advance(round);
  }
}

TEST(World, AFailedTickLeavesTheStateAsItWas) {
  Simulation simulation = Standing();
  World& world = simulation.world();
  simulation.Advance(10);
  const WorldState good = world.state();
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
  Simulation simulation = Standing();
  World& world = simulation.world();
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
  const Body body = MakeBody({});
  Motion motion = MotionAt(body, RestAngles(body));
  Dynamics model(body.skeleton);
  model.Move(motion);
  Ledger ledger;
  ledger.Open(Totals(model));

  motion.position.z() += 0.01;
  model.Move(motion);
  EXPECT_NEAR(ledger.Close(Totals(model), kTick).shift, 0.01, 1e-12);
  motion.velocity.x() = 0.01;
  model.Move(motion);
  EXPECT_NEAR(ledger.Close(Totals(model), kTick).force, 75.0 * 0.01 / kTick, 1e-9);
}

TEST(World, ALineOfSightMeetsWhatARayMeetsFirstAsBodiesMove) {
  std::vector<CharacterDef> cast;
  cast.reserve(3);
  for (int i = 0; i < 3; ++i)
    cast.push_back(Person(Text("c", i), {}, {.position = {0.0, 1.1 * i * i, 1.0}, .velocity = {4.0, 0.0, 0.0}}));
  Simulation simulation = Staged(cast);
  const WorldState start = simulation.world().state();
  std::mt19937 random(5);
  int bodies_met = 0;
  for (int round = 0; round < 4; ++round) {
    if (round < 3) simulation.Advance(60);
    if (round == 3) simulation.world().Restore(start);
    const Engines& engine = simulation.world().engines();
    for (int i = 0; i < 200; ++i) {
      const Vec3 to = engine.Centre({.tree = i % 3, .link = i % 22}) + RandomVector(random, 3, 0.2);
      const Vec3 from = to + RandomVector(random, 3, 3.0);
      const std::vector<RayHit> all =
          engine.Raycast(from, (to - from).normalized(), (to - from).norm());
      const std::optional<RayHit> first =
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
