// What a character has seen of other things. It is late, noisy, and may be stale.
#pragma once

#include <cstdint>
#include <limits>
#include <span>

#include "base/archive.h"
#include "base/capsule.h"
#include "sense/terrain_query.h"

namespace thew::sense {

/// One character, prop, or body of an attached model, as it looked at `time`.
struct Track {
  enum class Kind : std::uint8_t { kCharacter, kProp, kWeapon, kShield };
  enum class Cover : std::uint8_t { kUnknown, kSkin, kMail, kClosed };
  static constexpr int kNobody = -1;
  static constexpr int kMostParts = 32;
  static constexpr int kMostCovered = 26;  ///< So that `cover` is exact as a double.

  Kind kind = Kind::kProp;
  int id = 0;
  int link = 0;          ///< A character's chest, or the body of a model.
  int head = 0;          ///< A character's.
  int holder = kNobody;  ///< The id of the character whose hand leads it.
  double time = 0.0;     ///< s.
  Vec3 centre = Vec3::Zero();
  Quat turn = Quat::Identity();
  Vec3 velocity = Vec3::Zero();
  Vec3 spin = Vec3::Zero();
  Vec3 drift = Vec3::Zero();  ///< The part of its velocity that is expected to last.
  double fall = 0.0;          ///< Its downward acceleration, if it flies freely, m/s².
  Capsule outline;            ///< A capsule that stands for a prop: from its centre, in its axes.
  Vec3 grip = Vec3::Zero();   ///< Likewise where a hand takes it.
  double size = 0.0;          ///< A character's stature, or from a weapon's grip to its point, m.
  /// For each link of an armoured character, two bits: what a line from the eye to it first meets.
  /// Zero for one with no armour, or that is too far off to tell.
  std::uint64_t cover = 0;
  /// A character's links, from its centre.
  Eigen::Matrix<double, Eigen::Dynamic, 3, Eigen::RowMajor, kMostParts, 3> parts{0, 3};

  [[nodiscard]] bool Is(const Track& other) const { return id == other.id && link == other.link; }
  [[nodiscard]] Cover CoverOf(int part) const {
    return static_cast<Cover>(cover >> (2U * part) & 3U);
  }
  /// From a weapon's centre to the place that is this share of the way from its grip to its point.
  [[nodiscard]] Vec3 Along(double share) const {
    return turn * (grip + share * size * Vec3::UnitX());
  }
  void Visit(Archive& archive);
};

/// All that a controller is given of sight.
class Vision {
 public:
  Vision() = default;
  /// @param searched For how long a target of its intents has been unknown, s.
  /// @param fresh Whether the eye has looked on this tick.
  Vision(std::span<const Track> tracks, double now, double searched, bool fresh)
      : tracks_(tracks), now_(now), searched_(searched), fresh_(fresh) {}

  [[nodiscard]] std::span<const Track> tracks() const { return tracks_; }
  [[nodiscard]] double now() const { return now_; }
  [[nodiscard]] double searched() const { return searched_; }
  [[nodiscard]] bool fresh() const { return fresh_; }

  /// The track that has this link. Null if it is not known.
  [[nodiscard]] const Track* Find(int id, int link = 0) const;
  /// The longest weapon that a character is seen to hold, or null.
  [[nodiscard]] const Track* WeaponOf(int holder) const;
  /// Where its centre is believed to be by now.
  [[nodiscard]] Vec3 Place(const Track& track, const TerrainQuery& terrain) const;
  /// The nearest character to a point, or null.
  [[nodiscard]] const Track* NearestCharacter(const Vec3& point) const;

 private:
  std::span<const Track> tracks_;
  double now_ = 0.0;
  double searched_ = 0.0;
  bool fresh_ = false;
};

}  // namespace thew::sense
