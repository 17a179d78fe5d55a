// A policy that has been practised, with all that it needs to run.
#pragma once

#include <string>
#include <vector>

#include "planning/network.h"
#include "planning/program.h"
#include "planning/senses.h"

namespace thew::planning {

struct Skill {
  std::string name;
  Cost cost;  ///< Its formula has the senses too.
  Senses senses;
  std::vector<Wire> wires;
  int period = 12;  ///< Ticks from one action to the next.
  Network policy;
};

/// A skill's formula and wires, for the bodies of one topology.
class BoundSkill {
 public:
  /// @throws UnknownName for a part that the body lacks.
  BoundSkill(const Skill& skill, const body::Body& body, const Topology& topology);

  /// What a run of the program says of one world.
  struct Verdict {
    float wanted = 0.0F;   ///< The sum of the terms that are no manners.
    float manners = 0.0F;  ///< That of the rest.
    bool is_done = false;
    bool has_failed = false;
  };

  [[nodiscard]] const Program& program() const { return program_; }
  [[nodiscard]] int term_count() const { return static_cast<int>(is_manner_.size()); }
  /// Whether an action moves anything in such a body.
  [[nodiscard]] bool Uses(int action) const { return used_[action]; }

  // These read a lane of the registers, after a run.
  [[nodiscard]] float Term(const LaneMemory& registers, int width, int lane, int term) const {
    return program_.Output(registers, width, term, lane);
  }
  [[nodiscard]] Verdict Judge(const LaneMemory& registers, int width, int lane) const;
  void Sense(const LaneMemory& registers, int width, int lane, int row, Halves& inputs) const;

  /// Sets the actions of a pack from these rows, and its aims from them.
  void Act(const Halves& actions, int first_row, int pack, Batch& batch) const;

 private:
  struct BoundWire {
    int action;
    int axis;
    float gain;
  };

  Program program_;
  std::vector<bool> is_manner_;
  std::array<int, 2> sense_counts_;
  std::vector<BoundWire> wires_;
  std::array<bool, kActionCount> used_{};
};

}  // namespace thew::planning
