#include <gtest/gtest.h>

#include "body/anthropometry.h"
#include "helpers.h"

namespace thew {
namespace {

TEST(Anthropometry, EveryBuildHasItsMassAndPossibleInertias) {
  std::mt19937 random(1);
  for (int trial = 0; trial < 200; ++trial) {
    const body::Build build = RandomBuild(random);
    double mass = 0.0;
    for (const physics::Link& link : body::MakeBody(build).skeleton.links) {
      mass += link.mass;
      if (link.parent < 0) continue;
      EXPECT_GT(link.inertia.minCoeff(), 0.0) << link.name;
      EXPECT_LT(2.0 * link.inertia.maxCoeff(), link.inertia.sum()) << link.name;
    }
    EXPECT_NEAR(mass, build.mass, 1e-9);
  }
}

TEST(Anthropometry, SegmentsThatWereSplitStillSumToDeLevas) {
  const body::Build build;
  const body::Proportions sizes(build);
  const body::SegmentMasses m(build, sizes);
  EXPECT_NEAR(m.head.mass + m.neck.mass, 0.0694 * 75.0, 1e-9);
  EXPECT_NEAR(m.spine_upper.mass + 2.0 * m.shoulder.mass, 0.1596 * 75.0, 1e-9);
  EXPECT_NEAR(2.0 * m.hip.mass, 0.1117 * 75.0, 1e-9);
  const double moment = m.head.mass * (sizes.neck + m.head.com.z()) + m.neck.mass * m.neck.com.z();
  EXPECT_NEAR(moment / (m.head.mass + m.neck.mass) / (sizes.neck + sizes.head), 1.0 - 0.5002, 1e-9);
  EXPECT_NEAR(std::sqrt(m.thigh.Inertia().y() / m.thigh.mass) / sizes.thigh, 0.329, 0.002);
}

TEST(Joints, AnglesComeBackFromAPoseAndRatesAreTheirDerivatives) {
  const body::Body body = body::MakeBody({});
  std::mt19937 random(2);
  body::JointAngles joints(body);
  for (int trial = 0; trial < 50; ++trial) {
    const physics::Motion motion = RandomMotion(random, body, 1.0);
    joints.Read(body, motion);
    const Vector angles = joints.angles();
    const Vector rates = joints.rates();

    constexpr double kStep = 1e-6;
    const physics::Motion here = body::MotionAt(body, angles);
    const physics::Motion next = body::MotionAt(body, angles + kStep * rates);
    for (const physics::Link& link : body.skeleton.links) {
      if (!link.ball) continue;
      const Quat from = here.QuatAt(link.first_position);
      EXPECT_LT(from.angularDistance(motion.QuatAt(link.first_position)), 1e-9);
      const Vec3 spin = 2.0 / kStep * (from.conjugate() * next.QuatAt(link.first_position)).vec();
      for (int axis = link.first_axis; axis < link.first_axis + 3; ++axis) {
        EXPECT_NEAR(spin.dot(body.skeleton.axes[axis].direction),
                    motion.velocity[physics::kRootDofs + axis], 1e-3);
      }
    }
  }
}

TEST(Joints, TheShoulderIsRegularOverItsWholeRange) {
  const body::Body body = body::MakeBody({});
  std::mt19937 random(3);
  body::JointAngles joints(body);
  for (int trial = 0; trial < 500; ++trial) {
    joints.Read(body, RandomMotion(random, body, 1.0));
    EXPECT_GT(joints.ToSpeeds(body.arms[kRight].upper_arm).determinant(), 0.15);
  }
}

// MuJoCo is the independent route: one step in the air must follow the private model's equation.
TEST(Dynamics, PredictsTheEnginesAcceleration) {
  std::mt19937 random(4);
  int compared = 0;
  for (int trial = 0; trial < 50; ++trial) {
    const body::Body body = body::MakeBody(RandomBuild(random));
    const physics::Motion motion = RandomMotion(random, body, 0.4);
    const Vector torques = RandomVector(random, body.skeleton.axis_count(), 5.0);
    const physics::Terrain terrain;
    physics::Engine engine({.trees = {{.name = "a", .skeleton = &body.skeleton}},
                            .terrain = &terrain,
                            .step = world::kSubstep});
    engine.Load(std::array{&motion}, 0);
    if (!engine.contacts().empty()) continue;
    engine.SetTorques(0, torques);
    engine.Step(world::kSubstep, world::kSubstep);
    physics::Motion next = motion;
    engine.ReadMotion(0, next);

    body::Dynamics model(body.skeleton);
    model.Move(motion);
    model.Weigh(kEarthGravity);
    Vector force =
        model.MassMatrix() * (next.velocity - motion.velocity) / world::kSubstep + model.bias();
    for (int axis = 0; axis < torques.size(); ++axis) {
      const int dof = physics::kRootDofs + axis;
      force[dof] += body.joints[axis].damping * next.velocity[dof] - torques[axis];
    }
    EXPECT_LT(force.cwiseAbs().maxCoeff(), 1e-7);
    ++compared;
  }
  EXPECT_GE(compared, 10);
}

TEST(Muscle, TorqueFallsWithSpeedThroughItsHalfAndTopSpeeds) {
  for (const body::MuscleSpec& muscle : body::MakeBody({}).muscles) {
    EXPECT_DOUBLE_EQ(body::SpeedFactor(muscle, 0.0), 1.0);
    EXPECT_NEAR(body::SpeedFactor(muscle, muscle.half_speed), 0.5, 1e-12);
    EXPECT_EQ(body::SpeedFactor(muscle, muscle.max_speed), 0.0);
    EXPECT_NEAR(body::SpeedFactor(muscle, -1e6), body::kEccentricPlateau, 1e-4);
    for (int i = -100; i < 100; ++i) {
      EXPECT_GE(body::SpeedFactor(muscle, 0.5 * i), body::SpeedFactor(muscle, 0.5 * (i + 1)));
    }
  }
}

struct Held {
  double activation = 0.0;
  double fatigue = 0.0;

  void For(double seconds, double excitation, double dt) {
    const body::MuscleSpec muscle;
    const body::Lag lag(muscle, dt);
    for (int i = 0; i < std::lround(seconds / dt); ++i) {
      body::AdvanceMuscle(muscle, lag, dt, excitation, activation, fatigue);
      ASSERT_TRUE(activation >= 0.0 && fatigue >= 0.0 && activation <= 1.0 - fatigue);
    }
  }
};

TEST(Muscle, ActivationRisesAndFallsWithItsTimeConstants) {
  Held held;
  held.For(0.02, 0.5, 0.001);
  EXPECT_NEAR(held.activation, 0.5 * (1.0 - std::exp(-1.0)), 1e-9);
  const double before = held.activation;
  held.For(0.03, 0.0, 0.001);
  EXPECT_NEAR(held.activation, before * std::exp(-1.0), 1e-9);
}

TEST(Muscle, AHoldFailsWhenTheThreeCompartmentModelSays) {
  const body::MuscleSpec muscle;
  const double ratio = muscle.recovery_rate / muscle.fatigue_rate;
  const double endurance = -std::log(1.0 - ratio) / muscle.recovery_rate;  // At half effort.
  Held held;
  held.For(0.99 * endurance, 0.5, world::kSubstep);
  EXPECT_NEAR(held.activation, 0.5, 1e-9);
  held.For(0.02 * endurance, 0.5, world::kSubstep);
  EXPECT_LT(held.activation, 0.498);
}

TEST(Muscle, WorkAndRestAgreeAtTwoTimeSteps) {
  Held fine;
  Held coarse;
  for (int round = 0; round < 4; ++round) {
    fine.For(30.0, 1.0, 0.001);
    coarse.For(30.0, 1.0, 0.005);
    const double tired = fine.fatigue;
    fine.For(30.0, 0.0, 0.001);
    coarse.For(30.0, 0.0, 0.005);
    EXPECT_NEAR(fine.fatigue / tired, std::exp(-30.0 * 15.0 * 0.00091), 0.005);
    EXPECT_NEAR(fine.fatigue, coarse.fatigue, 1e-3);
  }
}

}  // namespace
}  // namespace thew
