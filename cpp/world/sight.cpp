#include "world/sight.h"

#include <algorithm>
#include <array>
#include <cmath>

#include "base/noise.h"
#include "world/effects/harm.h"
#include "world/tick_context.h"

namespace thew::world {
namespace {

// The field of view, with the movements of the eyes, rad from straight ahead.
constexpr double kWidestView = 1.66;
constexpr double kHighestView = 1.0;
constexpr double kLowestView = 1.35;
constexpr double kEyeAhead = 0.05;        ///< Of the stature, from the middle of the head.
constexpr double kFurthestSight = 100.0;  ///< m.

constexpr double kOpeningsSeen = 3.0;  ///< m.

// With more than a few things in view, a character that is no target, and is this dull, gets only
// one glance in several. That of one who stands is a third of its distance in metres.
constexpr int kFew = 4;
constexpr double kBystander = 1.0;
constexpr int kGlancesPerBystander = 8;

constexpr double kNoiseRate = 4.0;    ///< 1/s at which an error changes.
constexpr double kDepthError = 2.0;   ///< Over that across the line of sight.
constexpr double kStill = 0.05;       ///< m/s.
constexpr double kRemembered = 3.0;   ///< s for a character that is out of sight.
constexpr double kBodyRadius = 0.05;  ///< m: the outline of a body of an attached model.

class Eye {
 public:
  Eye(const TickContext& context, int index)
      : scene_(context.scene),
        engines_(context.engines),
        world_(context.state),
        index_(index),
        body_(*scene_.characters[index].body),
        state_(context.state.characters[index]),
        sight_(context.state.characters[index].sight),
        now_(context.state.time()),
        eye_(engines_.FrameOf({.tree = index, .link = body_.head})) {
    eye_.origin = engines_.Centre({.tree = index, .link = body_.head}) +
                  kEyeAhead * body_.height * eye_.rotation.col(0);
  }

  void Run() {
    Scan();
    for (const Notice& notice : std::span(noticed_).first(count_)) {
      if (IsPassedOver(notice) || !IsVisible(notice.thing)) continue;
      sense::Track track = Measure(notice.thing);
      const bool known = !sight_.opened && track.velocity.norm() + track.spin.norm() < kStill;
      Blur(track);
      if (known) {
        Learn(track);
      } else if (sight_.coming.size() < std::size_t{Sight::kMostTracks} * Sight::kMostGlances) {
        sight_.coming.push_back(track);
      }
    }
    sight_.opened = true;

    std::vector<sense::Track>& coming = sight_.coming;
    const auto late = std::ranges::find_if(coming, [&](const sense::Track& track) {
      return now_ - track.time < state_.gains.shared().sight_delay;
    });
    std::for_each(coming.begin(), late, [&](const sense::Track& track) { Learn(track); });
    coming.erase(coming.begin(), late);
    std::erase_if(sight_.tracks, [&](const sense::Track& track) {
      return track.kind == sense::Track::Kind::kCharacter && now_ - track.time > kRemembered;
    });
  }

 private:
  struct Notice {
    physics::LinkId thing;
    double dullness = 0.0;
  };

  [[nodiscard]] int IdOf(const physics::LinkId& thing) const {
    return thing.prop >= 0 ? scene_.props[thing.prop].id : scene_.characters[thing.tree].id;
  }

  [[nodiscard]] bool IsTarget(int id) const {
    return state_.intents.Names(id) || (state_.delegated && state_.delegated->Names(id));
  }

  /// Of more than it can follow, it attends to its targets, then to what is near and fast.
  void Scan() {
    const bool awake = IsConscious(body_, state_.muscles);
    for (int tree = 0; awake && tree < std::ssize(scene_.characters); ++tree) {
      if (tree != index_) Attend({.tree = tree, .link = scene_.characters[tree].body->chest});
    }
    for (int prop = 0; prop < std::ssize(scene_.props); ++prop) {
      if (Feels(scene_.props[prop].id)) {
        Learn(Measure({.prop = prop}));
        continue;
      }
      for (int link = 0; awake && link < scene_.props[prop].rigid->body_count(); ++link) {
        Attend({.link = link, .prop = prop});
      }
    }
  }

  [[nodiscard]] bool Feels(int id) const {
    return std::ranges::any_of(state_.hands, [&](const equipment::Hand& hand) {
      return hand.closed() && hand.prop == id;
    });
  }

  void Attend(const physics::LinkId& thing) {
    const Vec3 centre = engines_.Centre(thing);
    const double distance = (centre - eye_.origin).norm();
    // What lies well behind has no part in view, and must not crowd out what has.
    const double size = thing.prop < 0 ? 1.0 : Reach(scene_.props[thing.prop].rigid->outline);
    if (distance > kFurthestSight ||
        eye_.Local(centre).x() + size < distance * std::cos(kWidestView)) {
      return;
    }
    const double liveliness =
        (thing.prop < 0 ? 3.0 : 1.0) + engines_.Velocity(thing, centre).norm();
    const Notice notice{thing, IsTarget(IdOf(thing)) ? 0.0 : distance / liveliness};
    if (count_ < Sight::kMostTracks) {
      noticed_[count_++] = notice;
    } else if (Notice& dullest = *std::ranges::max_element(noticed_, {}, &Notice::dullness);
               notice.dullness < dullest.dullness) {
      dullest = notice;
    }
  }

  [[nodiscard]] bool IsPassedOver(const Notice& notice) const {
    const std::int64_t turn = world_.tick / Sight::kTicksPerGlance + IdOf(notice.thing);
    return sight_.opened && count_ > kFew && notice.thing.prop < 0 &&
           notice.dullness > kBystander && turn % kGlancesPerBystander != 0;
  }

  static double Reach(const Capsule& outline) {
    return std::max(outline.from.norm(), outline.to.norm()) + outline.radius;
  }

  [[nodiscard]] bool Sees(const physics::LinkId& thing, const Vec3& point) const {
    const Vec3 way = eye_.Local(point);
    const double rise = std::atan2(way.z(), way.head<2>().norm());
    if (std::abs(std::atan2(way.y(), way.x())) > kWidestView || rise > kHighestView ||
        rise < -kLowestView) {
      return false;
    }
    const std::optional<physics::RayHit> first =
        engines_.FirstBetween(eye_.origin, point, {.tree = index_, .link = body_.head});
    return !first || (first->link.tree == thing.tree && first->link.prop == thing.prop);
  }

  /// The whole of a thing is seen if any of a few of its points is.
  [[nodiscard]] bool IsVisible(const physics::LinkId& thing) const {
    if (Sees(thing, engines_.Centre(thing))) return true;
    if (thing.prop >= 0) {
      const Capsule line = engines_.FrameOf(thing) * scene_.props[thing.prop].rigid->outline;
      return Sees(thing, line.to + line.radius * Vec3::UnitZ()) || Sees(thing, line.from);
    }
    const body::Body& body = *scene_.characters[thing.tree].body;
    return std::ranges::any_of(
        std::array{body.head, body::Body::kPelvis, body.legs[kLeft].foot, body.legs[kRight].foot},
        [&](int link) { return Sees(thing, engines_.Centre({.tree = thing.tree, .link = link})); });
  }

  /// Of a character's trunk as a whole, without its bobbing.
  [[nodiscard]] Vec3 Travel(int tree) const {
    const physics::LinkId chest{.tree = tree, .link = scene_.characters[tree].body->chest};
    Vec3 travel = 0.7 * world_.characters[tree].motion.velocity.head<3>() +
                  0.3 * engines_.Velocity(chest, engines_.Centre(chest));
    travel.z() = 0.0;
    return travel;
  }

  [[nodiscard]] sense::Track Measure(const physics::LinkId& thing) const {
    sense::Track track{
        .id = IdOf(thing), .link = thing.link, .time = now_, .centre = engines_.Centre(thing)};
    track.turn = Quat(engines_.FrameOf(thing).rotation);
    track.drift = track.velocity = engines_.Velocity(thing, track.centre);
    track.spin = engines_.Spin(thing);
    if (thing.prop >= 0) {
      MeasureProp(thing.prop, track);
      return track;
    }
    const body::Body& body = *scene_.characters[thing.tree].body;
    track.kind = sense::Track::Kind::kCharacter;
    track.head = body.head;
    track.size = body.height;
    track.drift = Travel(thing.tree);
    track.parts.resize(body.skeleton.link_count(), 3);
    for (int link = 0; link < track.parts.rows(); ++link) {
      track.parts.row(link) = engines_.Centre({.tree = thing.tree, .link = link}) - track.centre;
    }
    if (body.armour && (track.centre - eye_.origin).norm() < kOpeningsSeen)
      track.cover = CoverOf(thing.tree);
    return track;
  }

  [[nodiscard]] std::uint64_t CoverOf(int tree) const {
    const body::Body& body = *scene_.characters[tree].body;
    std::uint64_t cover = 0;
    for (int link = 0; link < std::min(body.skeleton.link_count(), sense::Track::kMostCovered);
         ++link) {
      const std::optional<physics::RayHit> first =
          engines_.FirstBetween(eye_.origin, engines_.Centre({.tree = tree, .link = link}),
                                {.tree = index_, .link = body_.head});
      sense::Track::Cover seen = sense::Track::Cover::kClosed;
      if (first && first->link.tree == tree && first->plate < 0)
        seen = body.IsMailed(first->link.link) ? sense::Track::Cover::kMail
                                               : sense::Track::Cover::kSkin;
      cover |= static_cast<std::uint64_t>(seen) << (2U * link);
    }
    return cover;
  }

  void MeasureProp(int index, sense::Track& track) const {
    const Prop& prop = scene_.props[index];
    track.outline = prop.rigid->outline;
    track.outline.radius = prop.rigid->pieces.empty() ? kBodyRadius : track.outline.radius;
    if (prop.hilt) {
      track.kind =
          prop.hilt->is_shield() ? sense::Track::Kind::kShield : sense::Track::Kind::kWeapon;
      track.grip = -prop.rigid->com;
      track.size = prop.hilt->tip;
    }
    if (const std::optional<Holder> holder = HolderOf(world_, prop.id)) {
      track.holder = scene_.characters[holder->character].id;
      if (holder->character != index_) track.drift = Travel(holder->character);
    } else if (prop.rigid->mobility == physics::Rigid::Mobility::kDynamic) {
      const double gravity = scene_.environment.gravity * prop.rigid->gravity_scale;
      const double sinking = -world_.props[index].motion.warm_start[2];
      track.fall = std::abs(sinking - gravity) < 0.5 * std::abs(gravity) ? gravity : 0.0;
    }
  }

  /// A character and what it holds are misplaced together.
  void Blur(sense::Track& track) const {
    const Noise noise =
        Noise(scene_.environment.seed)
            .Branch(scene_.characters[index_].id)
            .Branch(track.holder == sense::Track::kNobody ? track.id : track.holder);
    const Vec3 way = track.centre - eye_.origin;
    const Vec3 along = way.normalized();
    Vec3 error = state_.gains.shared().sight_noise * way.norm() *
                 noise.Branch(0).WanderInSpace(kNoiseRate * now_);
    track.centre += error + (kDepthError - 1.0) * along.dot(error) * along;
    error = state_.gains.shared().motion_noise * noise.Branch(1).WanderInSpace(kNoiseRate * now_);
    // Speed is judged far worse than direction.
    for (Vec3* motion : {&track.velocity, &track.drift, &track.spin}) {
      *motion += error.x() * *motion + 0.25 * error.cross(*motion);
    }
  }

  void Learn(const sense::Track& track) {
    std::vector<sense::Track>& tracks = sight_.tracks;
    auto place =
        std::ranges::find_if(tracks, [&](const sense::Track& old) { return old.Is(track); });
    if (place == tracks.end() && std::ssize(tracks) < Sight::kMostTracks) {
      tracks.push_back(track);
      return;
    }
    if (place == tracks.end()) {
      place = std::ranges::min_element(tracks, {}, [&](const sense::Track& old) {
        return std::pair(IsTarget(old.id), old.time);
      });
    }
    if (!place->Is(track) || place->time <= track.time) *place = track;
  }

  const Scene& scene_;
  const physics::Engines& engines_;
  const WorldState& world_;
  int index_;
  const body::Body& body_;
  const CharacterState& state_;
  Sight& sight_;
  double now_;
  Frame eye_;
  std::array<Notice, Sight::kMostTracks> noticed_;
  int count_ = 0;
};

}  // namespace

void Sight::Reserve(int things) {
  tracks.reserve(kMostTracks);
  coming.reserve(static_cast<std::size_t>(std::min(things, kMostTracks)) * kMostGlances);
}

void Sight::Forget(int id) {
  for (std::vector<sense::Track>* each : {&tracks, &coming}) {
    std::erase_if(*each, [&](const sense::Track& track) { return track.id == id; });
  }
}

void Glance(const TickContext& context, int index) { Eye(context, index).Run(); }

}  // namespace thew::world
