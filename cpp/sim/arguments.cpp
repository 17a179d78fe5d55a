#include "sim/arguments.h"

#include <algorithm>
#include <array>
#include <cmath>

#include "planning/skill.h"
#include "sim/naming.h"

namespace thew::sim {
namespace {

using FieldType = control::IntentField::Type;

template <class Meaning>
struct Word {
  std::string_view word;
  Meaning meaning;
};

/// Where a cut comes from, or which way a guard is turned. Angles run from above to the left.
constexpr auto kSideWords = std::to_array<Word<double>>(
    {{"high", 0.0}, {"left", 0.5 * kPi}, {"right", -0.5 * kPi}, {"low", kPi}});
/// Forward, left and up.
constexpr auto kWayWords = std::to_array<Word<std::array<double, 3>>>({{"left", {0, 1, 0}},
                                                                       {"right", {0, -1, 0}},
                                                                       {"back", {-1, 0, 0}},
                                                                       {"forward", {1, 0, 0}},
                                                                       {"down", {0, 0, -1}}});
/// Left and right in turn. The first two are the standard ones.
using LimbWords = std::array<std::string_view, 6>;
constexpr LimbWords kHandWords{"left", "right", "l", "r", "hand_l", "hand_r"};
constexpr LimbWords kFootWords{"foot_l", "foot_r", "l", "r", "left", "right"};

std::string Described(const Argument& argument) {
  if (const auto* word = std::get_if<std::string_view>(&argument)) return Quoted(*word);
  if (const auto* number = std::get_if<double>(&argument)) return Text(*number);
  if (const auto* flag = std::get_if<bool>(&argument)) return *flag ? "True" : "False";
  if (std::holds_alternative<std::monostate>(argument)) return "None";
  return std::holds_alternative<Vec2>(argument) ? "2 numbers" : "3 numbers";
}

template <class Wanted>
Wanted& As(Argument& argument, const control::IntentField& field, std::string_view wanted) {
  if (auto* given = std::get_if<Wanted>(&argument)) return *given;
  const std::string message = Text(field.name, " must be ", wanted, ", not ", Described(argument));
  const bool listed =
      std::holds_alternative<Vec2>(argument) || std::holds_alternative<Vec3>(argument);
  if (listed && (std::is_same_v<Wanted, Vec2> || std::is_same_v<Wanted, Vec3>))
    throw std::invalid_argument(message);
  throw WrongType(message);
}

template <class Meaning, std::size_t kCount>
const Meaning& MeaningOf(std::string_view& word, const std::array<Word<Meaning>, kCount>& words,
                         const control::IntentField& field) {
  const Word<Meaning>& found = words[Choose(word, words, field.name, &Word<Meaning>::word)];
  word = found.word;
  return found.meaning;
}

int LimbOf(std::string_view& word, const LimbWords& words, const control::IntentField& field) {
  const int found = FindName(word, words);
  if (found < 0) RefuseName(word, std::span(words).first(2), field.name);
  word = words[found % 2];
  return found % 2;
}

Vec3 WayOf(Argument& argument, const control::IntentField& field) {
  if (std::holds_alternative<std::monostate>(argument)) return Vec3::Zero();
  if (auto* word = std::get_if<std::string_view>(&argument))
    return Vec3(MeaningOf(*word, kWayWords, field).data());
  if (const auto* angle = std::get_if<double>(&argument)) {
    Require(std::abs(*angle) <= kWholeTurn, field.name, " is in radians and cannot be ", *angle);
    return {std::cos(*angle), std::sin(*angle), 0.0};
  }
  const Vec3& way = As<Vec3>(argument, field, "a word, an angle or 3 numbers");
  Require(way.stableNorm() >= 1e-9, field.name, " must point level or downward, not nowhere");
  return way.stableNormalized();
}

control::Target TargetOf(Argument& argument, const control::IntentField& field,
                         const world::Scene* scene) {
  const auto* word = std::get_if<std::string_view>(&argument);
  if (word == nullptr) return {As<Vec3>(argument, field, "3 numbers")};
  return scene != nullptr ? TargetNamed(*scene, *word) : control::Target{};
}

void SetField(const control::IntentField& field, Argument& argument, const world::Scene* scene,
              control::Intent& intent) {
  auto* word = std::get_if<std::string_view>(&argument);
  const bool is_none = std::holds_alternative<std::monostate>(argument);
  switch (field.type) {
    case FieldType::kNumber:
      intent.At<double>(field.offset) = As<double>(argument, field, "a number");
      break;
    case FieldType::kMaybeNumber:
      intent.At<std::optional<double>>(field.offset) =
          is_none ? std::nullopt : std::optional(As<double>(argument, field, "a number"));
      break;
    case FieldType::kFlag:
      intent.At<bool>(field.offset) = As<bool>(argument, field, "true or false");
      break;
    case FieldType::kHand:
    case FieldType::kFoot:
      intent.At<int>(field.offset) =
          LimbOf(As<std::string_view>(argument, field, "a name"),
                 field.type == FieldType::kHand ? kHandWords : kFootWords, field);
      break;
    case FieldType::kSide:
      intent.At<double>(field.offset) = word != nullptr
                                            ? MeaningOf(*word, kSideWords, field)
                                            : As<double>(argument, field, "a number or a word");
      break;
    case FieldType::kDirection:
    case FieldType::kLevelDirection:
      intent.At<Vec3>(field.offset) = WayOf(argument, field);
      break;
    case FieldType::kPlace:
      intent.At<Vec2>(field.offset) = As<Vec2>(argument, field, "2 numbers");
      break;
    case FieldType::kProp:
      As<std::string_view>(argument, field, "the name of a prop");
      [[fallthrough]];
    case FieldType::kTarget:
      intent.At<control::Target>(field.offset) = TargetOf(argument, field, scene);
      break;
    case FieldType::kMaybeTarget:
      if (!is_none)
        intent.At<std::optional<control::Target>>(field.offset) = TargetOf(argument, field, scene);
      break;
    case FieldType::kSkill:
    case FieldType::kCost:
      intent.At<const planning::Skill*>(field.offset) =
          planning::Skill::WithId(As<std::string_view>(argument, field, "a skill")).get();
      break;
    case FieldType::kCharacter:
      if (!is_none) As<std::string_view>(argument, field, "a character's name");
      if (word != nullptr && scene != nullptr)
        intent.At<int>(field.offset) = CharacterNamed(*scene, *word);
      break;
  }
}

}  // namespace

const control::IntentKind& IntentKindNamed(std::string_view name) {
  return *control::IntentKinds()[Choose(name, control::IntentKinds(), "intent",
                                        &control::IntentKind::name)];
}

int HandNamed(std::string_view name) { return LimbOf(name, kHandWords, {"hand"}); }

Argument DefaultOf(const control::IntentKind& kind, const control::IntentField& field) {
  const control::Intent& blank = kind.blank;
  switch (field.type) {
    case FieldType::kNumber:
      return blank.At<double>(field.offset);
    case FieldType::kMaybeNumber: {
      const auto& number = blank.At<std::optional<double>>(field.offset);
      return number ? Argument(*number) : Argument();
    }
    case FieldType::kFlag:
      return blank.At<bool>(field.offset);
    case FieldType::kHand:
      return kHandWords[blank.At<int>(field.offset)];
    case FieldType::kSide: {
      const double angle = blank.At<double>(field.offset);
      const auto* found = std::ranges::find(kSideWords, angle, &Word<double>::meaning);
      return found == kSideWords.end() ? Argument(angle) : Argument(found->word);
    }
    default:
      return {};
  }
}

control::Intent MakeIntent(const control::IntentKind& kind, std::span<Argument> arguments,
                           const world::Scene* scene) {
  Require(std::ssize(arguments) == std::ranges::distance(GivenFields(kind)), kind.name,
          " has other fields in this library; compile the program again");
  control::Intent intent = kind.blank;
  About(kind.name, [&] {
    auto argument = arguments.begin();
    for (const control::IntentField& field : GivenFields(kind))
      SetField(field, *argument++, scene, intent);
  });
  intent.Check();
  return intent;
}

}  // namespace thew::sim
