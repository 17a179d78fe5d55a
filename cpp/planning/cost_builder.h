// What a user can say in a cost. Python's `thew.Body` and `thew/cost.h` are its two faces.
#pragma once

#include <functional>
#include <memory>
#include <string>
#include <string_view>
#include <vector>

#include "planning/skill.h"

namespace thew::planning {

/// Each call throws std::invalid_argument that names what is wrong.
class CostBuilder {
 public:
  Node Constant(double value) { return cost_.formula.Constant(value); }
  /// @param operation See `OperationNamed`.
  Node Apply(std::string_view operation, std::span<const Node> operands);
  /// One number, or three. `cost_builder.cpp` lists the quantities.
  /// @param part A segment, a joint or a hand, for those that need one.
  std::vector<Node> Read(std::string_view quantity, std::string_view part);
  /// @param first `Cost::kTarget` or `Cost::kAmount`.
  std::vector<Node> Inputs(int first, std::span<const Cost::Range> ranges);

  /// The highest that it has been since the start, and at least 0.
  Node Most(Node value);
  /// Its integral over the time since the start.
  Node Total(Node rate);

  void Want(std::string_view name, double weight, std::span<const Node> values, bool is_manner);
  /// The terms that keep it tall, still, and over flat feet.
  void Stand(Node share);
  void Done(Node condition);
  void Failed(Node condition);
  /// @param is_sided Whether a mirror negates it.
  void Cue(Node value, bool is_sided);

  /// With a policy that only stands.
  std::shared_ptr<const Skill> Finish(std::string name, bool has_manners, bool is_symmetric);

 private:
  Value At(Node node);
  Node Remember(const std::function<Value(const Value& before)>& next);

  Cost cost_;
  int memory_used_ = 0;
  std::array<bool, kMostInputs> declared_{};
};

}  // namespace thew::planning
