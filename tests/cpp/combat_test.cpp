#include <gtest/gtest.h>

#include <cstdint>

#include "control/abilities/drop.h"
#include "control/abilities/evade.h"
#include "control/abilities/guard.h"
#include "control/abilities/press.h"
#include "control/abilities/roll.h"
#include "control/abilities/strike.h"
#include "helpers.h"

namespace thew {
namespace {

/// One steps in and cuts at the other's high guard.
sim::Simulation Duel() {
  std::vector cast{Person("ada"), Person("bob", {}, {.position = {2.1, 0.0, 0.0}, .facing = kPi})};
  for (sim::CharacterDef& each : cast) each.equipment[kRight] = Sword(each.name + "/weapon");
  sim::Simulation simulation = Staged(cast);
  const control::Target head{.character = 1, .link = cast[1].body->head};
  simulation.world().SetIntents(0, control::Intents(control::Swing{.target = head, .side = 0.0}));
  simulation.world().SetIntents(1, control::Intents(control::Guard{}));
  return simulation;
}

TEST(Combat, TicksAllocateNothingAndPassTheAuditThroughACutAParryAndADrop) {
  sim::Simulation simulation = Duel();
  world::World& world = simulation.world();
  world.Tick();
  int hits = 0;
  double unexplained = 0.0;
  const long before = thew_allocation_count();
  for (int tick = 0; tick < 3 * world::kTicksPerSecond; ++tick) {
    if (tick == 600)
      world.SetIntents(0, control::Intents(control::Drop{kLeft}, control::Drop{kRight}));
    world.Tick();
    hits += static_cast<int>(
        std::ranges::count(world.events(), world::Event::Kind::kHit, &world::Event::kind));
    unexplained =
        std::max({unexplained, world.Report(0).audit.force, world.Report(1).audit.torque});
  }
  EXPECT_EQ(thew_allocation_count() - before, 0);
  EXPECT_GT(hits, 0);
  EXPECT_LT(unexplained, 1e-6);
}

TEST(Combat, AnyTickContinuesBitForBitFromItsFlatState) {
  sim::Simulation original = Duel();
  sim::Simulation other = Staged({});
  world::World& world = original.world();
  for (int round = 0; round < 70; ++round) {
    if (round == 50) world.SetIntents(0, control::Intents(control::Drop{kRight}, control::Press{}));
    if (round == 60) world.SetIntents(0, control::Intents(control::Drop{kLeft}));
    other.Restore(original.Save());
    original.Advance(11);
    other.Advance(11);
    ASSERT_EQ(HashOf(other.world()), HashOf(world)) << "round " << round;
    other.Advance(round % 3);
  }
}

TEST(Combat, WritesToNoArrayThatAnotherEngineShares) {
  const physics::Engine twin = [] {
    sim::Simulation gone = Duel();
    return physics::Engine(world::ModelOf(gone.world().scene(), gone.world().state()));
  }();
  const std::string before = twin.SaveModel();
  sim::Simulation simulation = Duel();
  simulation.Advance(20);
  simulation.world().SetIntents(0, control::Intents(control::Drop{kLeft}, control::Drop{kRight}));
  simulation.Advance(20);
  EXPECT_TRUE(twin.SaveModel() == before);
}

TEST(Search, TicksAllocateNothingThroughADuelOnTwoThreads) {
  sim::Simulation simulation = Duel();
  simulation.agents().pool().Resize(2);
  world::World& world = simulation.world();
  world.SetIntents(1, control::Intents(control::Evade{}));
  // The threads start at the first search.
  while (world.state().characters[1].choice.count == 0 && world.state().time() < 3.0)
    simulation.Advance(1);
  const std::int64_t first = world.state().characters[1].choice.tick;
  const long before = thew_allocation_count();
  simulation.Advance(world::kTicksPerSecond / 2);
  EXPECT_EQ(thew_allocation_count() - before, 0);
  EXPECT_GT(world.state().characters[1].choice.tick, first);
}

TEST(Floor, ARollAndGettingUpAllocateNothingAndContinueBitForBit) {
  sim::Simulation original = Standing();
  world::World& world = original.world();
  world.SetIntents(0, control::Intents(control::Roll{Vec3::UnitY()}));
  for (int round = 0; round < 10; ++round) {
    world::World other(world.scene(), world.state());
    const long before = thew_allocation_count();
    for (int tick = 0; tick < 100; ++tick) world.Tick();
    EXPECT_EQ(thew_allocation_count() - before, 0);
    for (int tick = 0; tick < 100; ++tick) other.Tick();
    ASSERT_EQ(HashOf(other), HashOf(world)) << round;
  }
}

TEST(Capsule, NoSampledPairOfPointsIsNearerThanTheNearest) {
  std::mt19937 random(1);
  for (int trial = 0; trial < 200; ++trial) {
    const Capsule a{RandomVector(random, 3, 1.0), RandomVector(random, 3, 1.0)};
    Capsule b{RandomVector(random, 3, 1.0), RandomVector(random, 3, 1.0)};
    if (trial % 4 == 0)
      b.to = b.from + (trial % 8) * 0.2 * (a.to - a.from);  // A point, or parallel.
    double least = 1e9;
    for (int i = 0; i <= 20; ++i) {
      for (int k = 0; k <= 20; ++k) {
        least = std::min(
            least,
            (a.from + 0.05 * i * (a.to - a.from) - b.from - 0.05 * k * (b.to - b.from)).norm());
      }
    }
    EXPECT_LE(GapBetween(a, b), least + 1e-6);
    EXPECT_GE(GapBetween(a, b), least - 0.15);
  }
}

}  // namespace
}  // namespace thew
