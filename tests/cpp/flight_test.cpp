#include <gtest/gtest.h>

#include "body/aerofoil.h"
#include "control/abilities/fly.h"
#include "helpers.h"

namespace thew {
namespace {

TEST(Polar, LiftRisesToTheStallAndThenFallsAway) {
  const body::Polar polar(9.0);
  EXPECT_NEAR(polar.At(0.1)[0], 0.1 * 2.0 * kPi * 9.0 / 11.0, 1e-12);
  EXPECT_NEAR(polar.At(polar.stall())[0], body::Polar::kMostLift, 1e-12);
  EXPECT_LT(polar.At(polar.stall() + 0.15)[0], 0.5 * body::Polar::kMostLift);
  EXPECT_EQ(polar.At(-0.2)[0], -polar.At(0.2)[0]);
}

TEST(Panel, StillAirOnlyTakesEnergyAndItsForceGoesWithTheSquareOfSpeed) {
  const body::Body body = body::MakeBody({.mass = 80.0, .wingspan = 6.4});
  std::mt19937 random(3);
  for (int trial = 0; trial < 200; ++trial) {
    const Vec3 velocity = RandomVector(random, 3, 20.0);
    const double openness = Uniform(random, 0.0, 1.0);
    const auto force = [&](double scale) {
      const body::Panel& panel = body.wings[trial % 2].panels[trial % body::Wing::kPanels];
      return body::FlowOn(body, panel, {}, scale * velocity, {.density = 1.2}, openness, 0.0).force;
    };
    EXPECT_LT(force(1.0).dot(velocity), 0.0);
    EXPECT_TRUE(force(2.0).isApprox(4.0 * force(1.0)));
  }
}

TEST(Flight, ATakeOffAndALandingAllocateNothingAndContinueBitForBit) {
  sim::Simulation simulation =
      Standing({.mass = 80.0, .wingspan = 6.4, .darkfire = 3.0}, {.gusts = 2.0});
  world::World& world = simulation.world();
  simulation.Advance(10);
  world.SetIntents(0, control::Intents(control::Fly{.forward = 8.0, .climb = 2.0, .turn = 0.3}));
  double highest = 0.0;
  for (int round = 0; round < 16; ++round) {
    if (round == 6) world.SetIntents(0, {});
    world::World other(world.scene(), world.state());
    const long before = thew_allocation_count();
    for (int tick = 0; tick < world::kTicksPerSecond / 2; ++tick) world.Tick();
    EXPECT_EQ(thew_allocation_count() - before, 0);
    for (int tick = 0; tick < world::kTicksPerSecond / 2; ++tick) other.Tick();
    ASSERT_EQ(HashOf(other), HashOf(world)) << "round " << round;
    highest = std::max(highest, world.state().characters[0].motion.position[2]);
  }
  EXPECT_GT(highest, 4.0);
  EXPECT_LT(world.state().characters[0].motion.position[2], 1.1);
}

}  // namespace
}  // namespace thew
