// An intent, from the arguments that a user gives for it.
#pragma once

#include <ranges>
#include <span>
#include <string_view>
#include <variant>

#include "control/intents.h"
#include "world/scene.h"

namespace thew::sim {

using Argument = std::variant<std::monostate, bool, double, std::string_view, Vec2, Vec3>;

const control::IntentKind& IntentKindNamed(std::string_view name);

/// `kLeft` or `kRight`. @throws UnknownName.
int HandNamed(std::string_view name);

/// The fields that a user gives, in order.
inline auto GivenFields(const control::IntentKind& kind) {
  return kind.fields |
         std::views::filter([](const control::IntentField& field) { return !field.is_hidden; });
}

/// As a user would give it. @pre The field is not required.
Argument DefaultOf(const control::IntentKind& kind, const control::IntentField& field);

/// It allocates nothing if all its words are spelt exactly.
/// @param arguments One for each of `GivenFields`. Each word is left in its standard spelling.
/// @param scene Has what they name. With null, all else is checked.
/// @throws std::invalid_argument that names the kind and the field.
control::Intent MakeIntent(const control::IntentKind& kind, std::span<Argument> arguments,
                           const world::Scene* scene);

}  // namespace thew::sim
