// Falling softly and getting up. One practised skill does both: `controllers/floor.py` is its cost.
#include <algorithm>
#include <utility>

#include "control/ability.h"
#include "planning/skill.h"

namespace thew::control {
namespace {

constexpr double kLostBalance = 0.3;
constexpr double kStoodFor = 0.1;  ///< s.
constexpr double kLainFor = 0.4;  ///< s. A body can be slow for an instant while its limbs are not.
// Shares of the hip height.
constexpr double kOutOfReach = 1.6;  ///< From higher, the floor is of no concern yet.
constexpr double kLying = 0.35;      ///< Of the hips or the head, as for the label `fallen`.
// m/s: a body that lies relaxes below the first, and is stirred again above the second.
constexpr double kSettled = 0.15;
constexpr double kStirred = 0.8;
constexpr double kTremor = 0.1;  ///< s over which the velocity is smoothed, for the first.

struct FloorGains {
  static constexpr std::string_view kTopic = "Skills";

  // clang-format off
  double lost_reach = PrivateGain("lost_reach", 1.2, "", 0.5, 2.0, "How far the capture point may run from the feet, over the hip height, before the floor's skill takes over.");
  double lost_chance = PrivateGain("lost_chance", 0.9, "", 0.3, 1.0, "The athlete's own chance of a fall from which the floor's skill takes over.");
  // clang-format on
};

struct FloorAbility {
  using Gains = FloorGains;

  struct Memory {
    bool is_alarmed = false;  ///< From the loss of its footing until it stands again.
    bool has_lain = false;
    double still_for = 0.0;     ///< s.
    Vec3 drift = Vec3::Zero();  ///< m/s.

    void Visit(Archive& archive) {
      archive.Field("is_alarmed", is_alarmed);
      archive.Field("has_lain", has_lain);
      archive.Field("still_for", still_for);
      archive.Field("drift", drift);
    }
  };

  static void Request(const Context& context, const Plan& plan, const Gains& gains, Memory& memory,
                      Requests& requests) {
    const planning::athlete::Stride* stride = plan.driving.Athlete();
    const bool falls = context.balance.capturability < kLostBalance ||
                       (stride != nullptr ? stride->fall_chance > gains.lost_chance
                                          : context.balance.runaway > gains.lost_reach);
    if (!falls && !memory.is_alarmed) return;
    const body::Dynamics& model = context.percept.model;
    const auto height = [&](const Vec3& point) {
      return context.percept.terrain.Floor(point).plane.HeightOf(point) / context.body.hip_height;
    };
    const planning::Skill& skill = *planning::Shipped().floor;
    const planning::Performance* performance = plan.driving.Of(skill);
    const double hips = height(model.origin());
    const bool has_stood = !falls && performance != nullptr && performance->done_for >= kStoodFor;
    if (has_stood || hips > kOutOfReach || plan.requests.air().carried == 1.0) {
      memory = {};
      return;
    }

    const bool begins = !std::exchange(memory.is_alarmed, true);
    // Once it has been asked to rise, or another skill has moved it, it goes on unless it is that
    // low again.
    const bool is_elsewhere = plan.driving.performance && performance == nullptr;
    const double head = height(model.Centre(context.body.head));
    memory.has_lain =
        !plan.requests.rises && !is_elsewhere && (memory.has_lain || std::min(hips, head) < kLying);
    const Vec3 velocity = (model.com_velocity() - context.balance.carried) / context.time;
    memory.drift += LagShare(context.dt, kTremor) * (velocity - memory.drift);
    const bool is_still = memory.still_for >= kLainFor
                              ? velocity.norm() < kStirred
                              : memory.drift.norm() < kSettled && head < kLying;
    memory.still_for =
        memory.has_lain && is_still ? std::min(memory.still_for + context.dt, kLainFor) : 0.0;
    if (memory.still_for >= kLainFor) return;
    requests.priority = Priority::kImplied;
    requests.drive = {.skill = &skill,
                      .amount = memory.has_lain ? 1.0 : 0.0,
                      .begins = begins,
                      .needs_arms = true};
  }
};

}  // namespace

Ability DescribeFloor() { return AbilityOf<FloorAbility>(); }

}  // namespace thew::control
