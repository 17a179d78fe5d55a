// The footstep plan: which feet step, where to, and how the ground is pressed meanwhile.
// Standing is the plan with no step, and a stagger is the plan that the capture point forces.
#pragma once

#include <array>
#include <optional>

#include "control/context.h"
#include "control/locomotion/footstep.h"
#include "control/solve/contact_patch.h"

namespace thew::control {

/// A stance on one foot that is to end in a take-off, and the flight after it.
struct RunningStep {
  double elapsed = 0.0;   ///< s since the foot landed.
  double duration = 0.0;  ///< s from then to take-off.
  double flight = 0.0;    ///< s from then to the next landing.
  double lift = 0.0;      ///< m by which the hips take off higher than they land.
  double reach = 0.0;     ///< m further ahead than usual that the next foot is expected to land.
  double flatness = 0.0;  ///< Of its vertical force, from 0 to 1.
  Vec2 force = Vec2::Zero();  ///< The mean of its vertical force, and its skew, in body weights.
  double speed = 0.0;         ///< Forward, that it is meant to take off with.
  /// How much more forward and upward speed than planned the last bounces have given.
  Vec2 excess = Vec2::Zero();

  [[nodiscard]] double phase() const { return elapsed / duration; }
  void Visit(Archive& archive) {
    archive.Field("elapsed", elapsed);
    archive.Field("duration", duration);
    archive.Field("flight", flight);
    archive.Field("lift", lift);
    archive.Field("reach", reach);
    archive.Field("flatness", flatness);
    archive.Field("force", force);
    archive.Field("speed", speed);
    archive.Field("excess", excess);
  }
};

struct Footsteps {
  std::optional<Footstep> step;  ///< That of the foot that lands first.
  std::optional<Footstep> next;  ///< That of the other, if it is already in the air.
  std::optional<RunningStep> running;
  std::array<bool, 2> on_toe{};  ///< Whether each planted foot lets its heel rise.
  /// The last step that landed where it was asked to. The stance that it made is kept as it is.
  std::optional<FootPlacement> placed;
  bool just_placed = false;      ///< Whether it landed on this tick.
  Vec2 pressure = Vec2::Zero();  ///< The planned centre of pressure.
  Vec2 unmet = Vec2::Zero();     ///< How much further out a standing body would have liked it.
  double thrust = 0.0;           ///< The vertical force of a bounce, in body weights.
  double wariness = 0.0;         ///< 1 as a swinging foot strikes something, and then fading.
  double urgency = 0.0;          ///< Likewise as a push or a step upsets the gait.

  [[nodiscard]] bool Planted(int side) const {
    if (next) return false;
    return !step || !step->lifted() || step->side != side;
  }
  void Visit(Archive& archive) {
    archive.Group("step", step);
    archive.Group("next", next);
    archive.Group("bounce", running);
    archive.Field("on_toe_l", on_toe[kLeft]);
    archive.Field("on_toe_r", on_toe[kRight]);
    archive.Group("placed", placed);
    archive.Field("pressure", pressure);
    archive.Field("unmet", unmet);
    archive.Field("thrust", thrust);
    archive.Field("wariness", wariness);
    archive.Field("urgency", urgency);
  }
};

/// The part of a sole that can bear load, less a rim of `margin`: all of it, the heel's edge if the
/// toes are up, or the toes if the heel is up or means to be. Its friction is left at zero.
ContactPatch SolePatch(const body::Body& body, const sense::Foot& foot, int side, bool on_toe,
                       double margin);

/// The planted feet that touch the ground. One that is about to lift may bear less and less.
Supports PlannedSupports(const Context& context, const sense::Balance& balance,
                         const Footsteps& plan);

/// The point of a sole that is nearest to the ground: an end, or the middle if it is level.
Vec3 LowEnd(const body::Leg& leg, const sense::Foot& foot);

/// Lifts a step's foot: its paths start from where the foot is.
void Lift(const Context& context, const sense::Balance& balance, double duration, Footstep& step);

}  // namespace thew::control
