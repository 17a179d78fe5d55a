// A scene, its state, and one tick.
#pragma once

#include <array>
#include <exception>
#include <memory>
#include <span>
#include <string>
#include <vector>

#include "base/thread_pool.h"
#include "world/effects/darkfire_and_lift.h"
#include "world/effects/plating.h"
#include "world/grouping.h"
#include "world/solvers.h"

namespace thew::world {

/// The mean rate at which each of these worked on a body, W.
struct Powers {
  double muscles = 0.0;
  double darkfire = 0.0;
  double air = 0.0;
  double joints = 0.0;    ///< Their stiffness, ligaments and damping.
  double contacts = 0.0;  ///< And joint stops.
  double pushes = 0.0;
};

/// What the last tick did to one character, beyond its state.
struct TickReport {
  explicit TickReport(const body::Body& body) : burn(body) {}

  AuditResult audit;
  Vec3 push_force = Vec3::Zero();  ///< Mean of all pushes, N.
  Vec3 push_point = Vec3::Zero();  ///< Where the last of them acted.
  Vec3 drag_force = Vec3::Zero();  ///< Mean of the air's and soft ground's, N.
  Vec3 wing_force = Vec3::Zero();  ///< Mean of the air's on the wings, N.
  Burn burn;                       ///< Likewise the mean.
  Powers powers;
  /// The controller, with what it asked for. Null if it did not run.
  const control::Controller* controller = nullptr;
  std::array<Vector, kSubsteps> torques;  ///< Across each axis in each physics step, N·m.
  Stresses stresses;

  void Clear() {
    audit = {};
    push_force.setZero();
    drag_force.setZero();
    wing_force.setZero();
    burn.forces.setZero();
    burn.torques.setZero();
    powers = {};
    controller = nullptr;
    stresses.Clear();
  }
};

/// Characters, props and joints are numbered by their position in the scene.
class World {
 public:
  /// @pre `state` belongs to `scene`. A prop whose motion has no numbers starts as described.
  /// @throws std::invalid_argument, SimulationError.
  World(Scene scene, WorldState state);
  World(const World&) = delete;
  World& operator=(const World&) = delete;
  ~World() = default;

  /// Advances by `kTick`. Allocates nothing unless contacts, pushes or events outgrow their room,
  /// or groups meet or part.
  /// @param pool Shares out the groups. No result depends on it.
  /// @throws SimulationError, and then the state is as it was before the call.
  void Tick(ThreadPool& pool);
  /// The same on the caller's thread alone.
  void Tick();

  /// @pre `state` belongs to this scene.
  /// @throws SimulationError, and then the state is as it was before the call.
  void Restore(const WorldState& state);
  /// @pre The last call was a `Restore`.
  void UndoRestore();

  [[nodiscard]] const Scene& scene() const { return scene_; }
  [[nodiscard]] const WorldState& state() const { return state_; }
  [[nodiscard]] const physics::Engines& engines() const { return engines_; }
  [[nodiscard]] std::string Mjcf() const;
  /// Everything as one engine, until the world next changes. Several groups are compiled for it.
  [[nodiscard]] std::shared_ptr<const physics::Engine> Whole() const;
  /// What touches a sphere: the ground first, then the links, then the props.
  [[nodiscard]] std::vector<physics::LinkId> OverlapSphere(const Vec3& centre, double radius) const;
  [[nodiscard]] const body::Body& BodyOf(int index) const { return *scene_.characters[index].body; }
  [[nodiscard]] sense::Percept Perceive(int index) const;
  [[nodiscard]] const TickReport& Report(int index) const { return actors_[index].report; }
  Profile& profile() { return profile_; }
  /// Appends each of a character's programs to `posed` from now on, or with null stops.
  void TapSolves(int index, std::vector<control::PosedQp>* posed) { actors_[index].posed = posed; }
  /// Those of the last tick.
  [[nodiscard]] std::span<const Event> events() const { return events_; }

  // Inputs. None can write a character's pose or velocity. Each throws std::invalid_argument.
  void SetQuality(Quality quality);
  void SetIntents(int index, const control::Intents& intents);
  /// Null ends the delegation.
  void Delegate(int index, const control::Intents* intents);
  /// Puts a dodge in the place of the one that is under way.
  void SetDodge(int index, const control::Dodge& dodge);
  void SetChoice(int index, const Choice& choice) { state_.characters[index].choice = choice; }
  /// What a search adds to the skill that it pursues. @pre It pursues one.
  void SetDetour(int index, const planning::Detour::Knots& knots, const Paths& paths);
  void SetObjectives(int index, std::span<const control::Objective> objectives);
  void SetGains(int index, const control::GainSet& gains);
  void SetStrength(int index, int muscle, double strength);
  /// Sets a link's injury, from 0 for none to 1.
  void SetInjury(int index, int link, double severity);
  void Suppress(int index, bool suppressed) {
    state_.characters[index].darkfire.suppressed = suppressed;
  }
  /// Holds these excitations in place of the controller's. Null hands back to the controller.
  void SetExcitation(int index, const Vector* excitation);
  /// Adds these to the excitations that the controller gives. Null ends that.
  void SetCorrection(int index, const Vector* correction);
  /// Gives a suit this condition. A plate that has straps again goes back on.
  void SetCondition(int index, const Matrix& condition, const Vector& dents);
  void AddPush(int index, const Push& push);
  /// Gives a kinematic prop a velocity, and a spin about its centre of mass.
  void Drive(int prop, const Vec3& velocity, const Vec3& spin);

  /// Breaks the first law on purpose, to show that the audit notices: a force and a couple on the
  /// pelvis that are not declared and are no part of the state.
  void InjectHiddenWrench(int index, const Vec6& wrench) { actors_[index].hidden = wrench; }
  /// Likewise a spring across a joint, in N·m/rad, which leaves the body's momentum alone.
  void InjectHiddenSpring(int index, int axis, double stiffness) {
    actors_[index].hidden_spring = {axis, stiffness};
  }

 private:
  /// A character's working data, all of it derived from its description and state.
  struct Actor {
    explicit Actor(const std::shared_ptr<const body::Body>& body);

    body::Dynamics model;
    body::JointAngles joints;
    body::Musculature musculature;
    control::Controller controller;
    Ledger ledger;
    TickReport report;
    Matrix drag;  ///< Of soft ground on each link, through this tick.
    Burn burn;    ///< In this physics step.
    equipment::Holdings held;
    std::array<Vec6, 2> grips;  ///< The mean wrench of each hand on its prop, over this tick.
    Vector velocity;            ///< As this physics step began.
    Vector muscle_torques;      ///< In it.
    Vector passive_torques;     ///< Likewise.
    Vec6 hidden = Vec6::Zero();
    std::pair<int, double> hidden_spring;
    std::vector<control::PosedQp>* posed = nullptr;
    bool awake = true;
  };

  /// Things that are stepped together. It writes to nothing of another group's.
  struct Group {
    explicit Group(physics::Engine& given);
    [[nodiscard]] const physics::Members& members() const { return engine->members(); }

    physics::Engine* engine;
    bool awake = true;
    int worker = 0;  ///< That of the thread which is working on it.
    // Its share of the world's, while it works.
    std::vector<Event> events;
    std::vector<ContactPair> pairs;
    std::vector<TriggerOverlap> trigger_overlaps;
    Profile profile;
    std::exception_ptr failure;
    std::vector<const physics::Motion*> motions;  ///< As the engine takes them.
  };

  [[nodiscard]] int count() const { return static_cast<int>(actors_.size()); }
  /// One physics step, which is a whole substep unless something fast is near something else.
  struct Slice {
    double begin;  ///< s.
    double end;
    double length;
    double share;  ///< Of the tick.
  };

  [[nodiscard]] int steps() const { return StepsPerTick(state_.quality); }
  [[nodiscard]] int StrideOf(int index) const;
  [[nodiscard]] TickContext context() { return {scene_, engines_, state_, events_}; }
  [[nodiscard]] TickContext ContextOf(Group& group) {
    return {scene_, engines_, state_, group.events};
  }

  // loading.cpp
  void Load();
  void LoadGroups();
  void Load(Group& group);
  void Bound(const Group& group) const;
  [[nodiscard]] bool Fits(const Group& group) const;
  std::vector<bool> Arrange();
  void Rearrange();
  void JoinThoseThatTouch();
  void OpenBooks(int index);

  // world.cpp
  void GoBack();
  template <class Work>
  void EachAwake(ThreadPool& pool, const Work& work);
  void Advance(ThreadPool& pool);
  void Conclude(ThreadPool& pool);
  void Rouse();
  Group& GroupWith(int id);
  void DealOut();
  void GatherIn();
  void Sense(int index);
  void Weigh(int index);
  void Control(Group& group, int index);
  void Observe(Group& group, int index);

  // stepping.cpp
  void Step(Group& group);
  void DriveJoints(Group& group, int index, int substep);
  void Integrate(Group& group, int substep);
  void ApplyForces(Group& group, int index, const Slice& slice);
  void ApplyDrag(Group& group, int index, const Slice& slice);
  void ApplyLift(Group& group, int index, const Slice& slice);
  void ShareContacts(Group& group, const Slice& slice);
  void AuditJoints(const Group& group, int index);
  void FinishStep(Group& group, int index, const Slice& slice);
  void CountWork(int index, int substep);
  void FinishProps(Group& group, const Slice& slice);

  Scene scene_;
  bool divisible_;
  WorldState state_;
  WorldState before_;  ///< To go back to if a tick fails.
  physics::Engines engines_;
  Grouper grouper_;
  std::vector<Group> groups_;  ///< One for each engine.
  std::vector<Group*> awake_;
  std::vector<Actor> actors_;
  Solvers solvers_;
  Quality paced_ = Quality::kHigh;        ///< What their muscles and controllers are set for.
  std::vector<physics::Crater> craters_;  ///< Everybody's.
  std::vector<Event> events_;
  Profile profile_;
};

/// The scene as the engine takes it.
/// @pre `state` belongs to it, if anybody wears armour.
physics::Model ModelOf(const Scene& scene, const WorldState& state);

/// Gives `engine` the holds and the ties of `state`.
void SetLinks(const Scene& scene, const WorldState& state, physics::Engine& engine);

/// Puts `engine` in the motion, with the holds and the ties, that `state` gives.
/// @param room Working space.
void LoadMotions(const Scene& scene, const WorldState& state, physics::Engine& engine,
                 std::vector<const physics::Motion*>& room);

}  // namespace thew::world
