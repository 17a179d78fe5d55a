// A bounded supernatural force. It acts at declared points, and across joints beside the muscles.
#pragma once

#include <array>

#include "base/archive.h"

namespace thew::body {

/// A point of a link at which darkfire acts.
struct Vent {
  int link = 0;
  Vec3 point = Vec3::Zero();  ///< In its frame, m.
};

struct Darkfire {
  static constexpr int kVents = 4;
  /// A row for each vent, in the world's axes, N.
  using Forces = Eigen::Matrix<double, kVents, 3, Eigen::RowMajor>;

  // A force burns as if it also moved at this speed, and a torque likewise, so hovering has a cost.
  static constexpr double kHoldingSpeed = 3.0;  ///< m/s.
  static constexpr double kHoldingRate = 0.5;   ///< rad/s.

  std::array<Vent, kVents> vents;
  double force = 0.0;     ///< The most, N. Each vent has an equal share of it.
  double torque = 0.0;    ///< The most, over a muscle's own.
  double power = 0.0;     ///< W.
  double reserve = 0.0;   ///< J.
  double recovery = 0.0;  ///< W.

  [[nodiscard]] bool lit() const { return force > 0.0; }
};

struct DarkfireState {
  double spent = 0.0;       ///< Of the reserve, J.
  bool suppressed = false;  ///< By an input.
  bool warded = false;      ///< By a region that the body is in.

  /// The power that it can have now, W. It fades over the last of the reserve.
  [[nodiscard]] double Power(const Darkfire& darkfire) const {
    constexpr double kFading = 0.3;  // s.
    if (suppressed || warded) return 0.0;
    return std::clamp((darkfire.reserve - spent) / kFading, 0.0, darkfire.power);
  }
  void Recover(const Darkfire& darkfire, double dt) {
    spent = std::max(spent - dt * darkfire.recovery, 0.0);
  }
  void Visit(Archive& archive) {
    archive.Field("spent", spent);
    archive.Field("suppressed", suppressed);
    archive.Field("warded", warded);
  }
};

/// What a controller asks of darkfire for one tick.
struct Flame {
  Darkfire::Forces forces = Darkfire::Forces::Zero();
  /// From 0 to 1: how much of its torque may make up what the muscles fall short by.
  double boost = 0.0;
};

}  // namespace thew::body
