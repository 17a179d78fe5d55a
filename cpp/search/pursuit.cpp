#include "search/pursuit.h"

#include <algorithm>
#include <cmath>
#include <numeric>

#include "control/abilities/perform.h"

namespace thew::search {
namespace {

using planning::Detour;
using planning::FieldOf;
using planning::kHalfActions;
using planning::kLayout;

static_assert(world::kTick == planning::kTick);

constexpr int kStride = 2;  ///< Ticks in a step of a rollout.
/// The last candidates of a round lie along the step that the best of the others suggest. Their
/// number is a multiple of every width.
constexpr int kAlongStep = 16;
constexpr double kFailure = 200.0;     ///< The cost of each second after one.
constexpr double kLastCounts = 3.0;    ///< For the time beyond the horizon.
constexpr double kNear = 4.0;          ///< m within which another thing may be met.
constexpr double kTrunkRadius = 0.09;  ///< Of another's stature.
constexpr double kHighestTop = 1.1;    ///< m over the ground. What starts above it is a roof.
constexpr double kSurveyStep = 0.2;    ///< m by which that level changes.

/// Other characters are two capsules each, and a prop is one. They keep the velocity that they seem
/// to have.
void AddObstacles(const sense::Percept& percept, const Vec3& origin,
                  planning::World<float>& world) {
  const Vec3 carried = percept.terrain.Floor(percept.model.origin()).velocity;
  int count = 0;
  for (const sense::Track& track : percept.vision.tracks()) {
    const Vec3 centre = percept.vision.Place(track, percept.terrain);
    if (track.holder == percept.id || (centre - percept.model.com()).norm() > kNear) continue;
    const Vec3 drift = track.drift - carried;
    const auto add = [&](const Vec3& from, const Vec3& to, double radius) {
      if (count == planning::kMostObstacles) return;
      world.around.obstacles[count++] = {
          {planning::ToTriple(from - origin - double{world.state.time} * drift),
           planning::ToTriple(to - from), static_cast<float>(radius)},
          planning::ToTriple(drift)};
    };
    if (track.kind == sense::Track::Kind::kCharacter) {
      const Vec3 hips = centre + track.parts.row(body::Body::kPelvis).transpose();
      add(hips, centre + track.parts.row(track.head).transpose(), kTrunkRadius * track.size);
      add(hips, percept.terrain.Floor(hips).plane.PointAt(hips.head<2>()),
          kTrunkRadius * track.size);
    } else {
      add(centre + track.turn * track.outline.from, centre + track.turn * track.outline.to,
          track.outline.radius);
    }
  }
}

/// A limb that is left to the solve is imagined to stay as it is. The reflex is a spring, so its
/// targets lie as far beyond the joints as gives the torques that hold the limb up now.
void LendLimbs(const control::Driving& driving, int axis_count, planning::World<float>& world) {
  for (int axis = 0; axis < axis_count; ++axis) {
    if (driving.weights[axis] > 0.0) continue;
    auto& joint = world.body.axes[axis];
    joint.lent = 1.0F;
    const float stretch =
        world.readings.means.torques[axis] / std::max(joint.reflex_stiffness, 1e-3F);
    world.state.targets[axis] = world.state.aims[axis] = world.state.angles[axis] + stretch;
  }
}

}  // namespace

void Pursuit::Fit(const std::shared_ptr<const body::Body>& body, const planning::Skill& skill,
                  int threads) {
  if (body != body_ || skill.id() != skill_) benches_.clear();
  if (body != body_) {
    model_ = planning::ModelOf(body);
    physique_ = planning::ParamsOf(*body, kStride * planning::kTick);
  }
  body_ = body;
  skill_ = skill.id();
  const int width = planning::Kernels().back().width;
  while (std::ssize(benches_) < threads)
    benches_.push_back({{model_->topology, width},
                        skill.For(*body).program().MakeRegisters(width),
                        skill.spec().policy.MakeValues(width)});
}

/// The map is of the ground as it looked at the last whole second, so a restore finds the same one.
/// Ground that moves would have left it, so that is taken for a plane.
const planning::HeightMap* Pursuit::MapAround(const world::World& world,
                                              const sense::Percept& percept, const Vec3& origin) {
  const Vec3& hips = percept.model.origin();
  const physics::Spot ground = percept.terrain.Floor(hips);
  if (percept.terrain.open() || !ground.velocity.isZero(0.0)) return nullptr;
  const double highest = std::min(ground.plane.LevelAt(hips.head<2>()) + kHighestTop,
                                  percept.terrain.Ceiling(hips) - kSurveyStep / 4);
  const double level = kSurveyStep * std::floor(highest / kSurveyStep);
  const std::tuple wanted(world.scene().environment.terrain, origin,
                          std::floor(world.state().time()), level);
  const sense::TerrainQuery terrain(*std::get<0>(wanted), std::get<2>(wanted));
  if (!map_) map_ = std::make_unique<planning::HeightMap>();
  if (mapped_ != wanted) planning::Survey(terrain, {}, origin, level, *map_);
  mapped_ = wanted;
  return map_.get();
}

void Pursuit::RollOut(const Round& round, std::span<Candidate> pack, Bench& bench) const {
  planning::Batch& batch = bench.batch;
  const int width = batch.width();
  const int period = round.spec.period;
  const planning::Stepping stepping{.dt = static_cast<float>(kStride * planning::kTick)};
  std::array<bool, kAlongStep> has_failed{};
  batch.Fill(0, start_);
  for (int lane = 0; lane < width; ++lane) {
    batch.SetMap(lane, round.map);
    pack[lane].cost = round.thrift * pack[lane].knots.squaredNorm() / Detour::kKnots;
  }
  const int wait = (period - round.ticks % period) % period;
  batch.Advance(0, stepping, wait / kStride);

  constexpr int kPlaces = world::Paths::ColsAtCompileTime / 3;
  for (int decision = 0;; ++decision) {
    batch.Run(0, round.bound.program().instructions(), bench.registers);
    const double share = (decision == round.decisions ? kLastCounts : 1.0) / round.decisions;
    for (int lane = 0; lane < width; ++lane) {
      const planning::LaneResults results{bench.registers.data() + lane, width};
      const planning::BoundSkill::Verdict verdict = round.bound.Judge(results);
      const double rate = verdict.wanted + verdict.manners;
      has_failed[lane] = has_failed[lane] || verdict.has_failed || !std::isfinite(rate);
      pack[lane].cost +=
          share * ((std::isfinite(rate) ? rate : 0.0) + (has_failed[lane] ? kFailure : 0.0));
      round.bound.Observe(results,
                          {&bench.values.front()[0](lane, 0), &bench.values.front()[1](lane, 0)});
      const Vec3 root = planning::ToVec3(batch.Get(lane, FieldOf(kLayout.state.place)));
      for (int end = 0; end < kEnds; ++end) {
        const Vec3 place =
            root + planning::ToVec3(
                       batch.Get(lane, FieldOf(kLayout.readings.links[round.ends[end]].origin)));
        pack[lane].paths.block<1, 3>(
            end, std::ptrdiff_t{3} * ((decision * (kPlaces - 1) + round.decisions - 1) /
                                      round.decisions)) = place.allFinite() ? place : Vec3::Zero();
      }
    }
    if (decision == round.decisions) return;

    round.spec.policy.Forward(bench.values);
    planning::Halves& actions = bench.values.back();
    for (int lane = 0; lane < width; ++lane) {
      const Detour::Actions more =
          Detour::At(pack[lane].knots, round.ticks % Detour::kKnotTicks + wait + decision * period);
      actions[0].row(lane) += more.head<kHalfActions>().cast<float>();
      actions[1].row(lane) += more.tail<kHalfActions>().cast<float>();
    }
    round.bound.Act({actions[0].data(), actions[1].data()}, batch.PackAt(0), width);
    batch.Advance(0, stepping, std::max(period / kStride, 1));
  }
}

void Pursuit::Try(const Round& round, std::span<Candidate> candidates, ThreadPool& pool) {
  const auto width = static_cast<std::size_t>(benches_.front().batch.width());
  pool.Run(static_cast<int>(candidates.size() / width), [&](int pack, int worker) {
    RollOut(round, candidates.subspan(pack * width, width), benches_[worker]);
  });
}

/// The mean of the better half, with the weights of CMA-ES.
Pursuit::Knots Pursuit::EliteStep(const Knots& present, int samples) {
  order_.resize(samples);
  std::iota(order_.begin(), order_.end(), 0);
  std::ranges::sort(order_, {}, [&](int i) { return std::pair(candidates_[i].cost, i); });
  const int elite = samples / 2;
  Knots step = Knots::Zero();
  double total = 0.0;
  for (int rank = 0; rank < elite; ++rank) {
    const double weight = std::log((elite + 0.5) / (rank + 1));
    step += weight * (candidates_[order_[rank]].knots - present);
    total += weight;
  }
  return step / total;
}

void Pursuit::Improve(world::World& world, int index, const planning::Skill& skill,
                      ThreadPool& pool) {
  const world::Character& character = world.scene().characters[index];
  const body::Body& body = *character.body;
  const world::CharacterState& state = world.state().characters[index];
  const planning::Performance& performance = *state.memory.plan.driving.performance;
  const control::GainSet fitted = control::GainScale(body).Apply(state.gains);
  const auto& gains = fitted.Of<control::PursuitGains>();
  const int samples =
      (static_cast<int>(std::lround(gains.pursuit_budget / kAlongStep)) - 1) * kAlongStep;
  Fit(character.body, skill, std::min(pool.threads(), samples));
  candidates_.resize(samples + kAlongStep);

  // A map's square starts at the origin.
  const sense::Percept percept = world.Perceive(index);
  const Vec3 origin = percept.model.origin().array().floor() - Eigen::Array3d(3.0, 3.0, 0.0);
  start_ = {};
  planning::Imagine({body, *model_, percept, state.memory.balance.grip, fitted.shared().skill_lag},
                    physique_, performance, origin, start_);
  start_.readings.means = planning::MeansOf(body, model_->topology, percept);
  LendLimbs(state.memory.plan.driving, body.skeleton.axis_count(), start_);
  AddObstacles(percept, origin, start_);
  const auto& link_of = model_->topology.link_of;
  const Round round{
      .spec = skill.spec(),
      .bound = skill.For(body),
      .map = MapAround(world, percept, origin),
      .ends = {link_of[body.arms[kLeft].hand], link_of[body.arms[kRight].hand],
               link_of[body.legs[kLeft].foot], link_of[body.legs[kRight].foot], link_of[body.head]},
      .ticks = performance.ticks,
      .decisions = std::max(static_cast<int>(std::lround(gains.pursuit_horizon /
                                                         (skill.spec().period * planning::kTick))),
                            3),
      .thrift = gains.pursuit_thrift};

  const Knots present = *performance.detour;
  Rng rng(Noise(world.scene().environment.seed)
              .Branch(-2)
              .Branch(character.id)
              .Branch(world.state().tick));
  for (int i = 0; i < samples; i += 2) {
    Knots change;
    for (int k = 0; k < change.size(); ++k)
      change.data()[k] =
          round.bound.Uses(k % planning::kActionCount) ? gains.pursuit_spread * rng.Normal() : 0.0;
    candidates_[i].knots = present + change;
    candidates_[i + 1].knots = present - change;
  }
  Try(round, std::span(candidates_).first(samples), pool);
  const Knots step = EliteStep(present, samples);
  for (int i = 0; i < kAlongStep; ++i) {
    // Each other one also lets the detour fade.
    const double stride = 0.4 * (i - i % 2) / 2;
    candidates_[samples + i].knots = (i % 2 == 0 ? 1.0 : 0.93) * present + stride * step;
  }
  Try(round, std::span(candidates_).last(kAlongStep), pool);

  const Candidate& best = *std::ranges::min_element(candidates_, {}, &Candidate::cost);
  int end = 0;
  (best.paths.rightCols<3>() - best.paths.leftCols<3>()).rowwise().squaredNorm().maxCoeff(&end);
  world::Paths paths;
  for (int row = 0; row < paths.rows(); ++row) {
    const Candidate& shown =
        row == 0 ? best : candidates_[order_[Eigen::Index{row - 1} * samples / (paths.rows() - 1)]];
    paths.row(row) = shown.paths.row(end) +
                     origin.transpose().replicate<1, world::Paths::ColsAtCompileTime / 3>();
  }
  world.SetDetour(index, best.knots, paths);
}

}  // namespace thew::search
