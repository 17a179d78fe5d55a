#include "planning/program.h"

#include <algorithm>
#include <charconv>
#include <optional>

#include "base/names.h"

namespace thew::planning {
namespace {

/// A run of numbers in a world. With a `stride`, there is one run for each link, joint and so on.
struct Quantity {
  enum class Each : std::uint8_t { kOne, kLink, kSegment, kAxis, kMuscle };

  std::string_view name;
  int first;
  int size;
  Each each = Each::kOne;
  int stride = 0;
};

template <class Part>
Quantity One(std::string_view name, const Part& part) {
  return {name, FieldOf(part).first, Field<Part>::kSize};
}

template <class Part, class Items>
Quantity ForEach(Quantity::Each each, std::string_view name, const Items& /*items*/,
                 const Part& of_first) {
  return {name, FieldOf(of_first).first, Field<Part>::kSize, each,
          Field<typename Items::value_type>::kSize};
}

std::span<const Quantity> Quantities() {
  using enum Quantity::Each;
  const auto& [body, around, state, striding, readings] = kLayout;
  const auto& means = readings.means;
  static const auto quantities = std::to_array<Quantity>({
      One("mass", body.mass),
      One("armour_mass", body.armour_mass),
      One("height", body.height),
      One("hip_height", body.hip_height),
      One("head_height", body.head_height),
      One("aspect_ratio", body.aspect_ratio),
      One("tips", body.tips),
      One("held_masses", body.held_masses),
      One("gravity", around.gravity),
      One("friction", around.friction),
      One("harness", around.harness),
      One("rise_x", around.rise_x),
      One("rise_y", around.rise_y),
      One("time", state.time),
      One("home", state.home),
      One("home_heading", state.home_heading),
      One("place", state.place),
      One("memory", state.memory),
      One("inputs", state.inputs),
      One("actions", state.actions),
      One("com", readings.com),
      One("com_velocity", readings.com_velocity),
      One("momentum", readings.momentum),
      One("effort", means.effort),
      One("overlap", means.overlap),
      One("strain", means.strain),
      One("slip", means.slip),
      One("struck", means.struck),
      One("self_hit", means.self_hit),
      One("grip_loads", means.grip_loads),
      ForEach(kLink, "axes", readings.links, readings.links[0].axes),
      ForEach(kLink, "origin", readings.links, readings.links[0].origin),
      ForEach(kLink, "velocity", readings.links, readings.links[0].velocity),
      ForEach(kLink, "spin", readings.links, readings.links[0].spin),
      ForEach(kLink, "clearance", readings.links, readings.links[0].clearance),
      ForEach(kLink, "load", readings.links, readings.links[0].load),
      ForEach(kLink, "impact", means.impacts, means.impacts[0]),
      ForEach(kSegment, "centre", body.segment_centres, body.segment_centres[0]),
      ForEach(kAxis, "angle", state.angles, state.angles[0]),
      ForEach(kAxis, "speed", state.speeds, state.speeds[0]),
      ForEach(kAxis, "target", state.targets, state.targets[0]),
      ForEach(kAxis, "torque", means.torques, means.torques[0]),
      ForEach(kAxis, "rest", body.axes, body.axes[0].rest),
      ForEach(kAxis, "lower", body.axes, body.axes[0].lower),
      ForEach(kAxis, "upper", body.axes, body.axes[0].upper),
      ForEach(kMuscle, "activation", state.activation, state.activation[0]),
      ForEach(kMuscle, "fatigue", state.fatigue, state.fatigue[0]),
      ForEach(kMuscle, "max_torque", body.muscles, body.muscles[0].max_torque),
      ForEach(kMuscle, "power", body.muscles, body.muscles[0].power),
  });
  return quantities;
}

/// @param name "QUANTITY/PART/COMPONENT". The part is empty for a quantity of the whole body. That
///   of a muscle is its joint, and its component is then 0 for the raising one and 1 for the other.
/// @returns nothing for a joint that is marked with a "?", as a wing's may be, and is not there.
std::optional<int> PositionNamed(std::string_view name, const body::Body& body,
                                 const Topology& topology) {
  const std::size_t first = name.find('/');
  const std::size_t last = name.rfind('/');
  int component = -1;
  if (first < last) std::from_chars(name.data() + last + 1, name.data() + name.size(), component);
  Require(component >= 0, "a cost cannot read ", Quoted(name));
  const Quantity& quantity =
      Quantities()[Choose(name.substr(0, first), Quantities(), "quantity", &Quantity::name)];
  std::string_view part = name.substr(first + 1, last - first - 1);
  if (part.starts_with('?') && quantity.each == Quantity::Each::kAxis) {
    part.remove_prefix(1);
    if (std::ranges::count(body.skeleton.axes, part, &physics::Axis::name) == 0)
      return std::nullopt;
  }

  using enum Quantity::Each;
  int item = 0;
  if (quantity.each == kLink || quantity.each == kSegment) {
    item = Choose(part, body.skeleton.links, "segment", &physics::Link::name);
    if (quantity.each == kLink) item = topology.link_of[item];
  } else if (quantity.each != kOne) {
    item = Choose(part, body.skeleton.axes, "joint", &physics::Axis::name);
  }
  if (quantity.each == kMuscle && component < 2)
    return quantity.first + (2 * item + component) * quantity.stride;
  Require(component < quantity.size, "a cost cannot read ", Quoted(name));
  return quantity.first + item * quantity.stride + component;
}

}  // namespace

Program::Program(const Formula& formula, std::span<const Node> outputs, const body::Body& body,
                 const Topology& topology) {
  std::vector<Instruction> all = formula.instructions();
  const auto each_operand = [](Instruction& instruction, const auto& visit) {
    const std::array operands{&instruction.first, &instruction.second, &instruction.third};
    if (instruction.operation == Operation::kStore) visit(instruction.second);
    for (int k = 0; k < OperandCount(instruction.operation); ++k) visit(*operands[k]);
  };
  std::vector<bool> needed(all.size());
  for (const Node output : outputs) {
    Require(output.index >= 0 && output.index < std::ssize(all),
            "a cost names a value that it does not have");
    needed[output.index] = true;
  }
  for (std::size_t i = all.size(); i-- > 0;) {
    needed[i] = needed[i] || all[i].operation == Operation::kStore;
    if (needed[i]) each_operand(all[i], [&](int operand) { needed[operand] = true; });
  }

  std::vector<int> registers(all.size());
  for (std::size_t i = 0; i < all.size(); ++i) {
    if (!needed[i]) continue;
    Instruction& instruction = instructions_.emplace_back(all[i]);
    registers[i] = static_cast<int>(instructions_.size()) - 1;
    each_operand(instruction, [&](int& operand) { operand = registers[operand]; });
    if (instruction.operation != Operation::kLoad && instruction.operation != Operation::kStore)
      continue;
    const std::string& name = formula.names()[instruction.first];
    Require(instruction.operation == Operation::kLoad || name.starts_with("memory/"),
            "a cost can write only to its memory, not to ", name);
    if (const std::optional<int> position = PositionNamed(name, body, topology)) {
      instruction.first = *position;
    } else {
      instruction = {};
    }
  }
  for (const Node output : outputs) outputs_.push_back(registers[output.index]);
}

}  // namespace thew::planning
