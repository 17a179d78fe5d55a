#include "control/abilities/grab.h"

#include <algorithm>

#include "control/ability.h"

namespace thew::control {
namespace {

constexpr double kGrabbingRange = 0.35;  ///< m from the centre of mass.
constexpr double kGrabbingSlack = 0.25;
constexpr double kGrabbingPace = 0.4;  ///< Of that of an attack.

struct GrabAbility {
  using Intents = std::tuple<Grab>;

  static void Request(const Context& context, const Plan& plan, const Grab& grab,
                      Requests& requests) {
    const sense::Percept& percept = context.percept;
    requests.priority = Priority::kImplied;
    const sense::Track* track = percept.vision.Find(grab.target.character);
    requests.turns_to_seek |= track == nullptr;
    if (track == nullptr) return;
    const Vec3 grip = percept.vision.Place(*track, percept.terrain) + track->Along(0.0);
    requests.stoops = true;
    if (track->holder != percept.id) requests.gaze = grip;
    if (!percept.held[grab.hand].idle()) return;

    // It walks up before it stoops, and once it is near enough its feet stay.
    const Vec2 way =
        Rotate(-plan.pace.heading, (grip - percept.model.com()).head<2>()) / context.length;
    const double gap = way.norm() - kGrabbingRange;
    const bool near = gap < kGrabbingSlack && (way.x() > 0.6 * way.norm() || way.norm() < 0.3);
    if (near || gap > kLongestApproach) {
      requests.hands[grab.hand] = grip;
    } else {
      Approach(context, grip, kGrabbingPace * std::max(gap, 0.0) * context.length, 0.0, requests);
    }
  }
};

}  // namespace

Ability DescribeGrab() { return AbilityOf<GrabAbility>(); }

}  // namespace thew::control
