// Lift and drag on the panels of wings. The world and a body's own model share these laws.
#pragma once

#include "body/dynamics.h"
#include "body/musculature.h"
#include "body/wing_laws.h"

namespace thew::body {

/// The coefficients of a wing, by its angle of attack.
class Polar {
 public:
  static constexpr double kMostLift = wing_laws::kMostLift;
  static constexpr double kProfileDrag = wing_laws::kProfileDrag;

  explicit Polar(double aspect_ratio)
      : slope_(2.0 * kPi * aspect_ratio / (aspect_ratio + 2.0)),
        induction_(1.0 / (kPi * wing_laws::kSpanEfficiency * aspect_ratio)) {}
  /// That of a body's spread wings. @pre It has some.
  explicit Polar(const Body& body) : Polar(Square(body.wingspan) / body.wing_area) {}

  /// Lift, then drag.
  [[nodiscard]] Vec2 At(double attack) const;
  [[nodiscard]] double slope() const { return slope_; }
  /// Induced drag, over lift squared.
  [[nodiscard]] double induction() const { return induction_; }
  /// The angle beyond which the flow leaves it, rad.
  [[nodiscard]] double stall() const {
    return std::min(kMostLift / slope_, wing_laws::kLatestStall);
  }

 private:
  double slope_;
  double induction_;
};

/// What the air does to one panel.
struct PanelFlow {
  Vec3 point = Vec3::Zero();
  Vec3 airflow = Vec3::Zero();  ///< The air's velocity past it, m/s.
  double attack = 0.0;          ///< rad.
  Vec3 force = Vec3::Zero();    ///< N.
};

/// From 0 for a wing that is folded to 1 for one that is spread.
double Openness(const Body& body, const Wing& wing, const physics::Motion& motion);

/// @param frame That of its link. @param velocity That of its centre.
/// @param injury The share of it that is torn away.
PanelFlow FlowOn(const Body& body, const Panel& panel, const Frame& frame, const Vec3& velocity,
                 const physics::Air& air, double openness, double injury);

/// Calls `visit(panel, flow)` for each panel, as a body's own model has them.
template <class Visit>
void EachFlow(const Body& body, const Dynamics& model, const physics::Motion& motion,
              const MuscleState& muscles, const physics::Air& air, const Visit& visit) {
  for (const Wing& wing : body.wings) {
    const double openness = Openness(body, wing, motion);
    for (const Panel& panel : wing.panels) {
      const Frame frame{model.Pivot(panel.link), model.Rotation(panel.link)};
      visit(panel, FlowOn(body, panel, frame, model.Velocity(panel.link, frame * panel.centre), air,
                          openness, muscles.injury[panel.link]));
    }
  }
}

}  // namespace thew::body
