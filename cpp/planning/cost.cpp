#include "planning/cost.h"

#include <algorithm>

#include "base/math.h"
#include "base/names.h"

namespace thew::planning {
namespace {

/// How odd a joint looks when it is far from rest.
struct Oddness {
  std::string_view joint;
  double weight;
  bool is_sided = true;
};
constexpr auto kOddness = std::to_array<Oddness>({
    {"lumbar_flex", 1.0, false},
    {"lumbar_bend", 1.0, false},
    {"lumbar_twist", 1.0, false},
    {"chest_flex", 1.0, false},
    {"chest_bend", 1.0, false},
    {"chest_twist", 1.0, false},
    {"shoulder_across", 0.3},
    {"shoulder_raise", 0.3},
    {"shoulder_twist", 0.3},
    {"elbow", 0.2},
    {"wrist_flex", 0.1},
    {"hip_flex", 0.15},
    {"hip_abduct", 1.0},
    {"hip_twist", 1.0},
    {"knee", 0.15},
    {"ankle", 0.1},
    {"ankle_roll", 1.0},
    {"?wing_sweep", 1.5},
    {"?wing_flap", 1.5},
});

/// The speed at which each may meet the ground at no cost, m/s.
struct Tenderness {
  std::string_view segment;
  double speed;
  double weight;
};
constexpr auto kTenderness = std::to_array<Tenderness>({
    {"head", 0.2, 1.0},
    {"spine_upper", 1.0, 0.3},
    {"spine_lower", 1.0, 0.3},
    {"pelvis", 1.0, 0.3},
    {"shin_l", 1.0, 0.2},
    {"shin_r", 1.0, 0.2},
    {"thigh_l", 1.0, 0.2},
    {"thigh_r", 1.0, 0.2},
    {"upper_arm_l", 1.0, 0.2},
    {"upper_arm_r", 1.0, 0.2},
    {"lower_arm_l", 1.2, 0.2},
    {"lower_arm_r", 1.2, 0.2},
    {"hand_l", 2.0, 0.1},
    {"hand_r", 2.0, 0.1},
});

}  // namespace

void Cost::Want(std::string_view name, double weight, std::span<const Value> values,
                bool is_manner) {
  Require(!(weight < 0.0), "a weight cannot be negative, as that of ", Quoted(name), " is");
  auto term = std::ranges::find_if(
      terms, [&](const Term& each) { return each.name == name && each.is_manner == is_manner; });
  if (term == terms.end()) {
    Require(std::ssize(terms) < kMostTerms, "a cost can have at most ", kMostTerms, " terms");
    Require(is_manner || std::ranges::count(terms, false, &Term::is_manner) < kMostWants,
            "a cost can want at most ", kMostWants, " things; give some of them one name");
    term = terms.insert(term, {CheckedName(name, "term"), formula.Constant(0.0), is_manner});
  }
  Value sum(formula, formula.Constant(0.0));
  for (const Value& value : values) sum = sum + Squared({formula, value.In(formula)});
  term->rate = (Value(formula, term->rate) + weight * sum).In(formula);
}

void AddManners(Cost& cost) {
  const Tracer body(cost.formula);
  const auto prefer = [&](std::string_view name, double weight, const Value& value) {
    cost.Want(name, weight, value, true);
  };
  prefer("effort", 2.5, Root(body.Read("effort")));
  for (const auto& [plain, weight, is_sided] : kOddness) {
    for (const std::string_view side : is_sided ? Names{"_l", "_r"} : Names{""}) {
      const std::string joint = Text(plain, side);
      prefer("contortion", 0.15 * weight, body.Read("angle", joint) - body.Read("rest", joint));
      prefer("thrashing", 0.001, body.Read("speed", joint));
    }
  }
  for (const auto& [segment, speed, weight] : kTenderness)
    prefer("knocks", weight, AtLeast(body.Read("impact", segment) - speed, 0.0));
  prefer("knocks", 2.0, Root(AtMost(body.Load("head"), 0.3)));
  prefer("knocks", 2.0, AtLeast(body.Read("self_hit") - 0.5, 0.0));
  for (const int side : {kLeft, kRight})
    prefer("strain", 3.0, AtLeast(body.Read("grip_loads", {}, side) - 0.5, 0.0));
  prefer("self_contact", 900.0, Root(body.Read("overlap")));
  prefer("strain", 2.0, body.Read("strain"));
  prefer("sliding", 0.075, Root(body.Read("slip") / body.Read("mass")));
}

}  // namespace thew::planning
