// What the controller remembers of its weapons from tick to tick.
// An attack is a plan with timing, as a footstep is: a new intent replaces it on any tick.
#pragma once

#include <array>
#include <optional>

#include "control/context.h"
#include "control/form.h"

namespace thew {

/// The attack that is being made.
struct Stroke {
  Attack::Kind kind = Attack::Kind::kSwing;
  int hand = kRight;
  double side = 0.0;      ///< As the intent gave it.
  double elapsed = 0.0;   ///< s since it was asked for; once it is loosed, since then.
  bool loosed = false;    ///< Whether it has left its wind-up.
  bool closing = false;   ///< Whether the feet have been called on to bring it in range.
  double progress = 0.0;  ///< Along its path.
  double speed = 0.0;     ///< Of that, 1/s.
  double blocked = 0.0;   ///< s for which it has been driven against something.
  double due = 0.0;       ///< s until the body's own travel brings the target in range.
  Vec3 target = Vec3::Zero();
  Vec3 target_velocity = Vec3::Zero();

  void Visit(Archive& archive) {
    archive.Choice("kind", kind, Attack::Kind::kThrow);
    archive.Integer("hand", hand, kLeft, kRight);
    archive.Field("side", side);
    archive.Field("elapsed", elapsed);
    archive.Field("loosed", loosed);
    archive.Field("closing", closing);
    archive.Field("progress", progress);
    archive.Field("speed", speed);
    archive.Field("blocked", blocked);
    archive.Field("due", due);
    archive.Field("target", target);
    archive.Field("target_velocity", target_velocity);
  }
};

/// The form that one hand's weapon follows. It moves only as fast as the muscles can follow it.
struct Wielding {
  bool placed = false;  ///< Whether the rest is known.
  Form form = Form::Zero();
  Form rate = Form::Zero();
  double push = 0.0;         ///< What the last solve chose. See `PathObjective`.
  Form stop = Form::Zero();  ///< Where a follow-through is to end.
  double following = 0.0;    ///< s that are left of it.
  bool recalled = false;     ///< Whether it began short of the target, and so brakes all out.

  void Visit(Archive& archive) {
    archive.Field("placed", placed);
    archive.Field("form", form);
    archive.Field("rate", rate);
    archive.Field("push", push);
    archive.Field("stop", stop);
    archive.Field("following", following);
    archive.Field("recalled", recalled);
  }
};

/// Forces are along the heading, N.
struct Bind {
  double force = 0.0;    ///< That it means to give.
  double most = 0.0;     ///< That its feet can hold.
  double felt = 0.0;     ///< Against it, as the estimate of outside forces has it.
  double steady = 0.0;   ///< The same with a longer lag. The body leans on this.
  double yielded = 0.0;  ///< How far its hand has been pushed in, m.
  double apart = 0.0;    ///< s since it last felt the other.
  bool closing = false;  ///< Whether the feet are to bring it to its range.
  double giving = 0.0;   ///< s for which they are still to give ground.
  double line = 0.0;     ///< The heading along which the two met, rad.

  void Visit(Archive& archive) {
    archive.Field("force", force);
    archive.Field("most", most);
    archive.Field("felt", felt);
    archive.Field("steady", steady);
    archive.Field("yielded", yielded);
    archive.Field("apart", apart);
    archive.Field("closing", closing);
    archive.Field("giving", giving);
    archive.Field("line", line);
  }
};

struct Fencing {
  std::optional<Stroke> stroke;
  std::array<Wielding, 2> wieldings;
  double engaged = 0.0;  ///< From 0 at rest to 1 in an attack, a guard or a bind.
  std::optional<Bind> bind;
  bool spent = false;  ///< Whether this tick has ended the attack.

  /// Whether the stroke is this hand's.
  [[nodiscard]] bool Attacks(int side) const { return stroke && stroke->hand == side; }
  /// Whether it has also left its wind-up.
  [[nodiscard]] bool Strikes(int side) const { return Attacks(side) && stroke->loosed; }

  void Visit(Archive& archive) {
    archive.Group("stroke", stroke);
    archive.Group("wielding_l", wieldings[kLeft]);
    archive.Group("wielding_r", wieldings[kRight]);
    archive.Field("engaged", engaged);
    archive.Group("bind", bind);
    archive.Field("spent", spent);
  }
};

/// The hand that would make an attack: of two that could, the one on the side that it comes from.
std::optional<int> AttackingHand(const Holdings& held, const Attack& attack);

/// The frame of one hand's forms, and how it moves. A left hand's is mirrored.
struct Chest {
  Vec3 origin = Vec3::Zero();
  Vec3 velocity = Vec3::Zero();
  double heading = 0.0;
  double mirror = 1.0;   ///< -1 for a left hand.
  double running = 0.0;  ///< See `Carriage`.

  /// The share of its usual speed that a weapon has.
  [[nodiscard]] double Pace(const Gains& gains) const {
    return gains.stroke_pace * std::lerp(1.0, gains.charge_pace, running);
  }
  [[nodiscard]] Vec3 Local(const Vec3& point) const {
    const Vec2 level = Rotate(-heading, (point - origin).head<2>());
    return {level.x(), mirror * level.y(), point.z() - origin.z()};
  }
  [[nodiscard]] Mat3 axes() const {
    return Turn(heading, Vec3::UnitZ()) * Mat3(Vec3(1.0, mirror, 1.0).asDiagonal());
  }
  /// A mirror image is made right-handed again by turning its y axis round.
  [[nodiscard]] Frame InWorld(const Frame& local) const {
    const Mat3 own = axes();
    Frame frame{origin + own * local.origin, own * local.rotation};
    frame.rotation.col(1) *= mirror;
    return frame;
  }
};

/// Which variants of the gains hold for what is in the hands.
Blends BlendsOfHands(const Holdings& held);

struct Carriage;
Chest ChestFor(const Context& context, double heading, const Carriage& carriage, int side);

/// How hard an arm can turn what it holds about the chest, as it is now, rad/s².
double Agility(const Context& context, int side);

/// The force with which something touches what a hand leads, N.
inline Vec3 ForceOnHeld(const Context& context, int side) {
  return context.percept.feeling.held.row(side).tail<3>();
}

}  // namespace thew
