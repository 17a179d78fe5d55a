// What a body is to want: named terms that should be small, at every instant.
#pragma once

#include <array>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "planning/layout.h"
#include "planning/tracer.h"

namespace thew::planning {

struct Cost {
  static constexpr int kMostTerms = 48;
  // Where a target, in the frame of the start, and an amount are among the inputs.
  static constexpr int kTarget = 0;
  static constexpr int kAmount = 3;
  static constexpr double kDoneFor = 0.2;  ///< s for which `done` must hold.
  using Range = std::array<double, 2>;

  struct Term {
    std::string name;
    Node rate;  ///< What each second costs. It is never negative.
    /// Practice counts a manner in full only once the rest has been learnt.
    bool is_manner = false;
  };

  /// Adds `weight` times the sum of the squares to the term of this name.
  void Want(std::string_view name, double weight, std::span<const Value> values,
            bool is_manner = false);
  void Want(std::string_view name, double weight, const Value& value, bool is_manner = false) {
    Want(name, weight, std::span(&value, 1), is_manner);
  }

  Formula formula;
  std::vector<Term> terms;
  std::optional<Node> done;    ///< Above one half while the aim is met.
  std::optional<Node> failed;  ///< Likewise once it is beyond saving.
  /// What a policy must know beyond its body: numbers that a mirror keeps, and those that it
  /// negates.
  std::array<std::vector<Node>, 2> cues;
  /// Practice draws each input from its range. One that is not given is the middle of that.
  std::array<Range, kMostInputs> inputs{};
  /// Whether the mirror image of a good movement is as good. Practice then needs half as much.
  bool is_symmetric = false;
};

/// What every movement shares: ease, soft landings, no self-harm, and no use of the model's errors.
void AddManners(Cost& cost);

}  // namespace thew::planning
