// The ground under a point, in each lane.
#pragma once

#include "planning/kernel.h"
#include "planning/kernel/kinematics.h"

namespace thew::planning::THEW_WIDTH {

class Ground {
 public:
  struct Spot {
    Real level;
    Vector normal;
    Real friction;
  };

  Ground(const Pack& pack, const Surroundings<Real>& around)
      : maps_(pack.maps), around_(around), normal_(NormalOf(around.rise_x, around.rise_y)) {
    Real mapped = 0.0;
    for (int lane = 0; lane < kWidth; ++lane) {
      mapped[lane] = maps_[lane] != nullptr ? 1.0F : 0.0F;
      highest_[lane] = maps_[lane] != nullptr ? maps_[lane]->highest : 0.0F;
    }
    mapped_ = mapped > 0.0;
    has_maps_ = Any(mapped_);
    coursed_ = around.course.run > 0.0;
    has_courses_ = Any(coursed_);
  }

  [[nodiscard]] THEW_INLINE Spot Under(const Vector& point) const {
    const Spot plane{PlaneLevel(point), normal_, around_.friction - around_.slickness};
    const Spot spot = has_maps_ ? Mapped(point, plane) : plane;
    return has_courses_ ? Coursed(point, spot) : spot;
  }

  /// Of the top, even beside a riser.
  [[nodiscard]] THEW_INLINE Real Level(Real x, Real y) const {
    const Spot plane{PlaneLevel({x, y, 0.0}), normal_, 0.0};
    const Real level = has_maps_ ? Mapped({x, y, 0.0}, plane).level : plane.level;
    if (!has_courses_) return level;
    const Course<Real>& course = around_.course;
    Real top = course.rise * StepAt(Steps(Folded(x)));
    if (Any(course.bump != 0.0))
      top += course.bump * Wave(course.wave_x * x).sine * Wave(course.wave_y * y).sine;
    return Select(coursed_, top, level);
  }

  /// No part of the ground is nearer to a point than this.
  [[nodiscard]] THEW_INLINE Real LeastDistance(const Vector& point) const {
    const Real over_plane = (point.z - PlaneLevel(point)) * normal_.z;
    return Select(coursed_, 0.0, Select(mapped_, point.z - highest_, over_plane));
  }

  [[nodiscard]] THEW_INLINE Mask is_uneven() const { return mapped_ || coursed_; }
  [[nodiscard]] THEW_INLINE const Vector& plane_normal() const { return normal_; }

 private:
  static Vector NormalOf(Real rise_x, Real rise_y) {
    return 1.0 / Sqrt(1.0 + rise_x * rise_x + rise_y * rise_y) * Vector{-rise_x, -rise_y, 1.0};
  }

  [[nodiscard]] THEW_INLINE Real PlaneLevel(const Vector& point) const {
    return around_.level + around_.rise_x * point.x + around_.rise_y * point.y;
  }

  /// Between the four nearest heights. Beyond its edge, a map goes on level.
  [[nodiscard]] Spot Mapped(const Vector& point, const Spot& plane) const {
    constexpr int kSide = HeightMap::kSide;
    Real over = 1.0;
    for (int lane = 0; lane < kWidth; ++lane) {
      if (maps_[lane] != nullptr) over[lane] = 1.0F / maps_[lane]->spacing;
    }
    const auto within = [&](Real x) { return Select(x > 0.0, Min(over * x, kSide - 1.001), 0.0); };
    Real x = within(point.x);
    Real y = within(point.y);
    std::array<Real, 4> corners{};
    Real friction = plane.friction;
    for (int lane = 0; lane < kWidth; ++lane) {
      if (maps_[lane] == nullptr) continue;
      const int row = static_cast<int>(x[lane]);
      const int column = static_cast<int>(y[lane]);
      const int cell = row * kSide + column;
      x[lane] -= static_cast<float>(row);
      y[lane] -= static_cast<float>(column);
      for (int k = 0; k < 4; ++k)
        corners[k][lane] = maps_[lane]->heights[cell + k / 2 * kSide + k % 2];
      friction[lane] = maps_[lane]->frictions[cell];
    }
    const Real near = corners[0] + y * (corners[1] - corners[0]);
    const Real far = corners[2] + y * (corners[3] - corners[2]);
    const Real across =
        (corners[1] - corners[0]) + x * (corners[3] - corners[2] - corners[1] + corners[0]);
    return {Select(mapped_, near + x * (far - near), plane.level),
            Select(mapped_, NormalOf(over * (far - near), over * across), plane.normal), friction};
  }

  static Angle Wave(Real angle) { return SineAndCosine(Wrapped(angle)); }

  /// From the middle of the nearest lower flat.
  [[nodiscard]] THEW_INLINE Real Folded(Real x) const {
    const Course<Real>& course = around_.course;
    const Real period = 2.0 * (course.count * course.run + course.flat) + 1e-9;
    return x - period * Round(x / period);
  }
  /// How many runs a place is beyond the foot of its flight.
  [[nodiscard]] THEW_INLINE Real Steps(Real folded) const {
    return (Abs(folded) - 0.5 * around_.course.flat) / Max(around_.course.run, 1e-3);
  }
  [[nodiscard]] THEW_INLINE Real StepAt(Real steps) const {
    const Course<Real>& course = around_.course;
    return Clamp(Select(course.stepped > 0.0, Round(steps + 0.5), steps), 0.0, course.count);
  }

  /// A riser is given as a slope of 20 in 1 through its face.
  [[nodiscard]] Spot Coursed(const Vector& point, const Spot& other) const {
    const Course<Real>& course = around_.course;
    const Real folded = Folded(point.x);
    const Real steps = Steps(folded);
    const Real step = StepAt(steps);
    const Real way = Select(folded > 0.0, 1.0, -1.0);
    const Mask on_ramp = course.stepped == 0.0 && steps > 0.0 && steps < course.count;
    Real level = course.rise * step;
    Real rise_x = Select(on_ramp, way * course.rise / course.run, 0.0);
    Real rise_y = 0.0;
    if (Any(course.bump != 0.0)) {
      const Angle x = Wave(course.wave_x * point.x);
      const Angle y = Wave(course.wave_y * point.y);
      level += course.bump * x.sine * y.sine;
      rise_x += course.bump * course.wave_x * x.cosine * y.sine;
      rise_y += course.bump * course.wave_y * x.sine * y.cosine;
    }
    const Real over = point.z - level;
    const Real past = (steps - step + 1.0) * course.run;
    const Real before = (step - steps) * course.run;
    const Mask inside = step > 0.5 && past < -over;
    const Mask facing = step < course.count - 0.5 && before < over && over < course.rise;
    const Mask at_riser = course.stepped > 0.0 && (inside || facing);
    level = Select(at_riser, point.z - 20.0 * Select(inside, -past, before), level);
    const Vector normal = NormalOf(Select(at_riser, 20.0 * way, rise_x), rise_y);
    return {Select(coursed_, level, other.level), Select(coursed_, normal, other.normal),
            other.friction};
  }

  const HeightMap* const* maps_;
  const Surroundings<Real>& around_;
  Vector normal_;
  Mask mapped_{};
  Real highest_{};
  Mask coursed_{};
  bool has_maps_ = false;
  bool has_courses_ = false;
};

}  // namespace thew::planning::THEW_WIDTH
