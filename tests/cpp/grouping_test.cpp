#include <gtest/gtest.h>

#include <chrono>
#include <thread>

#include "helpers.h"

namespace thew {
namespace {

/// The first walks into the second. The third lies down, far away.
sim::Simulation Crowd(int threads, world::Quality quality) {
  std::vector<sim::CharacterDef> cast;
  cast.reserve(4);
  for (int i = 0; i < 4; ++i)
    cast.push_back(Person(Text("c", i), {}, {.position = {1.6 * i * i, 0.2 * i, 0.0}}));
  sim::Simulation simulation = Staged(cast);
  simulation.agents().pool().Resize(threads);
  simulation.world().SetQuality(quality);
  simulation.world().SetIntents(0, control::Intents(control::Move{.forward = 1.5}));
  simulation.world().SetIntents(2, control::Intents(control::Limp{}));
  return simulation;
}

TEST(Groups, GiveTheSameBitsOnAnyThreadCount) {
  for (const world::Quality quality : {world::Quality::kHigh, world::Quality::kLow}) {
    sim::Simulation one = Crowd(1, quality);
    sim::Simulation three = Crowd(3, quality);
    EXPECT_EQ(one.world().engines().count(), 4);
    one.Advance(2 * world::kTicksPerSecond);
    three.Advance(2 * world::kTicksPerSecond);
    EXPECT_EQ(one.world().engines().count(), 3);
    EXPECT_EQ(world::Hash(one.Save().state), world::Hash(three.Save().state));
  }
}

TEST(Groups, LeaveNothingInASolverForTheNextWhoUsesIt) {
  const auto builds = std::to_array<body::Build>({{.mass = 110.0},
                                                  {.mass = 80.0, .wingspan = 6.4},
                                                  {.darkfire = 3.0},
                                                  {.height = 1.6, .mass = 55.0},
                                                  {.height = 2.0, .darkfire = 2.0}});
  const auto walk = [&](int first) {
    std::vector<sim::CharacterDef> cast;
    for (int i = first; i < std::ssize(builds); ++i)
      cast.push_back(Person(Text("c", i), builds[i], {.position = {0.0, 9.0 * i, 0.0}}));
    sim::Simulation simulation = Staged(cast);
    for (int i = 0; i < std::ssize(cast); ++i)
      simulation.world().SetIntents(i,
                                    control::Intents(control::Move{.forward = 0.3 * (first + i)}));
    simulation.Advance(world::kTicksPerSecond / 2);
    return simulation.world().state().characters;
  };
  const std::vector<world::CharacterState> all = walk(0);
  const std::vector<world::CharacterState> last = walk(2);
  for (std::size_t i = 0; i < last.size(); ++i)
    EXPECT_EQ(last[i].motion.position, all[2 + i].motion.position);
}

TEST(ThreadPool, DoesEachJobOnceAndGivesEachThreadANumberOfItsOwn) {
  ThreadPool pool(4);
  for (const int count : {0, 1, 2, 3, 5, 64}) {
    std::vector<int> done(count);
    std::vector<std::thread::id> owners(std::min(count, pool.threads()));
    pool.Run(count, [&](int job, int worker) {
      ++done.at(job);
      std::thread::id& owner = owners.at(worker);
      if (owner == std::thread::id()) owner = std::this_thread::get_id();
      EXPECT_EQ(owner, std::this_thread::get_id());
      std::this_thread::sleep_for(std::chrono::microseconds(worker == 0 ? 1000 : 100));
    });
    EXPECT_EQ(done, std::vector(count, 1));
  }
}

TEST(Groups, AllocateNothingWhileTheyStayAsTheyAre) {
  sim::Simulation simulation = Crowd(2, world::Quality::kHigh);
  simulation.world().SetIntents(0, control::Intents(control::Move{.forward = -0.5}));
  simulation.Advance(10);
  const long before = thew_allocation_count();
  simulation.Advance(2 * world::kTicksPerParting);
  EXPECT_EQ(thew_allocation_count(), before);
}

}  // namespace
}  // namespace thew
