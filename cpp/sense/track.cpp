#include "sense/track.h"

#include <algorithm>
#include <utility>

namespace thew::sense {
namespace {

constexpr double kLongestGuess = 0.7;  ///< s for which what is out of sight is thought to go on.

}  // namespace

void Track::Visit(Archive& archive) {
  constexpr int kLargest = std::numeric_limits<int>::max();
  archive.Choice("kind", kind, Kind::kShield);
  archive.Integer("id", id, 0, kLargest);
  auto count = static_cast<int>(parts.rows());
  archive.Integer("part_count", count, kind == Kind::kCharacter ? 1 : 0, kMostParts);
  parts.resize(count, 3);
  archive.Integer("link", link, 0, count > 0 ? count - 1 : kLargest);
  archive.Integer("head", head, 0, std::max(count - 1, 0));
  archive.Integer("holder", holder, kNobody, kLargest);
  archive.Field("parts", parts);
  if (count > 0)
    archive.Integer("cover", cover, std::uint64_t{0}, std::uint64_t{1} << (2U * kMostCovered));
  if (count == 0) cover = 0;

  // A snapshot holds many tracks, so the rest share one name.
  Eigen::Matrix<double, 29, 1> rest;
  rest << centre, velocity, spin, drift, outline.from, outline.to, grip, turn.coeffs(), time, fall,
      outline.radius, size;
  archive.Field("figures", rest);
  const double* next = rest.data();
  for (Vec3* vector : {&centre, &velocity, &spin, &drift, &outline.from, &outline.to, &grip}) {
    *vector = Vec3::Map(std::exchange(next, next + 3));
  }
  turn = Quat(std::exchange(next, next + 4));
  for (double* figure : {&time, &fall, &outline.radius, &size}) *figure = *next++;
}

const Track* Vision::Find(int id, int link) const {
  const auto found = std::ranges::find_if(tracks_, [&](const Track& track) {
    return track.id == id &&
           (track.kind == Track::Kind::kCharacter ? link < track.parts.rows() : link == track.link);
  });
  return found == tracks_.end() ? nullptr : &*found;
}

const Track* Vision::WeaponOf(int holder) const {
  const Track* weapon = nullptr;
  for (const Track& track : tracks_) {
    if (track.kind != Track::Kind::kWeapon || track.holder != holder) continue;
    if (weapon == nullptr || track.size > weapon->size) weapon = &track;
  }
  return weapon;
}

Vec3 Vision::Place(const Track& track, const TerrainQuery& terrain) const {
  const double lead = std::min(now_ - track.time, kLongestGuess);
  Vec3 place = track.centre + lead * track.drift;
  if (track.fall == 0.0) return place;
  const double floor =
      terrain.Floor({place.x(), place.y(), track.centre.z()}).plane.LevelAt(place.head<2>());
  place.z() = std::max(place.z() - 0.5 * track.fall * Square(lead),
                       std::min(floor + track.outline.radius, track.centre.z()));
  return place;
}

const Track* Vision::NearestCharacter(const Vec3& point) const {
  const Track* nearest = nullptr;
  for (const Track& track : tracks_) {
    if (track.kind != Track::Kind::kCharacter) continue;
    if (nearest == nullptr || (track.centre - point).norm() < (nearest->centre - point).norm()) {
      nearest = &track;
    }
  }
  return nearest;
}

}  // namespace thew::sense
