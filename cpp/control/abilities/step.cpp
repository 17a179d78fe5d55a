// One footstep at a given place, so that a user's own planner can choose them all.
#include "control/ability.h"

namespace thew::control {
namespace {

struct Step {
  static constexpr std::string_view kName = "Step";
  static constexpr std::string_view kHelp =
      "Put the middle of the sole of \"foot_l\" or \"foot_r\" at a world `place`, x and y, with "
      "the next step. `facing` is the foot's angle from +x, and `duration` the time of its swing. "
      "It is released as the foot lands, and the body keeps that stance.";

  int foot = kLeft;
  Vec2 place = Vec2::Zero();
  std::optional<double> facing;
  std::optional<double> duration;

  void Declare(IntentFields& fields) {
    fields.Foot(foot);
    fields.Place("place", place);
    fields.Number("facing", facing, "rad", -kWholeTurn, kWholeTurn);
    fields.Number("duration", duration, "s", 0.1, 2.0);
  }
};

FootPlacement PlacementOf(const Step& step) {
  return {step.foot, step.place, step.facing, step.duration};
}

struct StepAbility {
  using Intents = std::tuple<Step>;

  static void Request(const Step& step, Requests& requests) {
    requests.footstep = PlacementOf(step);
    requests.rises = true;
  }

  static Status Conclude(const Plan& plan, const Step& step) {
    const Footsteps& steps = plan.footsteps;
    return steps.just_placed && steps.placed == PlacementOf(step) ? Status::kDone
                                                                  : Status::kRunning;
  }
};

}  // namespace

Ability DescribeStep() { return AbilityOf<StepAbility>(); }

}  // namespace thew::control
