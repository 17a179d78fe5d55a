// Thew for a program that has no Python. `docs/cpp.md` is the manual. Names, units and defaults are
// those of the Python package.
#pragma once

#include <array>
#include <cstdint>
#include <functional>
#include <initializer_list>
#include <map>
#include <memory>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <utility>
#include <variant>
#include <vector>

#pragma GCC visibility push(default)

/// A caller's mistake throws std::invalid_argument, and a failure of the physics
/// std::runtime_error. Either leaves the simulation as it was.
namespace thew::game {

inline constexpr double kTick = 1.0 / 240.0;  ///< s.

using Vec2 = std::array<double, 2>;
using Vec3 = std::array<double, 3>;
using Quat = std::array<double, 4>;  ///< w, x, y, z.

/// Values by the names in `docs/reference.md`. The others keep their defaults.
using Fields = std::map<std::string, double>;

/// A build, a controller, a surface, a material, a weapon or an armour: `"demon"`, `"mine.toml"`,
/// `{"longsword", {{"mass", 2.5}}}` or `{{"height", 1.7}}`.
struct Preset {
  // NOLINTBEGIN(google-explicit-constructor)
  Preset() = default;
  Preset(const char* named) : name(named) {}
  Preset(std::string named, Fields changed = {}, std::string tables = {})
      : name(std::move(named)), changes(std::move(changed)), toml(std::move(tables)) {}
  Preset(Fields changed) : changes(std::move(changed)) {}
  Preset(std::initializer_list<Fields::value_type> changed) : changes(changed) {}
  // NOLINTEND(google-explicit-constructor)

  std::string name;  ///< Of a preset or of a TOML file.
  Fields changes;
  std::string toml;  ///< More changes, for what is not a number: `lames = "free"`.
};

// Terrain. A `position` is that of a piece's base, and `facing` turns it about there. With no
// `surface` it has the ground's. One that is not `seen` is found only by touch.

/// A rectangle of another surface, flush with the ground.
struct Patch {
  Preset surface;
  Vec2 position{};
  Vec2 size{};
};

struct Box {
  Vec3 size{};
  Vec3 position{};
  double facing = 0.0;
  Preset surface;
  bool seen = true;
};

/// A box that drifts at `velocity`, and goes smoothly out by `travel` and back each `period`.
struct Platform {
  Vec3 size{};
  Vec3 velocity{};
  Vec3 travel{};
  double period = 4.0;
  Vec3 position{};
  double facing = 0.0;
  Preset surface;
  bool seen = true;
};

struct Stairs {
  int steps = 0;
  double rise = 0.17;
  double tread = 0.29;
  double width = 2.0;
  double landing = 1.5;
  Vec3 position{};
  double facing = 0.0;
  Preset surface;
  bool seen = true;
};

struct Ramp {
  double length = 0.0;
  double slope = 0.0;
  double width = 2.0;
  Vec3 position{};
  double facing = 0.0;
  Preset surface;
  bool seen = true;
};

struct HeightField {
  std::vector<std::vector<double>> heights;  ///< A row for each x.
  Vec2 size{};
  Vec3 position{};
  double facing = 0.0;
  Preset surface;
  bool seen = true;
};

struct Mesh {
  std::vector<Vec3> vertices;
  std::vector<std::array<int, 3>> triangles;  ///< Anticlockwise as seen from outside.
  Vec3 position{};
  double facing = 0.0;
  Preset surface;
  bool seen = true;
};

using TerrainPiece = std::variant<Patch, Box, Platform, Stairs, Ramp, HeightField, Mesh>;

struct CharacterDef {
  std::string name;
  Preset build;         ///< With none it is the human.
  Preset controller;    ///< With none it is skilled.
  Vec3 position{};      ///< x and y, and the height of its lowest point above the floor, m.
  double facing = 0.0;  ///< rad from +x towards +y.
  Preset weapon;        ///< It starts in `hand`, and either of the next two in the other.
  Preset second_weapon;
  Preset shield;
  Preset armour;  ///< A pattern, which is made to measure, or a suit.
  Fields pose;    ///< Angles by joint.
  Vec3 velocity{};
  double fatigue = 0.0;
  std::string hand = "right";
};

/// One convex shape of a prop. `docs/props.md` says which sizes each shape takes.
struct Part {
  std::string shape;  ///< "sphere", "box", "capsule", "cylinder", "convex" or "blade".
  std::optional<double> radius;
  std::optional<double> length;
  std::optional<Vec3> size;
  std::optional<Vec3> axis;
  std::optional<std::vector<Vec3>> vertices;
  std::optional<Vec2> width;
  std::optional<Vec2> thickness;
  std::optional<double> start;
  std::optional<std::string> name;
  Preset material;
  Vec3 position{};
  Quat orientation{1.0, 0.0, 0.0, 0.0};
};

/// With no `z`, it stands on the floor.
struct Place {
  double x = 0.0;
  double y = 0.0;
  std::optional<double> z;
};

/// It has `parts`, or is a `weapon`. `docs/props.md` gives the defaults of the rest.
struct PropDef {
  std::string name;
  std::vector<Part> parts;
  Preset weapon;
  Preset material;
  std::optional<double> mass;
  Place position;
  std::optional<double> facing;
  std::optional<Quat> orientation;
  std::string motion = "dynamic";  ///< Or "static", "kinematic" or "trigger".
  std::optional<Vec3> velocity;
  std::optional<Vec3> spin;
  std::optional<double> damping;
  std::optional<double> spin_damping;
  std::optional<double> gravity_scale;
  std::optional<std::string> lock_rotation;  ///< Axes, such as "xy".
  std::optional<std::string> layer;
  std::vector<std::string> ignores;
  std::optional<bool> suppresses;
};

/// A MuJoCo model. Its bodies are named like "name/body".
struct ModelDef {
  std::string name;
  std::string mjcf;  ///< Its text.
  Vec3 position{};
  std::optional<double> facing;
  std::optional<Quat> orientation;
};

/// Joins two props, or with no `second` a prop and the world.
struct JointDef {
  std::string name;
  std::string kind;  ///< "rod", "rope", "spring", "ball", "hinge" or "fixed".
  std::string first;
  std::optional<std::string> second;
  std::optional<Vec3> anchor;
  std::optional<Vec3> second_anchor;
  std::optional<Vec3> axis;
  std::optional<double> length;
  std::optional<double> stiffness;
  std::optional<double> damping;
  std::optional<double> max_force;
};

using Thing = std::variant<PropDef, ModelDef, JointDef>;

struct Setting {
  Fields scene;
  Preset ground;  ///< With none it is stone.
  Vec3 wind{};    ///< m/s.
  std::uint64_t seed = 0;
  std::vector<TerrainPiece> terrain;
  std::vector<CharacterDef> characters;
  std::vector<Thing> things;
};

/// A world point, or the name of a prop or of a segment such as "bob/head".
struct Target {
  // NOLINTBEGIN(google-explicit-constructor)
  Target() = default;
  Target(double x, double y, double z) : value(Vec3{x, y, z}) {}
  Target(const Vec3& point) : value(point) {}
  Target(const char* name) : value(name) {}
  Target(std::string name) : value(std::move(name)) {}
  // NOLINTEND(google-explicit-constructor)

  std::variant<Vec3, std::string> value;
};

/// "high", "left", "right", "low", or an angle from above that is positive to the left.
using Side = std::variant<std::string, double>;
/// None, a word such as "left", an angle to the left of straight ahead, or forward, left and up.
using Direction = std::variant<std::monostate, std::string, double, Vec3>;

/// A practised skill, or a cost from `thew/cost.h`. It is immutable, and copies share their data.
class Skill {
 public:
  Skill() = default;
  /// Opens a `.skill` file.
  explicit Skill(const std::string& path);
  /// The same from its bytes.
  static Skill FromBytes(std::string_view bytes);

  /// It stands for the whole content. Empty for none.
  [[nodiscard]] std::string_view id() const { return id_; }

 private:
  friend class Body;
  std::shared_ptr<const void> data_;
  std::string_view id_;
};

namespace detail {

using Argument = std::variant<std::monostate, bool, double, std::string_view, Vec2, Vec3>;

template <class Plain>
Argument Pass(const Plain& plain) {
  return plain;
}
template <class... Held>
Argument Pass(const std::variant<Held...>& any) {
  return std::visit([](const auto& held) { return Argument(held); }, any);
}
inline Argument Pass(const Target& target) { return Pass(target.value); }
inline Argument Pass(const Skill& skill) { return skill.id(); }
template <class Held>
Argument Pass(const std::optional<Held>& maybe) {
  return maybe ? Pass(*maybe) : Argument();
}
template <class... Given>
std::array<Argument, sizeof...(Given)> All(const Given&... given) {
  return {Pass(given)...};
}

}  // namespace detail

// Intents. Each is held until it is replaced or released, and a single act until it is done.
// The build writes what follows from the abilities.
// clang-format off

enum class Intent : std::uint8_t {
  kMove,
  kFly,
  kFace,
  kLook,
  kPosture,
  kReach,
  kJump,
  kStep,
  kSwing,
  kThrust,
  kThrow,
  kPress,
  kGrab,
  kGuard,
  kDrop,
  kEvade,
  kRoll,
  kFight,
  kAssist,
  kLimp,
  kPerform,
  kPursue,
};

/// A velocity in the character's own frame, m/s. `turn` is rad/s, positive to the left.
struct Move {
  double forward = 0.0;  ///< m/s.
  double left = 0.0;  ///< m/s.
  double turn = 0.0;  ///< rad/s.

  static constexpr Intent kKind = Intent::kMove;
  [[nodiscard]] auto Arguments() const { return detail::All(forward, left, turn); }
};

/// Take off and fly: `forward` over the ground and `climb` in m/s, `turn` in rad/s to the left.
/// With none of them it hovers. Releasing it lands, as does a descent that reaches the ground.
struct Fly {
  double forward = 0.0;  ///< m/s.
  double climb = 0.0;  ///< m/s.
  double turn = 0.0;  ///< rad/s.

  static constexpr Intent kKind = Intent::kFly;
  [[nodiscard]] auto Arguments() const { return detail::All(forward, climb, turn); }
};

/// Point the chest at a target, stepping round as needed. It overrides `Move.turn`.
struct Face {
  Target target{};

  static constexpr Intent kKind = Intent::kFace;
  [[nodiscard]] auto Arguments() const { return detail::All(target); }
};

/// Point the head at a target.
struct Look {
  Target target{};

  static constexpr Intent kKind = Intent::kLook;
  [[nodiscard]] auto Arguments() const { return detail::All(target); }
};

/// A stance: `crouch` from 0 to 1, and the chest's lean and twist in radians.
struct Posture {
  double crouch = 0.0;
  double lean_forward = 0.0;  ///< rad.
  double lean_left = 0.0;  ///< rad.
  double twist = 0.0;  ///< rad.

  static constexpr Intent kKind = Intent::kPosture;
  [[nodiscard]] auto Arguments() const { return detail::All(crouch, lean_forward, lean_left, twist); }
};

/// Put the "left" or "right" hand at a target. Each hand holds a `Reach` of its own.
struct Reach {
  std::string hand{};
  Target target{};

  static constexpr Intent kKind = Intent::kReach;
  [[nodiscard]] auto Arguments() const { return detail::All(hand, target); }
};

/// One jump, from a stand or a run, with `effort` from 0 to 1. It is released at take-off.
struct Jump {
  double effort = 1.0;

  static constexpr Intent kKind = Intent::kJump;
  [[nodiscard]] auto Arguments() const { return detail::All(effort); }
};

/// Put the middle of the sole of "foot_l" or "foot_r" at a world `place`, x and y, with the next
/// step. `facing` is the foot's angle from +x, and `duration` the time of its swing. It is released
/// as the foot lands, and the body keeps that stance.
struct Step {
  std::string foot{};
  Vec2 place{};
  std::optional<double> facing{};  ///< rad.
  std::optional<double> duration{};  ///< s.

  static constexpr Intent kKind = Intent::kStep;
  [[nodiscard]] auto Arguments() const { return detail::All(foot, place, facing, duration); }
};

/// One cut, from a `side` of the wielder: "right", "left", "high", "low", or an angle from above,
/// positive to the left. It steps into range if no `Move` is held, and ends with an event.
struct Swing {
  Target target{};
  Side side = "right";  ///< rad.
  double effort = 1.0;

  static constexpr Intent kKind = Intent::kSwing;
  [[nodiscard]] auto Arguments() const { return detail::All(target, side, effort); }
};

/// One thrust with the point. Like a `Swing`, it closes the range and ends with an event.
struct Thrust {
  Target target{};
  double effort = 1.0;

  static constexpr Intent kKind = Intent::kThrust;
  [[nodiscard]] auto Arguments() const { return detail::All(target, effort); }
};

/// Throw what is held, with the right hand if both hold something. It ends with an event.
struct Throw {
  Target target{};
  double effort = 1.0;

  static constexpr Intent kKind = Intent::kThrow;
  [[nodiscard]] auto Arguments() const { return detail::All(target, effort); }
};

/// Cross blades with the nearest character, and lean in. It overrides `Guard`.
struct Press {
  double effort = 1.0;

  static constexpr Intent kKind = Intent::kPress;
  [[nodiscard]] auto Arguments() const { return detail::All(effort); }
};

/// Take hold of a dynamic prop or a weapon, by its name. It ends with an event.
struct Grab {
  std::string hand{};
  std::string target{};

  static constexpr Intent kKind = Intent::kGrab;
  [[nodiscard]] auto Arguments() const { return detail::All(hand, target); }
};

/// Cover a `line`, which is a side of one's own as in `Swing`. It calls back an attack.
struct Guard {
  Side line = "high";  ///< rad.

  static constexpr Intent kKind = Intent::kGuard;
  [[nodiscard]] auto Arguments() const { return detail::All(line); }
};

/// Open one hand. If the other is on the same hilt, it takes over.
struct Drop {
  std::string hand = "right";

  static constexpr Intent kKind = Intent::kDrop;
  [[nodiscard]] auto Arguments() const { return detail::All(hand); }
};

/// Get clear. With no direction it is held, and answers whatever threat is seen. With one it is a
/// single act: "left", "right", "back", "forward", "down", an angle to the left of straight ahead,
/// or a vector of forward, left and up.
struct Evade {
  Direction direction{};

  static constexpr Intent kKind = Intent::kEvade;
  [[nodiscard]] auto Arguments() const { return detail::All(direction); }
};

/// Go down, turn over once along the ground, and get up. It is a single act. The direction is as in
/// `Evade`, but level. With none, it leaves the line of a threat.
struct Roll {
  Direction direction{};

  static constexpr Intent kKind = Intent::kRoll;
  [[nodiscard]] auto Arguments() const { return detail::All(direction); }
};

/// Hand the choice of intents to the AI, against one character or whoever is nearest.
struct Fight {
  std::optional<std::string> opponent{};

  static constexpr Intent kKind = Intent::kFight;
  [[nodiscard]] auto Arguments() const { return detail::All(opponent); }
};

/// Hand over some choices. An intent of one's own overrides the one that is chosen for it.
struct Assist {
  bool facing = false;
  bool range = false;
  bool guard = false;
  bool posture = false;
  bool aim = false;
  bool evasion = false;

  static constexpr Intent kKind = Intent::kAssist;
  [[nodiscard]] auto Arguments() const { return detail::All(facing, range, guard, posture, aim, evasion); }
};

/// No excitation and no joint stiffness. It overrides everything else.
struct Limp {
  static constexpr Intent kKind = Intent::kLimp;
  [[nodiscard]] static auto Arguments() { return detail::All(); }
};

/// Let a practised `skill` drive the body, from where it is now. `target` and `amount` are for a
/// cost that reads them. It ends with a `performed` event, once its cost says that it is done or
/// has failed, or its `duration` has run out. That is the practised one, unless it is given.
struct Perform {
  Skill skill{};
  std::optional<Target> target{};
  std::optional<double> amount{};
  std::optional<double> duration{};  ///< s.

  static constexpr Intent kKind = Intent::kPerform;
  [[nodiscard]] auto Arguments() const { return detail::All(skill, target, amount, duration); }
};

/// Search, as it moves, for what a `cost` wants. It needs no practice, and much of a processor.
/// Given a skill, it searches near what that would do. A cost has 10 s to be done, unless a
/// `duration` is given. Otherwise it is like `Perform`.
struct Pursue {
  Skill cost{};
  std::optional<Target> target{};
  std::optional<double> amount{};
  std::optional<double> duration{};  ///< s.

  static constexpr Intent kKind = Intent::kPursue;
  [[nodiscard]] auto Arguments() const { return detail::All(cost, target, amount, duration); }
};

// clang-format on
// The end of what it writes.

// Objectives beside the planners' own. Each is a critically damped pull of natural `frequency`,
// rad/s, on top of an `acceleration`. A `segment` may also be "weapon", "shield", or a part of one.

struct PointObjective {
  std::string segment;
  Vec3 target{};
  Vec3 weight{30.0, 30.0, 30.0};  ///< An axis with none is left free.
  double frequency = 12.0;
  Vec3 velocity{};
  Vec3 acceleration{};
  Vec3 point{};  ///< From the segment's centre of mass, in its axes.
};

struct TurnObjective {
  std::string segment;
  Quat orientation{1.0, 0.0, 0.0, 0.0};
  Vec3 weight{5.0, 5.0, 5.0};
  double frequency = 12.0;
  Vec3 velocity{};
  Vec3 acceleration{};
};

struct JointObjective {
  std::string joint;
  double angle = 0.0;
  double weight = 5.0;
  double frequency = 12.0;
  double velocity = 0.0;
  double acceleration = 0.0;
};

using Objective = std::variant<PointObjective, TurnObjective, JointObjective>;

/// How finely a simulation is stepped and controlled. See `docs/performance.md`.
enum class Quality : std::uint8_t { kHigh, kMedium, kLow };

/// What collides, and so what to draw. Its points are from the segment's centre of mass, in the
/// segment's axes.
struct Shape {
  enum class Kind : std::uint8_t { kCapsule, kBox };
  Kind kind = Kind::kCapsule;
  Vec3 from{};          ///< One end of a capsule's axis, or a box's lowest corner.
  Vec3 to{};            ///< The other. A capsule with both ends the same is a sphere.
  double radius = 0.0;  ///< m.
  Vec3 colour{};
};

struct Segment {
  std::string name;
  std::vector<Shape> shapes;
};

/// A rigid plate of armour, in the frame that the channel "plate_poses" gives it.
struct Plate {
  std::string name;
  std::vector<std::array<Vec3, 4>> facets;  ///< Of its outer face, anticlockwise from outside.
  double thickness = 0.0;                   ///< m.
  Vec3 colour{};
};

/// A convex piece of a prop, in the frame of the prop's "origin" and "orientation".
struct Piece {
  enum class Kind : std::uint8_t { kSphere, kBox, kCapsule, kCylinder, kConvex };
  Kind kind = Kind::kSphere;
  /// A box's half sizes; or a radius, then half a length along z, which is a capsule's core.
  Vec3 size{};
  std::vector<Vec3> vertices;  ///< Of a convex hull.
  Vec3 position{};
  Quat orientation{};
  Vec3 colour{};
};

/// It holds one of a number, a vector and a text. The other two are zero or empty.
struct Figure {
  std::string_view name;  ///< It lives as long as the program.
  double number = 0.0;
  Vec3 vector{};
  std::string text;
};

/// `docs/scripting.md` lists the kinds and their figures.
struct Event {
  std::string_view kind;          ///< Such as "step" or "hit". It lives as long as the program.
  double time = 0.0;              ///< s.
  int character = 0;              ///< Its id; with no character involved, a prop's or a joint's.
  int segment = 0;                ///< A position in `Simulation::Segments`.
  std::array<Figure, 9> figures;  ///< Those that it has come first. The rest have no name.

  /// Such as `event["energy"].number` or `event["other"].text`.
  [[nodiscard]] const Figure& operator[](std::string_view figure) const;
};

struct RayHit {
  std::string name;  ///< "terrain", "fallen plate", a prop's, or a segment's such as "bob/head".
  Vec3 point{};
  Vec3 normal{};
  double distance = 0.0;
  std::optional<std::string> plate;  ///< The one on that segment, if the ray met one.
};

/// It calls `task(i)` for each i below `count`, on any threads, and returns when all are done.
using ParallelFor = std::function<void(int count, const std::function<void(int)>& task)>;

/// One change that a simulation took. It is immutable, and copies share their data.
class Command {
 public:
  /// The number of steps that came before it.
  [[nodiscard]] std::int64_t tick() const;

 private:
  friend class Simulation;
  struct __attribute__((visibility("hidden"))) Data;
  explicit Command(std::shared_ptr<const Data> data);
  std::shared_ptr<const Data> data_;
};

/// The whole of a simulation at one instant. It is immutable, and copies share their data.
class Snapshot {
 private:
  friend class Simulation;
  struct __attribute__((visibility("hidden"))) Data;
  explicit Snapshot(std::shared_ptr<const Data> data);

  std::shared_ptr<const Data> data_;
};

/// It serves one thread at a time. Separate simulations can step on separate threads.
class Simulation {
 public:
  explicit Simulation(const Setting& setting = {});
  /// Continues from a snapshot, bit for bit.
  explicit Simulation(const Snapshot& snapshot);
  Simulation(const Simulation&) = delete;
  Simulation& operator=(const Simulation&) = delete;
  ~Simulation();

  // The cast. A removed id is not given out again. A `Restore` takes back the ids given since.

  int Add(const CharacterDef& character);
  int AddProp(const PropDef& prop);
  /// A character takes its equipment with it, and a prop its joints.
  void Remove(int id);
  /// The id of a character, a prop such as "ada/weapon", or a joint.
  [[nodiscard]] int Find(std::string_view name) const;

  // What a character is told.

  /// Holds them until they are released, or replaced by others of their kind.
  template <class... Intents>
  void Intend(int id, const Intents&... intents) {
    BeginIntents(id);
    (AddIntent(Intents::kKind, intents.Arguments()), ...);
    EndIntents();
  }
  /// @param hand For a kind that each hand holds: "left" or "right". With none, both.
  void Release(int id, Intent intent, std::string_view hand = {});
  void ReleaseAll(int id);
  /// They replace those that it holds.
  void SetObjectives(int id, std::span<const Objective> objectives);
  /// Bypasses the controller with one for each muscle, from 0 to 1. None hands back to it.
  void Excite(int id, std::span<const double> excitations);
  /// Adds one for each muscle, from -1 to 1, to the controller's excitations. None ends that.
  void Correct(int id, std::span<const double> corrections);
  /// With no name, it changes only those that are given.
  void SetGains(int id, const Preset& controller);

  // What is done to it.

  /// A force in the world's frame, N, for `duration` from now or from the time `at`.
  /// @param point Its offset from the segment's centre of mass, in the segment's axes.
  void Push(int id, std::string_view segment, const Vec3& force, double duration,
            const Vec3& point = {}, std::optional<double> at = {});
  /// Scales the torque of one muscle, or of both of a joint's. 1 is as built.
  void SetStrength(int id, std::string_view muscle_or_joint, double strength);
  /// @param severity From 0 for none to 1.
  void Injure(int id, std::string_view segment, double severity);
  /// Puts out its darkfire, or lets it burn again.
  void Suppress(int id, bool suppressed = true);
  /// Changes into a suit, into a pattern that is made to measure, or with none out of both.
  void Wear(int id, const Preset& armour);
  /// Makes these plates, or all, as good as new. One that has come off goes back on.
  void Repair(int id, const std::vector<std::string>& plates = {});
  /// Gives a kinematic prop a velocity, and a spin about its centre of mass. It keeps both.
  void Drive(int id, const Vec3& velocity, const Vec3& spin = {});

  // Time.

  /// It can change between any two steps, and is part of the state.
  void SetQuality(Quality quality);
  /// How many share its groups and its searches, the caller's included. No result depends on it.
  void SetThreads(int threads);
  /// The same with the game's own threads. It then starts none.
  void SetThreads(int threads, ParallelFor parallel_for);
  /// Advances by `kTick`.
  void Step();
  [[nodiscard]] double time() const;
  [[nodiscard]] std::int64_t tick() const;
  /// Those of the last step, until the next call that changes the simulation.
  [[nodiscard]] std::span<const Event> events() const;

  // What is there.

  /// Fills `values` with a channel of `docs/reference.md`, row after row, of a character, a prop or
  /// a joint. It allocates only if `values` must grow.
  void Read(int id, std::string_view channel, std::vector<double>& values) const;
  /// In the order of the rows of "positions" and "orientations".
  [[nodiscard]] std::vector<Segment> Segments(int id) const;
  /// In the order of the rows of "plate_poses".
  [[nodiscard]] std::vector<Plate> Plates(int id) const;
  [[nodiscard]] std::vector<Piece> Pieces(int prop) const;
  /// In the order of "q". Joint i has the muscles 2i and 2i + 1.
  [[nodiscard]] std::vector<std::string> JointNames(int id) const;
  [[nodiscard]] std::vector<std::string> MuscleNames(int id) const;
  /// The height of the highest top of the terrain under a point, now.
  [[nodiscard]] double Level(const Vec3& point) const;
  /// The first solid thing on a ray. A character's name in `ignore` stands for all its segments and
  /// its equipment.
  [[nodiscard]] std::optional<RayHit> Raycast(const Vec3& origin, const Vec3& towards,
                                              double distance = 1e9,
                                              const std::vector<std::string>& ignore = {}) const;
  /// The names of the segments and props that touch a sphere, and "terrain" if that does.
  [[nodiscard]] std::vector<std::string> OverlapSphere(
      const Vec3& centre, double radius, const std::vector<std::string>& ignore = {}) const;

  // Rollback.

  [[nodiscard]] Snapshot Save() const;
  /// @param snapshot Of a simulation with the same `Setting`.
  void Restore(const Snapshot& snapshot);
  /// A digest of every bit of the state. Python's `state_hash` is the same.
  [[nodiscard]] std::uint64_t Hash() const;
  /// From now on it keeps every change that it takes, which allocates.
  void StartLog();
  /// The changes since the last call, in order.
  [[nodiscard]] std::vector<Command> TakeLog();
  /// Makes that change again, now.
  void Apply(const Command& command);
  /// Steps up to the tick `until`. Before each step it applies those commands of that tick
  /// which the state does not have yet. It logs none of them.
  void Replay(std::span<const Command> log, std::int64_t until);

 private:
  void BeginIntents(int id);
  void AddIntent(Intent kind, std::span<const detail::Argument> arguments);
  void EndIntents();

  struct __attribute__((visibility("hidden"))) Core;
  std::unique_ptr<Core> core_;
};

}  // namespace thew::game

#pragma GCC visibility pop
