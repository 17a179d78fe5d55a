// What abilities ask of the planners, and the one function that decides between them.
#pragma once

#include <array>
#include <cstdint>
#include <limits>
#include <optional>

#include "base/variant.h"
#include "body/body.h"
#include "control/dodge.h"
#include "planning/athlete/layout.h"

namespace thew::planning {
class Skill;
}

namespace thew::control {

enum class Priority : std::uint8_t {
  kFallback,  ///< For want of anything else, as the run-up to a take-off is.
  kImplied,   ///< What an act needs, such as a step into range.
  kAsked,     ///< What an intent says in so many words.
  kUrgent,    ///< What keeps the body from harm.
};

struct TrunkPose {
  double crouch = 0.0;        ///< 0 to 1.
  double lean_forward = 0.0;  ///< Of the chest, rad.
  double lean_left = 0.0;     ///< rad.
  double twist = 0.0;         ///< rad, positive to the left.

  bool operator==(const TrunkPose&) const = default;
  void Visit(Archive& archive);
};

/// Where the centre of a sole is to land.
struct FootPlacement {
  int side = kLeft;
  Vec2 place = Vec2::Zero();
  std::optional<double> yaw;
  std::optional<double> duration;  ///< Of the swing, s.

  bool operator==(const FootPlacement&) const = default;
  void Visit(Archive& archive);
};

/// The state from which the planners of the ground start again, when they are not in charge.
struct Handover {
  double heading = 0.0;
  double speed = 0.0;  ///< Forward, m/s.
  std::optional<TrunkPose> posture;
};

/// What holds the pace below the one that is asked for.
enum class SpeedLimit : std::uint8_t {
  kNone,
  kLegs,
  kVigour,
  kCrouch,
  kTraction,
  kTurn,
  kTerrain,
  kBearing,
  kObstacle
};

struct SpeedCap {
  double speed = std::numeric_limits<double>::infinity();  ///< m/s.
  SpeedLimit cause = SpeedLimit::kNone;
};

/// Shares from 0 to 1, of a body that can fly.
struct Airborne {
  double carried = 0.0;    ///< Of the weight that is planned not to be on the ground.
  double aloft = 0.0;      ///< How far the legs and the spine have left the ground's planners.
  double steadying = 0.0;  ///< 1 at touchdown, and then fading.
  double trailing = 0.0;   ///< How far the limbs trail behind.
  bool has_wings_out = false;

  void Visit(Archive& archive);
};

/// An attack, as the weapon is to follow it. It is a plan with timing, as a footstep is.
struct Stroke {
  enum class Kind : std::uint8_t { kSwing, kThrust, kThrow };

  Kind kind = Kind::kSwing;
  int hand = kRight;
  double side = 0.0;      ///< As the intent gave it.
  double effort = 1.0;    ///< Likewise.
  double elapsed = 0.0;   ///< s since it was asked for; once it is loosed, since then.
  bool loosed = false;    ///< Whether it has left its wind-up.
  bool closing = false;   ///< Whether the feet have been called on to bring it in range.
  double progress = 0.0;  ///< Along its path.
  double speed = 0.0;     ///< Of that, 1/s.
  double blocked = 0.0;   ///< s for which it has been driven against something.
  double due = 0.0;       ///< s until the body's own travel brings the target in range.
  Vec3 target = Vec3::Zero();
  Vec3 target_velocity = Vec3::Zero();

  void Visit(Archive& archive);
};

/// A hand that pushes along the heading, and holds no place along it. Forces are in N.
struct Pressing {
  int hand = kRight;
  double force = 0.0;       ///< That it means to give.
  double most = 0.0;        ///< That the feet can hold.
  double felt = 0.0;        ///< Against it, as the estimate of outside forces has it.
  double steady = 0.0;      ///< The same with a longer lag. The body leans on this.
  std::optional<Vec3> foe;  ///< The chest of the one that it pushes.

  void Visit(Archive& archive);
};

/// A skill or the athlete, which is to drive the joints, in the place of the solve.
struct Drive {
  const planning::Skill* skill = nullptr;                    ///< It is good only for this tick.
  std::optional<planning::athlete::Command<float>> command;  ///< For the athlete, with no skill.
  std::optional<Vec3> target;
  std::optional<double> amount;
  bool begins = false;       ///< Whether to start afresh, even if this skill is driving already.
  bool is_searched = false;  ///< Whether a search adds to its actions.
  bool needs_arms = false;   ///< If not, an arm with anything else to do is left to the solve.
};

/// What one ability asks for on one tick; or, once they are arbitrated, what all of them do.
struct Requests {
  Priority priority = Priority::kAsked;

  // Claims. Of each, the one with the highest priority holds, and of equals the first.
  std::optional<Vec2> velocity;  ///< Forward and left, m/s.
  std::optional<double> turn;    ///< rad/s. It gives way to a `face` of its own priority.
  std::optional<Vec3> face;
  std::optional<Vec3> gaze;
  std::optional<TrunkPose> posture;
  std::array<std::optional<Vec3>, 2> hands;  ///< Where each should be.
  std::optional<FootPlacement> footstep;
  std::optional<double> jump;  ///< Its effort, from 0 to 1.
  /// From 0 to 1: how far the feet are to balance the body, in place of what is measured.
  std::optional<double> support;
  std::optional<Handover> handover;
  std::optional<Airborne> airborne;
  std::optional<Evasion> evasion;        ///< For a search and the recording to read.
  std::optional<Stroke> stroke;          ///< It overrides `press`.
  std::optional<Stroke> follow_through;  ///< One that has just ended.
  std::optional<double> guard;           ///< The line to cover, like the side of a cut.
  std::optional<Pressing> press;
  std::optional<Drive> drive;  ///< A skill overrides `jump`, and the steps follow it.

  // These add up.
  TrunkPose lean;  ///< On top of `posture`. Of its crouches, the deepest holds.
  /// The velocity that the feet take as rest, in the world's axes. They then drive the body up to
  /// it by the same means with which they stop it after a push.
  Vec2 drift = Vec2::Zero();
  double wind_up = 0.0;  ///< A twist of the chest for a throw, rad.

  // Of each of these, the most holds.
  Regimes regimes{};
  double freedom = 0.0;    ///< From 0 to 1: how far the usual bounds on a posture are lifted.
  double vigour = 0.0;     ///< From 0 to 1: how far weak legs count as fresh.
  double top_speed = 0.0;  ///< m/s, if it is more than the planners' own.
  SpeedCap speed_cap;      ///< The lowest holds.
  std::array<bool, 2> free_legs{};     ///< Those that are to bear nothing.
  std::array<bool, 2> free_weapons{};  ///< The hands whose load another task places.
  bool rises = false;                  ///< Whether a body that is down is to get up.
  bool rooted = false;                 ///< Whether the body is too low or too high to step.
  bool stoops = false;                 ///< Whether a hand may have to reach the floor.
  bool wards = false;                  ///< Whether the weapons are held ready for a blow.
  bool turns_to_seek = false;          ///< For a target that it does not know of.
  bool glances_to_seek = false;        ///< The same with the head alone.

  /// Of the arbitrated `velocity`.
  Priority velocity_priority = Priority::kFallback;

  [[nodiscard]] Vec2 travel() const { return velocity.value_or(Vec2::Zero()); }
  [[nodiscard]] Airborne air() const { return airborne.value_or(Airborne{}); }
  [[nodiscard]] bool seeks() const { return turns_to_seek || glances_to_seek; }
  /// Whether the stroke is this hand's.
  [[nodiscard]] bool Attacks(int side) const { return stroke && stroke->hand == side; }
  /// Whether it has also left its wind-up.
  [[nodiscard]] bool Strikes(int side) const { return Attacks(side) && stroke->loosed; }

  /// Only what the next tick reads of this one.
  void Visit(Archive& archive);
};

Requests Arbitrate(std::span<const Requests> all);

}  // namespace thew::control
