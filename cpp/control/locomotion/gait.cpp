#include "control/locomotion/gait.h"

#include <algorithm>
#include <array>
#include <cmath>

namespace thew::control {
namespace {

constexpr int kStepsAhead = 3;

// Step lengths, as shares of the hip height, over which rising on the toe sets in.
constexpr double kFlatStep = 0.3;
constexpr double kLongStep = 0.6;

}  // namespace

Gait::Gait(const Context& context, const sense::Balance& balance, const TerrainPreview& preview,
           const Pace& pace)
    : omega_(balance.omega) {
  const Gains& gains = context.gains;
  const body::Leg& leg = context.body.legs[kLeft];
  // Steps take longer where things fall more slowly.
  const double slowness = std::sqrt(kEarthGravity / balance.height) / omega_;
  // Going sideways and turning, only every other step gains ground.
  // Going backward, the legs reach less far.
  const double lengthwise = std::max(pace.velocity.x(), -2.5 * pace.velocity.x());
  const double briskness =
      Vec3(lengthwise, 3.0 * pace.velocity.y(), 1.6 * pace.turn * context.length).norm();
  const double shortening = std::min(gains.swing_shortening * briskness, 0.4 * gains.swing_time);
  const double climbing = std::min(gains.ledge_time * preview.ledge, 0.5 * gains.swing_time);
  for (const int side : {kLeft, kRight}) {
    const double sparing = 1.0 - gains.sparing * (1.0 - context.condition().Favour(1 - side));
    swing_times_[side] =
        (gains.swing_time - shortening + climbing) * slowness * sparing * Haste(balance);
  }
  const double swing_time = swing_times_.mean();
  transfer_time_ = gains.transfer_time * slowness;
  narrowest_ = std::max(2.0 * leg.half_sole.y() + gains.foot_gap, 0.7 * context.body.hip_width) +
               RoomForLegs(context.body);
  roll_ = std::clamp(gains.foot_roll * pace.velocity.x(), -0.25 * leg.half_sole.x(),
                     0.6 * leg.half_sole.x());
  turn_per_step_ = pace.turn * (swing_time + transfer_time_);
  travel_ = ClampLength(pace.aim(), (pace.runs ? gains.run_approach : 1.0) * gains.run_speed) *
            (swing_time + transfer_time_);

  const double stretch = SmoothStep(travel_.x() / context.body.hip_height, kFlatStep, kLongStep);
  toe_ = leg.ball + gains.toe_pressure;
  leave_ = std::lerp(roll_, toe_, stretch);
  toe_time_ = stretch * std::min(gains.toe_time * slowness, 0.5 * swing_times_.minCoeff());

  // Going sideways, every other step closes the feet. On a bend, the outer foot nears the inner
  // one's line. Both need room, and so does a correction.
  const double needed = narrowest_ + 0.03 * context.length + std::abs(travel_.y()) +
                        0.5 * std::abs(turn_per_step_ * travel_.x());
  const double build = context.body.hip_width / (0.18 * context.length);
  width_ =
      std::max(gains.step_width * build + std::abs(pace.stance) * gains.fencing_spread, needed);
  stagger_ = pace.stance * gains.fencing_stagger;
}

Vec2 Gait::Stride(int stance, double yaw) const {
  return Rotate(yaw, travel_ - SideSign(stance) * Vec2(stagger_, width_));
}

Vec2 Gait::CaptureAtLift(const Vec2& place, int stance, double yaw) const {
  std::array<Vec2, kStepsAhead + 1> places{place};
  std::array<Vec2, kStepsAhead + 1> ahead{Rotate(yaw, Vec2::UnitX())};
  for (int i = 1; i <= kStepsAhead; ++i) {
    places[i] = places[i - 1] + Stride((stance + i - 1) % 2, yaw + (i - 0.5) * turn_per_step_);
    ahead[i] = Rotate(yaw + i * turn_per_step_, Vec2::UnitX());
  }
  Vec2 capture = places[kStepsAhead];
  for (int i = kStepsAhead - 1; i >= 0; --i) {
    const auto on_sole = [&](double x) -> Vec2 { return places[i] + x * ahead[i]; };
    capture =
        Rewind(capture, on_sole(leave_), places[i + 1] - roll_ * ahead[i + 1], transfer_time_);
    capture = on_sole(toe_) + std::exp(-omega_ * toe_time_) * (capture - on_sole(toe_));
    capture = Rewind(capture, on_sole(-roll_), on_sole(roll_),
                     swing_times_[(stance + i + 1) % 2] - toe_time_);
  }
  return capture;
}

Vec2 Gait::Rewind(const Vec2& end, const Vec2& from, const Vec2& to, double time) const {
  const Vec2 lead = (to - from) / (time * omega_);
  return from + lead + std::exp(-omega_ * time) * (end - to - lead);
}

}  // namespace thew::control
