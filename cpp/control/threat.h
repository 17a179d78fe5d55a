// What a character expects to be coming, from its percept alone.
#pragma once

#include <array>
#include <optional>
#include <span>

#include "control/gains.h"
#include "sense/percept.h"

namespace thew::control {

/// A capsule that turns about, or slides from, a pivot that itself flies. Its times are from now.
struct Threat {
  int id = 0;        ///< Of the prop.
  double age = 0.0;  ///< s. The rest is as it was seen, that long ago.
  Vec3 pivot = Vec3::Zero();
  Vec3 velocity = Vec3::Zero();
  double fall = 0.0;
  Capsule arm;  ///< From the pivot.
  /// A unit of phase turns the arm by this rotation vector, and slides it by the next.
  Vec3 turn = Vec3::Zero();
  Vec3 slide = Vec3::Zero();
  /// If it is above zero this is a stroke, whose phase grows as a square and is 1 at `due`.
  double length = 0.0;
  double due = 0.0;

  [[nodiscard]] Capsule At(double time) const;
  /// A capsule that stands for it from one time to a little later.
  [[nodiscard]] Capsule During(double time, double dt) const;
  /// Whether it can do harm at that time.
  [[nodiscard]] bool IsLive(double time) const;
};

class Threats {
 public:
  static constexpr int kMost = 6;
  static constexpr double kHorizon = 0.9;  ///< s.

  /// Loose things are expected to keep their motion. A weapon in another's hand that is drawn back
  /// or levelled is expected to be struck at the head or the chest.
  Threats(const sense::Percept& percept, const body::Body& body, const Gains& gains);
  Threats() = default;

  [[nodiscard]] std::span<const Threat> all() const { return std::span(threats_).first(count_); }

 private:
  void Add(const Threat& threat, const Vec3& body);
  void ExpectStroke(const sense::Percept& percept, const body::Body& body, const Gains& gains,
                    const sense::Track& weapon);

  std::array<Threat, kMost> threats_;
  std::array<double, kMost> distances_{};
  int count_ = 0;
};

/// A body's shapes as capsules, in the world.
class CollisionProxy {
 public:
  static constexpr int kMostShapes = 48;

  CollisionProxy(const body::Body& body, const body::Dynamics& model);

  [[nodiscard]] std::span<const Capsule> shapes() const { return std::span(shapes_).first(count_); }
  [[nodiscard]] int LinkOf(int shape) const { return links_[shape]; }
  /// An upright capsule round them all.
  [[nodiscard]] const Capsule& bound() const { return bound_; }

  struct Nearest {
    double gap = 0.0;
    int shape = -1;  ///< None, if the bound is further than was asked about.
  };
  [[nodiscard]] Nearest NearestTo(const Capsule& other, double within) const;

  /// The same body with the feet where they are, and the rest lower by up to `drop`.
  [[nodiscard]] CollisionProxy Sunk(double drop) const;

 private:
  std::array<Capsule, kMostShapes> shapes_;
  std::array<int, kMostShapes> links_{};
  Capsule bound_;
  int count_ = 0;
};

/// Where and when a threat first comes too near.
struct Passing {
  double time = 0.0;
  Vec3 point = Vec3::Zero();  ///< On the body.
};

/// @param shift Of the whole figure.
std::optional<Passing> FirstPassing(const Threat& threat, const CollisionProxy& proxy,
                                    double margin, const Vec3& shift = Vec3::Zero());

}  // namespace thew::control
