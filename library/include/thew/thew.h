// Thew for a program that has no Python. `docs/cpp.md` is the manual.
#pragma once

#include <array>
#include <cstdint>
#include <map>
#include <memory>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#pragma GCC visibility push(default)

/// A caller's mistake throws std::invalid_argument, and a failure of the physics
/// std::runtime_error. Either leaves the simulation as it was.
namespace thew::game {

inline constexpr double kTick = 1.0 / 240.0;  ///< s.

using Vec3 = std::array<double, 3>;
/// Values by the names in `docs/reference.md`. The others keep their defaults.
using Fields = std::map<std::string, double>;

struct Setting {
  Fields scene;
  Fields ground;  ///< Of a surface. With none it is stone.
  Vec3 wind{};    ///< m/s.
  std::uint64_t seed = 0;
};

struct Newcomer {
  std::string name;
  Fields build;         ///< With none it is the human.
  Fields controller;    ///< With none it is skilled.
  Vec3 position{};      ///< x and y, and the height of its lowest point above the ground, m.
  double facing = 0.0;  ///< rad from +x towards +y.
};

// Intents. Each is held until it is replaced or released, and a jump until take-off.
struct Move {
  double forward = 0.0;  ///< m/s.
  double left = 0.0;     ///< m/s.
  double turn = 0.0;     ///< rad/s, positive to the left.
};

struct Fly {
  double forward = 0.0;  ///< m/s.
  double climb = 0.0;    ///< m/s.
  double turn = 0.0;     ///< rad/s.
};

struct Posture {
  double crouch = 0.0;        ///< 0 to 1.
  double lean_forward = 0.0;  ///< rad.
  double lean_left = 0.0;     ///< rad.
  double twist = 0.0;         ///< rad.
};

struct Jump {
  double effort = 1.0;  ///< 0 to 1.
};

struct Face {
  Vec3 point{};
};

struct Look {
  Vec3 point{};
};

struct Limp {};

enum class Intent : std::uint8_t { kMove, kFly, kPosture, kJump, kFace, kLook, kLimp };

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

struct Event {
  std::string_view kind;  ///< Such as "step" or "fall". The text lives as long as the program.
  double time = 0.0;      ///< s.
  int character = 0;
  int segment = 0;  ///< A position in `Simulation::Segments`.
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

  /// @returns its id, which is never given to another, even after a `Restore`.
  int Add(const Newcomer& newcomer);
  void Remove(int id);

  void Intend(int id, const Move& move);
  void Intend(int id, const Fly& fly);
  void Intend(int id, const Posture& posture);
  void Intend(int id, const Jump& jump);
  void Intend(int id, const Face& face);
  void Intend(int id, const Look& look);
  void Intend(int id, const Limp& limp);
  void Release(int id, Intent intent);
  /// A force in the world's frame, N, on a segment's centre of mass, from now for `duration`.
  void Push(int id, std::string_view segment, const Vec3& force, double duration);

  /// It can change between any two steps, and is part of the state.
  void SetQuality(Quality quality);
  /// How many share the groups of characters, the caller's included. No result depends on it.
  void SetThreads(int threads);

  /// Advances by `kTick`.
  void Step();

  [[nodiscard]] double time() const;
  /// Those of the last step, until the next call that changes the simulation.
  [[nodiscard]] std::span<const Event> events() const;
  /// In the order of the rows of "positions" and "orientations".
  [[nodiscard]] std::vector<Segment> Segments(int id) const;
  /// Fills `values` with a channel of `docs/reference.md`, row after row. It allocates only if
  /// `values` must grow.
  void Read(int id, std::string_view channel, std::vector<double>& values) const;

  [[nodiscard]] Snapshot Save() const;
  /// @param snapshot Of a simulation with the same `Setting`.
  void Restore(const Snapshot& snapshot);
  /// A digest of every bit of the state.
  [[nodiscard]] std::uint64_t Hash() const;

 private:
  struct __attribute__((visibility("hidden"))) Core;

  std::unique_ptr<Core> core_;
};

}  // namespace thew::game

#pragma GCC visibility pop
