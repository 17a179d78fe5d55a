// What a character is asked to do. Each kind of intent is a struct that an ability declares:
//
//   struct Bow {
//     static constexpr std::string_view kName = "Bow";
//     static constexpr std::string_view kHelp = "Bow from the waist.";
//     double depth = 1.0;
//     void Declare(IntentFields& fields) { fields.Share("depth", depth); }
//   };
//
// Its checks, its saving, its Python class and its struct in `thew.h` all follow from that.
#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <cstring>
#include <limits>
#include <memory>
#include <new>
#include <numbers>
#include <optional>
#include <span>
#include <string_view>
#include <type_traits>
#include <vector>

#include "base/archive.h"

namespace thew::planning {
class Skill;
}

namespace thew::control {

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

/// For a field that may name a character, and does not.
inline constexpr int kNoCharacter = -1;

struct IntentField {
  /// What a user gives, and then what the struct holds.
  enum class Type : std::uint8_t {
    kNumber,          ///< A `double`.
    kMaybeNumber,     ///< A number or none: a `std::optional<double>`.
    kFlag,            ///< A `bool`.
    kHand,            ///< "left" or "right": an `int`. Each hand holds such an intent of its own.
    kFoot,            ///< "foot_l" or "foot_r": an `int`.
    kSide,            ///< "high", "left", "right", "low" or an angle from above: a `double`.
    kDirection,       ///< A word, an angle, a vector or none: a `Vec3` of length 1 or 0.
    kLevelDirection,  ///< The same, with no part up or down.
    kPlace,           ///< An x and a y: a `Vec2`.
    kTarget,          ///< A point, or the name of a segment or a prop: a `Target`.
    kProp,            ///< The name of a prop: a `Target`.
    kCharacter,       ///< The name of another character, or none: an `int`.
    kMaybeTarget,     ///< A target or none: a `std::optional<Target>`.
    kSkill,           ///< One that has been practised: a `const planning::Skill*`.
    kCost,            ///< The same, or one that has not.
  };

  std::string_view name;
  Type type = Type::kNumber;
  std::ptrdiff_t offset = 0;
  std::string_view unit;
  double lowest = 0.0;
  double highest = 0.0;
  bool is_required = false;
  bool is_hidden = false;  ///< Whether only the core sets it.
};

/// Collects the fields of an intent, in the order of its arguments.
class IntentFields {
 public:
  using Type = IntentField::Type;
  static constexpr double kLargest = 1e6;

  explicit IntentFields(const void* intent) : intent_(static_cast<const std::byte*>(intent)) {}

  void Number(std::string_view name, double& value, std::string_view unit,
              double lowest = -kLargest, double highest = kLargest) {
    Add({name, Type::kNumber, OffsetOf(&value), unit, lowest, highest});
  }
  void Number(std::string_view name, std::optional<double>& value, std::string_view unit,
              double lowest, double highest) {
    Add({name, Type::kMaybeNumber, OffsetOf(&value), unit, lowest, highest});
  }
  void Share(std::string_view name, double& value) { Number(name, value, "", 0.0, 1.0); }
  /// Anything faster is surely in degrees.
  void TurnRate(std::string_view name, double& value) {
    Number(name, value, "rad/s", -4.0 * kPi, 4.0 * kPi);
  }
  void Flag(std::string_view name, bool& value) { Add({name, Type::kFlag, OffsetOf(&value)}); }
  void Hidden(std::string_view name, bool& value) {
    Add({.name = name, .type = Type::kFlag, .offset = OffsetOf(&value), .is_hidden = true});
  }
  void Hand(int& side, bool is_required = true) {
    Required("hand", Type::kHand, &side, is_required);
  }
  void Foot(int& side) { Required("foot", Type::kFoot, &side); }
  void Side(std::string_view name, double& angle) {
    Add({name, Type::kSide, OffsetOf(&angle), "rad", -kWholeTurn, kWholeTurn});
  }
  void Direction(Vec3& way) { Add({"direction", Type::kDirection, OffsetOf(&way)}); }
  void LevelDirection(Vec3& way) { Add({"direction", Type::kLevelDirection, OffsetOf(&way)}); }
  void Place(std::string_view name, Vec2& place) { Required(name, Type::kPlace, &place); }
  void Aim(Target& target) { Required("target", Type::kTarget, &target); }
  void Aim(std::optional<Target>& target) {
    Add({"target", Type::kMaybeTarget, OffsetOf(&target)});
  }
  void Skill(const planning::Skill*& skill) {
    Required("skill", Type::kSkill, static_cast<const void*>(&skill));
  }
  void Cost(const planning::Skill*& cost) {
    Required("cost", Type::kCost, static_cast<const void*>(&cost));
  }
  void Prop(Target& target) { Required("target", Type::kProp, &target); }
  void Character(std::string_view name, int& id) { Add({name, Type::kCharacter, OffsetOf(&id)}); }

  [[nodiscard]] const std::vector<IntentField>& all() const { return fields_; }

 private:
  [[nodiscard]] std::ptrdiff_t OffsetOf(const void* field) const {
    return static_cast<const std::byte*>(field) - intent_;
  }
  void Add(const IntentField& field) { fields_.push_back(field); }
  void Required(std::string_view name, Type type, const void* field, bool is_required = true) {
    Add({.name = name, .type = type, .offset = OffsetOf(field), .is_required = is_required});
  }

  const std::byte* intent_;
  std::vector<IntentField> fields_;
};

struct IntentKind;

/// An intent of any kind, or none.
class Intent {
 public:
  static constexpr std::size_t kMostBytes = 96;

  Intent() = default;
  template <class Kind>
  Intent(const IntentKind& kind, const Kind& intent) : kind_(&kind) {
    static_assert(std::is_trivially_destructible_v<Kind> && sizeof(Kind) <= kMostBytes,
                  "an intent is a small plain struct");
    new (bytes_.data()) Kind(intent);
  }

  explicit operator bool() const { return kind_ != nullptr; }
  [[nodiscard]] const IntentKind& kind() const { return *kind_; }
  /// `kLeft` or `kRight` for one that a hand holds, and otherwise 0.
  [[nodiscard]] int hand() const;

  template <class Value>
  [[nodiscard]] Value& At(std::ptrdiff_t offset) {
    return *std::launder(reinterpret_cast<Value*>(bytes_.data() + offset));
  }
  template <class Value>
  [[nodiscard]] const Value& At(std::ptrdiff_t offset) const {
    return *std::launder(reinterpret_cast<const Value*>(bytes_.data() + offset));
  }

  /// Whether it has this character or prop as its target.
  [[nodiscard]] bool Names(int id) const;
  /// Null if it has none. An intent does not keep its skill alive: see `HoldSkills`.
  [[nodiscard]] const planning::Skill* skill() const;
  /// @throws std::invalid_argument that names its kind and the field at fault.
  void Check() const;
  void Visit(Archive& archive);

 private:
  const IntentKind* kind_ = nullptr;
  alignas(16) std::array<std::byte, kMostBytes> bytes_{};
};

struct IntentKind {
  std::string_view name;
  std::string_view help;
  std::vector<IntentField> fields;
  /// Kinds that giving it releases, unless they are given with it and do not do the same to it.
  std::span<const std::string_view> ends;
  std::span<const std::string_view> ends_on_release;
  /// Whether it stays when its target is removed, so that the world can tell of its lapse.
  bool lapses = false;
  Intent blank;  ///< With every default.
  int first_slot = 0;
  int slot_count = 1;
};

/// Those of all the abilities, in their order.
std::span<const IntentKind* const> IntentKinds();

/// The description of a struct. It is complete once `IntentKinds` has been called.
template <class Kind>
inline IntentKind kind_of;

using Skills = std::vector<std::shared_ptr<const planning::Skill>>;

/// Makes `skills` those of these intents. It allocates only if that needs more room.
void HoldSkills(std::span<const Intent> intents, Skills& skills);

/// All that one character holds. Each is held until it is replaced or released.
class Intents {
 public:
  static constexpr int kMostSlots = 40;

  Intents();
  template <class... Kinds>
  explicit Intents(const Kinds&... intents) : Intents() {
    (Set(intents), ...);
  }

  /// Null if none is held. @param hand For a kind that each hand holds.
  template <class Kind>
  [[nodiscard]] const Kind* Find(int hand = 0) const {
    const Intent& intent = slots_[kind_of<Kind>.first_slot + hand];
    return intent ? &intent.At<Kind>(0) : nullptr;
  }
  /// The one that is held, or else the default.
  template <class Kind>
  [[nodiscard]] Kind Get() const {
    const Kind* held = Find<Kind>();
    return held != nullptr ? *held : Kind{};
  }
  template <class Kind>
  [[nodiscard]] bool Has(int hand = 0) const {
    return Find<Kind>(hand) != nullptr;
  }
  [[nodiscard]] std::span<const Intent> slots() const { return std::span(slots_).first(count_); }

  // These two apply no rule between kinds.
  template <class Kind>
  void Set(const Kind& intent) {
    Put(Intent(kind_of<Kind>, intent));
  }
  template <class Kind>
  void Clear(int hand = 0) {
    slots_[kind_of<Kind>.first_slot + hand] = {};
  }

  /// Holds them all, and releases what they end.
  void Hold(std::span<const Intent> intents);
  void Release(const IntentKind& kind, int hand);
  /// Releases the kinds that `others` holds.
  void Release(const Intents& others);
  void Put(const Intent& intent) { slots_[intent.kind().first_slot + intent.hand()] = intent; }

  /// The first that any of them has, or null.
  [[nodiscard]] const planning::Skill* skill() const;
  /// Whether any of them has this character or prop as its target.
  [[nodiscard]] bool Names(int id) const;
  /// Releases those that have it as their target, but for the kinds that lapse.
  void Forget(int id);
  /// Takes from `others` each kind that it does not hold.
  void FillFrom(const Intents& others);

  void Visit(Archive& archive);

 private:
  void End(std::span<const std::string_view> names);

  std::array<Intent, kMostSlots> slots_;
  int count_;
};

}  // namespace thew::control
