#include "sim/cost.h"

#include <algorithm>
#include <chrono>
#include <ctime>
#include <limits>

#include "base/noise.h"

namespace thew::sim {
namespace {

constexpr double kNever = std::numeric_limits<double>::infinity();

template <class Work>
double Seconds(const Work& work) {
  const std::clock_t begin = std::clock();
  work();
  return static_cast<double>(std::clock() - begin) / CLOCKS_PER_SEC;
}

template <class Work>
double WallSeconds(const Work& work) {
  const auto begin = std::chrono::steady_clock::now();
  work();
  return std::chrono::duration<double>(std::chrono::steady_clock::now() - begin).count();
}

Matrix RecordTorques(world::World& world, int ticks) {
  const auto count = static_cast<int>(world.scene().characters.size());
  int axes = 0;
  for (int i = 0; i < count; ++i) axes += world.BodyOf(i).skeleton.axis_count();
  Matrix torques(Eigen::Index{ticks} * world::kSubsteps, axes);
  for (int tick = 0; tick < ticks; ++tick) {
    world.Tick();
    for (int substep = 0; substep < world::kSubsteps; ++substep) {
      Eigen::Index column = 0;
      for (int i = 0; i < count; ++i) {
        const Vector& own = world.Report(i).torques[substep];
        torques.row(tick * world::kSubsteps + substep).segment(column, own.size()) = own;
        column += own.size();
      }
    }
  }
  return torques;
}

}  // namespace

Cost MeasureCost(const world::World& start, int ticks, int repeats, ThreadPool& pool) {
  Require(ticks > 0 && repeats > 0 && !start.scene().characters.empty(),
          "there is nothing to time");
  Require(start.state().quality == world::Quality::kHigh, "the baseline is of the highest quality");
  world::World world(start.scene(), start.state());
  physics::Engine bare(world::ModelOf(start.scene(), start.state()));
  // Without the air's force on its wings, a body would go through another motion.
  std::vector<double> applied;
  const world::Scene& scene = start.scene();
  if (scene.characters.size() == 1 && scene.props.empty() && !world.BodyOf(0).wings.empty())
    world.engines()[0].Tap(&applied);
  const Matrix torques = RecordTorques(world, ticks);
  world.engines()[0].Tap(nullptr);
  // A plate that comes off midway brings another engine, which is not tapped.
  if (!bare.Fits(0, world.state().characters[0].armour.plate_state)) applied.clear();

  std::vector<const physics::Motion*> room;
  Cost cost{.controlled = kNever, .bare = kNever};
  for (int repeat = 0; repeat < repeats; ++repeat) {
    world.Restore(start.state());
    const auto control = [&] {
      for (int tick = 0; tick < ticks; ++tick) world.Tick(pool);
    };
    const bool shared = pool.threads() > 1 && world.engines().count() > 1;
    cost.controlled = std::min(cost.controlled, shared ? WallSeconds(control) : Seconds(control));
    world::LoadMotions(start.scene(), start.state(), bare, room);
    cost.bare = std::min(cost.bare, Seconds([&] { bare.StepBare(torques, applied); }));
  }
  for (int i = 0; i < std::ssize(world.state().characters); ++i) {
    const physics::Motion& controlled = world.state().characters[i].motion;
    physics::Motion replayed = controlled;
    bare.ReadMotion(i, replayed);
    cost.divergence =
        std::max(cost.divergence, (replayed.position - controlled.position).cwiseAbs().maxCoeff());
  }
  return cost;
}

ReducedModelCost MeasureReducedModel(const world::World& world, int index, int repeats) {
  constexpr int kCalls = 20;  // So that the clock's grain is lost.
  const world::CharacterState& state = world.state().characters[index];
  const body::Body& body = world.BodyOf(index);
  const sense::Percept percept = world.Perceive(index);
  const search::SearchGains gains(control::GainScale(body).Apply(state.gains));
  const search::ReducedModel reduced(percept, body, gains, state);
  search::Dodges dodges;
  int drawn = 0;
  for (search::Lanes& lanes : dodges) {
    for (float& number : lanes) number = static_cast<float>(0.5 * Noise(0).At(drawn++));
  }
  std::array<control::Dodge, world::Choice::kMost> best;
  ReducedModelCost cost{.rollouts = kNever, .whole = kNever};
  const auto time = [](double& least, const auto& call) {
    least = std::min(least, Seconds([&] {
                              for (int i = 0; i < kCalls; ++i) call();
                            }) / kCalls);
  };
  for (int repeat = 0; repeat < repeats; ++repeat) {
    time(cost.rollouts, [&] { cost.scores = reduced.Score(dodges); });
    time(cost.whole, [&] { search::ReducedModel(percept, body, gains, state).Screen(0, best); });
  }
  return cost;
}

}  // namespace thew::sim
