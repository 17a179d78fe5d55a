// A cost, and a policy for it with all that it needs to run.
#pragma once

#include <cstdint>
#include <memory>
#include <mutex>
#include <string>
#include <vector>

#include "planning/network.h"
#include "planning/observations.h"
#include "planning/program.h"

namespace thew::planning {

/// All that is stored of a skill.
struct SkillSpec {
  /// Of each half of its networks.
  [[nodiscard]] int inputs() const {
    return Padded(static_cast<int>(std::max(observations[0].size(), observations[1].size())));
  }

  std::string name;
  Cost cost;                  ///< Its formula has the observations too.
  Observations observations;  ///< The body's, and then the task's.
  std::array<int, 2> body_observation_counts{};
  std::vector<Wire> wires;
  int period = 16;  ///< Ticks from one action to the next.
  Network policy;
  bool is_practised = false;       ///< If not, its policy is one that only stands.
  std::optional<double> duration;  ///< Of its episodes, s, if that is known.
};

/// With observations and wires, and as yet no policy.
SkillSpec SpecFor(std::string name, Cost cost);

/// A network of one skill, with zeros for each observation of another that it does not know.
/// It knows those of the task only if `is_same_task`.
Network Transferred(const Network& network, const SkillSpec& from, const SkillSpec& to,
                    bool is_same_task);

/// One world's registers, after a run of a program.
struct LaneResults {
  const float* registers = nullptr;  ///< From its lane on.
  int width = 1;
};

/// A skill's formula and wires, for the bodies of one topology.
class BoundSkill {
 public:
  /// @throws UnknownName for a part that the body lacks.
  BoundSkill(const SkillSpec& spec, const body::Body& body, const Topology& topology);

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

  [[nodiscard]] float Term(const LaneResults& results, int term) const {
    return results.registers[std::ptrdiff_t{program_.register_of(term)} * results.width];
  }
  [[nodiscard]] Verdict Judge(const LaneResults& results) const;
  void Observe(const LaneResults& results, const std::array<float*, 2>& halves) const;

  /// Sets the actions of a pack, and its aims from them.
  /// @param halves Of the actions, with a row for each lane.
  void Act(const std::array<const float*, 2>& halves, const Pack& pack, int width) const;

 private:
  struct BoundWire {
    int action;
    int axis;
    float gain;
  };

  Program program_;
  std::vector<bool> is_manner_;
  std::array<int, 2> observation_counts_;
  std::vector<BoundWire> wires_;
  std::array<bool, kActionCount> used_{};
};

/// It is immutable. A process has only one with the same content, so an id is enough to name it in
/// a state or a log, for as long as anybody holds it.
class Skill : public std::enable_shared_from_this<Skill> {
 public:
  static constexpr std::uint64_t kLargestId =
      (std::uint64_t{1} << 52U) - 1;  ///< Exact as a double.

  static std::shared_ptr<const Skill> Of(SkillSpec spec);
  /// @throws std::invalid_argument if nobody holds it.
  static std::shared_ptr<const Skill> WithId(std::uint64_t id);
  static std::shared_ptr<const Skill> WithId(std::string_view text);

  [[nodiscard]] const SkillSpec& spec() const { return spec_; }
  [[nodiscard]] std::uint64_t id() const { return id_; }
  /// The same in hexadecimal.
  [[nodiscard]] const std::string& id_text() const { return id_text_; }

  /// Only the first call for a body with wings, and for one without, allocates.
  /// @throws UnknownName for a part that the body lacks.
  const BoundSkill& For(const body::Body& body) const;

 private:
  Skill(SkillSpec spec, std::uint64_t id);

  SkillSpec spec_;
  std::uint64_t id_;
  std::string id_text_;
  mutable std::mutex mutex_;
  mutable std::array<std::optional<BoundSkill>, 2> bound_;
};

/// Those that come with Thew. `controllers/` has their costs.
struct ShippedSkills {
  std::shared_ptr<const Skill> floor;  ///< Falls softly, gets up, and stands.
  std::shared_ptr<const Skill> roll;
};
const ShippedSkills& Shipped();

/// The bytes of a file of `controllers/`, by its name. The build copies them in.
std::string_view ShippedFile(std::string_view name);

}  // namespace thew::planning
