// Something that happened.
#pragma once

#include <array>
#include <cstdint>
#include <limits>
#include <string_view>
#include <vector>

#include "base/archive.h"

namespace thew::world {

/// Something that takes part in an event.
struct Party {
  static constexpr int kNobody = -1;
  // A part is one of these, one of a prop's pieces, or one of a character's plates.
  static constexpr int kSegment = -1;
  static constexpr int kEdge = -2;
  static constexpr int kPoint = -3;
  static constexpr int kFlat = -4;
  static constexpr int kTerrain = -5;
  static constexpr int kFallenPlate = -6;

  int id = kNobody;  ///< Of a character or a prop.
  int link = 0;      ///< Of nobody, 0 is the terrain and any other a plate that has come off.
  int part = kSegment;

  /// Whether it is the same rigid body.
  [[nodiscard]] bool Is(const Party& other) const { return id == other.id && link == other.link; }
  void Visit(Archive& archive) {
    constexpr int kLargest = std::numeric_limits<int>::max();
    archive.Integer("id", id, kNobody, kLargest);
    archive.Integer("link", link, 0, kLargest);
    archive.Integer("part", part, kFallenPlate, kLargest);
  }
};

struct Event {
  using Figures = std::array<double, 4>;

  /// With what its vector, its figures and its parties hold. `sim/figures.cpp` names them.
  enum class Kind : std::uint8_t {
    kStep,       ///< Where the foot landed; how far it moved.
    kFall,       ///< Where the body is; its speed.
    kPush,       ///< The force; its duration.
    kStagger,    ///< Where the foot landed; the speed that outside forces gave.
    kKnockback,  ///< The velocity that outside forces gave; its size.
    kSlip,       ///< Where the foot is; the friction needed, the friction had, and the surface.
    kJump,       ///< The velocity at take-off; the height that it is worth.
    kLanding,    ///< Where the body is; its downward speed, and its time in the air.
    kInjury,     ///< Where the link is; the severity.
    // The first party of each of these is the thing in the hand.
    kSwing,          ///< Where the point is; its top speed.
    kThrust,         ///< Likewise.
    kThrow,          ///< The velocity; its size.
    kGrab,           ///< Where the hand is.
    kDrop,           ///< Likewise.
    kDisarm,         ///< Likewise; the load on the grip.
    kParry,          ///< Where the blow was met; how far it drove the guard. Then the other weapon.
    kGuardCollapse,  ///< Likewise.
    kBind,           ///< Where they met; the force. Then the other weapon.
    kNearMiss,       ///< The nearest point; the gap. Then the segment.
    /// Where; the impulse, the closing and sliding speeds, and the energy. The striker is first.
    kHit,
    kLapse,     ///< An intent cannot be acted on. 0 for empty hands, 1 for a target that is gone.
    kKnockout,  ///< Where the body is.
    kBreak,     ///< Where the joint is; its force.
    kEnter,     ///< Where the visitor is. The party is the trigger.
    kLeave,     ///< Likewise.
    /// How far the head went: forward, left and up. Which movement that was, from
    /// `Labels::Evading`.
    kEvade,
    kDamage,     ///< Where; which `Damage`, the plate, and its size.
    kStall,      ///< Where the body is; its speed through the air.
    kBurnout,    ///< Where the body is.
    kGiveWay,    ///< Where; the force, what the surface bears, and the surface.
    kPerformed,  ///< Where the body is; 1 if it succeeded, how long it took, and its `Ending`.
  };
  static constexpr std::size_t kKindCount = static_cast<std::size_t>(Kind::kPerformed) + 1;
  enum class Damage : std::uint8_t { kDent, kCrack, kPuncture, kBuckle, kStrap, kShed };
  enum class Ending : std::uint8_t { kDone, kFailed, kOverdue };
  Kind kind = Kind::kStep;
  double time = 0.0;
  int character = 0;  ///< Its id; with no character involved, a prop's or a joint's.
  int link = 0;
  Vec3 vector = Vec3::Zero();
  Figures figures{};
  std::array<Party, 2> parties{};

  [[nodiscard]] std::string_view name() const {
    static constexpr auto kKinds = std::to_array<std::string_view>(
        {"step",     "fall",     "push",           "stagger", "knockback", "slip",   "jump",
         "landing",  "injury",   "swing",          "thrust",  "throw",     "grab",   "drop",
         "disarm",   "parry",    "guard_collapse", "bind",    "near_miss", "hit",    "lapse",
         "knockout", "break",    "enter",          "leave",   "evade",     "damage", "stall",
         "burnout",  "give_way", "performed"});
    static_assert(kKinds.size() == kKindCount);
    return kKinds[static_cast<int>(kind)];
  }
};

/// Appends the events of one character at one time.
class EventWriter {
 public:
  EventWriter(int character, double time, std::vector<Event>& events)
      : character_(character), time_(time), events_(&events) {}

  void Add(Event::Kind kind, int link, const Vec3& vector, const Event::Figures& figures) {
    events_->push_back({.kind = kind,
                        .time = time_,
                        .character = character_,
                        .link = link,
                        .vector = vector,
                        .figures = figures});
  }

 private:
  int character_;
  double time_;
  std::vector<Event>* events_;
};

}  // namespace thew::world
