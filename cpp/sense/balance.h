// Where the body stands against its feet, measured afresh on each tick.
#pragma once

#include <array>

#include "sense/condition.h"
#include "sense/grip.h"
#include "sense/sense_gains.h"

namespace thew::sense {

/// The measures of balance that follow their causes with a lag.
struct BalanceMemory {
  /// How far a steady outside force has moved the point about which the body balances, m.
  Vec2 lean = Vec2::Zero();
  Vec2 early_lean = Vec2::Zero();  ///< The same after only the first of its two lags.
  double height = 0.0;             ///< Zero until it has been measured.
  double above_hips = 0.0;         ///< Of the centre of mass, over a few steps, m.
  std::array<Tread, 2> treads;
  Grip grip;

  void Visit(Archive& archive) {
    archive.Field("lean", lean);
    archive.Field("early_lean", early_lean);
    archive.Field("height", height);
    archive.Field("above_hips", above_hips);
    archive.Group("tread_l", treads[kLeft]);
    archive.Group("tread_r", treads[kRight]);
    archive.Group("grip", grip);
  }
};

/// Its velocities, those of the soles too, are over the ground, which may itself move.
struct Balance {
  std::array<Foot, 2> feet;
  Plane ground;                  ///< Through the planted feet.
  Vec3 carried = Vec3::Zero();   ///< The ground's velocity.
  Vec2 friction = Vec2::Zero();  ///< What is believed to be under each foot.
  Condition condition;

  Vec2 com;  ///< Seen from above, and shifted by the lean.
  Vec2 velocity;
  double climb = 0.0;       ///< The vertical part of that.
  double height = 0.0;      ///< Of the centre of mass, m.
  double above_hips = 0.0;  ///< The same from the hips, m.
  double omega = 0.0;       ///< The pendulum's frequency, rad/s.
  Vec2 capture_point;       ///< Where the pressure would have to be for the body to come to rest.
  Vec2 capture_drift;       ///< The speed that a hard push is giving it, m/s.
  Vec2 set_back = Vec2::Zero();  ///< How far a press moves the place where the weight rests, m.
  /// 1 while the feet can still save the body, falling to 0 as it goes down.
  double balance_weight = 0.0;
  double capturability = 0.0;  ///< The same at this instant, with no lag.
  double runaway = 0.0;        ///< Of the capture point from the feet, over the hip height.

  [[nodiscard]] Vec2 middle() const { return 0.5 * (feet[kLeft].place() + feet[kRight].place()); }
  [[nodiscard]] double yaw() const {
    return feet[kLeft].yaw + 0.5 * WrapAngle(feet[kRight].yaw - feet[kLeft].yaw);
  }
  /// That of the lower foot, m.
  [[nodiscard]] double clearance() const {
    return std::min(feet[kLeft].clearance, feet[kRight].clearance);
  }
  /// Gravity as the pendulum takes it, which is never zero.
  [[nodiscard]] double gravity() const { return Square(omega) * height; }
};

/// What the plan of the last tick means for the measures.
struct Stance {
  std::array<bool, 2> planted{};
  Vec2 travel = Vec2::Zero();   ///< The velocity that the steps keep up with, in the world's axes.
  Vec2 press = Vec2::Zero();    ///< The force with which the body leans on a bind, N.
  double balance_weight = 1.0;  ///< From which that of this tick may grow only slowly.
  bool leans = true;            ///< Whether there was any ground to lean from.
};

/// What the measures are taken with.
struct Sensing {
  const body::Body& body;
  const SenseGains& gains;  ///< Already fitted to the body.
  const Percept& percept;
  double dt;
  double length;  ///< Scales a length that is written for the human.
  double time;    ///< Scales a time.
};

/// @param outside The generalised outside force.
Balance MeasureBalance(const Sensing& sensing, const Vector& outside, const Stance& stance,
                       BalanceMemory& memory);

/// Whether a foot is near enough to the ground to push on it.
bool Touches(const body::Body& body, const Foot& foot);

}  // namespace thew::sense
