#include "search/reduced_model.h"

#include <algorithm>
#include <array>
#include <cmath>

#include "base/noise.h"
#include "control/posture/trunk.h"
#include "search/rollout.h"

namespace thew::search {
namespace {

constexpr int kRounds = 3;
constexpr double kWindow = 1.0 / 120.0;
constexpr double kWithinReach = 0.45;      ///< m by which the body might come nearer to a threat.
constexpr double kLeastDifference = 0.45;  ///< Between two dodges that are worth confirming.

float Single(double x) { return static_cast<float>(x); }

Script::Point Single(const Vec3& v) { return {Single(v.x()), Single(v.y()), Single(v.z())}; }

std::array<float, 2> Level(const Vec2& v) { return {Single(v.x()), Single(v.y())}; }

/// The share of a step in its goal that a critically damped motion has made.
double Risen(double rate, double time) {
  return 1.0 - (1.0 + rate * time) * std::exp(-rate * time);
}

control::Dodge::Numbers Spread() {
  return (control::Dodge::Numbers() << 1.4, 1.4, 0.7, 0.7, 0.6, 1.0, 0.8, 0.8).finished();
}

control::Dodge::Numbers Bounded(const control::Dodge::Numbers& numbers, double deepest) {
  control::Dodge dodge = control::Dodge::From(numbers);
  dodge.velocity = ClampLength(dodge.velocity, 1.7);
  dodge.lean = ClampLength(dodge.lean, 0.9 * deepest);
  dodge.crouch = std::clamp(dodge.crouch, 0.0, deepest);
  dodge.twist = std::clamp(dodge.twist, -1.1, 1.1);
  dodge.tuck = dodge.tuck.cwiseMax(0.0).cwiseMin(1.0);
  return dodge.Packed();
}

/// Writes down the body and the threats, once for all candidates.
class Scribe {
 public:
  Scribe(const sense::Percept& percept, const body::Body& body, const SearchGains& gains,
         const world::CharacterState& state, const ReducedModel::Means& means, Script& script)
      : percept_(percept),
        body_(body),
        gains_(gains),
        state_(state),
        means_(means),
        script_(script),
        proxy_(body, percept.model),
        hips_(percept.model.origin()),
        chest_(percept.model.Centre(body.chest) - hips_) {}

  void Write() {
    const Vec3 spine = percept_.model.Rotation(body_.chest).col(2);
    script_.velocity = Level(percept_.model.com_velocity().head<2>());
    script_.leaning =
        Level(spine.head<2>().normalized() * std::acos(std::clamp(spine.z(), -1.0, 1.0)));
    script_.chest = Level(chest_.head<2>());
    script_.twist = Single(state_.memory.plan.trunk.posture.twist);
    script_.sunk = Single(std::max(0.99 * body_.hip_height - (hips_.z() - means_.floor), 0.0));
    script_.push = Single(gains_.sketch_push * means_.vigour * means_.grip + 1e-3);
    script_.drop = Single(gains_.sketch_drop);
    script_.recoil = Single(gains_.sketch_recoil * body_.arms[kLeft].shoulder.z());
    script_.stoop = Level(control::kCrouchPitch * means_.ahead);
    script_.tucked = Level(gains_.tuck_ahead * means_.ahead);
    for (int i = 0; i < std::ssize(proxy_.shapes()); ++i) {
      const Capsule& shape = proxy_.shapes()[i];
      const double beads = (shape.to - shape.from).norm() / (1.5 * shape.radius + 0.03);
      script_.capsules[i] = {EndAt(proxy_.LinkOf(i), shape.from), EndAt(proxy_.LinkOf(i), shape.to),
                             1 + static_cast<int>(beads), shape.radius};
    }
    const control::Threats threats(percept_, body_, gains_);
    for (const control::Threat& threat : threats.all()) WriteSamples(threat);
  }

 private:
  [[nodiscard]] Script::End EndAt(int link, const Vec3& point) const {
    const Vec3 up = point - hips_;
    const bool leg = std::ranges::any_of(
        body_.legs, [&](const body::Leg& each) { return link >= each.thigh && link <= each.toes; });
    const double height = (point.z() - means_.floor) / (hips_.z() - means_.floor + 1e-3);
    Script::End end{.place = Single(point),
                    .share = Single(leg ? std::clamp(height, 0.0, 1.0) : 1.0),
                    .turns = !leg && link != body::Body::kPelvis,
                    .up = Single(up),
                    .arm = Single(Vec3(up - chest_)),
                    .twist = Single(std::clamp(up.z() / body_.arms[kLeft].shoulder.z(), 0.3, 1.0)),
                    .raised = Single(chest_.z() - gains_.tuck_below - up.z())};
    for (const int side : {kLeft, kRight}) {
      const equipment::Held& held = percept_.held[side];
      const body::Arm& arm = body_.arms[side];
      if (link < arm.upper_arm || link > arm.hand || !held.idle()) continue;
      end.side = side;
      end.drawn = Single(Square((point - percept_.model.Pivot(arm.upper_arm)).norm() / arm.length));
    }
    return end;
  }

  [[nodiscard]] Script::Sample SampleAt(double time) const {
    const Vec3 velocity = percept_.model.com_velocity();
    const Vec3 tipping = percept_.model.AngularVelocity(body_.chest).cross(Vec3::UnitZ()) * time *
                         std::exp(-gains_.sketch_rate * time);
    return {.driven = Single(std::max(time - gains_.sketch_lag, 0.0)),
            .risen = Single(Risen(gains_.sketch_rate * std::sqrt(means_.vigour), time)),
            .fallen = Single(Risen(gains_.sketch_drop_rate, time)),
            .drift = Level(velocity.head<2>() * time),
            .tipping = Level(tipping.head<2>()),
            .rising = Single(velocity.z() * time * std::exp(-gains_.sketch_drop_rate * time))};
  }

  void WriteSamples(const control::Threat& threat) {
    double first = control::Threats::kHorizon;
    double last = -1.0;
    for (int i = 0; i * kWindow < control::Threats::kHorizon; ++i) {
      const double time = i * kWindow;
      if (!threat.IsLive(time) ||
          GapBetween(proxy_.bound(), threat.During(time, kWindow)) > 0.5 * kWithinReach)
        continue;
      first = std::min(first, time);
      last = time + kWindow;
    }
    const double dt = (last - first) / Script::kSamples;
    for (int k = 0; k < Script::kSamples && dt > 0.0; ++k) {
      const double time = first + k * dt;
      const Capsule blade = threat.During(time, dt);
      Script::Sample& sample = script_.samples[script_.sample_count++] = SampleAt(time + 0.5 * dt);
      sample.from = Single(blade.from);
      sample.way = Single(Vec3(blade.to - blade.from));
      sample.length = Eigen::Vector3f(sample.way.data()).squaredNorm() + 1e-9F;
      sample.radius = blade.radius;
      sample.gap = threat.id == state_.evasion().threat ? 0 : 1;
      for (int i = 0; i < std::ssize(proxy_.shapes()); ++i) {
        if (GapBetween(proxy_.shapes()[i], blade) <= kWithinReach)
          sample.near |= std::uint64_t{1} << i;
      }
    }
  }

  const sense::Percept& percept_;
  const body::Body& body_;
  const SearchGains& gains_;
  const world::CharacterState& state_;
  const ReducedModel::Means& means_;
  Script& script_;
  control::CollisionProxy proxy_;
  Vec3 hips_;
  Vec3 chest_;  ///< From the hips.
};

struct Screened {
  control::Dodge::Numbers numbers;
  double score = 0.0;
  int order = 0;
};

}  // namespace

ReducedModel::ReducedModel(const sense::Percept& percept, const body::Body& body,
                           const SearchGains& gains, const world::CharacterState& state)
    : gains_(gains), present_(state.evasion().dodge) {
  const Vec3 hips = percept.model.origin();
  const physics::Spot floor = percept.terrain.Floor(hips);
  means_ = {.ahead = Rotate(state.memory.plan.pace.heading, Vec2::UnitX()),
            .floor = floor.plane.LevelAt(hips.head<2>()),
            .grip = std::min(
                state.memory.balance.grip.Friction(percept.terrain, floor.surface) / 0.5, 1.0),
            .vigour = std::min(sense::FeelCondition(body, percept).vigour.minCoeff(), 1.0)};
  Scribe(percept, body, gains, state, means_, script_).Write();
}

Lanes ReducedModel::Score(const Dodges& dodges) const {
  std::array<Lanes, 2> gaps;
  for (Lanes& each : gaps) each.fill(Single(gains_.search_room));
  RollOut(script_, dodges, gaps);

  const auto fastest = Single(Square(gains_.sketch_speed * means_.vigour) * means_.grip + 1e-3);
  Lanes scores;
  for (int lane = 0; lane < kLanes; ++lane) {
    const auto squared = [&](int k) { return dodges[k][lane] * dodges[k][lane]; };
    const auto clear = [&](int k) {
      return Single(ClearanceTerm(gaps[k][lane], gains_.search_room));
    };
    const float speed = (squared(0) + squared(1)) / fastest;
    const float forward = std::max(
        dodges[2][lane] * Single(means_.ahead.x()) + dodges[3][lane] * Single(means_.ahead.y()),
        0.0F);
    const float lean = squared(2) + squared(3);
    const float crouch = squared(4);
    const float risk = speed * speed + Single(gains_.sketch_lean) * (lean - forward * forward) +
                       Single(gains_.sketch_stumble) * crouch * speed;
    const float effort =
        0.3F * (speed + lean + crouch) + 0.1F * (squared(5) + (squared(6) + squared(7)));
    scores[lane] = Single(gains_.score_clearance) * clear(0) +
                   Single(gains_.score_exposure) * clear(1) - Single(gains_.score_balance) * risk -
                   Single(gains_.score_energy) * effort -
                   Single(gains_.score_reachability) * (0.3F * speed + 0.5F * crouch);
  }
  return scores;
}

// The first round is spread wide, and each later one is drawn more closely round the best so far.
void ReducedModel::Screen(std::int64_t draw, std::span<control::Dodge> best) const {
  const Noise noise(static_cast<std::uint64_t>(draw));
  std::array<Screened, std::size_t{kLanes} * kRounds> all;
  int drawn = 0;
  for (int round = 0; round < kRounds; ++round) {
    const std::span<Screened> fresh = std::span(all).subspan(std::size_t{kLanes} * round, kLanes);
    Dodges dodges;
    for (int lane = 0; lane < kLanes; ++lane) {
      control::Dodge::Numbers centre =
          round > 0 ? all[lane % (16 / round)].numbers
                    : control::Dodge{.crouch = 0.4, .tuck = {0.5, 0.5}}.Packed();
      double width = round > 0 ? 0.35 / round : 1.0;
      if (round == 0 && lane < kLanes / 4) {
        centre = present_.Packed();
        width = lane == 0 ? 0.0 : 0.4;
      }
      for (int k = 0; k < control::Dodge::kSize; ++k)
        centre[k] += width * Spread()[k] * noise.At(drawn++);
      fresh[lane].numbers = Bounded(centre, gains_.evade_deepest);
      for (int k = 0; k < control::Dodge::kSize; ++k)
        dodges[k][lane] = Single(fresh[lane].numbers[k]);
    }
    const Lanes scores = Score(dodges);
    for (int lane = 0; lane < kLanes; ++lane) {
      fresh[lane].score = std::isfinite(scores[lane]) ? scores[lane] : -1e9;
      fresh[lane].order = kLanes * round + lane;
    }
    std::ranges::sort(std::span(all).first(std::size_t{kLanes} * (round + 1)), {},
                      [](const Screened& each) { return std::pair(-each.score, each.order); });
  }

  std::size_t count = 0;
  for (const Screened& each : all) {
    const auto alike = [&](const control::Dodge& kept) {
      return (kept.Packed() - each.numbers).cwiseQuotient(Spread()).head<6>().norm() <
             kLeastDifference;
    };
    if (count < best.size() && std::ranges::none_of(best.first(count), alike))
      best[count++] = control::Dodge::From(each.numbers);
  }
  for (; count < best.size(); ++count) best[count] = control::Dodge::From(all[count].numbers);
}

}  // namespace thew::search
