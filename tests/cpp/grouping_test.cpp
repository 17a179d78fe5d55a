#include <gtest/gtest.h>

#include "helpers.h"

namespace thew {
namespace {

/// The first walks into the second. The third lies down, far away.
Simulation Crowd(int threads, Quality quality) {
  Simulation simulation({});
  const auto body = std::make_shared<Body>(MakeBody({}));
  std::array<Entrance, 4> entrances;
  for (int i = 0; i < 4; ++i) {
    entrances[i] = {.character = {.id = i, .name = Text("c", i), .body = body},
                    .start = {.position = {1.6 * i * i, 0.2 * i, 0.0}}};
  }
  simulation.Add(entrances);
  simulation.minds().crew().Resize(threads);
  simulation.world().SetQuality(quality);
  simulation.world().SetIntents(0, {.move = {.forward = 1.5}});
  Intents limp;
  limp.limp = true;
  simulation.world().SetIntents(2, limp);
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
    EXPECT_EQ(Hash(one.Save()), Hash(three.Save()));
  }
}

TEST(Groups, AllocateNothingWhileTheyStayAsTheyAre) {
  Simulation simulation = Crowd(2, Quality::kHigh);
  simulation.world().SetIntents(0, {.move = {.forward = -0.5}});
  simulation.Advance(10);
  const long before = thew_allocation_count();
  simulation.Advance(2 * kTicksPerParting);
  EXPECT_EQ(thew_allocation_count(), before);
}

}  // namespace
}  // namespace thew
