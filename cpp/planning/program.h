// A formula, bound to the bodies of one topology.
#pragma once

#include <span>
#include <vector>

#include "body/body.h"
#include "planning/batch.h"
#include "planning/formula.h"

namespace thew::planning {

class Program {
 public:
  /// It keeps only the stores, and what they and the `outputs` need.
  /// @throws UnknownName for a part that this body lacks.
  Program(const Formula& formula, std::span<const Node> outputs, const body::Body& body,
          const Topology& topology);

  [[nodiscard]] std::span<const Instruction> instructions() const { return instructions_; }
  [[nodiscard]] int output_count() const { return static_cast<int>(outputs_.size()); }
  [[nodiscard]] LaneMemory MakeRegisters(int width) const {
    return LaneMemory(instructions_.size() * width);
  }

  [[nodiscard]] int register_of(int output) const { return outputs_[output]; }

 private:
  std::vector<Instruction> instructions_;
  std::vector<int> outputs_;
};

}  // namespace thew::planning
