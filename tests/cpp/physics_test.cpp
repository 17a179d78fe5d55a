#include <gtest/gtest.h>
#include <mujoco/mujoco.h>

#include <string>

#include "helpers.h"
#include "physics/guard.h"

namespace thew {
namespace {

TEST(Guard, AFatalErrorComesBackAsText) {
  const char* error = Guarded([] { mju_error("out of %s", "luck"); });
  EXPECT_STREQ(error, "out of luck");
  EXPECT_EQ(Guarded([] {}), nullptr);
}

TEST(Engine, GroundContactsCarryTheWeight) {
  Simulation simulation = Standing();
  simulation.Advance(2 * kTicksPerSecond);
  Vec3 sum = Vec3::Zero();
  for (const Contact& contact : simulation.world().engine().contacts()) {
    sum += contact.sides[0].tree == LinkId::kGround ? contact.force : Vec3(-contact.force);
  }
  EXPECT_LT((sum - Vec3(0.0, 0.0, 75.0 * 9.81)).norm(), 0.5);
}

TEST(Ground, ItsFrameLiesOnTheSlopeAtAnyHeading) {
  const Ground ground({}, 0.3);
  for (const double yaw : {0.0, 1.0, -2.5}) {
    const Mat3 frame = ground.Frame(yaw);
    EXPECT_TRUE((frame.transpose() * frame).isIdentity(1e-12));
    EXPECT_NEAR(ground.HeightOf(frame.col(0) + frame.col(1)), 0.0, 1e-12);
    EXPECT_NEAR(std::atan2(frame(1, 0), frame(0, 0)), yaw, 1e-12);
  }
}

}  // namespace
}  // namespace thew
