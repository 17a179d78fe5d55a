#include <gtest/gtest.h>

#include "control/abilities/jump.h"
#include "helpers.h"
#include "planning/athlete/gait.h"
#include "planning/cost_builder.h"
#include "planning/performer.h"
#include "planning/skill_file.h"
#include "search/athlete/athlete_env.h"
#include "search/practice/starts.h"
#include "thew/cost.h"

namespace thew {
namespace {

using planning::FieldOf;
using planning::kLayout;

std::vector<search::BodySample> Samples(double wingspan) {
  std::mt19937 random(3);
  std::vector<search::BodySample> samples;
  for (int i = 0; i < 3; ++i) {
    body::Build build = RandomBuild(random);
    build.wingspan = wingspan;
    samples.push_back({std::make_shared<body::Body>(body::MakeBody(build))});
    if (i == 0) continue;
    static const equipment::Hilt hilt{.tip = 1.0, .butt = -0.2};
    samples.back().held[i % 2] = {.role = equipment::Hand::Role::kLeads,
                                  .hilt = &hilt,
                                  .load = {.link = samples.back().body->arms[i % 2].hand,
                                           .mass = 1.5,
                                           .com = {0.2, 0.0, 0.0},
                                           .inertia = Vec3(0.002, 0.13, 0.13).asDiagonal()}};
  }
  return samples;
}

/// The states of some different bodies, after they have sprawled for a while with the floor's
/// skill.
std::vector<float> Sprawled(const planning::Kernel& kernel, double wingspan, int first_lane) {
  constexpr int kWorlds = 5;
  const std::vector<search::BodySample> samples = Samples(wingspan);
  const planning::Skill& skill = *planning::Shipped().floor;
  const planning::BoundSkill& bound = skill.For(*samples[0].body);
  search::Rng rng(Noise(1));
  search::Starts starts(samples, skill.spec().cost, {.shares = {1.0, 2.0, 2.0, 0.0, 0.0}}, rng);
  planning::Batch batch(starts.topology(), first_lane + kWorlds, kernel);
  planning::World<float> world{};
  for (int i = 0; i < kWorlds; ++i) {
    starts.Draw(rng, world);
    for (int lane = i == 0 ? 0 : first_lane + i; lane < batch.size(); ++lane)
      batch.Set(lane, FieldOf(kLayout), world);
  }
  planning::LaneMemory registers = bound.program().MakeRegisters(kernel.width);
  std::vector<planning::Halves> values = skill.spec().policy.MakeValues(kernel.width);
  for (int pack = 0; pack < batch.pack_count(); ++pack) {
    for (int decision = 0; decision < 6; ++decision) {
      batch.Advance(pack, {.passes = 2}, 16);
      batch.Run(pack, bound.program().instructions(), registers);
      for (int lane = 0; lane < kernel.width; ++lane)
        bound.Observe({registers.data() + lane, kernel.width},
                      {&values[0][0](lane, 0), &values[0][1](lane, 0)});
      skill.spec().policy.Forward(values);
      bound.Act({values.back()[0].data(), values.back()[1].data()}, batch.PackAt(pack),
                kernel.width);
    }
  }
  std::vector<float> angles;
  for (int i = 0; i < kWorlds; ++i)
    std::ranges::copy(batch.Get(first_lane + i, FieldOf(kLayout.state.angles)),
                      std::back_inserter(angles));
  return angles;
}

TEST(PlanningModel, EveryWidthAndEveryLaneGiveTheSameBits) {
  for (const double wingspan : {0.0, 6.0}) {
    const std::vector<float> scalar = Sprawled(planning::Kernels().front(), wingspan, 0);
    for (const planning::Kernel& kernel : planning::Kernels().subspan(1))
      EXPECT_EQ(Sprawled(kernel, wingspan, kernel.width - 2), scalar) << kernel.width;
  }
}

/// The rewards and the last observations of the athlete, in episodes of every kind.
std::vector<float> Practised(const planning::Kernel& kernel, bool is_rough) {
  sim::Simulation simulation = Standing();
  const world::World& world = simulation.world();
  search::Roster roster;
  roster.Add({.body = world.scene().characters[0].body,
              .start_states = {search::StartStateOf(search::EnvConfig::kStanding, world.BodyOf(0),
                                                    world.Perceive(0))}});
  search::AthleteConfig config{.top_speed = 7.0,
                               .push = 2.0,
                               .roughness = 1.0,
                               .slippery = 0.5,
                               .jumping = 0.5,
                               .leaning = 0.5,
                               .lending = 0.5,
                               .styled = 0.5,
                               .unusual = 0.3,
                               .variety = 1.0,
                               .life = 0.5};
  config.weights.fill(1.0);
  search::AthleteEnv env(roster, config, is_rough, Noise(1), kernel);
  const planning::Network& policy = planning::athlete::ShippedGait().policy;
  std::vector<planning::Halves> values = policy.MakeValues(search::VecEnv::kWorlds);
  std::array<search::VecEnv::Outcome, search::VecEnv::kWorlds> outcomes;
  std::vector<float> numbers;
  for (int step = 0; step < 6; ++step) {
    values.front() = env.observations();
    policy.Forward(values);
    env.Step(values.back(), values.back(), outcomes);
    for (const search::VecEnv::Outcome& outcome : outcomes) numbers.push_back(outcome.reward);
  }
  for (const planning::Rows& half : env.observations())
    numbers.insert(numbers.end(), half.data(), half.data() + half.size());
  return numbers;
}

TEST(Athlete, EveryWidthPractisesAlike) {
  for (const bool is_rough : {false, true}) {
    const std::vector<float> scalar = Practised(planning::Kernels().front(), is_rough);
    for (const planning::Kernel& kernel : planning::Kernels().subspan(1))
      EXPECT_EQ(Practised(kernel, is_rough), scalar) << kernel.width;
  }
}

TEST(Athlete, EveryBodyHasItsAxesAndLinksWhereItsTaskLooks) {
  namespace athlete = planning::athlete;
  for (const double wingspan : {0.0, 6.0}) {
    const body::Body body = body::MakeBody({.wingspan = wingspan});
    const planning::Topology topology = planning::TopologyOf(body);
    const auto name = [&](int axis) { return body.skeleton.axes[axis].name; };
    EXPECT_EQ(name(athlete::kChest), "chest_flex");
    EXPECT_EQ(name(athlete::kNeck + 3), "head_twist");
    EXPECT_EQ(name(athlete::kArms[kRight] + athlete::kElbow), "elbow_r");
    EXPECT_EQ(name(topology.axis_count - 2 * athlete::kLegAxes + athlete::kAnkle), "ankle_l");
    EXPECT_EQ(topology.link_of[body.legs[kRight].foot],
              topology.link_count - athlete::kLegLinks + athlete::kFoot);
    EXPECT_EQ(topology.link_of[body.head], topology.chest + 2);
  }
}

TEST(PlanningModel, EveryWidthMultipliesAlike) {
  std::mt19937 random(2);
  const Eigen::VectorXf left = RandomVector(random, 7 * 144, 1.0).cast<float>();
  const Eigen::VectorXf right = RandomVector(random, 144 * 128, 1.0).cast<float>();
  for (const bool is_fused : {false, true}) {
    std::vector<planning::Rows> results;
    for (const planning::Kernel& kernel : planning::Kernels()) {
      float* result = results.emplace_back(7, 128).data();
      kernel.multiply({left.data(), 144, 1, right.data(), result, 7, 144, 128, is_fused});
      EXPECT_EQ(results.back(), results.front());
    }
    EXPECT_NEAR(results[0](6, 127), left.tail(144).dot(right(Eigen::seqN(127, 144, 128))), 1e-4);
  }
}

TEST(PlanningModel, EveryWidthRoundsAFusedSumOnce) {
  // The sum falls just short of a tie, which is where a double would put it.
  const float odd = 1.0F + 0x1p-23F;
  const std::array left{1.0F, 1.0F + 0x1p-15F};
  planning::Rows right(2, 16);
  right.row(0).fill(odd);
  right.row(1).fill(0x1p-24F - 0x1p-39F);
  right.rightCols(8) *= -1.0F;
  for (const planning::Kernel& kernel : planning::Kernels()) {
    std::array<float, 16> result{};
    kernel.multiply({left.data(), 2, 1, right.data(), result.data(), 1, 2, 16, true});
    EXPECT_EQ(result.front(), odd) << kernel.width;
    EXPECT_EQ(result.back(), -odd) << kernel.width;
  }
}

// Both run the same excitations for one action, from many instants of a run and a jump.
TEST(PlanningModel, ReadsEachQuantityOfACostAsTheWorldDoes) {
  const std::vector<std::pair<std::string, std::string>> quantities{
      {"position", "head"},    {"velocity", "shin_l"},   {"spin", "thigh_l"},  {"x", "pelvis"},
      {"y", "pelvis"},         {"z", "foot_l"},          {"height", "foot_l"}, {"load", "foot_l"},
      {"impact", "foot_l"},    {"grip", "right"},        {"angle", "knee_l"},  {"limits", "knee_l"},
      {"speed", "hip_flex_l"}, {"exertion", "knee_l"},   {"tip", "right"},     {"com", ""},
      {"com_velocity", ""},    {"angular_momentum", ""}, {"mass", ""},         {"stature", ""},
      {"hip_height", ""},      {"standing", ""},         {"fallen", ""}};
  planning::CostBuilder builder;
  std::vector<planning::Node> nodes;
  std::vector<std::string> names;
  for (const auto& [quantity, part] : quantities) {
    for (const planning::Node node : builder.Read(quantity, part)) {
      nodes.push_back(node);
      names.push_back(quantity);
    }
  }
  builder.Stand(builder.Constant(1.0));
  const auto cost = builder.Finish("all", false, false);

  sim::CharacterDef armed = Person("ada");
  armed.equipment[kRight] = Sword("ada/weapon");
  sim::Simulation simulation = Staged({armed});
  world::World& real = simulation.world();
  const body::Body& body = real.BodyOf(0);
  const auto model = planning::ModelOf(real.scene().characters[0].body);
  const planning::Program program(cost->spec().cost.formula, nodes, body, model->topology);
  planning::LaneMemory registers = program.MakeRegisters(1);
  planning::Batch batch(model->topology, 1, planning::Kernels().front());
  const auto imagine = [&] {
    planning::World<float> world{};
    planning::Imagine({body, *model, real.Perceive(0), {}, planning::kPractisedLag}, model->params,
                      {}, Vec3::Zero(), world);
    return world;
  };
  const auto read = [&](const planning::World<float>& world, int steps) {
    batch.Fill(0, world);
    batch.Advance(0, {.passes = 2, .reflex = false}, steps);
    batch.Run(0, program.instructions(), registers);
    Vector values(nodes.size());
    for (int i = 0; i < values.size(); ++i) values[i] = registers.data()[program.register_of(i)];
    return values;
  };

  std::map<std::string, Vec2> sums;  // Of the errors, and of the sizes.
  for (const std::string& name : names) sums[name].setZero();
  real.SetIntents(0, control::Intents(control::Move{1.5}));
  for (int instant = 0; instant < 60; ++instant) {
    if (instant == 35) real.SetIntents(0, control::Intents(control::Jump{}));
    simulation.Advance(14);
    const sim::Savepoint before = simulation.Mark();
    const Vector imagined = read(imagine(), 16);
    const Vector excitation = real.Perceive(0).muscles.excitation;
    real.SetExcitation(0, &excitation);
    planning::Felt felt;
    felt.Add(body, model->topology, real.Perceive(0));
    felt.Take();
    for (int tick = 0; tick < 16; ++tick) {
      simulation.Advance(1);
      felt.Add(body, model->topology, real.Perceive(0));
    }
    planning::World<float> after = imagine();
    after.readings.means = felt.Take();
    const Vector actual = read(after, 0);
    for (int i = 0; i < actual.size(); ++i)
      sums[names[i]] += Vec2(actual[i] - imagined[i], actual[i]).cwiseAbs();
    simulation.Restore(before);
  }
  for (const auto& [name, sum] : sums) {
    const bool is_of_contact =
        name == "load" || name == "impact" || name == "grip" || name == "standing";
    EXPECT_LE(sum[0], (is_of_contact ? 0.5 : 0.15) * sum[1]) << name;
  }
}

TEST(PlanningModel, FollowsTheWorldThroughHalfASecondOfWalking) {
  sim::Simulation simulation = Standing();
  world::World& real = simulation.world();
  real.SetIntents(0, control::Intents(control::Move{1.2}));
  simulation.Advance(500);
  const auto model = planning::ModelOf(real.scene().characters[0].body);
  planning::World<float> start{};
  planning::Imagine({real.BodyOf(0), *model, real.Perceive(0), {}, planning::kPractisedLag},
                    model->params, {}, Vec3::Zero(), start);
  planning::Batch batch(model->topology, 1, planning::Kernels().front());
  batch.Fill(0, start);
  for (int tick = 0; tick < 120; ++tick) {
    simulation.Advance(1);
    std::ranges::transform(real.Perceive(0).muscles.excitation, start.state.excitation.begin(),
                           [](double each) { return static_cast<float>(each); });
    batch.Set(0, FieldOf(kLayout.state.excitation), start.state.excitation);
    batch.Advance(0, {.passes = 2, .reflex = false}, 1);
  }
  EXPECT_LT((planning::ToVec3(batch.Get(0, FieldOf(kLayout.state.place))) -
             real.Perceive(0).model.origin())
                .norm(),
            0.03);
}

TEST(PlanningModel, AGripBearsItsWeaponAndABladeIsPushedOutOfItsWielder) {
  const std::vector<search::BodySample> samples = Samples(0.0);
  search::Rng rng(Noise(1));
  search::Starts starts({samples[1]}, {}, {.variety = 0.0}, rng);
  planning::World<float> world{};
  starts.Draw(rng, world);
  planning::Batch batch(starts.topology(), 1, planning::Kernels().front());
  const int hand = starts.topology().hands[kRight];
  const auto loads = [&](const planning::Triple<float>& along) {
    world.body.weapons[kRight].shape = {{}, along, 0.015F};
    batch.Fill(0, world);
    batch.Advance(0, {.dt = static_cast<float>(planning::kTick)}, 4);
    return batch.Get(0, FieldOf(kLayout.readings.means.grip_loads));
  };
  const std::array<float, 2> free = loads({0.01F, 0.0F, 0.0F});
  EXPECT_EQ(free[kLeft], 0.0F);
  EXPECT_GT(free[kRight], 0.0F);
  EXPECT_LT(free[kRight], 0.1F);

  const auto pose = batch.Get(0, FieldOf(kLayout.readings.links[hand]));
  const Vec3 to_hips = Vec3(0.05, 0.0, 0.0) - planning::ToVec3(pose.origin);
  Vec3 through;
  for (int k = 0; k < 3; ++k) through[k] = 2.0 * to_hips.dot(planning::ToVec3(pose.axes[k]));
  EXPECT_GT(loads(planning::ToTriple(through))[kRight], 2.0F * free[kRight]);
}

TEST(Skill, NoDamagedFileIsMoreThanAnError) {
  const std::string whole(planning::ShippedFile("floor.skill"));
  const body::Body body = body::MakeBody({});
  std::mt19937 random(5);
  int refused = 0;
  for (int trial = 0; trial < 120; ++trial) {
    std::string bytes = whole.substr(0, trial % 8 == 0 ? random() % whole.size() : whole.size());
    bytes[random() % std::min(bytes.size(), whole.find("data_offsets") + 2)] =
        static_cast<char>('0' + random() % 64);
    try {
      planning::Skill::Of(planning::SpecIn(planning::Unpacked(bytes)))->For(body);
    } catch (const std::invalid_argument&) {
      ++refused;
    }
  }
  EXPECT_GT(refused, 30);  // Damage to the notes leaves a valid file.
}

TEST(Skill, AGameWritesACostAndPursuesItWithNoAllocationOnAnyThreads) {
  game::Body body;
  body.Want("high", {2.3 - body.Read("position", "hand_r")[2]}, 4.0);
  body.Stand();
  const game::Skill cost = body.Cost("reach");
  EXPECT_THROW(static_cast<void>(body.Read("position", "paw")), std::invalid_argument);

  std::vector<std::uint64_t> hashes;
  for (const int threads : {1, 3}) {
    game::Simulation simulation;
    simulation.SetThreads(threads);
    const int ada = simulation.Add({.name = "ada", .controller = {{"pursuit_budget", 32.0}}});
    EXPECT_THROW(simulation.Intend(ada, game::Perform{cost}), std::invalid_argument);
    simulation.Intend(ada, game::Pursue{cost});
    for (int tick = 0; tick < 5; ++tick) simulation.Step();
    const long before = thew_allocation_count();
    for (int tick = 0; tick < 12; ++tick) simulation.Step();
    EXPECT_EQ(thew_allocation_count() - before, 0);
    hashes.push_back(simulation.Hash());
  }
  EXPECT_EQ(hashes[0], hashes[1]);
}

TEST(Skill, ASnapshotAndALogKeepOneAlive) {
  planning::SkillSpec spec = planning::Shipped().floor->spec();
  spec.name = "another";  // So that it is not the one that Thew holds.
  const std::string bytes = planning::Packed(planning::TensorsOf(spec));
  game::Simulation simulation;
  const int ada = simulation.Add({.name = "ada"});
  const game::Snapshot start = simulation.Save();
  simulation.StartLog();
  simulation.Intend(ada, game::Perform{game::Skill::FromBytes(bytes)});
  for (int tick = 0; tick < 20; ++tick) simulation.Step();
  const std::uint64_t hash = simulation.Hash();
  std::optional<game::Snapshot> during;
  {
    const std::vector<game::Command> log = simulation.TakeLog();
    simulation.Restore(start);
    game::Simulation again(start);
    again.Replay(log, 20);
    during = again.Save();
  }
  EXPECT_EQ(game::Simulation(*during).Hash(), hash);
}

}  // namespace
}  // namespace thew
