// Where a picture is seen from. No character ever sees or aims through a camera.
#pragma once

#include <array>
#include <cstdint>
#include <optional>
#include <string_view>

#include "draw/cast.h"

namespace thew::viewer {

struct Eye {
  Vec3 position = Vec3::Zero();
  Vec3 forward = Vec3::UnitX();
  Vec3 up = Vec3::UnitZ();
  double field_of_view = 0.6;  ///< From the bottom of the picture to its top, rad.
  Vec3 focus = Vec3::Zero();   ///< What it is looking at. Shadows are cast round there.
  std::optional<Part> inside;  ///< A head that it is in, and that is not drawn.

  /// @param place From -1 to 1, left to right and bottom to top.
  [[nodiscard]] Ray Through(const Vec2& place, double aspect) const;
  /// The inverse.
  [[nodiscard]] Vec2 Project(const Vec3& point, double aspect) const;
  /// Where a ray meets the plane through `point` that faces the eye.
  [[nodiscard]] Vec3 OnPlaneFacing(const Vec3& point, const Ray& ray) const;
};

class Camera {
 public:
  enum Mode : std::uint8_t { kOrbit, kChase, kEye, kDrop, kModeCount };
  static constexpr std::array<std::string_view, kModeCount> kNames{"orbit", "chase", "eye", "drop"};

  /// @param subject The role to follow, or -1 for everybody. Only an orbit can show everybody; the
  ///   other modes then take the first.
  /// @param dt Seconds since the last call.
  Eye Update(const Picture& picture, int subject, double aspect, double dt);

  [[nodiscard]] Mode mode() const { return mode_; }
  void SetMode(Mode mode);
  /// The heading along which the orbit looks, rad.
  void SetAzimuth(double azimuth) { azimuth_ = azimuth; }
  void Orbit(double right, double up);
  /// Moves the orbit's centre by shares of the picture's height.
  void Pan(double right, double up);
  void Zoom(double factor);

 private:
  /// A point that follows a goal on a critically damped spring.
  struct Follower {
    Vec3 position = Vec3::Zero();
    Vec3 velocity = Vec3::Zero();
    bool placed = false;

    const Vec3& Follow(const Vec3& goal, const Vec3& goal_velocity, double rate, double dt);
  };

  Eye OrbitEye(const Picture& picture, int subject, double aspect, double dt, double pace);
  Eye ChaseEye(const Picture& picture, int subject, double dt, double pace);
  Eye DropEye(const Picture& picture, int subject, double dt, double pace);

  Mode mode_ = kOrbit;
  double azimuth_ = 2.2;
  double elevation_ = -0.21;
  double zoom_ = 1.0;
  Vec3 pan_ = Vec3::Zero();
  Follower focus_;
  Follower aim_;  ///< The orbit's distance, the chase's heading or the dropping camera's place.
  std::optional<double> arm_;
  double last_time_ = 0.0;
  Eye last_;
};

}  // namespace thew::viewer
