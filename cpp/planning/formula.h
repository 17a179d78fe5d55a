// Arithmetic over a body's quantities, recorded so that it can run in the lanes.
#pragma once

#include <map>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "planning/instruction.h"

namespace thew::planning {

/// The result of one instruction of a `Formula`.
struct Node {
  int index = 0;
};

/// Its loads name their numbers, as in "origin/hand_r/2", so it serves any body that has
/// them. Equal operations are done once.
class Formula {
 public:
  static constexpr int kMostInstructions = 12000;

  Formula() = default;
  /// @throws std::invalid_argument unless each operand is there before it is used.
  Formula(std::span<const Instruction> instructions, std::vector<std::string> names);

  // Each throws std::invalid_argument if the formula grows too long.
  Node Constant(double value);
  Node Load(const std::string& name);
  /// The loads of the next run see it.
  void Store(const std::string& name, Node value);
  Node Apply(Operation operation, Node first, Node second = {}, Node third = {});

  [[nodiscard]] const std::vector<Instruction>& instructions() const { return instructions_; }
  /// A load or a store has a position among these.
  [[nodiscard]] const std::vector<std::string>& names() const { return names_; }

 private:
  Node Add(const Instruction& instruction);
  int PositionOf(const std::string& name);

  std::vector<Instruction> instructions_;
  std::vector<std::string> names_;
  std::map<Instruction, int> known_;
};

/// How many of `first`, `second` and `third` are registers, for one that neither loads nor stores.
int OperandCount(Operation operation);

/// "add", "sqrt" and so on. @throws UnknownName.
Operation OperationNamed(std::string_view name);
std::string_view NameOf(Operation operation);

}  // namespace thew::planning
