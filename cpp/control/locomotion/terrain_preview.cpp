#include "control/locomotion/terrain_preview.h"

#include <algorithm>
#include <cmath>

namespace thew::control {
namespace {

// Shares of the hip height.
constexpr double kHighestStep = 0.55;
constexpr double kEasyStep = 0.27;
constexpr double kLeastLedge = 0.03;
constexpr double kLeastRoom = 1.1;  ///< Headroom below which there is no way through.
constexpr double kSpacing = 0.04;   ///< Between the samples along a way.
constexpr double kBehind = 0.6;     ///< How far back the look begins.
constexpr double kAhead = 1.0;

constexpr double kLookTime = 0.8;  ///< s of travel that are added to that.
constexpr int kMostSamples = 100;

constexpr int kFootholdSamples = 81;
constexpr double kFootholdSpacing = 0.0125;  ///< m, for the human.
constexpr double kEven = 0.015;              ///< m that ground under a sole may be off its plane.
constexpr double kToeRoom = 0.02;            ///< m between the toes and a riser.
constexpr double kHeelRoom = 0.01;

}  // namespace

physics::Spot Treadable(const Context& context, const Vec2& place, double level) {
  return context.percept.terrain.Floor(
      {place.x(), place.y(), level + kHighestStep * context.body.hip_height});
}

TerrainPreview LookAhead(const Context& context, const sense::Balance& balance,
                         const Vec2& velocity) {
  const sense::TerrainQuery& terrain = context.percept.terrain;
  const double leg = context.body.hip_height;
  const Vec2 along = velocity.normalized();
  TerrainPreview preview{.grade = std::abs(balance.feet[kLeft].ground().rise.dot(along))};
  if (terrain.open()) return preview;

  const Vec3& hips = context.percept.model.origin();
  const Plane under = terrain.Floor(hips).plane;
  const auto room_over = [&](const Plane& plane) {
    return terrain.Ceiling(plane.point + Vec3(0.0, 0.0, kLeastLedge * leg)) - plane.point.z();
  };
  preview.headroom = room_over(under);
  if (velocity.isZero(0.0)) return preview;

  const double furthest = kAhead * leg + kLookTime * velocity.norm();
  const double spacing = std::max(kSpacing * leg, furthest / kMostSamples);
  for (const double sign : {1.0, -1.0}) {
    Plane last = under;
    double last_ledge = -TerrainPreview::kFar;
    for (int i = 1; i * spacing < (sign > 0.0 ? furthest : kBehind * leg); ++i) {
      const double distance = i * spacing;
      const Plane plane =
          Treadable(context, hips.head<2>() + sign * distance * along, last.point.z()).plane;
      const double ledge = last.HeightOf(plane.point);
      const double room = room_over(plane);
      if (ledge > kHighestStep * leg || room < kLeastRoom * leg) {
        if (sign > 0.0) preview.wall = distance;
        break;
      }
      // A drop is not refused: whoever asks for it may mean to jump.
      if (ledge < -kHighestStep * leg) break;
      if (std::abs(ledge) > kLeastLedge * leg + 0.2 * spacing) {
        preview.ledge = std::max(preview.ledge, std::abs(ledge));
        if (sign > 0.0) preview.climb = std::max(preview.climb, ledge);
        preview.tread = std::min(preview.tread, distance - last_ledge);
        last_ledge = distance;
      }
      preview.grade = std::max(preview.grade, std::abs(plane.rise.dot(along)));
      preview.headroom = std::min(preview.headroom, room);
      last = plane;
    }
  }
  return preview;
}

Vec2 Foothold(const Context& context, const Vec2& place, double yaw, const Vec2& along,
              double level) {
  Vec2 anywhere(-TerrainPreview::kFar, TerrainPreview::kFar);
  if (context.percept.terrain.open()) return anywhere;
  const body::Leg& leg = context.body.legs[kLeft];
  const Vec2 ahead = Rotate(yaw, Vec2::UnitX());
  const double even = kEven * context.length;
  // The heel and the toes may hang over an edge, but must be clear of anything higher.
  const auto good = [&](const Vec2& centre, double highest) {
    const Plane plane = Treadable(context, centre, level).plane;
    const auto off = [&](double x) {
      return plane.HeightOf(Treadable(context, centre + x * ahead, level).plane.point);
    };
    return std::abs(plane.point.z() - level) < highest * context.body.hip_height &&
           off(leg.half_sole.x() + kToeRoom * context.length) < even &&
           off(-leg.half_sole.x() - kHeelRoom * context.length) < even &&
           std::abs(off(leg.ball + kToeRoom * context.length)) < even &&
           std::abs(off(-0.55 * leg.half_sole.x())) < even;
  };
  // The samples are fixed to the ground, so that the answer holds still as the place moves.
  const double spacing = kFootholdSpacing * context.length;
  const double first = -std::remainder(place.dot(along), spacing);
  constexpr int kEachWay = kFootholdSamples / 2;
  // It takes stairs one at a time if it can.
  for (const double highest : {kEasyStep, kHighestStep}) {
    const auto good_at = [&](int i) {
      return good(place + (first + i * spacing) * along, highest);
    };
    for (int tried = 0; tried < kFootholdSamples; ++tried) {
      const int nearest = tried % 2 == 0 ? -tried / 2 : (tried + 1) / 2;
      if (!good_at(nearest)) continue;
      int low = nearest;
      int high = nearest;
      while (low > -kEachWay && good_at(low - 1)) --low;
      while (high < kEachWay && good_at(high + 1)) ++high;
      return {low == -kEachWay ? anywhere[0] : first + low * spacing,
              high == kEachWay ? anywhere[1] : first + high * spacing};
    }
  }
  return anywhere;
}

}  // namespace thew::control
