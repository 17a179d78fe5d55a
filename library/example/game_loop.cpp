// A game loop with a fixed step. A character walks, is shoved, and stops. The same game is played
// at two uneven frame rates, and ends in the same state.
#include <thew/thew.h>

#include <cmath>
#include <cstdint>
#include <cstdio>
#include <exception>
#include <random>
#include <vector>

namespace {

namespace game = thew::game;

constexpr int kShoveTick = 720;
constexpr int kStopTick = 1200;
constexpr int kLastTick = 1920;

/// Inputs are given by tick, never by frame, so that the frame rate cannot change the result.
void GiveInputs(game::Simulation& simulation, int ada, int tick) {
  if (tick == 0) simulation.Intend(ada, game::Move{.forward = 1.2});
  if (tick == kShoveTick) simulation.Push(ada, "spine_upper", {0.0, 200.0, 0.0}, 0.2);
  if (tick == kStopTick) simulation.Release(ada, game::Intent::kMove);
}

struct Outcome {
  int frames = 0;
  int steps = 0;
  int falls = 0;
  double drawn_x = 0.0;
  std::uint64_t hash = 0;
};

Outcome Play(double frames_per_second) {
  game::Simulation simulation;
  const int ada = simulation.Add({.name = "ada", .build = {{"height", 1.7}, {"mass", 64.0}}});

  // A real game would read its clock here.
  std::mt19937 random;
  std::uniform_real_distribution frame_time(0.5 / frames_per_second, 1.5 / frames_per_second);

  Outcome outcome;
  std::vector<double> before;
  std::vector<double> now;
  simulation.Read(ada, "positions", now);
  before = now;
  double owed = 0.0;
  for (int tick = 0; tick < kLastTick; ++outcome.frames) {
    owed += frame_time(random);
    while (owed >= game::kTick && tick < kLastTick) {
      GiveInputs(simulation, ada, tick++);
      simulation.Step();
      owed -= game::kTick;
      before.swap(now);
      simulation.Read(ada, "positions", now);
      for (const game::Event& event : simulation.events()) {
        outcome.steps += event.kind == "step" ? 1 : 0;
        outcome.falls += event.kind == "fall" ? 1 : 0;
      }
    }
    // Draw each of `simulation.Segments(ada)` between its last two places. The first is the pelvis.
    outcome.drawn_x = std::lerp(before[0], now[0], std::fmin(owed / game::kTick, 1.0));
  }
  outcome.hash = simulation.Hash();
  std::printf("%4d frames: %.2f m in %d steps, %d falls, hash %016llx\n", outcome.frames,
              outcome.drawn_x, outcome.steps, outcome.falls,
              static_cast<unsigned long long>(outcome.hash));
  return outcome;
}

}  // namespace

int main() {
  try {
    const Outcome slow = Play(30.0);
    const Outcome fast = Play(144.0);
    return slow.hash == fast.hash && slow.falls == 0 && slow.drawn_x > 4.0 ? 0 : 1;
  } catch (const std::exception& error) {
    std::fprintf(stderr, "%s\n", error.what());
    return 2;
  }
}
