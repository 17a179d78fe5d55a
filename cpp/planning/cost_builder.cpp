#include "planning/cost_builder.h"

#include <algorithm>
#include <utility>

#include "base/names.h"
#include "planning/body_params.h"

namespace thew::planning {
namespace {

constexpr double kTallHead = 0.9;  ///< Of its height in a stand.
constexpr double kTallHips = 0.88;
constexpr double kFallenBelow = 0.35;  ///< Of the hip height, as for the label of a fall.
constexpr double kSoleHeight = 0.035;  ///< Of a flat foot's centre of mass, m.
constexpr double kStanceWidth = 0.28;  ///< Of the hip height.

/// It has every part that any body has.
const body::Body& WingedBody() {
  static const body::Body body = body::MakeBody({.wingspan = 6.0});
  return body;
}

Value Below(const Value& a, const Value& b) { return Value::Of(Operation::kLess, a, b); }
Value Hips(const Tracer& body) { return body.Height("pelvis") / body.Read("hip_height"); }
Value Head(const Tracer& body) { return body.Height("head") / body.Read("head_height"); }

/// From the middle of the feet to where the weight will be in a moment.
std::array<Value, 2> Imbalance(const Tracer& body) {
  const Value3 off = body.Com() + 0.2 * body.ComVelocity() -
                     0.5 * (body.Position("foot_l") + body.Position("foot_r"));
  return {off[0], off[1]};
}

Value Standing(const Tracer& body) {
  const auto [ahead, aside] = Imbalance(body);
  const Value3 velocity = body.ComVelocity();
  const Value feet = AtLeast(body.Height("foot_l"), body.Height("foot_r"));
  return Below(kTallHead, Head(body)) * Below(kTallHips, Hips(body)) *
         Below(Squared(ahead) + Squared(aside), Square(0.15)) *
         Below(Dot(velocity, velocity), Square(0.4)) * Below(feet, 0.1);
}

using Values = std::vector<Value>;
Values Three(const Value3& v) { return {v.begin(), v.end()}; }

struct Reading {
  enum class Part : std::uint8_t { kNone, kSegment, kJoint, kHand };

  std::string_view name;
  Part part;
  Values (*read)(const Tracer& body, std::string_view part);
};

std::span<const Reading> Readable() {
  using enum Reading::Part;
  using Part = std::string_view;
  static constexpr auto kReadings = std::to_array<Reading>({
      {"position", kSegment, [](const Tracer& b, Part p) { return Three(b.Position(p)); }},
      {"velocity", kSegment, [](const Tracer& b, Part p) { return Three(b.Velocity(p)); }},
      {"spin", kSegment, [](const Tracer& b, Part p) { return Three(b.Spin(p)); }},
      {"x", kSegment, [](const Tracer& b, Part p) { return Three(b.Axis(p, 0)); }},
      {"y", kSegment, [](const Tracer& b, Part p) { return Three(b.Axis(p, 1)); }},
      {"z", kSegment, [](const Tracer& b, Part p) { return Three(b.Axis(p, 2)); }},
      {"height", kSegment, [](const Tracer& b, Part p) { return Values{b.Height(p)}; }},
      {"load", kSegment, [](const Tracer& b, Part p) { return Values{b.Load(p)}; }},
      {"impact", kSegment, [](const Tracer& b, Part p) { return Values{b.Read("impact", p)}; }},
      {"grip", kHand,
       [](const Tracer& b, Part p) {
         return Values{b.Read("grip_loads", {}, p == "left" ? kLeft : kRight)};
       }},
      {"angle", kJoint, [](const Tracer& b, Part p) { return Values{b.Read("angle", p)}; }},
      {"limits", kJoint,
       [](const Tracer& b, Part p) { return Values{b.Read("lower", p), b.Read("upper", p)}; }},
      {"speed", kJoint, [](const Tracer& b, Part p) { return Values{b.Read("speed", p)}; }},
      {"exertion", kJoint, [](const Tracer& b, Part p) { return Values{b.Exertion(p)}; }},
      {"tip", kHand,
       [](const Tracer& b, Part p) { return Three(b.Tip(p == "left" ? kLeft : kRight)); }},
      {"com", kNone, [](const Tracer& b, Part) { return Three(b.Com()); }},
      {"com_velocity", kNone, [](const Tracer& b, Part) { return Three(b.ComVelocity()); }},
      {"angular_momentum", kNone, [](const Tracer& b, Part) { return Three(b.AngularMomentum()); }},
      {"time", kNone, [](const Tracer& b, Part) { return Values{b.Read("time")}; }},
      {"mass", kNone, [](const Tracer& b, Part) { return Values{b.Read("mass")}; }},
      {"stature", kNone, [](const Tracer& b, Part) { return Values{b.Read("height")}; }},
      {"hip_height", kNone, [](const Tracer& b, Part) { return Values{b.Read("hip_height")}; }},
      {"standing", kNone, [](const Tracer& b, Part) { return Values{Standing(b)}; }},
      {"fallen", kNone,
       [](const Tracer& b, Part) {
         return Values{Below(AtMost(b.Height("pelvis"), b.Height("head")),
                             kFallenBelow * b.Read("hip_height"))};
       }},
  });
  return kReadings;
}

/// In its standard spelling.
std::string_view PartNamed(Reading::Part kind, std::string_view name) {
  constexpr std::array<std::string_view, 2> kHands{"left", "right"};
  const physics::Skeleton& skeleton = WingedBody().skeleton;
  switch (kind) {
    case Reading::Part::kSegment:
      return skeleton.links[Choose(name, skeleton.links, "segment", &physics::Link::name)].name;
    case Reading::Part::kJoint:
      return skeleton.axes[Choose(name, skeleton.axes, "joint", &physics::Axis::name)].name;
    case Reading::Part::kHand:
      return kHands[Choose(name, kHands, "hand")];
    case Reading::Part::kNone:
      break;
  }
  return {};
}

}  // namespace

Value CostBuilder::At(Node node) {
  Require(node.index >= 0 && node.index < std::ssize(cost_.formula.instructions()),
          "a value of another cost cannot be used in this one");
  return {cost_.formula, node};
}

Node CostBuilder::Apply(std::string_view operation, std::span<const Node> operands) {
  const Operation named = OperationNamed(operation);
  Require(std::ssize(operands) == OperandCount(named), operation, " takes ", OperandCount(named),
          " operands");
  std::array<Node, 3> all{};
  std::ranges::copy(operands, all.begin());
  return cost_.formula.Apply(named, all[0], all[1], all[2]);
}

std::vector<Node> CostBuilder::Read(std::string_view quantity, std::string_view part) {
  const Reading& reading = Readable()[Choose(quantity, Readable(), "quantity", &Reading::name)];
  std::vector<Node> nodes;
  for (const Value& value : reading.read(Tracer(cost_.formula), PartNamed(reading.part, part)))
    nodes.push_back(value.In(cost_.formula));
  return nodes;
}

std::vector<Node> CostBuilder::Inputs(int first, std::span<const Cost::Range> ranges) {
  Require(first >= 0 && first + std::ssize(ranges) <= kMostInputs, "there is no such input");
  std::vector<Node> nodes;
  for (int slot = first; const auto& [low, high] : ranges) {
    Require(low <= high && std::max(-low, high) <= 1e6,
            "a range must run from a lower number to a higher one, not from ", low, " to ", high);
    Require(!std::exchange(declared_[slot], true) || cost_.inputs[slot] == Cost::Range{low, high},
            "a cost can have only one target and one amount");
    cost_.inputs[slot] = {low, high};
    nodes.push_back(Tracer(cost_.formula).Read("inputs", {}, slot++).In(cost_.formula));
  }
  return nodes;
}

Node CostBuilder::Remember(const std::function<Value(const Value& before)>& next) {
  Require(memory_used_ < kMemorySize, "a cost can remember at most ", kMemorySize, " values");
  const std::string slot = Text("memory//", memory_used_++);
  const Node now = next(At(cost_.formula.Load(slot))).In(cost_.formula);
  cost_.formula.Store(slot, now);
  return now;
}

Node CostBuilder::Most(Node value) {
  return Remember([&](const Value& before) { return AtLeast(before, At(value)); });
}

Node CostBuilder::Total(Node rate) {
  return Remember(
      [&](const Value& before) { return before + SkillSpec{}.period * kTick * At(rate); });
}

void CostBuilder::Want(std::string_view name, double weight, std::span<const Node> values,
                       bool is_manner) {
  std::vector<Value> known;
  for (const Node node : values) known.push_back(At(node));
  cost_.Want(name, weight, known, is_manner);
}

void CostBuilder::Stand(Node share) {
  const Tracer body(cost_.formula);
  const auto want = [&](std::string_view name, double weight, Values values) {
    for (Value& value : values) value = At(share) * value;
    cost_.Want(name, weight, values);
  };
  // Sitting up gains nothing, and nor does raising the hips over a head that is down.
  want("tall", 8.0, {AtMost(AtMost(Hips(body), 0.2 + 0.8 * Head(body)) - 1.0, 0.0)});
  want("tall", 3.0, {AtMost(Head(body) - 1.0, 0.0)});
  const auto [ahead, aside] = Imbalance(body);
  want("balance", 3.0, {ahead, aside});
  const Value3 tilt = Ramp(Hips(body), 0.6, 0.9) * body.Axis("spine_upper", 2);
  want("balance", 0.5, {tilt[0], tilt[1]});
  for (const std::string_view foot : {"foot_l", "foot_r"}) {
    want("feet", 0.4, {Root(1.0 - body.Axis(foot, 2)[2])});
    want("feet", 6.0, {body.Height(foot) - kSoleHeight});
  }
  const Value3 gap = body.Position("foot_l") - body.Position("foot_r");
  want("feet", 4.0,
       {Root(Squared(gap[0]) + Squared(gap[1])) - kStanceWidth * body.Read("hip_height")});
  want("still", 0.2, Three(body.ComVelocity()));
  want("still", 5.0, Three(body.AngularMomentum()));
}

void CostBuilder::Done(Node condition) {
  cost_.done =
      (cost_.done ? AtMost(At(*cost_.done), At(condition)) : At(condition)).In(cost_.formula);
}

void CostBuilder::Failed(Node condition) {
  cost_.failed =
      (cost_.failed ? AtLeast(At(*cost_.failed), At(condition)) : At(condition)).In(cost_.formula);
}

void CostBuilder::Cue(Node value, bool is_sided) {
  cost_.cues[is_sided ? 1 : 0].push_back(At(value).In(cost_.formula));
}

std::shared_ptr<const Skill> CostBuilder::Finish(std::string name, bool has_manners,
                                                 bool is_symmetric) {
  Require(!cost_.terms.empty(), "a cost must want something");
  Cost cost = cost_;
  cost.is_symmetric = is_symmetric;
  if (has_manners) AddManners(cost);
  SkillSpec spec = SpecFor(std::move(name), std::move(cost));
  const SkillSpec& floor = Shipped().floor->spec();
  spec.policy = Transferred(floor.policy, floor, spec, false);
  // The shoulders start at ease. From where the floor's skill holds them, a hand would rise by the
  // wrong way round.
  Network::Layer& last = spec.policy.layers.back();
  for (const Wire& wire : spec.wires) {
    if (wire.action == Wire::kAlways || !wire.joint.starts_with("shoulder")) continue;
    last.weights[wire.action / kHalfActions].col(wire.action % kHalfActions).setZero();
    last.bias[wire.action % kHalfActions] = 0.0F;
  }
  return Skill::Of(std::move(spec));
}

}  // namespace thew::planning
