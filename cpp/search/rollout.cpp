#include "search/rollout.h"

#include <algorithm>
#include <cmath>
#include <limits>

#include "search/ai/tactics.h"
#include "sense/foot.h"

namespace thew::search {
namespace {

constexpr double kFailed = -10.0;  ///< Each term of a rollout whose physics fails.
constexpr int kSlowTicks = 4;      ///< Between two samples of what changes slowly.

// What counts as bad in each term.
constexpr double kLostCapture = 0.9;  ///< Of the hip height, from the feet.
constexpr double kLightLoad = 0.1;    ///< Body weights.
constexpr double kFootSlide = 0.3;    ///< m/s.
constexpr double kWeaponStray = 0.4;  ///< m.
constexpr double kHardEffort = 0.4;   ///< Root mean square of the activations.
constexpr double kHurry = 2.0;        ///< m/s.
constexpr double kSunk = 0.45;        ///< Of the hip height.

}  // namespace

void Rollout::Begin(world::World& world, const world::WorldState& start, const Trial& trial,
                    const Observer& observer) {
  *this = {};
  world_ = &world;
  trial_ = trial;
  observer_ = observer;
  try {
    world.Restore(start);
  } catch (const SimulationError&) {
    Fail();
    return;
  }
  if (trial.intents != nullptr) world.SetIntents(0, *trial.intents);
  const world::CharacterState& own = start.characters[0];
  const body::Body& body = world.BodyOf(0);
  const sense::Percept percept = world.Perceive(0);
  gains_ = SearchGains(control::GainScale(body).Apply(own.gains));
  threats_ = control::Threats(percept, body, gains_);
  gaps_.setConstant(gains_.search_room);

  const control::Evasion evasion = own.evasion();
  double due = evasion.due;
  answered_ = evasion.threat;
  if (evasion.left == 0.0 || answered_ == control::Evasion::kNone) {
    due = trial.ticks * world::kTick;
    const control::CollisionProxy proxy(body, percept.model);
    for (const control::Threat& threat : threats_.all()) {
      const std::optional<control::Passing> passing =
          control::FirstPassing(threat, proxy, gains_.search_room);
      if (!passing || passing->time >= due) continue;
      due = passing->time;
      answered_ = threat.id;
    }
  }
  due_ = std::min(static_cast<int>(due / world::kTick), trial.ticks);
  Watch();
  if (done()) Judge();
}

int Rollout::Advance(int steps) {
  int taken = 0;
  for (; taken < steps && !done(); ++taken) {
    if (trial_.dodge && tick_ == trial_.delay) world_->SetDodge(0, *trial_.dodge);
    try {
      world_->Tick();
    } catch (const SimulationError&) {
      Fail();
      break;
    }
    ++tick_;
    Watch();
    if (done()) Judge();
  }
  return taken;
}

/// From the one that the last tick belongs to.
std::span<double> Rollout::FramesLeft() const {
  if (trial_.frames.empty()) return {};
  const int frame = (tick_ + observer_.stride - 1) / observer_.stride;
  if (frame >= observer_.FrameCount(trial_.ticks)) return {};
  return trial_.frames.subspan(static_cast<std::size_t>(frame) * observer_.size);
}

void Rollout::Fail() {
  tick_ += tick_ > 0 ? 1 : 0;
  std::ranges::fill(FramesLeft(), std::numeric_limits<double>::quiet_NaN());
  tick_ = trial_.ticks;
  terms_ = {kFailed, kFailed, kFailed, kFailed, kFailed, kFailed, kFailed, kFailed};
}

void Rollout::Watch() {
  if (const std::span<double> frames = FramesLeft(); !frames.empty()) {
    const int ticks = tick_ == 0 ? 0 : (tick_ - 1) % observer_.stride + 1;
    observer_.write(*world_, ticks, tick_ % observer_.stride == 0, frames.first(observer_.size));
  }
  const body::Body& body = world_->BodyOf(0);
  const world::CharacterState& state = world_->state().characters[0];
  const sense::Percept percept = world_->Perceive(0);
  if (tick_ == due_) head_ = percept.model.Centre(body.head);
  const double time = tick_ * world::kTick;
  std::optional<control::CollisionProxy> proxy;
  for (const control::Threat& threat : threats_.all()) {
    if (!threat.IsLive(time)) continue;
    const Capsule blade = threat.During(time, world::kTick);
    const Vec3& com = percept.model.com();
    if (GapBetween(blade, {com, com}) > 0.8 * body.height) continue;
    if (!proxy) proxy.emplace(body, percept.model);
    double& gap = gaps_[threat.id == answered_ ? 0 : 1];
    gap = proxy->NearestTo(blade, gap).gap;
  }

  if (tick_ == 0 || tick_ % kSlowTicks != 0) return;
  footing_ = std::min(footing_, state.memory.plan.target.support);
  double hold = 0.0;
  for (const int side : {kLeft, kRight}) {
    const sense::Foot foot = sense::MeasureFoot(body, percept, side);
    if (foot.load > kLightLoad) hold = std::max(hold, 1.0 - std::min(foot.slip / kFootSlide, 1.0));
    const control::Controller* controller = world_->Report(0).controller;
    if (controller == nullptr) continue;
    if (const std::optional<control::PathTask>& path = controller->tasks().paths[side]) {
      sums_.weapon_control -= (path->goal.origin - path->point).norm() / kWeaponStray;
    }
  }
  sums_.support -= 1.0 - hold;
  sums_.energy -=
      state.muscles.activation.squaredNorm() / (body.muscle_count() * Square(kHardEffort));
}

void Rollout::Judge() {
  const body::Body& body = world_->BodyOf(0);
  const sense::Percept percept = world_->Perceive(0);
  const body::Dynamics& model = percept.model;
  const double samples = std::max(trial_.ticks / kSlowTicks, 1);
  const Vec2 velocity = model.com_velocity().head<2>();
  const Vec2 feet =
      0.5 * (model.Centre(body.legs[kLeft].foot) + model.Centre(body.legs[kRight].foot)).head<2>();
  const Vec2 capture =
      model.com().head<2>() + velocity * std::sqrt(body.hip_height / percept.SomeGravity());
  const double hips =
      percept.terrain.Floor(model.origin()).plane.HeightOf(model.origin()) / body.hip_height;
  const auto held = std::ranges::count_if(percept.held, &equipment::Held::leads);
  terms_ = {.clearance = ClearanceTerm(gaps_[0], gains_.search_room),
            .exposure = ClearanceTerm(gaps_[1], gains_.search_room),
            .balance = 2.0 * (footing_ - 1.0) -
                       Square((capture - feet).norm() / (kLostCapture * body.hip_height)),
            .support = sums_.support / samples,
            .weapon_control = sums_.weapon_control / samples +
                              static_cast<double>(held - std::ssize(world_->scene().props)),
            .energy = sums_.energy / samples,
            .reachability =
                -(velocity / kHurry).squaredNorm() - Square(std::max(1.0 - hips, 0.0) / kSunk)};

  const double range = StrikingRange(percept, gains_);
  const sense::Track* foe = percept.vision.NearestCharacter(model.com());
  if (foe == nullptr || range == 0.0) return;
  const Vec2 way =
      Rotate(-Yaw(model.Rotation(body.chest)),
             (percept.vision.Place(*foe, percept.terrain) - model.Centre(body.chest)).head<2>());
  terms_.counterattack = -std::min(std::abs(way.norm() - range) / range, 1.0) -
                         Square(std::atan2(way.y(), way.x()) / (0.5 * kPi));
}

}  // namespace thew::search
