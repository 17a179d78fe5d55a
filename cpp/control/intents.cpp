#include "control/intents.h"

#include <algorithm>
#include <cmath>

#include "body/body.h"
#include "control/ability.h"
#include "planning/skill.h"

namespace thew::control {
namespace {

using Type = IntentField::Type;

bool IsModest(const Vec3& v) {
  return v.allFinite() && v.cwiseAbs().maxCoeff() <= IntentFields::kLargest;
}

const IntentKind& KindNamed(std::string_view name) {
  const auto kinds = IntentKinds();
  const auto found = std::ranges::find(kinds, name, &IntentKind::name);
  Require(found != kinds.end(), "there is no intent ", name);
  return **found;
}

bool Ends(const Intent& intent, const Intent& other) {
  return std::ranges::count(intent.kind().ends, other.kind().name) > 0;
}

}  // namespace

std::span<const IntentKind* const> IntentKinds() {
  static const std::vector<const IntentKind*> all = [] {
    std::vector<const IntentKind*> kinds;
    int slots = 0;
    for (const Ability& ability : Abilities()) {
      for (IntentKind* kind : ability.intents) {
        kind->first_slot = slots;
        kind->slot_count =
            std::ranges::count(kind->fields, Type::kHand, &IntentField::type) > 0 ? 2 : 1;
        slots += kind->slot_count;
        kinds.push_back(kind);
      }
    }
    Require(slots <= Intents::kMostSlots, "there are too many kinds of intent");
    return kinds;
  }();
  return all;
}

int Intent::hand() const {
  const auto field = std::ranges::find(kind_->fields, Type::kHand, &IntentField::type);
  return field == kind_->fields.end() ? 0 : At<int>(field->offset);
}

bool Intent::Names(int id) const {
  return std::ranges::any_of(kind_->fields, [&](const IntentField& field) {
    if (field.type == Type::kMaybeTarget)
      return At<std::optional<Target>>(field.offset).value_or(Target{}).character == id;
    if (field.type == Type::kCharacter) return At<int>(field.offset) == id;
    return (field.type == Type::kTarget || field.type == Type::kProp) &&
           At<Target>(field.offset).character == id;
  });
}

const planning::Skill* Intent::skill() const {
  for (const IntentField& field : kind_->fields) {
    if (field.type == Type::kSkill || field.type == Type::kCost)
      return At<const planning::Skill*>(field.offset);
  }
  return nullptr;
}

void HoldSkills(std::span<const Intent> intents, Skills& skills) {
  // The old ones go last, since they may be all that keeps the new ones alive.
  const auto old = std::ssize(skills);
  for (const Intent& intent : intents) {
    if (intent && intent.skill() != nullptr) skills.push_back(intent.skill()->shared_from_this());
  }
  skills.erase(skills.begin(), skills.begin() + old);
}

void Intent::Check() const {
  for (const IntentField& field : kind_->fields) {
    const auto require = [&](bool holds, const auto&... what) {
      Require(holds, kind_->name, ": ", field.name, " must ", what...);
    };
    const auto in_range = [&](double value) {
      require(std::isfinite(value), "be finite, not ", value);
      Require(!field.unit.starts_with("rad") || std::abs(value) <= field.highest, kind_->name, ": ",
              field.name, " is in radians", field.unit == "rad" ? "" : " a second",
              " and cannot be ", value);
      require(value >= field.lowest && value <= field.highest, "be from ", field.lowest, " to ",
              field.highest, field.unit.empty() ? "" : " ", field.unit, ", not ", value);
    };
    switch (field.type) {
      case Type::kNumber:
      case Type::kSide:
        in_range(At<double>(field.offset));
        break;
      case Type::kMaybeNumber:
        if (const auto& value = At<std::optional<double>>(field.offset)) in_range(*value);
        break;
      case Type::kHand:
      case Type::kFoot:
        require(At<int>(field.offset) == kLeft || At<int>(field.offset) == kRight,
                "be left or right");
        break;
      case Type::kDirection:
      case Type::kLevelDirection: {
        const Vec3& way = At<Vec3>(field.offset);
        require(way.isZero(0.0) || std::abs(way.norm() - 1.0) < 1e-6, "have unit length");
        require(way.z() <= 0.0, "point level or downward");
        require(way.z() == 0.0 || field.type == Type::kDirection, "be level");
        break;
      }
      case Type::kPlace:
        require(IsModest({At<Vec2>(field.offset).x(), At<Vec2>(field.offset).y(), 0.0}),
                "be within ", IntentFields::kLargest, " m of the origin");
        break;
      case Type::kTarget:
      case Type::kProp:
        require(IsModest(At<Target>(field.offset).point), "be a segment, or a point within ",
                IntentFields::kLargest, " m of the origin");
        break;
      case Type::kMaybeTarget:
        require(IsModest(At<std::optional<Target>>(field.offset).value_or(Target{}).point),
                "be a segment, or a point within ", IntentFields::kLargest, " m of the origin");
        break;
      case Type::kSkill:
      case Type::kCost:
        require(skill() != nullptr, "be given");
        require(field.type == Type::kCost || skill()->spec().is_practised,
                "have been practised; a cost can be given to Pursue");
        break;
      case Type::kFlag:
      case Type::kCharacter:
        break;
    }
  }
}

void Intent::Visit(Archive& archive) {
  for (const IntentField& field : kind_->fields) {
    switch (field.type) {
      case Type::kNumber:
      case Type::kSide:
        archive.Field(field.name, At<double>(field.offset));
        break;
      case Type::kMaybeNumber:
        archive.Field(field.name, At<std::optional<double>>(field.offset));
        break;
      case Type::kFlag:
        archive.Field(field.name, At<bool>(field.offset));
        break;
      case Type::kHand:
        break;  // Its slot says which.
      case Type::kFoot:
        archive.Integer(field.name, At<int>(field.offset), kLeft, kRight);
        break;
      case Type::kDirection:
      case Type::kLevelDirection:
        archive.Field(field.name, At<Vec3>(field.offset));
        break;
      case Type::kPlace:
        archive.Field(field.name, At<Vec2>(field.offset));
        break;
      case Type::kTarget:
      case Type::kProp:
        archive.Group(field.name, At<Target>(field.offset));
        break;
      case Type::kMaybeTarget:
        archive.Group(field.name, At<std::optional<Target>>(field.offset));
        break;
      case Type::kSkill:
      case Type::kCost: {
        const std::uint64_t held = skill() != nullptr ? skill()->id() : 0;
        std::uint64_t id = held;
        archive.Integer(field.name, id, std::uint64_t{1}, planning::Skill::kLargestId);
        if (id != held)
          At<const planning::Skill*>(field.offset) = planning::Skill::WithId(id).get();
        break;
      }
      case Type::kCharacter:
        archive.Integer(field.name, At<int>(field.offset), kNoCharacter,
                        std::numeric_limits<int>::max());
        break;
    }
  }
}

Intents::Intents() : count_(IntentKinds().back()->first_slot + IntentKinds().back()->slot_count) {}

void Intents::End(std::span<const std::string_view> names) {
  for (const std::string_view name : names) {
    const IntentKind& kind = KindNamed(name);
    std::fill_n(&slots_[kind.first_slot], kind.slot_count, Intent{});
  }
}

void Intents::Hold(std::span<const Intent> intents) {
  Require(
      std::ranges::count_if(intents, [](const Intent& each) { return each.skill(); }) <= 1,
      "a body makes one move at a time; give the next Perform or Pursue when the first has ended");
  for (const Intent& intent : intents) End(intent.kind().ends);
  for (std::size_t i = 0; i < intents.size(); ++i) {
    const auto replaces = [&](const Intent& later) {
      return Ends(later, intents[i]) && Ends(intents[i], later);
    };
    if (std::ranges::none_of(intents.subspan(i + 1), replaces)) Put(intents[i]);
  }
}

void Intents::Release(const IntentKind& kind, int hand) {
  if (std::exchange(slots_[kind.first_slot + hand], {})) End(kind.ends_on_release);
}

void Intents::Release(const Intents& others) {
  for (int i = 0; i < count_; ++i) {
    if (others.slots_[i]) slots_[i] = {};
  }
}

const planning::Skill* Intents::skill() const {
  const auto found = std::ranges::find_if(
      slots(), [](const Intent& each) { return each && each.skill() != nullptr; });
  return found == slots().end() ? nullptr : found->skill();
}

bool Intents::Names(int id) const {
  return std::ranges::any_of(slots(), [&](const Intent& each) { return each && each.Names(id); });
}

void Intents::Forget(int id) {
  for (Intent& intent : slots_) {
    if (intent && !intent.kind().lapses && intent.Names(id)) intent = {};
  }
}

void Intents::FillFrom(const Intents& others) {
  for (int i = 0; i < count_; ++i) {
    if (!slots_[i]) slots_[i] = others.slots_[i];
  }
}

void Intents::Visit(Archive& archive) {
  for (const IntentKind* kind : IntentKinds()) {
    for (int hand = 0; hand < kind->slot_count; ++hand) {
      const char* suffix = hand == kLeft ? "_l" : "_r";
      const std::string name = std::string(kind->name) + (kind->slot_count > 1 ? suffix : "");
      Intent& intent = slots_[kind->first_slot + hand];
      bool held = static_cast<bool>(intent);
      archive.Field(name, held);
      if (held != static_cast<bool>(intent)) intent = held ? kind->blank : Intent{};
      if (!held) continue;
      for (const IntentField& field : kind->fields) {
        if (field.type == Type::kHand) intent.At<int>(field.offset) = hand;
      }
      archive.Group(name, intent);
    }
  }
}

}  // namespace thew::control
