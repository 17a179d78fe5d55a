#include "planning/skill.h"

#include <algorithm>
#include <bit>
#include <charconv>
#include <cmath>
#include <iomanip>
#include <map>
#include <utility>

#include "base/digest.h"
#include "base/names.h"
#include "planning/body_params.h"
#include "planning/skill_file.h"

namespace thew::planning {
namespace {

constexpr float kLargestAction = 4.0F;
/// rad by which an aim may lie beyond its joint's range, to press on something.
constexpr float kBeyondRange = 1.0F;

/// The terms, whether it is done, whether it has failed, and then the observations.
Program ProgramOf(const SkillSpec& spec, const body::Body& body, const Topology& topology) {
  Formula formula = spec.cost.formula;
  std::vector<Node> outputs;
  outputs.reserve(spec.cost.terms.size());
  for (const Cost::Term& term : spec.cost.terms) outputs.push_back(term.rate);
  for (const std::optional<Node>& flag : {spec.cost.done, spec.cost.failed})
    outputs.push_back(flag.value_or(formula.Constant(0.0)));
  for (const std::vector<Node>& half : spec.observations)
    outputs.insert(outputs.end(), half.begin(), half.end());
  return {formula, outputs, body, topology};
}

/// For each value of a formula, a digest of all that goes into it.
std::vector<std::uint64_t> MeaningsOf(const Formula& formula) {
  std::vector<std::uint64_t> meanings;
  for (const auto& [operation, first, second, third, constant] : formula.instructions()) {
    std::array<std::uint64_t, 5> parts{static_cast<std::uint64_t>(operation),
                                       std::bit_cast<std::uint32_t>(constant)};
    const std::array operands{first, second, third};
    for (int k = 0; k < OperandCount(operation); ++k) parts[2 + k] = meanings[operands[k]];
    if (operation == Operation::kLoad)
      parts[2] = Digest(std::as_bytes(std::span(formula.names()[first])));
    meanings.push_back(Digest(std::as_bytes(std::span(parts))));
  }
  return meanings;
}

struct Registry {
  std::mutex mutex;
  std::map<std::uint64_t, std::weak_ptr<const Skill>> skills;
};

Registry& KnownSkills() {
  static Registry registry;
  return registry;
}

std::string IdText(std::uint64_t id) {
  return Text(std::hex, std::setfill('0'), std::setw(13), id);
}

}  // namespace

SkillSpec SpecFor(std::string name, Cost cost) {
  SkillSpec spec{.name = std::move(name), .cost = std::move(cost), .wires = StandardWires()};
  const Observations of_task = TaskObservations(spec.cost);
  spec.observations = BodyObservations(spec.cost.formula);
  for (const int half : {0, 1}) {
    std::vector<Node>& observations = spec.observations[half];
    spec.body_observation_counts[half] = static_cast<int>(observations.size());
    observations.insert(observations.end(), of_task[half].begin(), of_task[half].end());
    Require(std::ssize(observations) <= Network::kWidest, "a cost can have at most ",
            Network::kWidest - spec.body_observation_counts[half], " cues");
  }
  return spec;
}

Network Transferred(const Network& network, const SkillSpec& from, const SkillSpec& to,
                    bool is_same_task) {
  Network copy = network;
  const int count = to.inputs();
  const std::array meanings{MeaningsOf(from.cost.formula), MeaningsOf(to.cost.formula)};
  for (const int half : {0, 1}) {
    const std::vector<Node>& known = from.observations[half];
    Rows& weights = copy.layers[0].weights[half];
    weights.setZero(count, weights.cols());
    for (int row = 0; row < std::ssize(to.observations[half]); ++row) {
      const auto alike = std::ranges::find(known, meanings[1][to.observations[half][row].index],
                                           [&](Node node) { return meanings[0][node.index]; });
      const int cue = row - to.body_observation_counts[half];
      const Eigen::Index source = is_same_task && cue >= 0
                                      ? from.body_observation_counts[half] + cue
                                      : alike - known.begin();
      if (source < std::ssize(known))
        weights.row(row) = network.layers[0].weights[half].row(source);
    }
  }
  return copy;
}

BoundSkill::BoundSkill(const SkillSpec& spec, const body::Body& body, const Topology& topology)
    : program_(ProgramOf(spec, body, topology)),
      observation_counts_{static_cast<int>(spec.observations[0].size()),
                          static_cast<int>(spec.observations[1].size())} {
  for (const Cost::Term& term : spec.cost.terms) is_manner_.push_back(term.is_manner);
  const std::vector<physics::Axis>& axes = body.skeleton.axes;
  for (const Wire& wire : spec.wires) {
    const auto axis = std::ranges::find(axes, wire.joint, &physics::Axis::name);
    if (axis == axes.end()) continue;
    wires_.push_back(
        {wire.action, static_cast<int>(axis - axes.begin()), static_cast<float>(wire.gain)});
    if (wire.action != Wire::kAlways) used_.at(wire.action) = true;
  }
}

BoundSkill::Verdict BoundSkill::Judge(const LaneResults& results) const {
  Verdict verdict{.is_done = Term(results, term_count()) > 0.5F,
                  .has_failed = Term(results, term_count() + 1) > 0.5F};
  for (int i = 0; i < term_count(); ++i)
    (is_manner_[i] ? verdict.manners : verdict.wanted) += Term(results, i);
  return verdict;
}

void BoundSkill::Observe(const LaneResults& results, const std::array<float*, 2>& halves) const {
  int output = term_count() + 2;
  for (const int half : {0, 1}) {
    for (int i = 0; i < observation_counts_[half]; ++i) {
      const float value = Term(results, output++);
      halves[half][i] = std::isfinite(value) ? value : 0.0F;
    }
  }
}

void BoundSkill::Act(const std::array<const float*, 2>& halves, const Pack& pack, int width) const {
  const auto lanes = [&](const float& number) {
    return Eigen::ArrayXf::Map(pack.numbers + std::ptrdiff_t{FieldOf(number).first} * width, width);
  };
  for (int i = 0; i < kActionCount; ++i) {
    for (int lane = 0; lane < width && used_[i]; ++lane) {
      const float action = halves[i / kHalfActions][lane * kHalfActions + i % kHalfActions];
      lanes(kLayout.state.actions[i])[lane] =
          std::isnan(action) ? 0.0F : std::clamp(action, -kLargestAction, kLargestAction);
    }
  }
  const int axis_count = pack.topology->axis_count;
  for (int axis = 0; axis < axis_count; ++axis)
    lanes(kLayout.state.aims[axis]) = lanes(kLayout.body.axes[axis].rest);
  for (const auto& [action, axis, gain] : wires_) {
    if (action == Wire::kAlways) {
      lanes(kLayout.state.aims[axis]) += gain;
    } else {
      lanes(kLayout.state.aims[axis]) +=
          gain * lanes(kLayout.body.axes[axis].leverage) * lanes(kLayout.state.actions[action]);
    }
  }
  for (int axis = 0; axis < axis_count; ++axis) {
    const BodyParams<float>::Axis& joint = kLayout.body.axes[axis];
    auto aims = lanes(kLayout.state.aims[axis]);
    aims = (lanes(joint.lent) > 0.0F)
               .select(lanes(kLayout.state.targets[axis]),
                       aims.max(lanes(joint.lower) - kBeyondRange * lanes(joint.leverage))
                           .min(lanes(joint.upper) + kBeyondRange * lanes(joint.leverage)));
  }
}

Skill::Skill(SkillSpec spec, std::uint64_t id)
    : spec_(std::move(spec)), id_(id), id_text_(IdText(id)) {}

std::shared_ptr<const Skill> Skill::Of(SkillSpec spec) {
  const std::string bytes = Packed(TensorsOf(spec));
  const std::uint64_t id =
      std::max<std::uint64_t>(Digest(std::as_bytes(std::span(bytes))) >> 12U, 1);
  Registry& registry = KnownSkills();
  const std::scoped_lock lock(registry.mutex);
  std::erase_if(registry.skills, [](const auto& entry) { return entry.second.expired(); });
  std::shared_ptr<const Skill> skill = registry.skills[id].lock();
  if (!skill)
    registry.skills[id] = skill = std::shared_ptr<const Skill>(new Skill(std::move(spec), id));
  return skill;
}

std::shared_ptr<const Skill> Skill::WithId(std::uint64_t id) {
  Registry& registry = KnownSkills();
  const std::scoped_lock lock(registry.mutex);
  const auto found = registry.skills.find(id);
  std::shared_ptr<const Skill> skill =
      found != registry.skills.end() ? found->second.lock() : nullptr;
  if (!skill) throw std::invalid_argument(Text("the skill ", IdText(id), " is missing"));
  return skill;
}

std::shared_ptr<const Skill> Skill::WithId(std::string_view text) {
  std::uint64_t id = 0;
  const char* end = std::to_address(text.end());
  if (text.empty() || std::from_chars(std::to_address(text.begin()), end, id, 16).ptr != end)
    throw WrongType(Text("expected a skill or a cost, not ", Quoted(text)));
  return WithId(id);
}

const BoundSkill& Skill::For(const body::Body& body) const {
  const std::scoped_lock lock(mutex_);
  std::optional<BoundSkill>& bound = bound_[body.wings.empty() ? 0 : 1];
  return bound ? *bound : bound.emplace(spec_, body, TopologyOf(body));
}

const ShippedSkills& Shipped() {
  const auto open = [](std::string_view name) {
    return Skill::Of(SpecIn(Unpacked(ShippedFile(name))));
  };
  static const ShippedSkills skills{open("floor.skill"), open("roll.skill")};
  return skills;
}

}  // namespace thew::planning
