#include "draw/combat_overlays.h"

#include <algorithm>
#include <array>
#include <cmath>
#include <string>

namespace thew::viewer {
namespace {

constexpr double kShortestSweep = 0.07;  ///< m between two places of a point.
constexpr double kLeastHit = 0.5;        ///< J.
constexpr double kLeastForce = 0.02;     ///< Body weights.

void DrawPursuit(const Figure& figure, Sketch& sketch) {
  constexpr int kPlaces = 4;
  for (int place = 0; place < static_cast<int>(figure.Values("pursuit").size()) / 3; ++place) {
    const Vec3 to = figure.Row<3>("pursuit", place);
    if (place % kPlaces == 0 || !to.allFinite()) continue;
    const float other = place < kPlaces ? 0.2F : 1.0F;
    sketch.Rod(figure.Row<3>("pursuit", place - 1), to, place < kPlaces ? 0.008 : 0.003,
               {other, 1.0F, other, 0.8F});
    if (place % kPlaces == kPlaces - 1) sketch.Ball(to, 0.02, {other, 1.0F, other, 1.0F});
  }
}

}  // namespace

void DrawSweeps(const Canvas& canvas) {
  const auto rows = static_cast<int>(canvas.figure.Values("sweep").size() / 12);
  for (int row = 0; row < 2 * rows - 1; ++row) {
    if (row == rows - 1) continue;
    const Vec6 later = canvas.figure.Row<6>("sweep", row);
    const Vec6 earlier = canvas.figure.Row<6>("sweep", row + 1);
    if (!((later - earlier).tail<3>().norm() > kShortestSweep)) continue;
    const auto fade = 1.0F - static_cast<float>(row % rows) / static_cast<float>(rows);
    canvas.sketch.Rod(later.tail<3>(), earlier.tail<3>(), 0.006, {0.7F, 0.92F, 1.0F, fade});
    canvas.sketch.Rod(earlier.head<3>(), earlier.tail<3>(), 0.004,
                      {0.7F, 0.92F, 1.0F, 0.5F * fade});
  }
}

void DrawHits(const Canvas& canvas) {
  const Eigen::Vector4d hit = canvas.figure.Row<4>("last_hit");
  if (!(hit[3] > kLeastHit)) return;
  const double size = std::min(0.015 * std::cbrt(hit[3]), 0.15);
  Sketch sketch = canvas.sketch.OnTop();
  sketch.Ball(hit.head<3>(), 0.4 * size, {1.0F, 0.95F, 0.6F, 1.0F});
  for (const Vec3& way : {Vec3(1, 1, 1), Vec3(1, -1, 1), Vec3(-1, 1, 1), Vec3(-1, -1, 1)}) {
    sketch.Rod(hit.head<3>() - size * way, hit.head<3>() + size * way, 0.004,
               {1.0F, 0.3F, 0.1F, 1.0F});
  }
}

void DrawForcePath(const Canvas& canvas) {
  const Figure& figure = canvas.figure;
  const double weight = figure.weight();
  Sketch sketch = canvas.sketch.OnTop();
  const auto pivot = [&](const std::string& name) {
    return canvas.cast.Pivot({.role = canvas.role, .segment = figure.Capsule(name)});
  };
  const auto line = [&](std::initializer_list<Vec3> places, double force) {
    const double radius = 0.03 * std::sqrt(std::min(force / weight, 1.0));
    for (const Vec3* place = places.begin(); place + 1 != places.end(); ++place) {
      sketch.Rod(place[0], place[1], radius, {1.0F, 0.75F, 0.1F, 1.0F});
    }
  };
  const std::array<std::string, 2> sides{"_l", "_r"};
  const Vec3 force = figure.Row<3>("held_forces", 0) + figure.Row<3>("held_forces", 1);
  if (!(force.norm() > kLeastForce * weight)) return;
  const bool helped = figure.Row<2>("holding").maxCoeff() == 2.0;
  const Vec3 contact = figure.Row<3>("held_point");
  Vec2 loads;
  for (const int i : {0, 1}) {
    const double own = helped ? 0.5 * force.norm() : figure.Row<3>("held_forces", i).norm();
    if (own > 0.0) {
      line({contact, pivot("hand" + sides[i]), pivot("lower_arm" + sides[i]),
            pivot("upper_arm" + sides[i]), pivot("spine_upper")},
           own);
    }
    loads[i] = figure.Row<3>("contact_forces", figure.Capsule("foot" + sides[i])).z() +
               figure.Row<3>("contact_forces", figure.Capsule("toes" + sides[i])).z();
  }
  line({pivot("spine_upper"), pivot("spine_lower"), pivot("pelvis")}, force.norm());
  for (const int i : {0, 1}) {
    if (!(loads[i] > 0.0)) continue;
    const Vec3 ankle = pivot("foot" + sides[i]);
    line({pivot("pelvis"), pivot("thigh" + sides[i]), pivot("shin" + sides[i]), ankle,
          canvas.OnFloor(ankle.head<2>())},
         force.norm() * loads[i] / loads.cwiseMax(0.0).sum());
  }
  sketch.Arrow(contact - ClampLength(force / weight, 0.6) - 0.1 * force.normalized(), contact,
               0.012, {1.0F, 0.45F, 0.1F, 1.0F});
}

void DrawCandidates(const Canvas& canvas) {
  constexpr int kTerms = 8;
  constexpr int kColumns = 4 + kTerms;
  constexpr double kBar = 0.15;  // m for a unit of score.
  constexpr std::array<std::array<float, 3>, kTerms> kColours{{{0.9F, 0.1F, 0.1F},
                                                               {1.0F, 0.55F, 0.1F},
                                                               {0.2F, 0.4F, 1.0F},
                                                               {0.2F, 0.85F, 0.9F},
                                                               {0.7F, 0.3F, 0.9F},
                                                               {1.0F, 0.5F, 0.8F},
                                                               {1.0F, 0.9F, 0.2F},
                                                               {0.6F, 0.6F, 0.6F}}};
  const Figure& figure = canvas.figure;
  const Vec3 head = figure.Centre("head");
  Sketch sketch = canvas.sketch.OnTop();
  DrawPursuit(figure, sketch);
  for (int row = 0; row < static_cast<int>(figure.Values("candidates").size()) / kColumns; ++row) {
    const Eigen::Matrix<double, kColumns, 1> candidate = figure.Row<kColumns>("candidates", row);
    if (!candidate.allFinite()) continue;
    const float other = candidate[3] > 0.0 ? 0.2F : 1.0F;
    Vec3 place = candidate.head<3>();
    sketch.Rod(head, place, 0.003, {other, 1.0F, other, 0.8F});
    sketch.Ball(place, 0.03, {other, 1.0F, other, 1.0F});
    place.z() += 0.03;
    for (int term = 0; term < kTerms; ++term) {
      const double cost = std::min(-kBar * candidate[4 + term], 0.6);
      if (cost < 0.002) continue;
      const auto& [red, green, blue] = kColours[term];
      sketch.Rod(place, place + cost * Vec3::UnitZ(), 0.012, {red, green, blue, 1.0F});
      place.z() += cost;
    }
  }
}

}  // namespace thew::viewer
