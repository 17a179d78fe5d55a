#include <gtest/gtest.h>

#include <chrono>
#include <thread>

#include "helpers.h"

namespace thew {
namespace {

/// The first walks into the second. The third lies down, far away.
Simulation Crowd(int threads, Quality quality) {
  std::vector<CharacterDef> cast;
  cast.reserve(4);
  for (int i = 0; i < 4; ++i) cast.push_back(Person(Text("c", i), {}, {.position = {1.6 * i * i, 0.2 * i, 0.0}}));
  Simulation simulation = Staged(cast);
  simulation.agents().pool().Resize(threads);
  simulation.world().SetQuality(quality);
  simulation.world().SetIntents(0, Intents(Move{.forward = 1.5}));
  simulation.world().SetIntents(2, Intents(Limp{}));
  return simulation;
}

TEST(Groups, GiveTheSameBitsOnAnyThreadCount) {
  for (const Quality quality : {Quality::kHigh, Quality::kLow}) {
    Simulation one = Crowd(1, quality);
    Simulation three = Crowd(3, quality);
    EXPECT_EQ(one.world().engines().count(), 4);
    one.Advance(2 * kTicksPerSecond);
    three.Advance(2 * kTicksPerSecond);
    EXPECT_EQ(one.world().engines().count(), 3);
    EXPECT_EQ(Hash(one.Save().state), Hash(three.Save().state));
  }
}

TEST(Groups, LeaveNothingInASolverForTheNextWhoUsesIt) {
  const auto builds = std::to_array<Build>({{.mass = 110.0},
                                            {.mass = 80.0, .wingspan = 6.4},
                                            {.darkfire = 3.0},
                                            {.height = 1.6, .mass = 55.0},
                                            {.height = 2.0, .darkfire = 2.0}});
  const auto walk = [&](int first) {
    std::vector<CharacterDef> cast;
    for (int i = first; i < std::ssize(builds); ++i)
      cast.push_back(Person(Text("c", i), builds[i], {.position = {0.0, 9.0 * i, 0.0}}));
    Simulation simulation = Staged(cast);
    for (int i = 0; i < std::ssize(cast); ++i)
      simulation.world().SetIntents(i, Intents(Move{.forward = 0.3 * (first + i)}));
    simulation.Advance(kTicksPerSecond / 2);
    return simulation.world().state().characters;
  };
  const std::vector<CharacterState> all = walk(0);
  const std::vector<CharacterState> last = walk(2);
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
  Simulation simulation = Crowd(2, Quality::kHigh);
  simulation.world().SetIntents(0, Intents(Move{.forward = -0.5}));
  simulation.Advance(10);
  const long before = thew_allocation_count();
  simulation.Advance(2 * kTicksPerParting);
  EXPECT_EQ(thew_allocation_count(), before);
}

}  // namespace
}  // namespace thew
