// MuJoCo behind plain types. Trees, links, axes, props and ties are numbered as in the `Model`.
#pragma once

#include <algorithm>
#include <array>
#include <cstdint>
#include <memory>
#include <optional>
#include <span>
#include <string>
#include <utility>
#include <vector>

#include "base/profile.h"
#include "physics/constants.h"
#include "physics/guard.h"
#include "physics/plate_model.h"
#include "physics/sweep.h"

struct mjContact_;

namespace thew::physics {

struct Compiled;

/// A link of a tree with its plates, a body of a prop, or with neither the ground. A plate that has
/// come off is ground to stand on, and is told apart by `shed_by`, with its number as `link`.
struct LinkId {
  static constexpr int kNone = -1;
  int tree = kNone;
  int link = 0;
  int prop = kNone;
  int shed_by = kNone;  ///< A tree.

  [[nodiscard]] bool is_ground() const { return tree == kNone && prop == kNone; }
  bool operator==(const LinkId&) const = default;
};

struct Contact {
  std::array<LinkId, 2> sides;
  std::array<int, 2> shapes{};  ///< Which of each side's, or of its plate's facets.
  std::array<int, 2> plates{LinkId::kNone, LinkId::kNone};
  Vec3 point = Vec3::Zero();    ///< World frame, m.
  Vec3 force = Vec3::Zero();    ///< On the second side, N. The first takes the opposite.
  Vec3 couple = Vec3::Zero();   ///< Likewise, from resistance to rolling and spinning, N·m.
  Vec3 normal = Vec3::UnitZ();  ///< Out of the first side.
  double depth = 0.0;           ///< Overlap, m.
  bool within_model = false;    ///< Whether both shapes are of one attached model.
  /// Of each side's point before the step. Zero unless `is_pair`.
  std::array<Vec3, 2> velocities{Vec3::Zero(), Vec3::Zero()};

  /// Whether it involves a prop, or two different trees.
  [[nodiscard]] bool is_pair() const {
    const auto& [a, b] = sides;
    return a.prop >= 0 || b.prop >= 0 || (a.tree != b.tree && a.tree >= 0 && b.tree >= 0);
  }
};

/// A hand round a prop. The two do not collide: a hand and its plates are shaped as a closed fist.
struct Hold {
  enum class Kind : std::uint8_t { kOpen, kFirm, kPinned };
  Kind kind = Kind::kOpen;
  int prop = LinkId::kNone;
  int link = 0;
  Vec3 palm = Vec3::Zero();      ///< In the link's frame.
  Vec3 anchor = Vec3::Zero();    ///< The same point, from the prop's centre of mass, in its axes.
  Quat turn = Quat::Identity();  ///< The prop's axes in the link's. A pin leaves them free.

  bool operator==(const Hold&) const = default;
};

/// Terrain that has given way. It is lower, and loose.
struct Crater {
  static constexpr double kRadius = 0.3;  ///< m.
  static constexpr double kDepth = 0.04;  ///< m.
  static constexpr double kGrip = 0.5;    ///< The share of its friction that is left.
  Vec3 centre = Vec3::Zero();

  [[nodiscard]] bool Holds(const Vec3& point) const { return (point - centre).norm() < kRadius; }
  void Visit(Archive& archive) { archive.Field("centre", centre); }
};

struct RayHit {
  LinkId link;
  int plate = LinkId::kNone;
  double distance = 0.0;
  Vec3 normal = Vec3::UnitZ();
};

using Box = Eigen::AlignedBox3d;

/// A line of sight.
struct Line {
  Vec3 from = Vec3::Zero();
  Vec3 direction = Vec3::UnitX();
  double reach = 0.0;  ///< m.
  LinkId skipped;
  std::optional<RayHit> first;

  [[nodiscard]] bool Misses(const Vec3& centre, double radius) const {
    const Vec3 way = centre - from;
    const Vec3 aside = way - std::clamp(way.dot(direction), 0.0, reach) * direction;
    return aside.squaredNorm() > Square(radius);
  }
  [[nodiscard]] bool Misses(const Box& box) const {
    return Misses(box.center(), 0.5 * box.sizes().norm());
  }
};

/// Some or all of a model, compiled, with its working data. It holds nothing that the `Model`, the
/// motions, the holds and the broken ties do not determine, and steps on one thread at a time.
class Engine {
 public:
  /// @throws SimulationError if MuJoCo refuses the model.
  explicit Engine(const Model& model) : Engine(model, model.All()) {}
  /// Its methods take only these members.
  Engine(const Model& whole, Members members);

  [[nodiscard]] const Members& members() const { return members_; }

  /// Puts each of its trees and then each of its props in its motion, and forgets all else but the
  /// holds and the ties, an earlier failure included.
  /// @param step How many whole steps have passed, which places the terrain that moves.
  void Load(std::span<const Motion* const> motions, std::int64_t step);
  /// The length of a whole step, from the next `Load` on.
  void SetStep(double step) { whole_step_ = step; }
  /// How many whole steps have passed.
  [[nodiscard]] std::int64_t steps() const { return step_; }
  void ReadMotion(int tree, Motion& motion) const { Read(TreeSpan(tree), motion); }
  /// The motion of a tree's plates, for the next `Load`. @pre It `Fits`.
  void SetPlates(int tree, const PlateState& plate_state) {
    suits_[tree_at_[tree]].plate_state = plate_state;
  }
  void ReadPlates(int tree, PlateState& plate_state) const;
  /// Whether it was compiled with these dents and these plates off.
  [[nodiscard]] bool Fits(int tree, const PlateState& plate_state) const {
    return plate_state.HasShapeOf(suits_[tree_at_[tree]].plate_state);
  }
  void ReadPropMotion(int prop, Motion& motion) const { Read(props_[prop_at_[prop]], motion); }
  /// A prop at rest where its description puts it.
  [[nodiscard]] Motion RestMotion(int prop) const;

  /// Torque across each axis, N·m, held until set again.
  void SetTorques(int tree, const Vector& torques);
  /// A world-frame force at a world point, for the next step only.
  void AddForce(LinkId id, const Vec3& point, const Vec3& force);
  /// Likewise a wrench about the link's centre of mass.
  void AddWrench(LinkId id, const Vec6& wrench);

  /// For the next step only.
  void Crumble(const Crater& crater);

  // These two take effect at the next `Load` or `Refresh`.
  /// A hold on a prop that is no member counts as none.
  void SetHold(int tree, int side, const Hold& given);
  void SetTie(int index, bool intact);
  void Refresh();

  /// How much of the time `left` in the model's step can be taken at once with nothing tunnelling.
  double SafeStep(double left);
  /// Advances by `step`, of the time `left` in the model's step.
  /// @throws SimulationError on a blow-up or full contact memory. `Load` must follow.
  void Step(double step, double left);

  [[nodiscard]] Frame FrameOf(LinkId id) const;
  [[nodiscard]] Vec3 PointOn(LinkId id, const Vec3& local) const;
  [[nodiscard]] Vec3 Centre(LinkId id) const;
  /// Of the point of a link that is now at a world position.
  [[nodiscard]] Vec3 Velocity(LinkId id, const Vec3& point) const;
  [[nodiscard]] Vec3 Spin(LinkId id) const;
  [[nodiscard]] Vec3 CentreOfMass(int tree) const;
  [[nodiscard]] std::array<Vec3, 2> TieEnds(int index) const;

  /// Between the shapes of two links, or `most` if that is less.
  [[nodiscard]] double Gap(const LinkId& first, const LinkId& second, double most) const;
  /// Adds every solid shape on a line.
  void Raycast(const Line& line, bool with_terrain, std::vector<RayHit>& hits) const;
  /// Cuts a line short at the first solid thing on it. @pre It is `Bound`.
  void Trace(Line& line, bool with_terrain) const;
  /// Adds what touches a sphere, and is not yet among those found.
  void OverlapSphere(const Vec3& centre, double radius, std::vector<LinkId>& found) const;

  /// Finds where its members are, unless it has since they last moved.
  void Bound() const;
  /// Holds a tree, with the plates that it has lost, or a prop. @pre It is `Bound`.
  [[nodiscard]] const Box& BoxOf(const LinkId& id) const {
    return boxes_[id.prop >= 0 ? trees_.size() + prop_at_[id.prop] : tree_at_[id.tree]];
  }

  /// The air's wrench in the coming step, about the world's origin.
  [[nodiscard]] Vec6 AirWrench(int tree) const;
  /// Likewise the rate at which it works on the tree, W.
  [[nodiscard]] double AirPower(int tree) const;

  /// After a step, the contacts that acted during it. After `Load`, the overlaps, with no force.
  [[nodiscard]] std::span<const Contact> contacts() const { return contacts_; }

  // These tell of the last step.
  [[nodiscard]] const Effort& effort() const { return effort_; }
  /// Adds `share` of the generalised force that contacts and joint stops gave.
  void AddReaction(int tree, double share, Vector& sum) const;
  /// From what its hands hold, about the world's origin.
  [[nodiscard]] Vec6 HeldWrench(int tree) const;
  /// From a hand on what it holds, about its palm.
  [[nodiscard]] const Vec6& HoldWrench(int tree, int side) const {
    return hands_[2 * tree_at_[tree] + side].wrench;
  }
  [[nodiscard]] double TieForce(int index) const { return ties_[tie_at_[index]].force; }
  /// The torque across each axis from all but gravity, the air, outside forces, plates and stops.
  [[nodiscard]] const Vector& JointTorques(int tree) const { return TreeSpan(tree).torques; }
  /// Momentum about the world's origin that it made by moving the joints along straight lines. It
  /// follows from the positions and velocities alone, and shrinks with the step squared.
  [[nodiscard]] const Vec6& IntegrationError(int tree) const { return TreeSpan(tree).error; }

  /// Steps with a bare `mj_step` for each row of `torques` (all trees' axes) and nothing else.
  /// This is the baseline of cost ratios. `Load` must follow.
  /// @param applied From `Tap`, for as many steps, or empty.
  void StepBare(const Matrix& torques, std::span<const double> applied);
  /// Appends each step's added forces to `applied` from now on, or with null stops.
  void Tap(std::vector<double>* applied) const { applied_ = applied; }

  [[nodiscard]] const std::string& mjcf() const;
  /// The compiled model in MuJoCo's binary form, which only the same version can read.
  [[nodiscard]] std::string SaveModel() const;
  /// MuJoCo's `qpos`, `qvel`, `qacc_warmstart`, `act` and `plastic`.
  [[nodiscard]] std::array<Vector, 5> SaveMotion() const;

 private:
  /// Where a strap between plates is fixed to a joint's axis.
  struct LeatherEnd {
    int tendon = 0;
    int axis = 0;
    double share = 0.0;
  };
  /// Where a tree or a prop lies in MuJoCo's arrays.
  struct Span {
    std::string name;
    int first_body = 0;
    int first_position = 0;
    int first_dof = 0;
    int first_motor = 0;
    int dof_count = 0;  ///< With those of its plates, which lie among its own.
    // MuJoCo's number for each of its own.
    std::vector<int> bodies;
    std::vector<int> positions;
    std::vector<int> dofs;
    Vector signs;  ///< For each dof, -1 where our axis opposes MuJoCo's.
    int attachment = Attachments::kNone;
    Vector torques;
    std::vector<LeatherEnd> leathers;
    Vec6 error = Vec6::Zero();
    Vec6 held = Vec6::Zero();
    Mat3 inertia = Mat3::Zero();  ///< Of a prop that is free to tumble.
  };
  struct Suit {
    PlateState plate_state;
    std::vector<int> rivets;  ///< MuJoCo's joint for each, or -1.
    std::vector<int> loose;   ///< Likewise.
  };
  struct HandSlot {
    int weld = -1;  ///< Its pin is the next equality. A model with nothing to hold has neither.
    int idle_signature = 0;
    /// The hand's body and those of its plates, each with the signature of the pair that it is in.
    std::vector<std::pair<int, int>> exclusions;
    Hold hold;  ///< Its prop is a position among the members.
    Vec6 wrench = Vec6::Zero();
  };
  struct TieSlot {
    Tie tie;
    int equality = -1;
    int tendon = -1;
    std::array<int, 2> sites{};
    bool intact = true;
    double force = 0.0;

    [[nodiscard]] int equality_count() const { return tie.kind == Tie::Kind::kHinge ? 2 : 1; }
  };
  /// A run of geoms that are of one member, or of the terrain.
  struct Cluster {
    int begin = 0;
    int end = 0;
    int box = -1;  ///< Its member's. The terrain has none.
  };

  /// @returns where the next thing begins.
  Span IndexTrees(const Model& model);
  void IndexPlates(const Model::Tree& source, Span& next);
  void LoadSuit(const Suit& suit);
  void IndexProps(const Model& model, Span next);
  void IndexTies(const Model& model);
  void IndexClusters();
  void IndexContacts(const Model& model);
  void Renumber(const Model& whole);
  [[nodiscard]] const Span& TreeSpan(int tree) const { return trees_[tree_at_[tree]]; }
  [[nodiscard]] int BodyOf(const LinkId& id) const;
  void Read(const Span& span, Motion& motion) const;

  void Run(void (*call)(const mjModel_*, mjData_*)) const;
  /// @pre `call` holds no object with a destructor.
  template <class Call>
    requires std::is_class_v<Call>
  void Run(const Call& call) const {
    Check(Guarded(call));
  }
  void Check(const char* error) const;
  [[noreturn]] void ThrowOutOfMemory() const;
  void Prepare();
  bool MendContacts();
  bool GiveWay(mjContact_& contact) const;
  bool MendFriction(mjContact_& contact) const;
  [[nodiscard]] bool IsWithinModel(const int* geoms) const;
  [[nodiscard]] bool IsOfModelAndTerrain(const mjContact_& contact) const;
  [[nodiscard]] bool IsSwitchedOff(const mjContact_& contact) const;
  void IndexLeathers(Span& tree) const;
  void CollectTorques(Span& tree) const;
  void MoveScenery(double into_step);
  void CheckMotion() const;
  void CheckWarnings() const;
  void LimitRecovery();
  [[nodiscard]] double SteadyStep(double step) const;
  void FirmUpImpacts(double step);
  void SteadyTumbles(double step);
  void CollectContacts(bool with_forces);
  void CountEffort();
  void CollectHolds();
  void CollectTies();
  [[nodiscard]] Vec6 RootWrench(const Span& tree, const Vec6& rows) const;
  [[nodiscard]] Vec6 Momentum(const Span& tree) const;

  Members members_;
  // For each of the whole model's, its position among the members, or -1.
  std::vector<int> tree_at_;
  std::vector<int> prop_at_;
  std::vector<int> tie_at_;

  std::shared_ptr<const Compiled> compiled_;  ///< `model_` is a copy, which holds and ties change.
  double contact_memory_;
  double whole_step_;
  Weather weather_;
  Constants constants_;  ///< Most of the arrays of `model_`, which must not be written to.
  std::unique_ptr<mjModel_, void (*)(mjModel_*)> model_;
  std::unique_ptr<mjData_, void (*)(mjData_*)> data_;
  std::vector<Span> trees_;
  std::vector<Suit> suits_;
  std::vector<Span> props_;
  std::vector<Route> routes_;
  Span first_route_;  ///< Their slides come after all the trees' joints.
  std::int64_t step_ = 0;
  std::vector<LinkId> link_of_body_;
  std::vector<int> plate_of_body_;
  std::vector<Contact> contacts_;
  Effort effort_;
  mutable std::vector<double>* applied_ = nullptr;
  std::vector<Cluster> clusters_;
  mutable std::vector<Box> boxes_;  ///< Of its trees, then of its props.
  mutable bool bounded_ = false;    ///< Whether they are for the present poses.

  Attachments attachments_;
  /// For each body that nothing can hold back, the depth at which flesh gives way to it. Else
  /// infinite.
  std::vector<double> crushing_depths_;
  bool mends_contacts_ = false;  ///< Whether any may differ from MuJoCo's own.
  Sweep sweep_;
  std::vector<double> restitutions_;  ///< For each geom.
  std::vector<HandSlot> hands_;       ///< Two for each tree.
  std::vector<TieSlot> ties_;
  Vector hold_forces_;  ///< Generalised, of all holds.
  Vector row_forces_;
  bool stale_ = false;  ///< Whether a hold or a tie has changed since `mj_step1`.
};

}  // namespace thew::physics
