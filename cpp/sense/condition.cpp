#include "sense/condition.h"

#include <algorithm>
#include <array>

namespace thew::sense {
namespace {

constexpr double kLeastVigour = 0.05;

/// The muscles that carry a stride, each with the human's torque over its mass and hip height.
struct Carrier {
  int body::Leg::* axis;
  bool raises;
  double torque;
};
constexpr auto kCarriers = std::to_array<Carrier>({{&body::Leg::hip_flex, true, 3.96},
                                                   {&body::Leg::hip_flex, false, 4.1},
                                                   {&body::Leg::knee, false, 3.7},
                                                   {&body::Leg::ankle, false, 3.6}});

}  // namespace

Condition FeelCondition(const body::Body& body, const Percept& percept) {
  const body::MuscleState& state = percept.muscles;
  Condition condition;
  for (const int side : {kLeft, kRight}) {
    const body::Leg& leg = body.legs[side];
    Eigen::Array<double, kCarriers.size(), 1> shares;
    for (int i = 0; i < shares.size(); ++i) {
      const Carrier& carrier = kCarriers[i];
      const int axis = leg.*carrier.axis;
      const int muscle = carrier.raises ? body::RaisingMuscle(axis) : body::LoweringMuscle(axis);
      shares[i] = body.muscles[muscle].max_torque * state.Power(muscle) *
                  (1.0 - state.fatigue[muscle]) / (carrier.torque * body.mass * body.hip_height);
    }
    // The others can make up for the weakest only in part.
    condition.vigour[side] = std::max(0.5 * (shares.mean() + shares.minCoeff()), kLeastVigour);
    const int hip = body.skeleton.links[leg.thigh].parent;
    condition.pain[side] = state.injury.segment(hip, leg.toes - hip + 1).maxCoeff();
  }
  return condition;
}

}  // namespace thew::sense
