// Keeps fast things from passing through each other, by shortening the step as they near.
#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include "base/capsule.h"

struct mjModel_;
struct mjData_;

namespace thew::physics {

/// Only pairs with a prop in them are swept. Flesh and terrain are too thick to pass in a step.
class Sweep {
 public:
  enum class Role : std::uint8_t { kOther, kProp, kTrigger };

  Sweep() = default;
  /// @param roles One for each body.
  Sweep(const mjModel_& model, std::span<const Role> roles);

  /// The longest step, up to `limit`, in which no pair comes to overlap by more than a hair.
  /// @pre `data` has been through `mj_step1`. MuJoCo's errors are being trapped.
  double SafeStep(const mjModel_& model, mjData_& data, double limit);

 private:
  struct Geom {
    Capsule capsule;         ///< That holds it, in its own frame.
    double lever = 0.0;      ///< How far from its origin a turn can move its surface, m.
    double thickness = 0.0;  ///< Half of its least, m.
  };
  struct Body {
    Role role = Role::kOther;
    Capsule capsule;      ///< In its own frame.
    double radius = 0.0;  ///< About its origin.
    double speed = 0.0;   ///< The most that any of its points has now.
  };

  [[nodiscard]] double BodyStep(const mjModel_& model, mjData_& data, int first, int second,
                                double limit) const;
  [[nodiscard]] double GeomStep(const mjModel_& model, mjData_& data, int first, int second,
                                double limit) const;

  std::vector<Geom> geoms_;
  std::vector<Body> bodies_;
  std::vector<int> props_;
  std::vector<int> fast_;
};

}  // namespace thew::physics
