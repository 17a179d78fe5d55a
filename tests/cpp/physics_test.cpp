#include <gtest/gtest.h>
#include <mujoco/mujoco.h>

#include <cmath>
#include <span>
#include <string>
#include <tuple>
#include <vector>

#include "base/noise.h"
#include "helpers.h"
#include "physics/guard.h"
#include "physics/mjcf/compiler.h"

namespace thew {
namespace {

TEST(Guard, AFatalErrorComesBackAsText) {
  const char* error = physics::Guarded([] { mju_error("out of %s", "luck"); });
  EXPECT_STREQ(error, "out of luck");
  EXPECT_EQ(physics::Guarded([] {}), nullptr);
}

TEST(Compiler, SharesAModelForAsLongAsItIsInUse) {
  const physics::Terrain terrain({physics::Surface{}}, 0.0);
  const physics::Model earth{
      .terrain = &terrain, .gravity = 9.81, .step = 0.002, .contact_memory = 1.0};
  physics::Model moon = earth;
  moon.gravity = 1.62;
  std::shared_ptr<const physics::Compiled> first = physics::Compile(earth);
  EXPECT_EQ(physics::Compile(earth), first);
  EXPECT_EQ(physics::Compile(moon)->model->opt.gravity[2], -1.62);
  const std::weak_ptr<const physics::Compiled> watched = std::exchange(first, nullptr);
  EXPECT_TRUE(watched.expired());
}

/// Half a tube of slabs, and a limb that is free to meet it.
std::string ShellAndLimb() {
  std::string slabs;
  for (int i = 0; i < 21; ++i) {
    const double angle = 0.45 * (i % 7);
    const int row = i / 7;
    slabs += Text("<geom type='mesh' mesh='slab' pos='", 0.15 * std::cos(angle), " ",
                  0.15 * std::sin(angle), " ", 0.1 * row, "' euler='0 0 ", angle, "'/>");
  }
  return Text(
      "<mujoco><compiler angle='radian'/><asset><mesh name='slab' scale='.002 .035 .05' vertex='"
      "-1 -1 -1 -1 -1 1 -1 1 -1 -1 1 1 1 -1 -1 1 -1 1 1 1 -1 1 1 1'/></asset><worldbody>"
      "<body><freejoint/>",
      slabs,
      "</body><body><freejoint/><geom type='capsule' size='.05 .1'/>"
      "<geom type='mesh' mesh='slab' pos='.08 0 0'/></body></worldbody></mujoco>");
}

TEST(Hierarchies, AreTighterThanMujocosAndFindTheSameContacts) {
  const physics::ModelPointer ours = physics::Compile(*physics::Parse(ShellAndLimb()));
  const physics::ModelPointer theirs(mj_compile(physics::Parse(ShellAndLimb()).get(), nullptr),
                                     mj_deleteModel);
  const auto volume = [](const mjModel& model) {
    double sum = 0.0;
    for (int node = 0; node < model.body_bvhnum[1]; ++node)
      sum += physics::Vec3At(model.bvh_aabb, 2 * (model.body_bvhadr[1] + node) + 1).prod();
    return sum;
  };
  EXPECT_LT(volume(*ours), 0.95 * volume(*theirs));

  const auto contacts = [](const mjModel& model) {
    const std::unique_ptr<mjData, void (*)(mjData*)> data(mj_makeData(&model), mj_deleteData);
    std::vector<std::tuple<int, int, int, double>> found;
    for (int pose = 0; pose < 500; ++pose) {
      for (int k = 7; k < 14; ++k) data->qpos[k] = 0.2 * Noise(0).Branch(pose).At(k);
      mj_kinematics(&model, data.get());
      mj_collision(&model, data.get());
      for (const mjContact& contact : std::span(data->contact, data->ncon))
        found.emplace_back(pose, contact.geom[0], contact.geom[1], contact.dist);
    }
    return found;
  };
  EXPECT_GT(contacts(*theirs).size(), 200U);
  EXPECT_EQ(contacts(*ours), contacts(*theirs));
}

TEST(Constants, AreSharedByModelsThatAgreeInThemAndOutliveTheFirst) {
  const auto compile = [](const body::Body& body, const char* name) {
    const physics::Terrain terrain({physics::Surface{}}, 0.0);
    const physics::Model model{.trees = {{.name = name, .skeleton = &body.skeleton}},
                               .terrain = &terrain,
                               .step = world::kSubstep,
                               .contact_memory = 1.0};
    return physics::Compile(*physics::Parse(physics::Compile(model)->mjcf));
  };
  const body::Body body = body::MakeBody({});
  physics::ModelPointer first = compile(body, "a");
  const physics::ModelPointer same = compile(body, "b");
  const physics::ModelPointer taller = compile(body::MakeBody({.height = 2.0}), "c");
  const Vec3 offset = physics::Vec3At(same->body_pos, 2);
  std::array held{physics::ShareConstants(*first), physics::ShareConstants(*same),
                  physics::ShareConstants(*taller)};
  EXPECT_EQ(first->body_pos, same->body_pos);
  EXPECT_NE(first->body_pos, taller->body_pos);
  EXPECT_EQ(first->actuator_gainprm, taller->actuator_gainprm);
  EXPECT_NE(first->geom_size, same->geom_size);
  first.reset();
  held[0].clear();
  EXPECT_EQ(Vec3(physics::Vec3At(same->body_pos, 2)), offset);
}

TEST(Engine, GroundContactsCarryTheWeight) {
  sim::Simulation simulation = Standing();
  simulation.Advance(2 * world::kTicksPerSecond);
  Vec3 sum = Vec3::Zero();
  for (const physics::Contact& contact : simulation.world().engines()[0].contacts()) {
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
  const physics::IndexedSolid step({.origin = {1.0, 0.0, 0.1}, .half_size = {0.5, 0.5, 0.1}});
  const physics::IndexedSolid roof({.origin = {1.0, 0.0, 2.1}, .half_size = {2.0, 2.0, 0.1}});
  const physics::IndexedSolid hidden(
      {.seen = false, .origin = {2.5, 0.0, 0.0}, .half_size = {0.2, 0.2, 0.05}});
  const physics::Terrain terrain({physics::Surface{}}, 0.0, {}, {step, roof, hidden});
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
  const body::MuscleSpec muscle{.tendon_stretch = 0.3};
  constexpr double kStep = 0.002;
  for (const double drive : {0.05, 0.5, 1.0}) {
    for (const double tension : {0.0, 0.4, 1.2}) {
      for (const double joint_speed : {-8.0, 0.0, 6.0}) {
        const double speed = body::FibreSpeed(muscle, drive, tension, joint_speed, kStep);
        const double stretched = tension + kStep * (speed - joint_speed) / muscle.tendon_stretch;
        EXPECT_NEAR(drive * body::SpeedFactor(muscle, speed), stretched, 1e-9);
      }
    }
  }
}

}  // namespace
}  // namespace thew
