#include "search/practice/practice.h"

#include "bindings/shared.h"
#include "bindings/skills.h"
#include "search/athlete/athlete_practice.h"

namespace thew::python {
namespace {

using search::AthleteConfig;
using search::EnvConfig;
using search::PpoConfig;

/// The first character of each simulation, and the states in which it has been seen.
using Bodies = std::vector<std::pair<Shared*, std::vector<search::StartState>>>;

/// A practice with its threads.
template <class Practice>
struct Session {
  template <class... Arguments>
  explicit Session(int threads, Arguments&&... arguments)
      : pool(threads), practice(std::forward<Arguments>(arguments)..., pool) {}

  ThreadPool pool;
  Practice practice;
  std::atomic_flag busy;
};
using CostSession = Session<search::Practice>;
using AthleteSession = Session<search::AthletePractice>;

/// pybind11 has no holder of a constant.
struct HeldRosters {
  std::shared_ptr<const search::Rosters> rosters;
};

const world::World& WorldOfSample(Shared* shared) {
  Require(shared != nullptr && !shared->simulation.world().scene().characters.empty(),
          "practice needs a body");
  return shared->simulation.world();
}

search::StartState StartStateIn(Shared* shared, int start) {
  const world::World& world = WorldOfSample(shared);
  const Lease lease(shared->busy);
  Require(start >= 0 && start < EnvConfig::kStartCount, "there is no such start");
  return search::StartStateOf(static_cast<EnvConfig::Start>(start),
                              *world.scene().characters[0].body, world.Perceive(0));
}

std::vector<search::BodySample> SamplesOf(const Bodies& bodies) {
  std::vector<search::BodySample> samples;
  for (const auto& [shared, states] : bodies) {
    const world::World& world = WorldOfSample(shared);
    const Lease lease(shared->busy);
    samples.push_back({world.scene().characters[0].body, world.Perceive(0).held, states});
  }
  return samples;
}

void BindCostPractice(py::module_& module) {
  using Shares = std::array<double, EnvConfig::kStartCount>;
  py::class_<EnvConfig>(module, "EnvConfig")
      .def(py::init([](const Shares& shares, const Shares& seconds, double harness, double variety,
                       double softness, int stride, const std::optional<HeldSkill>& aids) {
        return EnvConfig{
            shares, seconds, harness, variety, softness, stride, aids ? aids->skill : nullptr};
      }));
  py::class_<search::StartState>(module, "StartState").def(py::init(&StartStateIn));
  py::class_<CostSession>(module, "Practice")
      .def(py::init([](const py::bytes& checkpoint, const Bodies& bodies, const EnvConfig& config,
                       std::uint64_t seed, int threads) {
        const std::vector<search::BodySample> samples = SamplesOf(bodies);
        auto resumed = search::Checkpoint::In(planning::Unpacked(std::string_view(checkpoint)));
        const GilRelease release;
        return std::make_unique<CostSession>(threads, std::move(resumed), samples, config, seed);
      }))
      .def("iterate",
           [](CostSession& session, double done) {
             const Lease lease(session.busy);
             const GilRelease release;
             const search::IterationLog log =
                 session.practice.Iterate(std::clamp(done, 0.0, 1.0), session.pool);
             return std::tuple(log.success, log.harness, log.terms);
           })
      .def("checkpoint", [](CostSession& session, const std::string& notes) {
        const Lease lease(session.busy);
        return BytesOf(session.practice.checkpoint().ToTensors(), notes);
      });
  module.def("new_checkpoint", [](const HeldSkill& task, const std::optional<HeldSkill>& base,
                                  double harness, std::uint64_t seed, const std::string& notes) {
    const planning::SkillSpec* first = base ? &base->spec() : nullptr;
    return BytesOf(search::Checkpoint::For(task.spec(), first, harness, seed).ToTensors(), notes);
  });
}

void BindConfigs(py::module_& module) {
#define THEW_FIELD(Config, name) def_readwrite(#name, &Config::name)
  py::class_<PpoConfig>(module, "PpoConfig")
      .def(py::init())
      .THEW_FIELD(PpoConfig, steps)
      .THEW_FIELD(PpoConfig, minibatch)
      .THEW_FIELD(PpoConfig, shards)
      .THEW_FIELD(PpoConfig, epochs)
      .THEW_FIELD(PpoConfig, critic_epochs)
      .THEW_FIELD(PpoConfig, discount)
      .THEW_FIELD(PpoConfig, trace_decay)
      .THEW_FIELD(PpoConfig, value_trace_decay)
      .THEW_FIELD(PpoConfig, failure_penalty)
      .THEW_FIELD(PpoConfig, lowest_value)
      .THEW_FIELD(PpoConfig, highest_value)
      .THEW_FIELD(PpoConfig, largest_value_error)
      .THEW_FIELD(PpoConfig, advantage_bands)
      .THEW_FIELD(PpoConfig, advantage_squash)
      .THEW_FIELD(PpoConfig, largest_advantage)
      .THEW_FIELD(PpoConfig, clip)
      .THEW_FIELD(PpoConfig, desired_kl)
      .THEW_FIELD(PpoConfig, kl_adaptation)
      .THEW_FIELD(PpoConfig, critic_rate)
      .THEW_FIELD(PpoConfig, least_std)
      .THEW_FIELD(PpoConfig, most_std)
      .THEW_FIELD(PpoConfig, std_rate)
      .THEW_FIELD(PpoConfig, entropy_bonus)
      .THEW_FIELD(PpoConfig, easy_action)
      .THEW_FIELD(PpoConfig, whiten_every);
  py::class_<AthleteConfig>(module, "AthleteConfig")
      .def(py::init())
      .THEW_FIELD(AthleteConfig, weights)
      .THEW_FIELD(AthleteConfig, top_speed)
      .THEW_FIELD(AthleteConfig, sidestep)
      .THEW_FIELD(AthleteConfig, turn)
      .THEW_FIELD(AthleteConfig, push)
      .THEW_FIELD(AthleteConfig, roughness)
      .THEW_FIELD(AthleteConfig, slippery)
      .THEW_FIELD(AthleteConfig, jumping)
      .THEW_FIELD(AthleteConfig, crouching)
      .THEW_FIELD(AthleteConfig, leaning)
      .THEW_FIELD(AthleteConfig, lending)
      .THEW_FIELD(AthleteConfig, styled)
      .THEW_FIELD(AthleteConfig, unusual)
      .THEW_FIELD(AthleteConfig, retrying)
      .THEW_FIELD(AthleteConfig, variety)
      .THEW_FIELD(AthleteConfig, life);
#undef THEW_FIELD
}

void BindAthletePractice(py::module_& module) {
  py::class_<HeldRosters>(module, "Rosters").def(py::init([](const Bodies& bodies) {
    auto rosters = std::make_shared<search::Rosters>();
    for (const search::BodySample& sample : SamplesOf(bodies))
      (*rosters)[sample.body->wings.empty() ? 0 : 1].Add(sample);
    return HeldRosters{rosters};
  }));
  py::class_<AthleteSession>(module, "AthletePractice")
      .def(py::init([](const py::bytes& checkpoint, const HeldRosters& held,
                       const AthleteConfig& config, int envs, std::uint64_t seed, int threads) {
        return std::make_unique<AthleteSession>(
            threads, search::AthleteIn(planning::Unpacked(std::string_view(checkpoint))),
            held.rosters, config, envs, Noise(seed));
      }))
      .def_property_readonly("rate",
                             [](AthleteSession& session) {
                               const Lease lease(session.busy);
                               return session.practice.agent().rate;
                             })
      .def("iterate",
           [](AthleteSession& session, AthleteConfig config, PpoConfig ppo) {
             const Lease lease(session.busy);
             const GilRelease release;
             return session.practice.Iterate(config, ppo, session.pool);
           })
      .def("play",
           [](AthleteSession& session, int steps) {
             const Lease lease(session.busy);
             const GilRelease release;
             return session.practice.Play(steps, session.pool);
           })
      .def("checkpoint", [](AthleteSession& session, const std::string& notes) {
        const Lease lease(session.busy);
        return BytesOf(search::TensorsOf(session.practice.agent()), notes);
      });
  module.attr("ATHLETE_TERMS") = planning::athlete::kTermNames;
  module
      .def("new_athlete",
           [](std::uint64_t seed) {
             return BytesOf(search::TensorsOf(search::NewAthlete(seed)), "");
           })
      .def("athlete_notes", [](const py::bytes& checkpoint) {
        const planning::Tensors tensors = planning::Unpacked(std::string_view(checkpoint));
        search::AthleteIn(tensors);
        return tensors.TextOf("notes");
      });
}

}  // namespace

void BindPractice(py::module_& module) {
  BindCostPractice(module);
  BindConfigs(module);
  BindAthletePractice(module);
}

}  // namespace thew::python
