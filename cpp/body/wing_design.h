// The shapes, masses, joints and muscles of a build's wings. `docs/flight.md` gives the reasons.
#pragma once

#include <array>
#include <vector>

#include "body/anthropometry.h"
#include "body/joint_table.h"

namespace thew::body {

/// The left wing, spread in the plane of the back.
struct WingDesign {
  /// @pre `build` has wings.
  explicit WingDesign(const Build& build);

  struct Part {
    std::string_view segment;
    Vec3 offset = Vec3::Zero();  ///< From the part before. Zero for the first.
    Lump lump;
    std::vector<physics::Shape> shapes;
    Panel panel;  ///< With no link or axis.
  };
  std::array<Part, Wing::kPanels> parts;
  std::vector<AxisRow> axes;  ///< At their own size, and not the human's.
  double area = 0.0;          ///< Of one wing, m².
  double arm = 0.0;           ///< The mean radius of that, m.
  double muscle_mass = 0.0;   ///< Of both, which the trunk carries, kg.

  /// Both wings and their muscles, kg.
  [[nodiscard]] double mass() const;
};

}  // namespace thew::body
