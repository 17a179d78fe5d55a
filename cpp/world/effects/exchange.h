// What is kept of a character's part in a fight, to name what happened. No controller reads it.
#pragma once

#include <array>
#include <optional>

#include "world/event.h"

namespace thew::world {

struct Exchange {
  static constexpr int kTrailLength = 10;

  /// A blow that something in its hand has met.
  struct Block {
    std::array<Party, 2> parties;   ///< Its own weapon or shield, then the other.
    Vec3 own_point = Vec3::Zero();  ///< Where they met, in its own one's frame.
    Vec3 place = Vec3::Zero();      ///< The same from the chest, as it was then.
    double age = 0.0;
    double yielded = 0.0;  ///< The furthest that this point has been driven, m.
    bool broken = false;   ///< Whether a weapon has reached the body, or its own is lost.

    void Visit(Archive& archive) {
      archive.Group("own", parties[0]);
      archive.Group("other", parties[1]);
      archive.Field("own_point", own_point);
      archive.Field("place", place);
      archive.Field("age", age);
      archive.Field("yielded", yielded);
      archive.Field("broken", broken);
    }
  };

  /// The nearest that its fast weapon has come to another character.
  struct Pass {
    std::array<Party, 2> parties;
    Vec3 point = Vec3::Zero();
    double gap = 0.0;
    bool struck = false;

    void Visit(Archive& archive) {
      archive.Group("weapon", parties[0]);
      archive.Group("segment", parties[1]);
      archive.Field("point", point);
      archive.Field("gap", gap);
      archive.Field("struck", struck);
    }
  };

  std::optional<Block> block;
  std::optional<Pass> pass;
  bool knocked_out = false;
  Vec2 fastest = Vec2::Zero();  ///< Each weapon's point in the present stroke, m/s.
  /// For each hand, a row for each recent place of its weapon: the middle, then the point.
  Eigen::Matrix<double, 2 * kTrailLength, 6, Eigen::RowMajor> trail = decltype(trail)::Zero();
  /// Where it last struck or was struck, and with what energy, fading.
  Eigen::Vector4d hit = Eigen::Vector4d::Zero();

  void Visit(Archive& archive) {
    archive.Group("block", block);
    archive.Group("pass", pass);
    archive.Field("knocked_out", knocked_out);
    archive.Field("fastest", fastest);
    archive.Field("trail", trail);
    archive.Field("hit", hit);
  }
};

struct TickContext;

/// After a tick's hits have been told: parries, collapsed guards, near misses and knockouts.
void ReadExchange(const TickContext& context, int index);

}  // namespace thew::world
