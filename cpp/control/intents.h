// What a character is asked to do. Each kind is held until it is replaced or released.
#pragma once

#include <array>
#include <cstdint>
#include <limits>
#include <optional>

#include "physics/archive.h"

namespace thew {

/// A velocity in the character's own frame.
struct Move {
  double forward = 0.0;  ///< m/s.
  double left = 0.0;     ///< m/s.
  double turn = 0.0;     ///< rad/s, positive to the left.

  [[nodiscard]] bool travels() const { return forward != 0.0 || left != 0.0; }
  void Visit(Archive& archive) {
    archive.Field("forward", forward);
    archive.Field("left", left);
    archive.Field("turn", turn);
  }
};

/// A velocity over the ground, for a body in the air.
struct Fly {
  double forward = 0.0;  ///< m/s.
  double climb = 0.0;    ///< m/s.
  double turn = 0.0;     ///< rad/s, positive to the left.

  void Visit(Archive& archive) {
    archive.Field("forward", forward);
    archive.Field("climb", climb);
    archive.Field("turn", turn);
  }
};

/// A world point, or the centre of mass of a character's link or of a prop's body.
struct Target {
  static constexpr int kPoint = -1;
  Vec3 point = Vec3::Zero();
  int character = kPoint;  ///< Its id, or a prop's.
  int link = 0;

  void Visit(Archive& archive) {
    archive.Field("point", point);
    archive.Integer("character", character, kPoint, std::numeric_limits<int>::max());
    archive.Integer("link", link, 0, std::numeric_limits<int>::max());
  }
};

struct Posture {
  double crouch = 0.0;        ///< 0 to 1.
  double lean_forward = 0.0;  ///< Of the chest, rad.
  double lean_left = 0.0;     ///< rad.
  double twist = 0.0;         ///< rad, positive to the left.

  bool operator==(const Posture&) const = default;
  void Visit(Archive& archive) {
    archive.Field("crouch", crouch);
    archive.Field("lean_forward", lean_forward);
    archive.Field("lean_left", lean_left);
    archive.Field("twist", twist);
  }
};

struct Jump {
  double effort = 1.0;  ///< 0 to 1.

  void Visit(Archive& archive) { archive.Field("effort", effort); }
};

/// One cut, thrust or throw.
struct Attack {
  enum class Kind : std::uint8_t { kSwing, kThrust, kThrow };
  Kind kind = Kind::kSwing;
  Target target;
  double side = 0.0;    ///< Where a cut comes from, rad: 0 is above, and positive is to the left.
  double effort = 1.0;  ///< 0 to 1.
  bool aimed = false;   ///< Whether assistance has had its say.

  void Visit(Archive& archive) {
    archive.Field("aimed", aimed);
    archive.Choice("kind", kind, Kind::kThrow);
    archive.Group("target", target);
    archive.Field("side", side);
    archive.Field("effort", effort);
  }
};

struct Guard {
  double line = 0.0;  ///< Where a blow is expected from, like the side of a cut.

  void Visit(Archive& archive) { archive.Field("line", line); }
};

struct Press {
  double effort = 1.0;  ///< 0 to 1.

  void Visit(Archive& archive) { archive.Field("effort", effort); }
};

/// With a direction it is one act. With none it is held, and answers whatever threat is seen.
struct Evade {
  Vec3 direction = Vec3::Zero();  ///< Forward, left and up; of unit length, or zero.

  [[nodiscard]] bool directed() const { return !direction.isZero(0.0); }
  void Visit(Archive& archive) { archive.Field("direction", direction); }
};

/// One act.
struct Roll {
  Vec2 direction = Vec2::Zero();  ///< Forward and left; of unit length, or zero to leave it open.

  void Visit(Archive& archive) { archive.Field("direction", direction); }
};

struct Fight {
  static constexpr int kNearest = -1;
  int opponent = kNearest;  ///< An id.

  void Visit(Archive& archive) {
    archive.Integer("opponent", opponent, kNearest, std::numeric_limits<int>::max());
  }
};

/// Which choices are handed over.
struct Assist {
  bool facing = false;
  bool range = false;
  bool guard = false;
  bool posture = false;
  bool aim = false;
  bool evasion = false;

  void Visit(Archive& archive) {
    archive.Field("facing", facing);
    archive.Field("range", range);
    archive.Field("guard", guard);
    archive.Field("posture", posture);
    archive.Field("aim", aim);
    archive.Field("evasion", evasion);
  }
};

struct Intents {
  Move move;
  std::optional<Fly> fly;
  Posture posture;
  std::optional<Target> face;
  std::optional<Target> look;
  std::array<std::optional<Target>, 2> reach;  ///< Left hand, right hand.
  std::optional<Jump> jump;                    ///< The world releases it at take-off.
  bool limp = false;
  // The world releases each of these three once it is done, or cannot be.
  std::optional<Attack> attack;
  std::array<std::optional<Target>, 2> grab;
  std::array<bool, 2> drop{};
  std::optional<Guard> guard;
  std::optional<Press> press;
  std::optional<Evade> evade;
  std::optional<Roll> roll;  ///< The world releases it once it is done, or cannot be.
  // These two ask for other intents to be chosen. A body that is to fight also gets up unasked.
  std::optional<Fight> fight;
  std::optional<Assist> assist;

  /// Whether a body in the air is to come down.
  [[nodiscard]] bool lands() const { return !fly || fly->climb < 0.0; }
  /// Whether any of them has this character or prop as its target.
  [[nodiscard]] bool Names(int id) const;
  /// Releases the standing ones that have it as their target. An act ends with an event instead.
  void Forget(int id);
  /// Takes from `others` each standing intent of a kind that it does not hold.
  void FillFrom(const Intents& others);

  void Visit(Archive& archive) {
    archive.Group("move", move);
    archive.Group("fly", fly);
    archive.Group("posture", posture);
    archive.Group("face", face);
    archive.Group("look", look);
    archive.Group("reach_l", reach[0]);
    archive.Group("reach_r", reach[1]);
    archive.Group("jump", jump);
    archive.Field("limp", limp);
    archive.Group("attack", attack);
    archive.Group("grab_l", grab[0]);
    archive.Group("grab_r", grab[1]);
    archive.Field("drop_l", drop[0]);
    archive.Field("drop_r", drop[1]);
    archive.Group("guard", guard);
    archive.Group("press", press);
    archive.Group("evade", evade);
    archive.Group("roll", roll);
    archive.Group("fight", fight);
    archive.Group("assist", assist);
  }
};

}  // namespace thew
