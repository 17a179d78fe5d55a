// What stands behind a `game::Simulation`. It keeps Eigen and MuJoCo out of a game's build.
#pragma once

#include <memory>
#include <vector>

#include "api/tables.h"
#include "sim/simulation.h"

namespace thew::game {

inline thew::Vec3 Inward(const Vec3& v) { return {v[0], v[1], v[2]}; }
inline Vec3 Outward(const thew::Vec3& v) { return {v.x(), v.y(), v.z()}; }

struct __attribute__((visibility("hidden"))) Simulation::Core {
  explicit Core(std::shared_ptr<const ReadScene> given);

  [[nodiscard]] const body::Body& BodyOf(int id) {
    return simulation.world().BodyOf(simulation.IndexOf(id));
  }
  /// After any change of the cast.
  void FollowCast();
  /// @returns the first of its ids.
  int Spawn(sim::command::Spawn spawn);

  std::shared_ptr<const ReadScene> setting;
  sim::Simulation simulation;

  // These keep their room from call to call.
  std::vector<Event> events;
  std::size_t event_count = 0;
  sim::command::Intend intend;
  sim::command::SetObjectives objectives;
  sim::command::Excite excite;
  std::vector<sim::Argument> arguments;
  std::vector<double> frame;
};

}  // namespace thew::game
