// The characters of one revision of a scene, and one frame of them. The viewer draws only frames,
// never a simulation, so it cannot change one.
#pragma once

#include <array>
#include <memory>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "base/math.h"

struct mjModel_;  // NOLINT(readability-identifier-naming): MuJoCo's name.
struct mjData_;   // NOLINT(readability-identifier-naming)

namespace thew::viewer {

struct ChannelLayout {
  std::string name;
  std::string unit;
  int size = 0;
};

/// One character's description, as a run stores it.
struct Role {
  std::string name;
  double mass = 0.0;
  double height = 0.0;
  std::vector<std::string> segments;
  std::vector<std::string> joints;
  std::vector<std::array<double, 2>> ranges;  ///< Of each joint, rad.
  std::vector<std::string> muscles;
  std::vector<std::string> plates;
  std::vector<int> plate_segments;
  std::vector<int> mailed;              ///< Segments.
  double strap_strength = 1.0;          ///< N.
  std::vector<ChannelLayout> channels;  ///< In the order of a frame.
};

struct Ray {
  Vec3 origin = Vec3::Zero();
  Vec3 direction = Vec3::UnitX();  ///< Of unit length.

  [[nodiscard]] Vec3 At(double distance) const { return origin + distance * direction; }
};

/// A segment of a character, the scenery or a prop.
struct Part {
  static constexpr int kScenery = -1;
  static constexpr int kProp = -2;
  int role = kScenery;
  int segment = 0;

  bool operator==(const Part&) const = default;
};

struct Hit {
  Part part;
  int geom = 0;
  double distance = 0.0;
  Vec3 normal = Vec3::UnitZ();
};

/// The model, with data that is posed for drawing and picking and is never stepped.
class Cast {
 public:
  /// @throws std::invalid_argument if the model does not compile or is not of these roles.
  Cast(const std::string& mjcf, std::vector<Role> roles);

  [[nodiscard]] const std::vector<Role>& roles() const { return roles_; }
  /// The position of a name in `roles()`, or -1.
  [[nodiscard]] int Find(std::string_view name) const;
  /// The segment that a joint moves.
  [[nodiscard]] int SegmentOf(int role, int joint) const { return joint_segments_[role][joint]; }
  [[nodiscard]] Part PartOfGeom(int geom) const;
  /// Its place among its wearer's plates, or -1.
  [[nodiscard]] int PlateOfGeom(int geom) const;

  /// @param frames One for each role. If there are props, one more: their `qpos`, then the two
  ///   ends of each joint, which are NaN once it has broken.
  void Pose(double time, std::span<const Vector> frames);

  // These describe the last pose.
  [[nodiscard]] Vec3 Pivot(const Part& part) const;
  [[nodiscard]] Mat3 Rotation(const Part& part) const;
  /// The two ends of each joint between props.
  [[nodiscard]] const std::vector<Vec6>& lines() const { return lines_; }
  /// The first thing on a ray, but for the role `ignored`.
  [[nodiscard]] std::optional<Hit> Trace(const Ray& ray, std::optional<int> ignored = {}) const;
  /// The same for the scenery alone.
  [[nodiscard]] std::optional<Hit> TraceScenery(const Ray& ray) const;
  /// The point of the scenery at these horizontal coordinates, from no higher than `below`.
  [[nodiscard]] Vec3 Floor(const Vec2& place, double below) const;
  /// The friction between a segment and the ground.
  [[nodiscard]] double Friction(const Part& part, const Hit& scenery) const;

  [[nodiscard]] mjModel_* model() const { return model_.get(); }
  [[nodiscard]] mjData_* data() const { return data_.get(); }

 private:
  template <class Filter>
  std::optional<Hit> TraceWhere(const Ray& ray, const Filter& filter) const;
  [[nodiscard]] std::ptrdiff_t BodyOf(const Part& part) const {
    return bodies_[part.role][part.segment];
  }
  void PosePlates(int role, const Vector& frame);

  std::vector<Role> roles_;
  std::unique_ptr<mjModel_, void (*)(mjModel_*)> model_;
  std::unique_ptr<mjData_, void (*)(mjData_*)> data_;
  std::vector<std::vector<int>> bodies_;  ///< For each role: its segments', then its plates'.
  std::vector<int> plates_of_bodies_;
  std::vector<int> positions_;  ///< The places in `qpos` that frames fill: all but the plates'.
  std::vector<Vec6> lines_;
  std::vector<Part> parts_of_bodies_;
  std::vector<std::vector<int>> joint_segments_;
};

/// One character in one frame. Whatever the frame does not hold reads NaN.
class Figure {
 public:
  Figure(const Role& role, const Vector& frame) : role_(role), frame_(frame) {}

  [[nodiscard]] const Role& role() const { return role_; }
  [[nodiscard]] std::span<const double> Values(std::string_view channel) const;
  [[nodiscard]] double Value(std::string_view channel, int index) const;

  /// Row `row` of a channel that has `kColumns` columns.
  template <int kColumns>
  [[nodiscard]] Eigen::Matrix<double, kColumns, 1> Row(std::string_view channel,
                                                       int row = 0) const {
    Eigen::Matrix<double, kColumns, 1> values;
    for (int k = 0; k < kColumns; ++k) values[k] = Value(channel, kColumns * row + k);
    return values;
  }

  /// Its weight on Earth, N.
  [[nodiscard]] double weight() const { return role_.mass * kEarthGravity; }
  /// Of both wings.
  [[nodiscard]] int panel_count() const { return static_cast<int>(Values("panel_attack").size()); }
  /// The centre of mass of a named segment.
  [[nodiscard]] Vec3 Centre(std::string_view segment) const {
    return Row<3>("positions", Capsule(segment));
  }
  /// The position of a name among its segments; the root if there is none.
  [[nodiscard]] int Capsule(std::string_view name) const;

 private:
  const Role& role_;
  const Vector& frame_;
};

struct Picture {
  /// Poses the cast. @throws std::invalid_argument if the frames are not of the cast.
  Picture(std::shared_ptr<Cast> of, double at, std::vector<Vector> values);

  [[nodiscard]] int count() const { return static_cast<int>(cast->roles().size()); }
  [[nodiscard]] Figure operator[](int role) const { return {cast->roles()[role], frames[role]}; }

  std::shared_ptr<Cast> cast;
  double time;
  std::vector<Vector> frames;
};

}  // namespace thew::viewer
