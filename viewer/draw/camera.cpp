#include "draw/camera.h"

#include <algorithm>
#include <cmath>
#include <limits>

namespace thew::viewer {
namespace {

constexpr double kOrbitField = 0.55;
constexpr double kWideField = 0.95;
constexpr double kEyeField = 1.25;
constexpr double kWallGap = 0.2;       ///< m that a camera keeps from the scenery.
constexpr double kArmReturn = 0.5;     ///< s in which an arm that pulled in lets out again.
constexpr double kLongestGlide = 6.0;  ///< m. A follower that is further off jumps.

/// A level eye: it has no roll.
Eye LookAt(const Vec3& position, const Vec3& focus, double field_of_view) {
  const Vec3 forward = (focus - position).normalized();
  const Vec3 right = forward.cross(Vec3::UnitZ()).normalized();
  return {.position = position,
          .forward = forward,
          .up = right.cross(forward),
          .field_of_view = field_of_view,
          .focus = focus};
}

Vec3 Direction(double azimuth, double elevation) {
  return YawPitchRoll(azimuth, -elevation, 0.0).col(0);
}

/// How far along `ray`, up to `wanted`, a camera can be and still keep its gap from the scenery.
double Room(const Cast& cast, const Ray& ray, double wanted) {
  const std::optional<Hit> hit = cast.TraceScenery(ray);
  if (!hit) return wanted;
  const double slant = std::max(std::abs(hit->normal.dot(ray.direction)), 0.2);
  return std::clamp(hit->distance - kWallGap / slant, std::min(0.5 * hit->distance, wanted),
                    wanted);
}

/// Its height, or more while its wings are spread.
double SizeOf(const Figure& figure) {
  const int panels = figure.panel_count();
  if (panels == 0) return figure.role().height;
  const Vec3 across =
      figure.Row<3>("panel_points", panels / 2 - 1) - figure.Row<3>("panel_points", panels - 1);
  return std::max(figure.role().height, 0.85 * across.norm());
}

Vec3 Travel(const Figure& figure, double pace) {
  // A camera does not bob with a stride, but it keeps up with a climb or a dive.
  const Vec3 velocity = figure.Row<3>("com_velocity");
  const bool flies = figure.Row<3>("fly").allFinite();
  return pace * Vec3(velocity.x(), velocity.y(), flies ? velocity.z() : 0.0);
}

Eye FirstPersonEye(const Picture& picture, int subject) {
  const Figure figure = picture[subject];
  const Part head{.role = subject, .segment = figure.Capsule("head")};
  const Mat3 frame = picture.cast->Rotation(head);
  const Vec3 position =
      picture.cast->Pivot(head) + figure.role().height * frame * Vec3(0.045, 0.0, 0.04);
  return {.position = position,
          .forward = frame.col(0),
          .up = frame.col(2),
          .field_of_view = kEyeField,
          .focus = position + 2.0 * frame.col(0),
          .inside = head};
}

}  // namespace

Ray Eye::Through(const Vec2& place, double aspect) const {
  const Vec3 across = place.x() * aspect * forward.cross(up) + place.y() * up;
  return {.origin = position,
          .direction = (forward + std::tan(0.5 * field_of_view) * across).normalized()};
}

Vec2 Eye::Project(const Vec3& point, double aspect) const {
  const Vec3 to = point - position;
  return Vec2(to.dot(forward.cross(up)) / aspect, to.dot(up)) /
         (to.dot(forward) * std::tan(0.5 * field_of_view));
}

Vec3 Eye::OnPlaneFacing(const Vec3& point, const Ray& ray) const {
  return ray.At((point - ray.origin).dot(forward) / ray.direction.dot(forward));
}

// The exact solution, so that it is the same at any frame rate.
const Vec3& Camera::Follower::Follow(const Vec3& goal, const Vec3& goal_velocity, double rate,
                                     double dt) {
  const Vec3 error = position - (goal - dt * goal_velocity);
  if (!placed || !(error.norm() < kLongestGlide)) {
    *this = {.position = goal, .velocity = goal_velocity, .placed = true};
    return position;
  }
  const Vec3 drift = velocity - goal_velocity + rate * error;
  const double decay = std::exp(-rate * dt);
  position = goal + decay * (error + dt * drift);
  velocity = goal_velocity + decay * (velocity - goal_velocity - rate * dt * drift);
  return position;
}

void Camera::SetMode(Mode mode) {
  mode_ = mode;
  focus_ = aim_ = {};
  arm_.reset();
  pan_.setZero();
}

void Camera::Orbit(double right, double up) {
  azimuth_ -= right;
  elevation_ = std::clamp(elevation_ + up, -1.5, 0.3);
}

void Camera::Pan(double right, double up) {
  const double height =
      2.0 * (last_.focus - last_.position).norm() * std::tan(0.5 * last_.field_of_view);
  pan_ -= height * (right * last_.forward.cross(last_.up) + up * last_.up);
}

void Camera::Zoom(double factor) { zoom_ = std::clamp(zoom_ * factor, 0.1, 12.0); }

Eye Camera::Update(const Picture& picture, int subject, double aspect, double dt) {
  // How fast the picture's time runs: the camera leads a moving body by that much of its velocity.
  const double pace = dt > 0.0 ? std::clamp((picture.time - last_time_) / dt, 0.0, 1.0) : 1.0;
  last_time_ = picture.time;
  if (picture.count() == 0 || mode_ == kOrbit) {
    last_ = OrbitEye(picture, subject, aspect, dt, pace);
  } else if (mode_ == kChase) {
    last_ = ChaseEye(picture, std::max(subject, 0), dt, pace);
  } else if (mode_ == kDrop) {
    last_ = DropEye(picture, std::max(subject, 0), dt, pace);
  } else {
    last_ = FirstPersonEye(picture, std::max(subject, 0));
  }
  return last_;
}

Eye Camera::OrbitEye(const Picture& picture, int subject, double aspect, double dt, double pace) {
  const Mat3 view = YawPitchRoll(azimuth_, 0.0, 0.0);
  Eigen::AlignedBox3d box;  // Of the centres of mass, along the view and across it.
  Vec3 velocity = Vec3::Zero();
  double height = 1.0;
  double size = 1.0;
  for (int role = 0; role < picture.count(); ++role) {
    if (subject >= 0 && role != subject) continue;
    box.extend(view.transpose() * picture[role].Row<3>("com"));
    velocity += Travel(picture[role], pace) / (subject >= 0 ? 1 : picture.count());
    height = std::max(height, picture[role].role().height);
    size = std::max(size, SizeOf(picture[role]));
  }
  if (box.isEmpty()) box.extend(view.transpose() * focus_.position);

  Vec3 centre = view * box.center();
  const double floor = picture.cast->Floor(centre.head<2>(), centre.z() + 0.1 * height).z();
  centre.z() = std::max(centre.z() - 0.1 * height, floor + 0.47 * height);
  const double half_view = std::max(0.66 * size + 0.12 * box.sizes().x(),
                                    (0.5 * box.sizes().y() + 0.55 * size) / aspect);
  const double fit = half_view / std::tan(0.5 * kOrbitField) + 0.3 * box.sizes().x();
  const Vec3 focus = focus_.Follow(centre, velocity, 4.0, dt) + pan_;
  const double distance = zoom_ * aim_.Follow({fit, 0.0, 0.0}, Vec3::Zero(), 3.0, dt).x();
  const Ray back{.origin = focus, .direction = -Direction(azimuth_, elevation_)};
  return LookAt(back.At(Room(*picture.cast, back, distance)), focus, kOrbitField);
}

// The arm pulls in at once, so that nothing ever hides the body, and lets out gently.
Eye Camera::ChaseEye(const Picture& picture, int subject, double dt, double pace) {
  const Figure figure = picture[subject];
  const double height = figure.role().height;
  const Vec3 above = figure.Row<3>("com") + Vec3(0.0, 0.0, 0.12 * height);
  const Vec3 focus = focus_.Follow(above, Travel(figure, pace), 6.0, dt);

  const bool down = figure.Value("fallen", 0) == 1.0 && aim_.placed;
  const double yaw = Yaw(picture.cast->Rotation({.role = subject}));
  const Vec3 ahead = aim_.Follow(down ? aim_.position : Direction(yaw, 0.0), Vec3::Zero(), 3.0, dt);
  const Ray back{.origin = focus,
                 .direction = -Direction(std::atan2(ahead.y(), ahead.x()), elevation_ - 0.08)};
  const double room = Room(*picture.cast, back, zoom_ * 1.75 * SizeOf(figure));
  arm_ = std::min(room, std::lerp(arm_.value_or(room), room, LagShare(dt, kArmReturn)));
  return LookAt(back.At(*arm_), focus, kWideField);
}

// It hangs beside the head on a soft spring, so it goes down with a body, late, and comes to rest.
Eye Camera::DropEye(const Picture& picture, int subject, double dt, double pace) {
  const Figure figure = picture[subject];
  const double height = figure.role().height;
  const Vec3 head = figure.Centre("head");
  const Vec3 com = figure.Row<3>("com");
  const Vec3 focus = focus_.Follow(com, Travel(figure, pace), 7.0, dt);

  Vec3 place = com - zoom_ * 1.35 * height * Direction(azimuth_, 0.0);
  // Behind a body on a slope the ground may be high, but under a roof the camera has to be too.
  const std::optional<Hit> roof =
      picture.cast->TraceScenery({.origin = com, .direction = Vec3::UnitZ()});
  const double floor =
      picture.cast->Floor(place.head<2>(), com.z() + (roof ? 0.9 * roof->distance : 4.0 * height))
          .z();
  const double head_height = head.z() - picture.cast->Floor(head.head<2>(), head.z()).z();
  place.z() = floor + kWallGap + 0.9 * head_height;
  const Vec3 to = aim_.Follow(place, Travel(figure, pace), 4.0, dt) - focus;
  const Ray back{.origin = focus, .direction = to.normalized()};
  return LookAt(back.At(Room(*picture.cast, back, to.norm())), focus, kWideField);
}

}  // namespace thew::viewer
