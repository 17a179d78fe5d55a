// Two knights duel on a staircase, among props. It prints each hit, then rolls back to the middle,
// replays its log, and checks that it ends in the same state. `duel.py` is the same scene in
// Python.
#include <thew/thew.h>

#include <cstdint>
#include <cstdio>
#include <exception>
#include <numbers>
#include <vector>

namespace {

namespace game = thew::game;

constexpr int kSaveTick = 480;
constexpr int kShoveTick = 720;
constexpr int kLastTick = 1200;

game::Setting Staircase() {
  return {.seed = 7,
          .terrain = {game::Stairs{.steps = 6, .rise = 0.1, .tread = 0.6, .width = 3.0}},
          .characters = {{.name = "ada",
                          .position = {0.25, 0.0, 0.0},
                          .weapon = "longsword",
                          .armour = "full_suit"},
                         {.name = "bob",
                          .position = {2.75, 0.0, 0.0},
                          .facing = std::numbers::pi,
                          .weapon = "mace",
                          .shield = "heater",
                          .armour = "full_suit"}},
          .things = {
              game::PropDef{.name = "barrel",
                            .parts = {{.shape = "cylinder", .radius = 0.2, .length = 0.6}},
                            .material = "wood",
                            .mass = 20.0,
                            .position = {1.5, 1.1}},
              game::PropDef{.name = "spare", .weapon = "arming_sword", .position = {-1.5, 0.5}}}};
}

/// @returns how many there were.
int PrintHits(const game::Simulation& simulation) {
  int hits = 0;
  for (const game::Event& event : simulation.events()) {
    if (event.kind != "hit") continue;
    std::printf("%.3f s: %s meets %s with %.1f J\n", event.time, event["body"].text.c_str(),
                event["other"].text.c_str(), event["energy"].number);
    ++hits;
  }
  return hits;
}

bool Duel() {
  game::Simulation simulation(Staircase());
  const int ada = simulation.Find("ada");
  simulation.StartLog();
  simulation.Intend(ada, game::Fight{"bob"});
  simulation.Intend(simulation.Find("bob"), game::Fight{"ada"});

  int hits = 0;
  game::Snapshot middle = simulation.Save();
  while (simulation.tick() < kLastTick) {
    if (simulation.tick() == kSaveTick) middle = simulation.Save();
    if (simulation.tick() == kShoveTick)
      simulation.Push(ada, "spine_upper", {100.0, 0.0, 0.0}, 0.2);
    simulation.Step();
    hits += PrintHits(simulation);
  }
  const std::uint64_t hash = simulation.Hash();
  std::printf("hash %016llx\n", static_cast<unsigned long long>(hash));

  const std::vector<game::Command> log = simulation.TakeLog();
  simulation.Restore(middle);
  simulation.Replay(log, kLastTick);
  return hits > 0 && simulation.Hash() == hash;
}

}  // namespace

int main() {
  try {
    return Duel() ? 0 : 1;
  } catch (const std::exception& error) {
    std::fprintf(stderr, "%s\n", error.what());
    return 2;
  }
}
