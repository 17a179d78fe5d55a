#include "sim/queries.h"

#include <algorithm>
#include <set>

#include "sim/naming.h"

namespace thew::sim {
namespace {

std::vector<std::string> AllNames(const world::Scene& scene) {
  std::vector<std::string> names{"terrain", "fallen plate"};
  for (const world::Character& character : scene.characters) {
    names.push_back(character.name);
    for (int link = 0; link < character.body->skeleton.link_count(); ++link)
      names.push_back(NameOf(scene, character.id, link).text());
  }
  for (const world::Prop& prop : scene.props) {
    names.push_back(prop.name);
    for (int link = 0; link < prop.rigid->body_count() && prop.rigid->attachment; ++link)
      names.push_back(NameOf(scene, prop.id, link).text());
  }
  for (const world::Joint& joint : scene.joints) names.push_back(joint.name);
  return names;
}

class Ignored {
 public:
  Ignored(const world::Scene& scene, std::span<const std::string> given) {
    if (given.empty()) return;
    const std::vector<std::string> all = AllNames(scene);
    for (const std::string& name : given) names_.insert(all[Choose(name, all, "name to ignore")]);
  }

  [[nodiscard]] bool Has(const std::string& name) const {
    return names_.contains(name) || names_.contains(name.substr(0, name.find('/')));
  }

 private:
  std::set<std::string> names_;
};

}  // namespace

double LevelUnder(const physics::Terrain& terrain, const Vec3& point, double time) {
  Require(point.allFinite() && std::isfinite(time), "the place and the time must be finite");
  return terrain.Floor(point, time, true).plane.point.z();
}

std::optional<NamedHit> CastRay(const world::World& world, const Vec3& origin, const Vec3& towards,
                                double distance, std::span<const std::string> ignore) {
  Require(origin.allFinite(), "origin must be finite");
  Require(std::isnormal(towards.norm()), "towards must be finite, and cannot be all zeros");
  Require(distance > 0.0, "distance must be above zero, not ", distance);
  const world::Scene& scene = world.scene();
  const Ignored ignored(scene, ignore);
  const Vec3 way = towards.normalized();
  for (const physics::RayHit& hit : world.engines().Raycast(origin, way, distance)) {
    NamedHit named{NameOf(scene, hit.link).text(), origin + hit.distance * way, hit.normal,
                   hit.distance};
    if (ignored.Has(named.name)) continue;
    if (hit.plate >= 0 && hit.link.tree >= 0)
      named.plate = PartName(scene, scene.characters[hit.link.tree].id, hit.plate);
    return named;
  }
  return std::nullopt;
}

std::vector<std::string> NamesInSphere(const world::World& world, const Vec3& centre, double radius,
                                       std::span<const std::string> ignore) {
  Require(centre.allFinite(), "centre must be finite");
  Require(radius > 0.0 && std::isfinite(radius), "radius must be above zero, not ", radius);
  const Ignored ignored(world.scene(), ignore);
  std::vector<std::string> names;
  for (const physics::LinkId& link : world.OverlapSphere(centre, radius)) {
    const std::string name = NameOf(world.scene(), link).text();
    if (!ignored.Has(name) && std::ranges::count(names, name) == 0) names.push_back(name);
  }
  return names;
}

}  // namespace thew::sim
