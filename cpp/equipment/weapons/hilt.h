// What makes a prop a weapon or a shield: where hands take it, and where it strikes.
#pragma once

#include <cstdint>

#include "body/body.h"
#include "physics/rigid.h"

namespace thew::equipment {

/// A weapon's frame has its origin in the leading hand, x towards its point and z across its edges.
/// A shield's has x out of its face and z up.
struct Hilt {
  enum class Kind : std::uint8_t {
    kWeapon,
    kBoss,    ///< A shield that is held out in the fist.
    kStraps,  ///< One that lies along the forearm.
  };
  Kind kind = Kind::kWeapon;
  double mass = 0.0;
  double hands = 1.0;
  double second_hand = -0.13;
  double tilt = 0.65;
  double sweet_spot = 0.8;

  // Along x, m. These follow from the shape, by `Fit`.
  double tip = 0.0;
  double butt = 0.0;
  double balance = 0.0;
  double half_width = 0.0;    ///< Along y.
  Vec3 cross = Vec3::Zero();  ///< Its furthest point along z: the end of a sword's cross.

  /// @throws std::invalid_argument that names the field at fault.
  void Fit(const physics::Rigid& rigid);

  [[nodiscard]] bool is_shield() const { return kind != Kind::kWeapon; }
  [[nodiscard]] bool two_handed() const { return kind == Kind::kWeapon && hands == 2.0; }
  /// Whether its second hand goes ahead of the first, as on a spear.
  [[nodiscard]] bool is_pole() const { return two_handed() && second_hand > 0.0; }
  /// Where the leading palm sits. A pole in one hand is held near its balance.
  [[nodiscard]] Vec3 Seat(const body::Body& body, int side, bool helped) const;
  /// Its axes in those of the link that holds it.
  [[nodiscard]] Quat InHand(int side) const;
};

std::span<const Parameter<Hilt>> ParametersOf(std::type_identity<Hilt>);

/// The link that bears a thing: the hand, or for straps the forearm. Its palm is its centre of
/// mass.
/// @param hilt Null for a plain prop.
int BearingLink(const body::Body& body, int side, const Hilt* hilt);

}  // namespace thew::equipment
