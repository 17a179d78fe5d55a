#include "search/sketch.h"

#include <algorithm>
#include <array>
#include <cmath>

#include "physics/noise.h"
#include "search/rollout.h"

namespace thew {
namespace {

constexpr int kLanes = 64;
constexpr int kRounds = 3;
constexpr int kSamples = 8;  ///< In time, of each threat's passing.
constexpr double kWindow = 1.0 / 120.0;
constexpr double kWithinReach = 0.45;      ///< m by which the body might come nearer to a threat.
constexpr double kCrouchLean = 0.6;        ///< rad that a full crouch brings with it.
constexpr double kLeastDifference = 0.45;  ///< Between two dodges that are worth confirming.

using Lanes = Eigen::Array<float, kLanes, 1>;
using Dodges = Eigen::Array<float, kLanes, Dodge::kSize>;

struct Points {
  Lanes x;
  Lanes y;
  Lanes z;
};

float Single(double x) { return static_cast<float>(x); }

/// From each point to a segment's axis.
Lanes Distance(const Points& points, const Segment& segment) {
  const Eigen::Vector3f from = segment.from.cast<float>();
  const Eigen::Vector3f way = (segment.to - segment.from).cast<float>();
  const Points offset{points.x - from.x(), points.y - from.y(), points.z - from.z()};
  const Lanes along =
      ((offset.x * way.x() + offset.y * way.y() + offset.z * way.z()) / (way.squaredNorm() + 1e-9F))
          .max(0.0F)
          .min(1.0F);
  return ((offset.x - along * way.x()).square() + (offset.y - along * way.y()).square() +
          (offset.z - along * way.z()).square())
      .sqrt();
}

/// The share of a step in its goal that a critically damped motion has made.
double Risen(double rate, double time) {
  return 1.0 - (1.0 + rate * time) * std::exp(-rate * time);
}

Dodge::Numbers Spread() {
  return (Dodge::Numbers() << 1.4, 1.4, 0.7, 0.7, 0.6, 1.0, 0.8, 0.8).finished();
}

Dodge::Numbers Bounded(const Dodge::Numbers& numbers, double deepest) {
  Dodge dodge = Dodge::From(numbers);
  dodge.dart = ClampLength(dodge.dart, 1.7);
  dodge.lean = ClampLength(dodge.lean, 0.9 * deepest);
  dodge.crouch = std::clamp(dodge.crouch, 0.0, deepest);
  dodge.twist = std::clamp(dodge.twist, -1.1, 1.1);
  dodge.tuck = dodge.tuck.cwiseMax(0.0).cwiseMin(1.0);
  return dodge.Packed();
}

class Sketch {
 public:
  Sketch(const Percept& percept, const Body& body, const Gains& gains,
         const ControllerMemory& memory)
      : percept_(percept),
        body_(body),
        gains_(gains),
        memory_(memory),
        figure_(body, percept.model),
        threats_(percept, body, gains),
        ahead_(Rotate(memory.pace.heading, Vec2::UnitX())),
        hips_(percept.model.origin()) {
    const Spot floor = percept.terrain.Floor(hips_);
    floor_ = floor.plane.LevelAt(hips_.head<2>());
    grip_ = std::min(memory.balance.grip.Friction(percept.terrain, floor.surface) / 0.5, 1.0);
    vigour_ = std::min(FeelCondition(body, percept).vigour.minCoeff(), 1.0);
  }

  [[nodiscard]] Lanes Score(const Dodges& dodges) const {
    std::array<Lanes, 2> gaps;
    gaps.fill(Lanes::Constant(Single(gains_.search_room)));
    for (const Threat& threat : threats_.all()) {
      Sweep(dodges, threat, gaps[threat.id == memory_.evasion.threat ? 0 : 1]);
    }
    const auto clear = [&](const Lanes& gap) -> Lanes {
      return gap.unaryExpr([&](float x) { return Single(ClearanceTerm(x, gains_.search_room)); });
    };
    const Lanes speed = (dodges.col(0).square() + dodges.col(1).square()) /
                        Single(Square(gains_.sketch_speed * vigour_) * grip_ + 1e-3);
    const Lanes forward =
        (dodges.col(2) * Single(ahead_.x()) + dodges.col(3) * Single(ahead_.y())).max(0.0F);
    const Lanes lean = dodges.col(2).square() + dodges.col(3).square();
    const Lanes crouch = dodges.col(4).square();
    const Lanes risk = speed.square() + Single(gains_.sketch_lean) * (lean - forward.square()) +
                       Single(gains_.sketch_stumble) * crouch * speed;
    const Lanes effort =
        0.3F * (speed + lean + crouch) + 0.1F * dodges.rightCols<3>().square().rowwise().sum();
    return Single(gains_.score_clearance) * clear(gaps[0]) +
           Single(gains_.score_exposure) * clear(gaps[1]) - Single(gains_.score_balance) * risk -
           Single(gains_.score_energy) * effort -
           Single(gains_.score_reachability) * (0.3F * speed + 0.5F * crouch);
  }

 private:
  /// How each candidate has moved the body by some time.
  struct Pose {
    std::array<Lanes, 2> shift;
    std::array<Lanes, 2> lean;
    Lanes drop;
    Lanes twist;
    std::array<Lanes, 2> tuck;
  };

  [[nodiscard]] Pose PoseAt(const Dodges& dodges, double time) const {
    const Dynamics& model = percept_.model;
    const Posture& now = memory_.carriage.posture;
    const double slowness = std::sqrt(vigour_);
    const double driven = std::max(time - gains_.sketch_lag, 0.0);
    const double risen = Risen(gains_.sketch_rate * slowness, time);
    const Vec3 spine = model.Rotation(body_.chest).col(2);
    const Vec2 leaning = spine.head<2>().normalized() * std::acos(std::clamp(spine.z(), -1.0, 1.0));
    const Vec3 tipping = model.AngularVelocity(body_.chest).cross(Vec3::UnitZ()) * time *
                         std::exp(-gains_.sketch_rate * time);
    const Vec3 velocity = model.com_velocity();

    Pose pose;
    const std::array<Lanes, 2> change{dodges.col(0) - Single(velocity.x()),
                                      dodges.col(1) - Single(velocity.y())};
    const Lanes size = (change[0].square() + change[1].square()).sqrt() + 1e-6F;
    const auto push = Single(gains_.sketch_push * vigour_ * grip_ + 1e-3);
    const Lanes pushing = (size / push).min(Single(driven));
    const Lanes gained = push * pushing * (Single(driven) - 0.5F * pushing) / size;
    for (int k = 0; k < 2; ++k) {
      pose.shift[k] = Single(velocity[k] * time) + gained * change[k];
      pose.lean[k] =
          Single(tipping[k]) +
          Single(risen) * (dodges.col(2 + k) + Single(kCrouchLean * ahead_[k]) * dodges.col(4) -
                           Single(leaning[k]));
      pose.tuck[k] = Single(risen) * dodges.col(6 + k);
    }
    const double sunk = std::max(0.99 * body_.hip_height - (hips_.z() - floor_), 0.0);
    pose.drop = Single(Risen(gains_.sketch_drop_rate, time)) *
                    (Single(gains_.sketch_drop) * dodges.col(4).square() - Single(sunk)) -
                Single(velocity.z() * time * std::exp(-gains_.sketch_drop_rate * time));
    pose.twist = Single(risen) * (dodges.col(5) - Single(now.twist));
    return pose;
  }

  /// The side of the free arm that a link is part of below its shoulder, if any.
  [[nodiscard]] std::optional<int> FreeArmOf(int link) const {
    for (const int side : {kLeft, kRight}) {
      const Held& held = percept_.held[side];
      if (link >= body_.arms[side].upper_arm && link <= body_.arms[side].hand &&
          held.role == Hand::Role::kOpen && !held.helps)
        return side;
    }
    return std::nullopt;
  }

  [[nodiscard]] Points Moved(const Pose& pose, int link, const Vec3& point) const {
    const Vec3 up = point - hips_;
    const bool leg = std::ranges::any_of(
        body_.legs, [&](const Leg& each) { return link >= each.thigh && link <= each.toes; });
    const auto share = Single(
        leg ? std::clamp((point.z() - floor_) / (hips_.z() - floor_ + 1e-3), 0.0, 1.0) : 1.0);
    const auto recoil = Single(gains_.sketch_recoil * body_.arms[kLeft].shoulder.z());
    Points moved{Single(point.x()) + share * (pose.shift[0] - recoil * pose.lean[0]),
                 Single(point.y()) + share * (pose.shift[1] - recoil * pose.lean[1]),
                 Single(point.z()) - share * pose.drop};
    if (leg || link == Body::kPelvis) return moved;

    const Vec3 chest = percept_.model.Centre(body_.chest) - hips_;
    Points arm{Lanes::Constant(Single(up.x() - chest.x())),
               Lanes::Constant(Single(up.y() - chest.y())), Lanes::Zero()};
    if (const std::optional<int> side = FreeArmOf(link)) {
      const Vec3 shoulder = percept_.model.Pivot(body_.arms[*side].upper_arm);
      const Lanes drawn =
          pose.tuck[*side] * Single(Square((point - shoulder).norm() / body_.arms[*side].length));
      arm.x += drawn * (Single(gains_.tuck_ahead * ahead_.x()) - arm.x);
      arm.y += drawn * (Single(gains_.tuck_ahead * ahead_.y()) - arm.y);
      arm.z = drawn * Single(chest.z() - gains_.tuck_below - up.z());
    }
    // Rotations are taken to the third order in their angles.
    const Lanes twist =
        pose.twist * Single(std::clamp(up.z() / body_.arms[kLeft].shoulder.z(), 0.3, 1.0));
    const Lanes cosine = 1.0F - 0.5F * twist.square();
    const Lanes sine = twist * (1.0F - twist.square() / 6.0F);
    const Lanes x = Single(chest.x()) + cosine * arm.x - sine * arm.y;
    const Lanes y = Single(chest.y()) + sine * arm.x + cosine * arm.y;
    const Lanes z = Single(up.z()) + arm.z;
    const Lanes angle = pose.lean[0].square() + pose.lean[1].square();
    const Lanes outward = pose.lean[0] * x + pose.lean[1] * y;
    const Lanes swing = (1.0F - angle / 6.0F) * z - 0.5F * outward;
    moved.x += x - Single(up.x()) + swing * pose.lean[0];
    moved.y += y - Single(up.y()) + swing * pose.lean[1];
    moved.z += arm.z - (1.0F - angle / 6.0F) * outward - 0.5F * (1.0F - angle / 12.0F) * angle * z;
    return moved;
  }

  /// Lowers each candidate's gap to the least that it has to a threat.
  void Sweep(const Dodges& dodges, const Threat& threat, Lanes& gaps) const {
    double first = Threats::kHorizon;
    double last = -1.0;
    for (int i = 0; i * kWindow < Threats::kHorizon; ++i) {
      const double time = i * kWindow;
      if (!threat.IsLive(time) ||
          GapBetween(figure_.bound(), threat.During(time, kWindow)) > 0.5 * kWithinReach)
        continue;
      first = std::min(first, time);
      last = time + kWindow;
    }
    const double dt = (last - first) / kSamples;
    for (int sample = 0; sample < kSamples && dt > 0.0; ++sample) {
      const double time = first + sample * dt;
      const Segment blade = threat.During(time, dt);
      const Pose pose = PoseAt(dodges, time + 0.5 * dt);
      for (int i = 0; i < std::ssize(figure_.shapes()); ++i) {
        const Segment& shape = figure_.shapes()[i];
        if (GapBetween(shape, blade) > kWithinReach) continue;
        // A capsule is taken as a string of spheres.
        const Points from = Moved(pose, figure_.LinkOf(i), shape.from);
        const Points to = Moved(pose, figure_.LinkOf(i), shape.to);
        const int beads =
            1 + static_cast<int>((shape.to - shape.from).norm() / (1.5 * shape.radius + 0.03));
        for (int bead = 0; bead <= beads; ++bead) {
          const float s = static_cast<float>(bead) / static_cast<float>(beads);
          const Points centre{from.x + s * (to.x - from.x), from.y + s * (to.y - from.y),
                              from.z + s * (to.z - from.z)};
          gaps = gaps.min(Distance(centre, blade) - Single(shape.radius + blade.radius));
        }
      }
    }
  }

  const Percept& percept_;
  const Body& body_;
  const Gains& gains_;
  const ControllerMemory& memory_;
  Figure figure_;
  Threats threats_;
  Vec2 ahead_;
  Vec3 hips_;
  double floor_ = 0.0;
  double grip_ = 1.0;
  double vigour_ = 1.0;
};

struct Screened {
  Dodge::Numbers numbers;
  double score = 0.0;
  int order = 0;
};

}  // namespace

// The first round is spread wide, and each later one is drawn more closely round the best so far.
void Screen(const Percept& percept, const Body& body, const Gains& gains,
            const ControllerMemory& memory, std::int64_t draw, std::span<Dodge> best) {
  const Sketch sketch(percept, body, gains, memory);
  const Noise noise(static_cast<std::uint64_t>(draw));
  std::array<Screened, std::size_t{kLanes} * kRounds> all;
  int drawn = 0;
  for (int round = 0; round < kRounds; ++round) {
    const std::span<Screened> fresh = std::span(all).subspan(std::size_t{kLanes} * round, kLanes);
    Dodges dodges;
    for (int lane = 0; lane < kLanes; ++lane) {
      Dodge::Numbers centre = round > 0 ? all[lane % (16 / round)].numbers
                                        : Dodge{.crouch = 0.4, .tuck = {0.5, 0.5}}.Packed();
      double width = round > 0 ? 0.35 / round : 1.0;
      if (round == 0 && lane < kLanes / 4) {
        centre = memory.evasion.dodge.Packed();
        width = lane == 0 ? 0.0 : 0.4;
      }
      for (int k = 0; k < Dodge::kSize; ++k) centre[k] += width * Spread()[k] * noise.At(drawn++);
      fresh[lane].numbers = Bounded(centre, gains.evade_deepest);
      dodges.row(lane) = fresh[lane].numbers.cast<float>();
    }
    const Lanes scores = sketch.Score(dodges);
    for (int lane = 0; lane < kLanes; ++lane) {
      fresh[lane].score = std::isfinite(scores[lane]) ? scores[lane] : -1e9;
      fresh[lane].order = kLanes * round + lane;
    }
    std::ranges::sort(std::span(all).first(std::size_t{kLanes} * (round + 1)), {},
                      [](const Screened& each) { return std::pair(-each.score, each.order); });
  }

  std::size_t count = 0;
  for (const Screened& each : all) {
    const auto alike = [&](const Dodge& kept) {
      return (kept.Packed() - each.numbers).cwiseQuotient(Spread()).head<6>().norm() <
             kLeastDifference;
    };
    if (count < best.size() && std::ranges::none_of(best.first(count), alike))
      best[count++] = Dodge::From(each.numbers);
  }
  for (; count < best.size(); ++count) best[count] = Dodge::From(all[count].numbers);
}

}  // namespace thew
