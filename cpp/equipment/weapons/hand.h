// What a hand holds, and the muscle that holds it.
#pragma once

#include <array>
#include <cstdint>

#include "base/capsule.h"
#include "body/dynamics.h"
#include "equipment/weapons/hilt.h"

namespace thew::equipment {

struct Hand {
  enum class Role : std::uint8_t {
    kOpen,
    kLeads,  ///< The prop keeps its place and its angle in the fist.
    kHelps,  ///< It pushes and pulls on a prop that the other hand leads.
  };
  static constexpr int kNothing = -1;

  Role role = Role::kOpen;
  int prop = kNothing;           ///< Its id. An open hand keeps it until the two are clear.
  Vec3 anchor = Vec3::Zero();    ///< Where the palm is, in the prop's frame.
  Quat turn = Quat::Identity();  ///< The prop's axes in the bearing link's.
  bool helps = false;            ///< Whether it goes to the other hand's hilt when it is free.
  bool called_away = false;      ///< Whether an intent has other work for it meanwhile.
  double activation = 0.0;
  double fatigue = 0.0;
  double load = 0.0;  ///< Over the last tick, as a share of what the fresh grip can bear.
  double slip = 0.0;  ///< How far the prop has been torn out. At 1 it is gone.

  [[nodiscard]] bool closed() const { return role != Role::kOpen; }
  void Visit(Archive& archive);
};

/// What tears a hilt out of a fresh fist: a force, N, or a torque across or about its length, N·m.
Vec3 TearingLoads(const body::Body& body, int side);

/// Lets the grip answer a tick's load, and tire.
/// @param wrench The mean that the hand put on its prop, about the palm.
/// @param vigour The share of its built strength that the hand has, but for fatigue.
/// @param squeeze The excitation that is asked for ahead of any load.
void StrainGrip(const body::Body& body, int side, const Vec6& wrench, double vigour, double squeeze,
                double dt, Hand& hand);

/// The fingers work a hilt towards its seat, unless they need all their strength to hold it.
void SettleGrip(const Vec3& seat, const Quat& turn, double dt, Hand& hand);

/// The nearest to `turn` of the ways in which a hilt lies well in the hand: a weapon has two edges.
Quat NearestSeating(const Hilt& hilt, int side, const Quat& turn);

/// What a character knows of the thing in one hand.
struct Held {
  Hand::Role role = Hand::Role::kOpen;
  const Hilt* hilt = nullptr;  ///< Null for a plain prop.
  Frame frame;                 ///< The prop's, in that of `load.link`, if the hand leads.
  Vec3 anchor = Vec3::Zero();  ///< Where the palm is, in the prop's frame.
  body::Load load;             ///< It has no mass unless the hand leads.
  bool helps = false;          ///< Whether it is on the other hand's hilt, or is to go there.
  double strain = 0.0;         ///< See `Hand::load`.

  /// Whether the hand holds nothing, and is not wanted on a hilt.
  [[nodiscard]] bool idle() const { return role == Hand::Role::kOpen && !helps; }
  [[nodiscard]] bool leads() const { return role == Hand::Role::kLeads; }
  [[nodiscard]] bool wields() const { return leads() && hilt != nullptr && !hilt->is_shield(); }
  [[nodiscard]] bool shields() const { return leads() && hilt != nullptr && hilt->is_shield(); }
  /// The prop's frame in the world.
  [[nodiscard]] Frame Placed(const body::Dynamics& model) const {
    return {model.PointOn(load.link, frame.origin), model.Rotation(load.link) * frame.rotation};
  }
};

using Holdings = std::array<Held, 2>;
inline const Holdings kEmptyHands{};

/// @param rigid Null if the hand is open.
Held HeldBy(const body::Body& body, int side, const Hand& hand, const physics::Rigid* rigid,
            const Hilt* hilt);

/// Adds what the hands lead to a model that has just been moved.
void CarryAll(const Holdings& held, body::Dynamics& model);

}  // namespace thew::equipment
