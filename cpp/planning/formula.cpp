#include "planning/formula.h"

#include <algorithm>
#include <array>
#include <cmath>
#include <utility>

#include "base/names.h"

namespace thew::planning {
namespace {

struct Description {
  std::string_view name;
  int operand_count;
};
/// In the order of `Operation`.
constexpr auto kOperations = std::to_array<Description>({
    {"constant", 0},
    {"load", 0},
    {"store", 0},
    {"add", 2},
    {"subtract", 2},
    {"multiply", 2},
    {"divide", 2},
    {"min", 2},
    {"max", 2},
    {"less", 2},
    {"select", 3},
    {"sqrt", 1},
    {"sin", 1},
    {"cos", 1},
    {"atan2", 2},
    {"exp", 1},
    {"log", 1},
});
static_assert(kOperations.size() == static_cast<std::size_t>(Operation::kLog) + 1);

}  // namespace

int OperandCount(Operation operation) {
  return kOperations.at(static_cast<int>(operation)).operand_count;
}
std::string_view NameOf(Operation operation) {
  return kOperations.at(static_cast<int>(operation)).name;
}

Operation OperationNamed(std::string_view name) {
  return static_cast<Operation>(Choose(name, kOperations, "operation", &Description::name));
}

Formula::Formula(std::span<const Instruction> instructions, std::vector<std::string> names)
    : instructions_(instructions.begin(), instructions.end()), names_(std::move(names)) {
  Require(std::ssize(instructions) <= kMostInstructions, "a cost can have at most ",
          kMostInstructions, " operations");
  for (int i = 0; i < std::ssize(instructions); ++i) {
    const auto& [operation, first, second, third, constant] = instructions[i];
    const bool is_named = operation == Operation::kLoad || operation == Operation::kStore;
    const int used = operation == Operation::kStore ? 2 : OperandCount(operation);
    const auto below = [](int operand, auto limit) {
      return operand >= 0 && std::cmp_less(operand, limit);
    };
    Require(std::isfinite(constant) &&
                (is_named ? below(first, names_.size()) : used < 1 || below(first, i)) &&
                (used < 2 || below(second, i)) && (used < 3 || below(third, i)),
            "operation ", i, " of a cost is damaged");
    known_.emplace(instructions[i], i);
  }
}

Node Formula::Add(const Instruction& instruction) {
  if (const auto found = known_.find(instruction); found != known_.end()) return {found->second};
  Require(std::ssize(instructions_) < kMostInstructions, "a cost can have at most ",
          kMostInstructions, " operations");
  known_.emplace(instruction, static_cast<int>(instructions_.size()));
  instructions_.push_back(instruction);
  return {static_cast<int>(instructions_.size()) - 1};
}

int Formula::PositionOf(const std::string& name) {
  if (std::ranges::count(names_, name) == 0) names_.push_back(name);
  return static_cast<int>(std::ranges::find(names_, name) - names_.begin());
}

Node Formula::Constant(double value) {
  Require(std::abs(value) <= 1e30, "a number in a cost must be finite, not ", value);
  return Add({.constant = static_cast<float>(value)});
}

Node Formula::Load(const std::string& name) { return Add({Operation::kLoad, PositionOf(name)}); }

void Formula::Store(const std::string& name, Node value) {
  Load(name);  // So that a load which is recorded later still sees the old value.
  Add({Operation::kStore, PositionOf(name), value.index});
}

Node Formula::Apply(Operation operation, Node first, Node second, Node third) {
  const int count = OperandCount(operation);
  Require(count > 0, NameOf(operation), " takes no operands");
  for (const Node node : {first, second, third})
    Require(node.index >= 0 && node.index < std::ssize(instructions_),
            "a value of another cost cannot be used in this one");
  const auto is = [&](Node node, float value) {
    return instructions_[node.index] == Instruction{.constant = value};
  };
  const bool adds = operation == Operation::kAdd;
  const bool multiplies = operation == Operation::kMultiply;
  if ((adds && is(first, 0.0F)) || (multiplies && (is(first, 1.0F) || is(second, 0.0F))))
    return second;
  if (((adds || operation == Operation::kSubtract) && is(second, 0.0F)) ||
      (multiplies && (is(second, 1.0F) || is(first, 0.0F))))
    return first;
  return Add({operation, first.index, count > 1 ? second.index : 0, count > 2 ? third.index : 0});
}

}  // namespace thew::planning
