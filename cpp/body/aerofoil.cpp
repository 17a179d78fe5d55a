#include "body/aerofoil.h"

namespace thew::body {

Vec2 Polar::At(double attack) const {
  const double lift = slope_ * std::clamp(attack, -stall(), stall());
  const Vec2 attached(lift, induction_ * Square(lift));
  const Vec2 plate =
      wing_laws::kBroadside * std::sin(attack) * Vec2(std::cos(attack), std::sin(attack));
  const double stalled = SmoothStep(std::abs(attack), stall(), stall() + wing_laws::kStallWidth);
  return attached + stalled * (plate - attached) + Vec2(0.0, kProfileDrag);
}

double Openness(const Body& body, const Wing& wing, const physics::Motion& motion) {
  double folded = 0.0;
  for (const int part : {1, 2})
    folded += motion.position[body.skeleton.links[wing.panels[part].link].first_position];
  return std::clamp(0.5 + 0.5 * std::cos(0.5 * folded), 0.0, 1.0);
}

// Flow along the span only rubs.
PanelFlow FlowOn(const Body& body, const Panel& panel, const Frame& frame, const Vec3& velocity,
                 const physics::Air& air, double openness, double injury) {
  PanelFlow flow{.point = frame * panel.centre, .airflow = air.wind - velocity};
  const Vec3 local = frame.rotation.transpose() * flow.airflow;
  flow.attack = std::atan2(-local.x(), -local.z());
  const Polar polar(
      std::lerp(wing_laws::kFoldedAspect, Square(body.wingspan) / body.wing_area, openness));
  const Vec2 coefficients = polar.At(flow.attack);
  const Vec3 across(local.x(), 0.0, local.z());
  const Vec3 lifting(local.z(), 0.0, -local.x());
  const double area =
      panel.area * std::lerp(wing_laws::kFoldedArea, 1.0, openness) * (1.0 - injury);
  const Vec3 force = across.norm() * (coefficients[0] * lifting + coefficients[1] * across) +
                     Polar::kProfileDrag * std::abs(local.y()) * local.y() * Vec3::UnitY();
  flow.force = 0.5 * air.density * area * (frame.rotation * force);
  return flow;
}

}  // namespace thew::body
