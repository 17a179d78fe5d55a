// MuJoCo behind plain types. Trees, links and axes are numbered as in the `Model`.
#pragma once

#include <array>
#include <cstdint>
#include <memory>
#include <span>
#include <string>
#include <vector>

#include "physics/model.h"

struct mjModel_;  // NOLINT(readability-identifier-naming): MuJoCo's name.
struct mjData_;   // NOLINT(readability-identifier-naming)

namespace thew {

struct LinkId {
  static constexpr int kGround = -1;
  int tree = kGround;
  int link = 0;
};

struct Contact {
  std::array<LinkId, 2> sides;
  Vec3 point = Vec3::Zero();    ///< World frame, m.
  Vec3 force = Vec3::Zero();    ///< On the second side, N. The first takes the opposite.
  Vec3 couple = Vec3::Zero();   ///< Likewise, from resistance to rolling and spinning, N·m.
  Vec3 normal = Vec3::UnitZ();  ///< Out of the first side.
  double depth = 0.0;           ///< Overlap, m.
};

/// A compiled model and its working data. It holds nothing that a `Model` and the trees' `Motion`s
/// do not determine, and belongs to one thread at a time.
class Engine {
 public:
  /// @throws SimulationError if MuJoCo refuses the model.
  explicit Engine(const Model& model);

  /// Puts every tree in its motion and forgets all else, an earlier failure included.
  /// @param step How many steps have passed, which places the terrain that moves.
  void Load(std::span<const Motion* const> motions, std::int64_t step);
  void ReadMotion(int tree, Motion& motion) const;

  /// Torque across each axis, N·m, held until set again.
  void SetTorques(int tree, const Vector& torques);
  /// A world-frame force at a world point, for the next step only.
  void AddForce(LinkId id, const Vec3& point, const Vec3& force);
  /// Likewise a wrench about the link's centre of mass.
  void AddWrench(LinkId id, const Vec6& wrench);

  /// Advances by the model's step.
  /// @throws SimulationError on a blow-up or full contact memory. `Load` must follow.
  void Step();

  [[nodiscard]] Vec3 PointOn(LinkId id, const Vec3& local) const;
  [[nodiscard]] Vec3 CentreOfMass(int tree) const;

  /// The air's wrench in the coming step, about the world's origin.
  [[nodiscard]] Vec6 AirWrench(int tree) const;

  /// After a step, the contacts that acted during it. After `Load`, the overlaps, with no force.
  [[nodiscard]] std::span<const Contact> contacts() const { return contacts_; }

  /// Adds `share` of the generalised force that contacts and joint stops gave in the last step.
  void AddReaction(int tree, double share, Vector& sum) const;

  /// Momentum about the world's origin that the last step made by moving the joints along straight
  /// lines. It follows from the positions and velocities alone, and shrinks with the step squared.
  [[nodiscard]] const Vec6& IntegrationError(int tree) const { return trees_[tree].error; }

  /// Steps with a bare `mj_step` for each row of `torques` (all trees' axes) and nothing else.
  /// This is the baseline of cost ratios. `Load` must follow.
  void StepBare(const Matrix& torques);

  [[nodiscard]] const std::string& mjcf() const { return mjcf_; }
  /// The compiled model in MuJoCo's binary form, which only the same version can read.
  [[nodiscard]] std::string SaveModel() const;
  /// MuJoCo's `qpos`, `qvel` and `qacc_warmstart`.
  [[nodiscard]] std::array<Vector, 3> SaveMotion() const;

 private:
  struct Tree {
    std::string name;
    int first_body = 0;
    int first_position = 0;
    int first_dof = 0;
    int first_motor = 0;
    int position_count = 0;
    Vector signs;  ///< For each dof, -1 where our axis opposes MuJoCo's.
    Vec6 error = Vec6::Zero();
  };

  void Run(void (*call)(const mjModel_*, mjData_*));
  [[noreturn]] void ThrowOutOfMemory() const;
  void MoveScenery();
  void CheckMotion() const;
  void CheckWarnings() const;
  void CollectContacts(bool with_forces);
  [[nodiscard]] Vec6 RootWrench(const Tree& tree, const Vec6& rows) const;
  [[nodiscard]] Vec6 Momentum(const Tree& tree) const;

  std::string mjcf_;
  double contact_memory_;
  std::unique_ptr<mjModel_, void (*)(mjModel_*)> model_;
  std::unique_ptr<mjData_, void (*)(mjData_*)> data_;
  std::vector<Tree> trees_;
  std::vector<Route> routes_;  ///< Their slides come after all the trees' joints.
  std::int64_t step_ = 0;
  std::vector<LinkId> link_of_body_;
  std::vector<Contact> contacts_;
};

}  // namespace thew
