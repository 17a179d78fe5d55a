// What a real body has felt since its last action, as the planning model would report it.
#pragma once

#include "base/archive.h"
#include "planning/layout.h"
#include "sense/percept.h"

namespace thew::planning {

class Felt {
 public:
  /// Takes in the tick that has just ended.
  void Add(const body::Body& body, const Topology& topology, const sense::Percept& percept);
  /// Those of the ticks since the last call. @pre There was one.
  Readings<float>::Means Take();
  void Visit(Archive& archive);

 private:
  /// How fast a segment closed on the ground that it now touches, before that slowed it.
  [[nodiscard]] double Closing(const sense::Percept& percept, int segment) const;

  struct Sums {
    int count = 0;
    Eigen::Vector<double, kMostLinks> loads = decltype(loads)::Zero();
    Eigen::Vector<double, kMostLinks> impacts = decltype(impacts)::Zero();  ///< The highest.
    Eigen::Vector<double, kMostAxes> torques = decltype(torques)::Zero();
    Vec2 grip_loads = Vec2::Zero();
    double effort = 0.0;
  };

  Sums sums_;
  /// A column for each segment: its spin and its centre's velocity, as of the last tick.
  Eigen::Matrix<double, 6, kMostSegments> twists_ = decltype(twists_)::Zero();
  bool has_twists_ = false;
};

/// Those of the last tick alone.
Readings<float>::Means MeansOf(const body::Body& body, const Topology& topology,
                               const sense::Percept& percept);

}  // namespace thew::planning
