#include <gtest/gtest.h>
#include <pthread.h>

#include <atomic>
#include <cmath>
#include <functional>
#include <limits>
#include <locale>
#include <thread>

#include "control/abilities/posture.h"
#include "helpers.h"
#include "thew/cost.h"

namespace thew {
namespace {

void Play(game::Simulation& simulation, double seconds) {
  for (auto ticks = std::lround(seconds / game::kTick); ticks > 0; --ticks) simulation.Step();
}

double Reading(const game::Simulation& simulation, int id, std::string_view channel, int at = 0) {
  std::vector<double> values;
  simulation.Read(id, channel, values);
  return values.at(at);
}

TEST(Library, GivesTheBitsOfTheCore) {
  sim::Simulation core = Standing({.mass = 90.0});
  core.world().SetIntents(
      0, control::Intents(control::Move{1.0, 0.1, 0.2}, control::Posture{0.1, 0.05, 0.02, 0.03}));
  core.Advance(240);

  game::Simulation simulation;
  const int ada = simulation.Add({.name = "ada", .build = {{"mass", 90.0}}});
  simulation.Intend(ada, game::Move{1.0, 0.1, 0.2});
  simulation.Intend(ada, game::Posture{0.1, 0.05, 0.02, 0.03});
  Play(simulation, 1.0);
  EXPECT_EQ(simulation.Hash(), world::Hash(core.Save().state));
  EXPECT_EQ(simulation.time(), 1.0);
}

TEST(Library, EachIntentIsHeldUntilItIsReleased) {
  game::Simulation simulation;
  const int ada = simulation.Add({.name = "ada"});
  const std::uint64_t idle = simulation.Hash();
  const auto check = [&](const auto& intent, game::Intent kind) {
    simulation.Intend(ada, intent);
    EXPECT_NE(simulation.Hash(), idle);
    simulation.Release(ada, kind);
    EXPECT_EQ(simulation.Hash(), idle);
  };
  check(game::Move{.left = 0.3}, game::Intent::kMove);
  check(game::Fly{}, game::Intent::kFly);
  check(game::Posture{.twist = 0.2}, game::Intent::kPosture);
  check(game::Jump{}, game::Intent::kJump);
  check(game::Face{{0.0, 5.0, 0.0}}, game::Intent::kFace);
  check(game::Look{{0.0, 5.0, 0.0}}, game::Intent::kLook);
  check(game::Limp{}, game::Intent::kLimp);
  check(game::Reach{"left", "ada/head"}, game::Intent::kReach);
  check(game::Step{.foot = "foot_l", .place = {0.3, 0.1}}, game::Intent::kStep);
  check(game::Guard{"left"}, game::Intent::kGuard);
  check(game::Evade{"back"}, game::Intent::kEvade);
  check(game::Roll{0.5}, game::Intent::kRoll);
}

TEST(Library, AGamesOwnThreadsGiveTheSameBits) {
  std::atomic<int> calls = 0;
  const auto on_new_threads = [&](int count, const std::function<void(int)>& task) {
    std::vector<std::jthread> threads;
    for (int i = count - 1; i >= 0; --i) threads.emplace_back(task, i);
    ++calls;
  };
  const auto play = [&](bool lends) {
    game::Simulation simulation({.characters = {{.name = "ada"},
                                                {.name = "bob", .position = {0.0, 9.0, 0.0}},
                                                {.name = "eve", .position = {9.0, 0.0, 0.0}}}});
    if (lends) simulation.SetThreads(2, on_new_threads);
    simulation.Intend(simulation.Find("bob"), game::Move{.forward = 1.0});
    Play(simulation, 0.2);
    return simulation.Hash();
  };
  EXPECT_EQ(play(true), play(false));
  EXPECT_GE(calls, 48);
}

TEST(Library, AGamesExcitationsReplaceTheControllersOrAddToThem) {
  game::Simulation simulation;
  const int ada = simulation.Add({.name = "ada"});
  const game::Snapshot start = simulation.Save();
  const auto excitation = [&](const auto& give) {
    simulation.Restore(start);
    give();
    simulation.Step();
    return Reading(simulation, ada, "excitation", 5);
  };
  const std::vector values(simulation.MuscleNames(ada).size(), 0.25);
  EXPECT_EQ(excitation([&] { simulation.Excite(ada, values); }), 0.25);
  EXPECT_NEAR(excitation([&] { simulation.Correct(ada, values); }), excitation([] {}) + 0.25,
              1e-12);
}

TEST(Library, ALogReplaysChangesOfTheCast) {
  game::Simulation simulation({.characters = {{.name = "ada", .weapon = "mace"}}});
  const game::Snapshot start = simulation.Save();
  simulation.StartLog();
  const int ada = simulation.Find("ada");
  const int ball = simulation.AddProp(
      {.name = "ball", .parts = {{.shape = "sphere", .radius = 0.1}}, .position = {2.0, 0.0}});
  simulation.Intend(ada, game::Look{"ball"}, game::Move{.forward = 0.5});
  Play(simulation, 0.1);
  simulation.Remove(ball);
  simulation.SetGains(ada, "novice");
  simulation.SetObjectives(
      ada, std::array{game::Objective(game::PointObjective{"weapon", {0.5, 0.0, 1.5}})});
  Play(simulation, 0.1);
  game::Simulation other(start);
  other.Replay(simulation.TakeLog(), simulation.tick());
  EXPECT_EQ(other.Hash(), simulation.Hash());
}

TEST(Library, ASnapshotContinuesAcrossARemovalAndTakesBackItsIds) {
  game::Simulation simulation({.ground = {{"friction", 0.6}}, .seed = 3});
  const int ada = simulation.Add({.name = "ada"});
  const int bob = simulation.Add({.name = "bob", .position = {2.0, 0.0, 0.0}});
  simulation.Push(ada, "spine_upper", {250.0, 0.0, 0.0}, 0.2);
  Play(simulation, 0.3);
  EXPECT_GT(Reading(simulation, ada, "com_velocity"), 0.2);
  const game::Snapshot snapshot = simulation.Save();
  Play(simulation, 0.3);
  const std::uint64_t expected = simulation.Hash();

  simulation.Remove(bob);
  const int cat = simulation.Add({.name = "cat", .position = {0.0, 3.0, 0.0}});
  simulation.Restore(snapshot);
  game::Simulation other(snapshot);
  for (game::Simulation* each : {&simulation, &other}) {
    Play(*each, 0.3);
    EXPECT_EQ(each->Hash(), expected);
  }
  EXPECT_EQ(simulation.Add({.name = "dan", .position = {0.0, 3.0, 0.0}}), cat);
  EXPECT_THROW(game::Simulation().Restore(snapshot), std::invalid_argument);
}

TEST(Library, EqualHashesHaveEqualIdsToGive) {
  const game::CharacterDef bob{.name = "bob", .position = {3.0, 0.0, 0.0}};
  game::Simulation server({.characters = {{.name = "ada"}}});
  game::Simulation client(server.Save());
  const game::Snapshot confirmed = client.Save();
  client.Remove(client.Add(bob));
  EXPECT_NE(client.Hash(), server.Hash());
  client.Restore(confirmed);
  EXPECT_EQ(client.Add(bob), server.Add(bob));
  EXPECT_EQ(client.Hash(), server.Hash());
}

TEST(Library, AReplayAppliesEachCommandOnceFromAnyPointOfATick) {
  game::Simulation simulation({.characters = {{.name = "ada"}}});
  simulation.StartLog();
  std::vector saved{simulation.Save()};
  for (const double force : {80.0, -30.0}) {
    simulation.Push(0, "spine_upper", {0.0, force, 0.0}, 0.1);
    saved.push_back(simulation.Save());
  }
  Play(simulation, 0.05);
  const std::uint64_t expected = simulation.Hash();
  const std::vector<game::Command> log = simulation.TakeLog();
  for (const game::Snapshot& snapshot : saved) {
    simulation.Restore(snapshot);
    simulation.Replay(log, 12);
    EXPECT_EQ(simulation.Hash(), expected);
  }
  EXPECT_TRUE(simulation.TakeLog().empty());
}

TEST(Library, NoLocaleChangesABit) {
  struct German : std::numpunct<char> {
    [[nodiscard]] char do_decimal_point() const override { return ','; }
    [[nodiscard]] char do_thousands_sep() const override { return '.'; }
    [[nodiscard]] std::string do_grouping() const override { return "\3"; }
  };
  const auto play = [] {
    game::Simulation simulation(
        {.characters = {{.name = "ada", .build = {{"mass", 71.25}}}},
         .things = {game::ModelDef{
             "ball",
             R"(<mujoco><worldbody><body><freejoint/><geom size="0.125"/></body></worldbody></mujoco>)",
             {2.0, 0.0, 1.0}}}});
    game::Body body;
    body.Stand();
    simulation.Intend(0, game::Pursue{body.Cost("stand")});
    Play(simulation, 0.02);
    return simulation.Hash();
  };
  const std::locale before = std::locale::global(std::locale(std::locale::classic(), new German));
  std::uint64_t abroad = 0;
  EXPECT_NO_THROW(abroad = play());
  std::locale::global(before);
  EXPECT_EQ(abroad, play());
}

// The sanitizers make every frame larger.
#if !defined(__SANITIZE_ADDRESS__) && !defined(__SANITIZE_THREAD__)
TEST(Library, AJobFitsASmallStack) {
  constexpr std::ptrdiff_t kKiB = 1024;
  game::Simulation simulation(
      {.characters = {
           {.name = "ada"},
           {.name = "bob", .position = {0.0, 9.0, 0.0}, .armour = "cuirass"},
           {.name = "cat", .position = {9.0, 0.0, 0.0}, .weapon = "longsword"},
           {.name = "dan", .position = {11.0, 0.0, 0.0}, .facing = 3.14, .weapon = "longsword"}}});
  std::vector stack(4096 * kKiB, 'x');
  simulation.SetThreads(2, [&](int count, const std::function<void(int)>& task) {
    std::function work = [&] {
      for (int i = 0; i < count; ++i) task(i);
    };
    pthread_attr_t attributes;
    pthread_attr_init(&attributes);
    pthread_attr_setstack(&attributes, stack.data(), stack.size());
    pthread_t worker{};
    const auto run = [](void* job) { return (*static_cast<decltype(work)*>(job))(), job; };
    pthread_create(&worker, &attributes, run, &work);
    pthread_join(worker, nullptr);
  });
  game::Body body;
  body.Stand();
  simulation.Intend(0, game::Pursue{body.Cost("stand")});
  simulation.Intend(1, game::Move{.forward = 2.0});
  simulation.Intend(2, game::Fight{"dan"});
  simulation.Intend(3, game::Fight{"cat"});
  Play(simulation, 1.0);
  EXPECT_LT(stack.end() - std::ranges::find_if(stack, [](char c) { return c != 'x'; }), 128 * kKiB);
}
#endif

TEST(Library, WhatIsTooLargeIsRefusedBeforeItIsParsed) {
  game::Preset build;
  for (int part = 0; part < 200'000; ++part) build.toml += "a.";
  build.toml += "a = 1";
  EXPECT_THROW(game::Simulation().Add({.name = "ada", .build = build}), std::invalid_argument);
  for (const std::string count : {"6000", "+6e3", "&#54;000"}) {
    const game::ModelDef row{"row", "<mujoco><!-- > --><worldbody><replicate count = '" + count +
                                        "'><site/></replicate></worldbody></mujoco>"};
    EXPECT_THROW(game::Simulation({.things = {row}}), std::invalid_argument) << count;
  }
}

TEST(Library, TheShapesThatItGivesStandOnTheGround) {
  game::Simulation simulation;
  const int ada = simulation.Add({.name = "ada", .build = {{"height", 1.6}}, .facing = 1.0});
  std::vector<double> places;
  std::vector<double> orientations;
  simulation.Read(ada, "positions", places);
  simulation.Read(ada, "orientations", orientations);
  double lowest = std::numeric_limits<double>::infinity();
  double highest = 0.0;
  const std::vector<game::Segment> segments = simulation.Segments(ada);
  for (std::size_t i = 0; i < segments.size(); ++i) {
    const Quat turn(orientations[4 * i], orientations[4 * i + 1], orientations[4 * i + 2],
                    orientations[4 * i + 3]);
    for (const game::Shape& shape : segments[i].shapes) {
      for (const game::Vec3& end : {shape.from, shape.to}) {
        const double level = places[3 * i + 2] + (turn * Vec3(end.data())).z();
        lowest = std::min(lowest, level - shape.radius);
        highest = std::max(highest, level + shape.radius);
      }
    }
  }
  EXPECT_NEAR(lowest, 0.0, 0.005);
  EXPECT_NEAR(highest, 1.6, 0.03);
}

TEST(Library, ASteadyFrameAllocatesNothing) {
  game::Simulation simulation;
  const int ada = simulation.Add({.name = "ada"});
  std::vector<double> places;
  simulation.Read(ada, "positions", places);
  simulation.Step();
  int steps = 0;
  const long before = thew_allocation_count();
  for (int tick = 0; tick < 480; ++tick) {
    simulation.Intend(ada, game::Move{.forward = 1.0});
    simulation.Step();
    simulation.Read(ada, "positions", places);
    for (const game::Event& event : simulation.events()) steps += event.kind == "step" ? 1 : 0;
  }
  EXPECT_EQ(thew_allocation_count(), before);
  EXPECT_GE(steps, 2);
}

TEST(Library, BadInputIsNamedAndChangesNothing) {
  game::Simulation simulation;
  const int ada = simulation.Add({.name = "ada"});
  const std::uint64_t hash = simulation.Hash();
  std::vector<double> values;
  const game::Vec3 apart{3.0, 0.0, 0.0};
  const std::vector<std::pair<std::string, std::function<void()>>> cases{
      {"already", [&] { simulation.Add({.name = "ada", .position = apart}); }},
      {"slash", [&] { simulation.Add({.name = "a/b", .position = apart}); }},
      {"inside", [&] { simulation.Add({.name = "bob"}); }},
      {"height", [&] { simulation.Add({.name = "bob", .build = {{"height", 180.0}}}); }},
      {"hieght", [&] { simulation.Add({.name = "bob", .build = {{"hieght", 1.8}}}); }},
      {"Move", [&] { simulation.Intend(ada, game::Move{.forward = std::nan("")}); }},
      {"tail", [&] { simulation.Push(ada, "tail", apart, 0.1); }},
      {"duration", [&] { simulation.Push(ada, "head", apart, 0.0); }},
      {"mood", [&] { simulation.Read(ada, "mood", values); }},
      {"longsword",
       [&] { simulation.Add({.name = "bob", .position = apart, .weapon = "longswrod"}); }},
      {"bob", [&] { simulation.Intend(ada, game::Move{1.0}, game::Look{"bob/head"}); }},
      {"TOML", [&] { simulation.SetGains(ada, {"skilled", {}, "swing_time ="}); }},
      {"missing.toml", [&] { simulation.SetGains(ada, "missing.toml"); }},
      {"muscle", [&] { simulation.Excite(ada, std::array{0.5}); }},
      {"no longer", [&] { simulation.Remove(ada + 1); }},
      {"friction", [] { const game::Simulation other({.ground = {{"friction", -1.0}}}); }},
  };
  for (const auto& [cause, call] : cases) {
    try {
      call();
      ADD_FAILURE() << cause;
    } catch (const std::invalid_argument& error) {
      EXPECT_NE(std::string(error.what()).find(cause), std::string::npos) << error.what();
    }
  }
  EXPECT_EQ(simulation.Hash(), hash);
}

}  // namespace
}  // namespace thew
