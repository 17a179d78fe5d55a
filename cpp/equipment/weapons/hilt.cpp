#include "equipment/weapons/hilt.h"

#include <algorithm>
#include <array>

namespace thew::equipment {
namespace {

constexpr double kShortestWeapon = 0.05;  ///< m from the hand to the point.
constexpr double kNarrowestHold = 0.1;    ///< m between two palms.
constexpr double kBehindBalance = 0.15;   ///< m.

}  // namespace

std::span<const Parameter<Hilt>> ParametersOf(std::type_identity<Hilt>) {
  static constexpr auto kTable = std::to_array<Parameter<Hilt>>({
      {"mass", &Hilt::mass, "kg", 0.0, 50.0,
       "Scales the density of every part to give this. At 0 the parts keep their own."},
      {"hands", &Hilt::hands, "", 1.0, 2.0, "How many it takes, if that many are free: 1 or 2."},
      {"second_hand", &Hilt::second_hand, "m", -0.6, 0.6,
       "Where the second hand holds it, ahead of the first."},
      {"tilt", &Hilt::tilt, "rad", 0.0, 1.2,
       "How far it leans towards the fingertips, from straight across the fist."},
      {"sweet_spot", &Hilt::sweet_spot, "", 0.3, 1.0,
       "The place that a swing aims with, as a share of the way from the hand to the point."},
  });
  return kTable;
}

void Hilt::Fit(const physics::Rigid& rigid) {
  CheckParameters(*this, "weapon");
  tip = rigid.Extent(Vec3::UnitX());
  butt = -rigid.Extent(-Vec3::UnitX());
  balance = rigid.com.x();
  half_width = std::max(rigid.Extent(Vec3::UnitY()), rigid.Extent(-Vec3::UnitY()));
  cross = Vec3::Zero();
  for (const physics::Piece& piece : rigid.pieces) {
    if (const Vec3 end = piece.Support(Vec3::UnitZ()); end.z() > cross.z()) cross = end;
  }
  Require(hands == 1.0 || hands == 2.0, "hands must be 1 or 2, not ", hands);
  Require(!is_shield() || hands == 1.0, "a shield takes one hand");
  if (is_shield()) return;
  Require(tip >= kShortestWeapon && butt <= 0.0,
          "its parts must run from the hand, at x = 0, to a point at least ", kShortestWeapon,
          " m along +x, but run from ", butt, " to ", tip);
  Require(!two_handed() || std::abs(second_hand) >= kNarrowestHold, "second_hand must be at least ",
          kNarrowestHold, " m from the first");
  Require(!two_handed() || (second_hand > butt && second_hand < tip), "second_hand is at ",
          second_hand, " m, but its parts run from ", butt, " to ", tip);
}

Vec3 Hilt::Seat(const body::Body& body, int side, bool helped) const {
  const int link = BearingLink(body, side, this);
  if (kind == Kind::kStraps && body.BulkOf(link) > 0.0) {
    // Its straps are let out over the plates, which stand furthest off at the elbow.
    return {-body.BulkOf(link) - 0.6 * body.skeleton.links[link].shapes[0].radius, 0.0, 0.0};
  }
  return {is_pole() && !helped ? std::max(balance - kBehindBalance, 0.0) : 0.0, 0.0, 0.0};
}

// A hand hangs along -z with its thumb towards +x, and its back away from the body.
Quat Hilt::InHand(int side) const {
  if (kind == Kind::kWeapon) return Turn(tilt, Vec3::UnitY());
  const Quat punching = Turn(0.5 * kPi, Vec3::UnitY());
  return kind == Kind::kBoss ? punching
                             : Turn(SideSign(side) * 0.5 * kPi, Vec3::UnitX()) * punching;
}

int BearingLink(const body::Body& body, int side, const Hilt* hilt) {
  const bool strapped = hilt != nullptr && hilt->kind == Hilt::Kind::kStraps;
  return strapped ? body.arms[side].forearm : body.arms[side].hand;
}

}  // namespace thew::equipment
