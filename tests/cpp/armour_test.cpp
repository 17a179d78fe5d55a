#include <gtest/gtest.h>

#include "equipment/armour/dressing.h"
#include "equipment/armour/hull.h"
#include "helpers.h"

namespace thew {
namespace {

physics::Plate FlatPlate(std::string name, int link, double x, double top, double bottom) {
  constexpr double kHalf = 0.03;
  const double side = std::copysign(kHalf, x);
  return {.name = std::move(name),
          .link = link,
          .facets = {{{Vec3(x, -side, bottom), Vec3(x, side, bottom), Vec3(x, side, top),
                       Vec3(x, -side, top)}}},
          .thickness = 0.002,
          .material = {.density = 7850.0}};
}

/// A plate on each thigh, and a lame that follows each knee.
sim::Simulation Kneed(bool coupled) {
  const body::Body bare = body::MakeBody({});
  equipment::Suit suit{.coupled = coupled};
  for (const body::Leg& leg : bare.legs) {
    const std::string side = std::to_string(leg.thigh);
    suit.plates.push_back(FlatPlate("cuisse" + side, leg.thigh, 0.08, -0.15, -0.3));
    physics::Plate lame = FlatPlate("lame" + side, leg.thigh, 0.08, 0.03 - leg.thigh_length,
                                    -0.03 - leg.thigh_length);
    lame.rivets = {{.pivot = {0.0, 0.0, -leg.thigh_length}, .follows = leg.knee, .ratio = 0.5}};
    suit.plates.push_back(lame);
  }
  return Staged(
      {{.name = "ada", .body = std::make_shared<body::Body>(equipment::Dress(bare, suit))}});
}

TEST(Hull, GivesTheGapOfTwoCapsulesAndOfTwoPlates) {
  std::mt19937 random(2);
  for (int trial = 0; trial < 500; ++trial) {
    const physics::Shape a{
        .from = RandomVector(random, 3, 1.0), .to = RandomVector(random, 3, 1.0), .radius = 0.1};
    const physics::Shape b{
        .from = RandomVector(random, 3, 1.0), .to = RandomVector(random, 3, 1.0), .radius = 0.05};
    const Frame frame{
        RandomVector(random, 3, 0.5),
        Quat(Eigen::Vector4d(RandomVector(random, 4, 1.0).normalized())).toRotationMatrix()};
    EXPECT_NEAR(equipment::Between(equipment::Hull(a), equipment::Hull(b), frame, 10.0).gap,
                GapBetween({a.from, a.to, a.radius}, frame * Capsule{b.from, b.to, b.radius}),
                1e-6);

    const equipment::Hull plate(FlatPlate("", 0, 0.1, 0.05, -0.05).facets[0], 0.002, 0.0);
    const Vec3 shift = RandomVector(random, 3, 0.1).cwiseProduct(Vec3(0.05, 1.0, 1.5));
    const double gap = (shift.cwiseAbs() - Vec3(0.002, 0.06, 0.1)).cwiseMax(0.0).norm();
    EXPECT_NEAR(equipment::Between(plate, plate, {.origin = shift}, 10.0).gap, gap, 1e-6);
  }
}

TEST(Armour, TicksAllocateNothingPassTheAuditAndContinueBitForBit) {
  for (const bool coupled : {true, false}) {
    sim::Simulation simulation = Kneed(coupled);
    world::World& world = simulation.world();
    world.SetIntents(0, control::Intents(control::Move{.forward = 1.2}));
    simulation.Advance(world::kTicksPerSecond);
    world::World other(world.scene(), world.state());
    const long before = thew_allocation_count();
    double unexplained = 0.0;
    double bent = 0.0;
    for (int tick = 0; tick < world::kTicksPerSecond; ++tick) {
      world.Tick();
      unexplained = std::max(unexplained, world.Report(0).audit.force);
      bent = std::max(bent, world.state().characters[0].armour.plate_state.rivets.position[0]);
    }
    EXPECT_EQ(thew_allocation_count() - before, 0);
    EXPECT_LT(unexplained, 1e-6);
    EXPECT_GT(bent, 0.3);
    for (int tick = 0; tick < world::kTicksPerSecond; ++tick) other.Tick();
    EXPECT_EQ(HashOf(other), HashOf(world));
  }
}

}  // namespace
}  // namespace thew
