// The inner loops of one width of lanes. The build compiles this once for each.
#include "planning/kernel.h"

#include <limits>

#include "planning/kernel/athlete/observations.h"
#include "planning/kernel/athlete/terms.h"
#include "planning/kernel/product.h"

namespace thew::planning::THEW_WIDTH {
namespace {

void AdvanceOnly(const Pack& pack, const Stepping& stepping, int steps) {
  Advance(pack, stepping, steps, [](const JointLoads&, const Contacts&) {});
}

void ExciteOnly(const Pack& pack, float dt) {
  const Topology& topology = *pack.topology;
  Worlds& worlds = WorldsOf(pack);
  FollowAims(topology, dt, worlds);
  std::array<Real, kMostAxes> errors;
  for (int i = 1; i < topology.link_count; ++i) {
    const Topology::Link& link = topology.links[i];
    FindErrors(link, worlds.state, errors);
    if (link.is_ball) TurnErrors(Ball(topology, worlds, link.first_axis), link.first_axis, errors);
  }
  Excite(topology, errors, worlds);
}

constexpr double kNotANumber = std::numeric_limits<double>::quiet_NaN();
constexpr double kInfinity = std::numeric_limits<double>::infinity();
/// A number that is no further below zero than this has a root, since rounding put it there.
constexpr double kRounding = 1e-5;

/// `Min` and `Max` pass on a NaN only from their first operand.
THEW_INLINE Real UnlessNan(Real operand, Real result) {
  return Select(operand >= -kInfinity, result, operand);
}

/// What is not finite stays so, as in NumPy, where the model's own functions would hide it.
THEW_INLINE Real Evaluate(const Instruction& instruction, const Real* registers, Real* world) {
  const auto first = [&] { return registers[instruction.first]; };
  const auto second = [&] { return registers[instruction.second]; };
  switch (instruction.operation) {
    case Operation::kConstant:
      return instruction.constant;
    case Operation::kLoad:
      return world[instruction.first];
    case Operation::kStore:
      return world[instruction.first] = second();
    case Operation::kAdd:
      return first() + second();
    case Operation::kSubtract:
      return first() - second();
    case Operation::kMultiply:
      return first() * second();
    case Operation::kDivide:
      return first() / second();
    case Operation::kMin:
      return UnlessNan(second(), Min(first(), second()));
    case Operation::kMax:
      return UnlessNan(second(), Max(first(), second()));
    case Operation::kLess:
      return Select(first() < second(), 1.0, 0.0);
    case Operation::kSelect:
      return Select(first() != 0.0, second(), registers[instruction.third]);
    case Operation::kSqrt:
      return Select(first() < -kRounding, kNotANumber, Sqrt(Max(first(), 0.0)));
    case Operation::kSin:
      return SineAndCosine(Wrapped(first())).sine;
    case Operation::kCos:
      return SineAndCosine(Wrapped(first())).cosine;
    case Operation::kAtan2:
      return Atan2(first(), second());
    case Operation::kExp:
      return Select(first() > kLargestPower, kInfinity,
                    Select(first() < -kLargestPower, 0.0, Exp(first())));
    case Operation::kLog:
      return Select(first() <= 0.0, Select(first() < -kRounding, kNotANumber, -kInfinity),
                    Select(first() == kInfinity, kInfinity, Log(first())));
  }
  return 0.0;
}

void Run(const Pack& pack, std::span<const Instruction> program, float* room) {
  auto* registers = reinterpret_cast<Real*>(room);
  for (std::size_t i = 0; i < program.size(); ++i)
    registers[i] = Evaluate(program[i], registers, reinterpret_cast<Real*>(pack.numbers));
}

AthleteKernel MakeAthleteKernel() {
  return {.remember = [](const Pack& pack, SeenGround seen,
                         double time) { Remember(View(pack, seen), time); },
          .observe = [](const Pack& pack, SeenGround seen,
                        const std::array<float*, 2>& rows) { Observe(View(pack, seen), rows); },
          .act = [](const Pack& pack,
                    const std::array<const float*, 2>& rows) { Act(View(pack, {}), rows); },
          .step = [](const Pack& pack,
                     float* terms) { StepAthlete(pack, *reinterpret_cast<Terms*>(terms)); }};
}

}  // namespace

Kernel MakeKernel() {
  return {kWidth,      sizeof(Scratch) / sizeof(float),
          AdvanceOnly, ExciteOnly,
          Run,         Multiply,
          Rectify,     MakeAthleteKernel()};
}

}  // namespace thew::planning::THEW_WIDTH
