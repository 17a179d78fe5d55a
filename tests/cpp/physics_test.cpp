#include <gtest/gtest.h>
#include <mujoco/mujoco.h>

#include <string>

#include "helpers.h"
#include "physics/guard.h"
#include "physics/mjcf/compiler.h"

namespace thew {
namespace {

TEST(Guard, AFatalErrorComesBackAsText) {
  const char* error = Guarded([] { mju_error("out of %s", "luck"); });
  EXPECT_STREQ(error, "out of luck");
  EXPECT_EQ(Guarded([] {}), nullptr);
}

TEST(Compiler, SharesAModelForAsLongAsItIsInUse) {
  const Terrain terrain({Surface{}}, 0.0);
  const Model earth{.terrain = &terrain, .gravity = 9.81, .step = 0.002, .contact_memory = 1.0};
  Model moon = earth;
  moon.gravity = 1.62;
  std::shared_ptr<const Compiled> first = Compile(earth);
  EXPECT_EQ(Compile(earth), first);
  EXPECT_EQ(Compile(moon)->model->opt.gravity[2], -1.62);
  const std::weak_ptr<const Compiled> watched = std::exchange(first, nullptr);
  EXPECT_TRUE(watched.expired());
}

TEST(Constants, AreSharedByModelsThatAgreeInThemAndOutliveTheFirst) {
  const auto compile = [](const Body& body, const char* name) {
    const Terrain terrain({Surface{}}, 0.0);
    const Model model{.trees = {{.name = name, .skeleton = &body.skeleton}},
                      .terrain = &terrain,
                      .step = kSubstep,
                      .contact_memory = 1.0};
    return Compile(*Parse(Compile(model)->mjcf));
  };
  const Body body = MakeBody({});
  ModelPointer first = compile(body, "a");
  const ModelPointer same = compile(body, "b");
  const ModelPointer taller = compile(MakeBody({.height = 2.0}), "c");
  const Vec3 offset = Vec3At(same->body_pos, 2);
  std::array held{ShareConstants(*first), ShareConstants(*same), ShareConstants(*taller)};
  EXPECT_EQ(first->body_pos, same->body_pos);
  EXPECT_NE(first->body_pos, taller->body_pos);
  EXPECT_EQ(first->actuator_gainprm, taller->actuator_gainprm);
  EXPECT_NE(first->geom_size, same->geom_size);
  first.reset();
  held[0].clear();
  EXPECT_EQ(Vec3(Vec3At(same->body_pos, 2)), offset);
}

TEST(Engine, GroundContactsCarryTheWeight) {
  Simulation simulation = Standing();
  simulation.Advance(2 * kTicksPerSecond);
  Vec3 sum = Vec3::Zero();
  for (const Contact& contact : simulation.world().engines()[0].contacts()) {
    sum += contact.sides[0].is_ground() ? contact.force : Vec3(-contact.force);
  }
  EXPECT_LT((sum - Vec3(0.0, 0.0, 75.0 * 9.81)).norm(), 0.5);
}

TEST(Plane, ItsFrameLiesOnTheSlopeAtAnyHeading) {
  const Plane ground{.rise = {0.3, -0.1}};
  for (const double yaw : {0.0, 1.0, -2.5}) {
    const Mat3 frame = ground.Frame(yaw);
    EXPECT_TRUE((frame.transpose() * frame).isIdentity(1e-12));
    EXPECT_NEAR(ground.HeightOf(frame.col(0) + frame.col(1)), 0.0, 1e-12);
    EXPECT_NEAR(std::atan2(frame(1, 0), frame(0, 0)), yaw, 1e-12);
  }
}

TEST(Terrain, AFloorIsTheHighestTopUnderAPointAndACeilingIsOverIt) {
  const IndexedSolid step({.origin = {1.0, 0.0, 0.1}, .half_size = {0.5, 0.5, 0.1}});
  const IndexedSolid roof({.origin = {1.0, 0.0, 2.1}, .half_size = {2.0, 2.0, 0.1}});
  const IndexedSolid hidden(
      {.seen = false, .origin = {2.5, 0.0, 0.0}, .half_size = {0.2, 0.2, 0.05}});
  const Terrain terrain({Surface{}}, 0.0, {}, {step, roof, hidden});
  const auto level = [&](const Vec3& point, bool all) {
    return terrain.Floor(point, 0.0, all).plane.point.z();
  };
  EXPECT_DOUBLE_EQ(level({1.0, 0.0, 1.0}, false), 0.2);
  EXPECT_DOUBLE_EQ(level({1.0, 0.0, 0.05}, false), 0.2);
  EXPECT_DOUBLE_EQ(level({1.0, 0.0, 3.0}, false), 2.2);
  EXPECT_DOUBLE_EQ(level({2.5, 0.0, 1.0}, false), 0.0);
  EXPECT_DOUBLE_EQ(level({2.5, 0.0, 1.0}, true), 0.05);
  EXPECT_DOUBLE_EQ(terrain.Ceiling({1.0, 0.0, 1.0}, 0.0, false), 2.0);
}

TEST(Tendon, ItsTensionIsWhatTheFibresGiveAtTheirSpeed) {
  const MuscleSpec muscle{.tendon_stretch = 0.3};
  constexpr double kStep = 0.002;
  for (const double drive : {0.05, 0.5, 1.0}) {
    for (const double tension : {0.0, 0.4, 1.2}) {
      for (const double joint_speed : {-8.0, 0.0, 6.0}) {
        const double speed = FibreSpeed(muscle, drive, tension, joint_speed, kStep);
        const double stretched = tension + kStep * (speed - joint_speed) / muscle.tendon_stretch;
        EXPECT_NEAR(drive * SpeedFactor(muscle, speed), stretched, 1e-9);
      }
    }
  }
}

}  // namespace
}  // namespace thew
