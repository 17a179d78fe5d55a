#include <gtest/gtest.h>

#include <vector>

#include "control/controller.h"
#include "control/solve/polygon.h"
#include "control/solve/tree_qp.h"
#include "helpers.h"

namespace thew {
namespace {

TEST(Polygon, IsTheHullOfItsPoints) {
  std::mt19937 random(5);
  for (int trial = 0; trial < 200; ++trial) {
    std::vector<Vec2> points(1 + trial % control::Polygon::kMostCorners);
    // A coarse grid gives many repeated and collinear points.
    for (Vec2& point : points) point = RandomVector(random, 2, 2.0).array().round();
    const control::Polygon hull(points);
    for (const Vec2& point : points) EXPECT_LE(hull.SignedDistance(point), 1e-9);
    const Vec2 outside = 5.0 * RandomVector(random, 2, 1.0).normalized();
    const Vec2 nearest = hull.Nearest(outside);
    for (const Vec2& point : points) EXPECT_LE((outside - nearest).dot(point - nearest), 1e-9);
  }
}

TEST(Polygon, FeetInLineButForRoundingStillSupportWhatIsBetweenThem) {
  std::mt19937 random(7);
  for (int trial = 0; trial < 5000; ++trial) {
    const double noise = std::pow(10.0, Uniform(random, -16.0, -5.0));
    const double yaw = 0.5 * kPi * (trial % 4);
    const Vec2 centre(3.0, 1.0);
    std::vector<Vec2> corners;
    for (const double y : {0.13, 0.05, -0.05, -0.13}) {
      for (const double x : {0.12, -0.12}) {
        corners.emplace_back(centre + Rotate(yaw, {x, y}) + RandomVector(random, 2, noise));
      }
    }
    ASSERT_NEAR(control::Polygon(corners).SignedDistance(centre), -0.12, 1e-4) << noise;
  }
}

TEST(Polygon, DistanceIsNegativeInside) {
  const control::Polygon square(
      std::array{Vec2(0, 0), Vec2(2, 2), Vec2(1, 1), Vec2(2, 0), Vec2(0, 2)});
  EXPECT_EQ(square.corners().size(), 4U);
  EXPECT_NEAR(square.SignedDistance({0.5, 1.0}), -0.5, 1e-9);
  EXPECT_NEAR(square.SignedDistance({5.0, 6.0}), 5.0, 1e-9);
}

// Each worker thread solves on a copy.
TEST(TreeQp, ACopySolvesWithNoAllocation) {
  constexpr int kSize = 8;
  control::TreeQp original(std::vector(kSize, -1), kSize);
  for (int i = 0; i < kSize; ++i) {
    original.Hessian(i)[0] = 1.0;
    original.SetRow(i, {.first = i, .count = 1, .lower = 1.0, .upper = 2.0})[0] = 1.0;
  }
  std::vector copies(1, original);
  Vector sides = Vector::Zero(kSize);
  const long before = thew_allocation_count();
  const bool converged = copies[0].Solve(kSize, sides);
  EXPECT_EQ(thew_allocation_count(), before);
  EXPECT_TRUE(converged);
  EXPECT_EQ(sides, Vector::Constant(kSize, -1.0));
}

// The cost is smooth, so the optimum is where its gradient vanishes.
TEST(TreeQp, ReachesTheOptimumFromAnyWarmStart) {
  constexpr int kSize = 20;
  constexpr int kRows = 30;
  std::mt19937 random(6);
  for (int trial = 0; trial < 100; ++trial) {
    std::vector<int> parents(kSize);
    for (int i = 0; i < kSize; ++i) parents[i] = static_cast<int>(random() % (i + 1)) - 1;
    control::TreeQp qp(parents, kRows);
    Matrix hessian = Matrix::Identity(kSize, kSize);
    for (int i = 0; i < kSize; ++i) {
      Vector along = Vector::Zero(kSize);
      for (const int j : qp.Lineage(i)) along[j] = Uniform(random, -2.0, 2.0);
      hessian += along * along.transpose();
    }
    for (int i = 0; i < kSize; ++i) {
      for (std::size_t k = 0; k < qp.Lineage(i).size(); ++k)
        qp.Hessian(i)[k] = hessian(i, qp.Lineage(i)[k]);
    }
    const Vector gradient = qp.gradient() = RandomVector(random, kSize, 10.0);
    std::vector<control::TreeQp::Row> rows;
    Matrix coefficients = Matrix::Zero(kRows, kSize);
    for (int i = 0; i < kRows; ++i) {
      const int first = i % 7;
      const double lower = Uniform(random, -1.0, 0.5);
      rows.push_back({first, 9, lower, lower + (i < 3 ? 0.0 : 1.0), Uniform(random, 1e-3, 0.1)});
      coefficients.row(i).segment(first, 9) = qp.SetRow(i, rows[i]) = RandomVector(random, 9, 1.0);
    }

    Vector sides = RandomVector(random, kRows, 1.4).array().round();
    ASSERT_TRUE(qp.Solve(kSize, sides));
    Vector slope = hessian * qp.solution() - gradient;
    for (int i = 0; i < kRows; ++i) {
      const double value = coefficients.row(i).dot(qp.solution());
      const double violation = value - std::clamp(value, rows[i].lower, rows[i].upper);
      slope += violation / rows[i].compliance * coefficients.row(i).transpose();
    }
    EXPECT_LT(slope.norm(), 1e-4);
  }
}

TEST(Gains, ScaleWithLegLengthByTheirUnits) {
  const control::Gains human = control::GainScale(body::MakeBody({})).Apply({}).shared();
  const control::Gains giant =
      control::GainScale(body::MakeBody({.height = 3.24, .mass = 440.0})).Apply({}).shared();
  EXPECT_NEAR(human.swing_time / control::Gains().swing_time, 1.0, 0.005);
  EXPECT_NEAR(giant.clearance / human.clearance, 1.8, 1e-9);
  EXPECT_NEAR(Square(giant.swing_time / human.swing_time), 1.8, 1e-9);
  EXPECT_NEAR(Square(human.trunk_rate / giant.trunk_rate), 1.8, 1e-9);
  EXPECT_NEAR(giant.swing_acceleration, human.swing_acceleration, 1e-9);
}

TEST(Gains, AUsersValueCountsInEveryRegime) {
  const control::GainSet usual;
  const control::GainScale scale(body::MakeBody({}));
  for (int regime = 0; regime < kRegimeCount; ++regime) {
    Regimes regimes{};
    regimes[regime] = 1.0;
    const control::GainSet blended = scale.Apply(usual, regimes);
    for (int i = 0; i < std::ssize(control::GainSet::Table()); ++i) {
      if (!control::GainSet::Table()[i].is_public) continue;
      control::GainSet changed = usual;
      changed[i] += 0.01;
      EXPECT_GT(scale.Apply(changed, regimes)[i], blended[i])
          << control::GainSet::Table()[i].name << " in regime " << regime;
    }
  }
}

TEST(Arbitrate, TheHighestPriorityWinsEachClaimAndLeansAddUp) {
  const control::Requests walk{
      .velocity = Vec2(1.0, 0.0), .gaze = Vec3::UnitX(), .lean = {.twist = 0.1}};
  const control::Requests flinch{
      .priority = control::Priority::kUrgent, .velocity = Vec2(0.0, 2.0), .lean = {.twist = 0.2}};
  const control::Requests approach{.priority = control::Priority::kImplied,
                                   .velocity = Vec2(3.0, 0.0),
                                   .gaze = Vec3::UnitY(),
                                   .jump = 0.5};
  std::array order{0, 1, 2};
  const std::array given{walk, flinch, approach};
  do {
    const control::Requests granted =
        control::Arbitrate(std::array{given[order[0]], given[order[1]], given[order[2]]});
    EXPECT_EQ(granted.velocity, flinch.velocity);
    EXPECT_EQ(granted.gaze, walk.gaze);
    EXPECT_EQ(granted.jump, approach.jump);
    EXPECT_NEAR(granted.lean.twist, 0.3, 1e-12);
  } while (std::ranges::next_permutation(order).found);
}

TEST(OutsideForce, ASteadyPushIsFeltFromMotionAlone) {
  sim::Simulation simulation = Standing();
  world::World& world = simulation.world();
  const Vec3 force(-30.0, 20.0, -50.0);
  world.AddPush(0, {.link = world.BodyOf(0).chest, .force = force, .duration = 5.0});
  simulation.Advance(world::kTicksPerSecond / 4);
  const Vec3 felt = world.state().characters[0].memory.outside.generalised.head<3>();
  EXPECT_LT((felt - force).norm(), 1.0);
}

}  // namespace
}  // namespace thew
