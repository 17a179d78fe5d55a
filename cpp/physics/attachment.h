// A user's own MuJoCo model: what it asks of the scene, and how it is put into one.
#pragma once

#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "base/capsule.h"
#include "physics/terrain/terrain.h"

struct mjData_;
struct mjModel_;
struct mjSpec_;

namespace thew::physics {

struct Attachment {
  /// @throws std::invalid_argument, SimulationError.
  Attachment(const std::string& mjcf, const Frame& place);

  std::vector<std::string> bodies;
  double mass = 0.0;
  int position_count = 0;
  int dof_count = 0;
  Vector inner;  ///< At the start: its actuators' activations, then its plastic state.
  std::shared_ptr<const Scenery> scenery;
  std::vector<Plane> floors;  ///< The planes of its world that face up.

  // Its options.
  double step = 0.0;
  int friction_mixing = 0;
  bool has_contacts = true;     ///< With itself and with the terrain.
  std::optional<Vec3> gravity;  ///< Unless it leaves that to the scene.
  Vec3 wind = Vec3::Zero();
  double density = 0.0;
  double viscosity = 0.0;
};

/// Adds a model to the whole, with `name/` before its names.
/// @param among_plates Whether the whole has switched off MuJoCo's filter of parents.
void Attach(const std::string& name, const std::string& mjcf, const Frame& place, bool among_plates,
            mjSpec_& whole);

/// The attached models of one engine, which it steps under their own options.
class Attachments {
 public:
  static constexpr int kNone = -1;

  /// @returns its index.
  int Add(const mjModel_& model, const std::string& name, std::shared_ptr<const Attachment> source,
          int first_dof);

  [[nodiscard]] bool empty() const { return parts_.empty(); }
  /// The model that a geom is of, or `kNone`.
  [[nodiscard]] int OwnerOf(int geom) const { return empty() ? kNone : owners_[geom]; }
  [[nodiscard]] const Attachment& operator[](int index) const { return *parts_[index].source; }
  /// The longest that divides `step` and suits them all.
  [[nodiscard]] double StepWithin(double step) const;

  void Read(int index, const mjData_& data, Vector& inner) const;
  void Write(int index, const Vector& inner, mjData_& data) const;
  /// Gives each its own gravity and medium in the place of the scene's. @pre `mj_step1` has run.
  void UseOwnOptions(mjModel_& model, mjData_& data);

 private:
  struct Part {
    std::shared_ptr<const Attachment> source;
    int first_dof = 0;
    std::vector<int> activations;
    std::vector<int> plastics;
  };

  std::vector<Part> parts_;
  std::vector<int> owners_;
  Matrix forces_;  ///< Rows of generalised force: passive, against gravity, fluid and bias.
};

}  // namespace thew::physics
