#include "planning/observations.h"

#include <algorithm>

#include "base/math.h"
#include "base/names.h"
#include "planning/sizes.h"

namespace thew::planning {
namespace {

struct Lever {
  std::string_view joint;
  double size;          ///< rad for a unit of its action.
  double middle = 0.0;  ///< From rest, with no action.
  bool senses_speed = true;
};
/// Each has one action that moves both sides alike, and one that moves them apart.
constexpr auto kLimbLevers = std::to_array<Lever>({
    {"shoulder_raise", 1.0, 0.5},
    {"shoulder_across", 0.8},
    {"shoulder_twist", 0.6},
    {"elbow", 0.9, 0.2},
    {"forearm_twist", 0.6, 0.0, false},
    {"wrist_flex", 0.7},
    {"hip_flex", 1.0, 0.45},
    {"hip_abduct", 0.45},
    {"hip_twist", 0.4},
    {"knee", 1.0, 0.5},
    {"ankle", 0.7},
    {"ankle_roll", 0.35},
    {"?wing_sweep", 0.5, 0.0, false},
    {"?wing_flap", 0.4, 0.0, false},
});
constexpr int kTrunkActions = kHalfActions - static_cast<int>(kLimbLevers.size());

bool IsOfWing(const Lever& lever) { return lever.joint.starts_with('?'); }

/// Whether any term of a cost needs a number whose name starts so.
bool DependsOn(const Cost& cost, std::string_view start) {
  const std::vector<Instruction>& all = cost.formula.instructions();
  std::vector<bool> depends(all.size());
  for (std::size_t i = 0; i < all.size(); ++i) {
    const std::array operands{all[i].first, all[i].second, all[i].third};
    depends[i] = all[i].operation == Operation::kLoad &&
                 cost.formula.names()[all[i].first].starts_with(start);
    for (int k = 0; k < OperandCount(all[i].operation); ++k)
      depends[i] = depends[i] || depends[operands[k]];
  }
  return (cost.done && depends[cost.done->index]) ||
         std::ranges::any_of(cost.terms,
                             [&](const Cost::Term& term) { return depends[term.rate.index]; });
}

class Sensor {
 public:
  explicit Sensor(Formula& formula)
      : formula_(formula), body_(formula), size_(0.94 / body_.Read("hip_height")) {}

  Observations OfBody() {
    Trunk();
    const std::array limbs{Limb("_l", 1.0), Limb("_r", -1.0)};
    for (std::size_t i = 0; i < limbs[0].size(); ++i) {
      Even({0.7 * (limbs[0][i] + limbs[1][i])});
      Odd({0.7 * (limbs[0][i] - limbs[1][i])});
    }
    for (int i = 0; i < kHalfActions; ++i) {
      Even({0.6 * body_.Read("actions", {}, i)});
      Odd({0.6 * body_.Read("actions", {}, kHalfActions + i)});
    }
    return senses_;
  }

  Observations OfTask(const Cost& cost) {
    for (const int half : {0, 1}) {
      for (const Node cue : cost.cues[half]) Add(half, {Value(formula_, cue)});
    }
    if (!cost.is_symmetric) Circumstances(cost);
    return senses_;
  }

 private:
  void Even(std::initializer_list<Value> values) { Add(0, values); }
  void Odd(std::initializer_list<Value> values) { Add(1, values); }
  void Add(int half, std::initializer_list<Value> values) {
    constexpr double kLargest = 6.0;
    for (const Value& value : values) {
      const Value known(formula_, value.In(formula_));
      senses_[half].push_back(AtMost(AtLeast(known, -kLargest), kLargest).In(formula_));
    }
  }

  /// Into the pelvis' axes.
  [[nodiscard]] Value3 Own(const Value3& v) const {
    const auto along = [&](int axis) {
      return Dot(body_.ReadVector("axes", "pelvis", 3 * axis), v);
    };
    return {along(0), along(1), along(2)};
  }
  [[nodiscard]] Value Upward(std::string_view segment, int axis) const {
    return body_.Read("axes", segment, 3 * axis + 2);
  }
  [[nodiscard]] Value Bend(const std::string& joint, double size) const {
    return 1.2 / size * (body_.Read("angle", joint) - body_.Read("rest", joint));
  }

  void Trunk() {
    const Value3 spin = 0.6 * Own(body_.ReadVector("spin", "pelvis"));
    const Value3 velocity = 2.0 * Own(body_.ReadVector("com_velocity"));
    const Value3 whirl =
        11.0 * Squared(size_) / body_.Read("mass") * Own(body_.ReadVector("momentum"));
    const Value3 uphill = 5.0 * Own({body_.Read("rise_x"), body_.Read("rise_y"), 0.0});
    const Value burden =
        body_.Read("mass") * body_.Read("hip_height") / body_.Read("max_torque", "knee_l", 1);
    Even({4.0 * size_ * body_.Height("pelvis") - 2.0,
          2.0 * size_ * body_.Height("head") - 1.5,
          4.0 * body_.Read("harness"),
          2.0 * Upward("pelvis", 0),
          2.0 * Upward("pelvis", 2),
          spin[1],
          velocity[0],
          velocity[2],
          2.0 * body_.Read("com_velocity", {}, 2),
          whirl[1],
          2.0 * Upward("spine_upper", 0),
          2.0 * Upward("spine_upper", 2),
          Bend("lumbar_flex", 0.4),
          0.6 * body_.Read("speed", "lumbar_flex"),
          uphill[0],
          uphill[2],
          5.0 * (size_ - 1.0),
          15.0 * burden - 4.0,
          0.2 * body_.Read("aspect_ratio"),
          8.0 * body_.Read("armour_mass") / body_.Read("mass"),
          2.0 * body_.Read("friction") - 1.5,
          4.0 * body_.Read("fatigue", "knee_l", 1),
          AtMost(3.0 * (body_.Load("spine_upper") + body_.Load("spine_lower")), 1.5)});
    Odd({2.0 * Upward("pelvis", 1), spin[0], spin[2], velocity[1], whirl[0], whirl[2],
         2.0 * Upward("spine_upper", 1), Bend("lumbar_bend", 0.2), Bend("chest_twist", 0.35),
         body_.Read("speed", "lumbar_bend"), 0.7 * body_.Read("speed", "chest_twist"), uphill[1]});
  }

  [[nodiscard]] std::vector<Value> Limb(std::string_view side, double flip) const {
    const std::string foot = Text("foot", side);
    std::vector<Value> seen{2.0 * flip * Upward(foot, 1),
                            1.5 * Upward(foot, 0),
                            1.5 * Upward(foot, 2),
                            AtMost(4.0 * body_.Read("clearance", Text("shin", side)), 2.0),
                            2.0 - 2.0 * body_.Read("power", Text("elbow", side)),
                            2.0 - 2.0 * body_.Read("power", Text("knee", side)),
                            0.6 * body_.Read("held_masses", {}, flip > 0.0 ? kLeft : kRight)};
    for (const std::string& end : {foot, Text("hand", side)}) {
      const Value3 place =
          3.0 * size_ *
          Own(body_.ReadVector("origin", end) + body_.Arm(end) - body_.ReadVector("com"));
      seen.insert(seen.end(),
                  {place[0], flip * place[1], place[2], AtMost(5.0 * body_.Height(end), 2.0)});
    }
    for (const std::string_view end : {"foot", "toes", "hand"})
      seen.push_back(AtMost(3.0 * body_.Load(Text(end, side)), 1.5));
    for (const Lever& lever : kLimbLevers) {
      const std::string joint = Text(lever.joint, side);
      seen.push_back(Bend(joint, lever.size));
      if (lever.senses_speed) seen.push_back(0.25 / lever.size * body_.Read("speed", joint));
    }
    return seen;
  }

  void Circumstances(const Cost& cost) {
    Odd({1.0});
    if (DependsOn(cost, "time/")) {
      const Value time = body_.Read("time");
      for (const double start : {0.0, 0.4, 0.8, 1.2, 1.8, 2.4})
        Even({3.0 * Ramp(time, start, start + 0.6) - 1.5});
    }
    if (DependsOn(cost, "home")) {
      const Value3 place = body_.Com();
      const Value3 facing = body_.Axis("pelvis", 1);
      Even({AtMost(2.0 * place[0], 3.0), 2.0 * facing[1]});
      Odd({3.0 * place[1], 2.0 * facing[0]});
    }
    if (DependsOn(cost, Text("inputs//", Cost::kTarget)) ||
        DependsOn(cost, Text("inputs//", Cost::kTarget + 1)) ||
        DependsOn(cost, Text("inputs//", Cost::kTarget + 2))) {
      const Value3 way = body_.ReadVector("inputs", {}, Cost::kTarget) - body_.Com();
      Even({2.0 * Dot(body_.Axis("pelvis", 0), way), 2.0 * Dot(body_.Axis("pelvis", 2), way)});
      Odd({2.0 * Dot(body_.Axis("pelvis", 1), way)});
    }
    if (const auto [low, high] = cost.inputs[Cost::kAmount]; low < high)
      Even({3.0 * Ramp(body_.Read("inputs", {}, Cost::kAmount), low, high) - 1.5});
    for (int slot = 0; slot < kMemorySize; ++slot) {
      if (DependsOn(cost, Text("memory//", slot))) Even({2.0 * body_.Read("memory", {}, slot)});
    }
  }

  Formula& formula_;
  Tracer body_;
  Value size_;  ///< The human's, over its own.
  Observations senses_;
};

}  // namespace

Observations BodyObservations(Formula& formula) { return Sensor(formula).OfBody(); }
Observations TaskObservations(Cost& cost) { return Sensor(cost.formula).OfTask(cost); }

std::vector<Wire> StandardWires() {
  std::vector<Wire> wires{{0, "lumbar_flex", 0.4},
                          {0, "chest_flex", 0.25},
                          {1, "neck_flex", 0.4},
                          {1, "head_flex", 0.3},
                          {kHalfActions, "lumbar_bend", 0.25},
                          {kHalfActions, "chest_bend", 0.25},
                          {kHalfActions + 1, "lumbar_twist", 0.25},
                          {kHalfActions + 1, "chest_twist", 0.4}};
  for (int action = kTrunkActions; const Lever& lever : kLimbLevers) {
    for (const int side : {kLeft, kRight}) {
      const std::string joint =
          Text(lever.joint.substr(IsOfWing(lever) ? 1 : 0), side == kLeft ? "_l" : "_r");
      wires.push_back({action, joint, 0.8 * lever.size});
      wires.push_back({kHalfActions + action, joint, 0.6 * SideSign(side) * lever.size});
      if (lever.middle != 0.0) wires.push_back({Wire::kAlways, joint, lever.middle});
    }
    ++action;
  }
  return wires;
}

}  // namespace thew::planning
