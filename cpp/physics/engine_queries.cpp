// Questions about the shapes of an `Engine`, in their present places.
#include <algorithm>
#include <utility>

#include "physics/compiler.h"
#include "physics/engine.h"
#include "physics/rays.h"

namespace thew {
namespace {

/// MuJoCo measures only between geoms, so for as long as this lives the first is made a sphere.
class Probe {
 public:
  Probe(mjModel& model, mjData& data, Vec3 centre, double radius)
      : model_(model),
        data_(data),
        size_(radius, 0.0, 0.0),
        place_(std::move(centre)),
        bound_(radius) {
    Swap();
  }
  Probe(const Probe&) = delete;
  Probe& operator=(const Probe&) = delete;
  ~Probe() { Swap(); }

 private:
  void Swap() {
    std::swap(type_, model_.geom_type[0]);
    std::swap(bound_, model_.geom_rbound[0]);
    size_.swap(Vec3::Map(model_.geom_size));
    place_.swap(Vec3::Map(data_.geom_xpos));
  }

  mjModel& model_;
  mjData& data_;
  int type_ = mjGEOM_SPHERE;
  Vec3 size_;
  Vec3 place_;
  double bound_;
};

bool IsSolid(const mjModel& model, int geom) {
  return (model.geom_contype[geom] | model.geom_conaffinity[geom]) != 0;
}

}  // namespace

double RayDistance(const mjModel& model, const mjData& data, int geom, const Vec3& origin,
                   const Vec3& direction, Vec3& normal) {
  const int type = model.geom_type[geom];
  const double* from = origin.data();
  const double* along = direction.data();
  if (type == mjGEOM_HFIELD) return mj_rayHfield(&model, &data, geom, from, along, normal.data());
  if (type == mjGEOM_MESH) return mj_rayMesh(&model, &data, geom, from, along, normal.data());
  if (type > mjGEOM_BOX) return -1.0;
  const std::ptrdiff_t index = geom;
  return mju_rayGeom(data.geom_xpos + 3 * index, data.geom_xmat + 9 * index,
                     model.geom_size + 3 * index, from, along, type, normal.data());
}

std::vector<RayHit> Engine::Raycast(const Vec3& origin, const Vec3& direction, double reach) const {
  std::vector<RayHit> hits;
  for (int geom = 0; geom < model_->ngeom; ++geom) {
    if (!IsSolid(*model_, geom)) continue;
    const int body = model_->geom_bodyid[geom];
    RayHit hit{.link = link_of_body_[body], .plate = plate_of_body_[body]};
    Run([&] { hit.distance = RayDistance(*model_, *data_, geom, origin, direction, hit.normal); });
    if (hit.distance >= 0.0 && hit.distance <= reach) hits.push_back(hit);
  }
  std::ranges::sort(hits, {}, [](const RayHit& hit) {
    return std::tuple(hit.distance, hit.link.tree, hit.link.link, hit.link.prop, hit.plate);
  });
  return hits;
}

void Engine::IndexClusters() {
  const auto root_of = [&](int geom) { return model_->body_rootid[model_->geom_bodyid[geom]]; };
  for (int geom = 0; geom < model_->ngeom; ++geom) {
    if (geom == 0 || root_of(geom) != root_of(geom - 1)) clusters_.push_back({.begin = geom});
    clusters_.back().end = geom + 1;
  }
}

void Engine::BoundClusters() const {
  constexpr double kRounding = 1e-6;  // m.
  for (Cluster& cluster : clusters_) {
    cluster.centre = Vec3At(data_->geom_xpos, cluster.begin);
    cluster.radius = 0.0;
    const std::span bounds(model_->geom_rbound + cluster.begin, model_->geom_rbound + cluster.end);
    if (std::ranges::min(bounds) == 0.0) continue;
    for (int geom = cluster.begin; geom < cluster.end; ++geom) {
      const double apart = (Vec3At(data_->geom_xpos, geom) - cluster.centre).norm();
      cluster.radius = std::max(cluster.radius, apart + model_->geom_rbound[geom] + kRounding);
    }
  }
  bounded_ = true;
}

std::optional<RayHit> Engine::FirstBetween(const Vec3& from, const Vec3& to,
                                           const LinkId& skipped) const {
  if (!bounded_) BoundClusters();
  const Vec3 direction = (to - from).normalized();
  double reach = (to - from).norm();
  const auto misses = [&](const Vec3& centre, double bound) {  // A plane's bound is zero.
    const Vec3 way = centre - from;
    const Vec3 aside = way - std::clamp(way.dot(direction), 0.0, reach) * direction;
    return bound > 0.0 && aside.squaredNorm() > Square(bound);
  };
  std::optional<RayHit> first;
  for (const Cluster& cluster : clusters_) {
    if (misses(cluster.centre, cluster.radius)) continue;
    for (int geom = cluster.begin; geom < cluster.end && reach > 0.0; ++geom) {
      if (misses(Vec3At(data_->geom_xpos, geom), model_->geom_rbound[geom])) continue;
      const LinkId& id = link_of_body_[model_->geom_bodyid[geom]];
      if (id == skipped || !IsSolid(*model_, geom)) continue;
      Vec3 normal;
      double distance = 0.0;
      Run([&] { distance = RayDistance(*model_, *data_, geom, from, direction, normal); });
      if (distance < 0.0 || distance >= reach) continue;
      reach = distance;
      first = {id, plate_of_body_[model_->geom_bodyid[geom]], distance, normal};
    }
  }
  return first;
}

std::vector<LinkId> Engine::OverlapSphere(const Vec3& centre, double radius) const {
  std::vector<LinkId> found;
  for (int geom = 0; geom < model_->ngeom; ++geom) {
    const LinkId& id = link_of_body_[model_->geom_bodyid[geom]];
    if (!IsSolid(*model_, geom) || std::ranges::find(found, id) != found.end()) continue;
    double gap = DistanceToBounds(*model_, *data_, geom, centre) - radius;
    const int type = model_->geom_type[geom];
    if (gap <= 0.0 && type == mjGEOM_HFIELD) {
      // To the plane that the field has under the centre.
      const double rise = 2.0 * model_->geom_rbound[geom] + radius;
      Vec3 normal;
      double down = 0.0;
      Run([&] {
        down = RayDistance(*model_, *data_, geom, centre + rise * Vec3::UnitZ(), -Vec3::UnitZ(),
                           normal);
      });
      gap = down < 0.0 ? radius : (down - rise) * normal.z() - radius;
    } else if (gap <= 0.0 && type != mjGEOM_PLANE && type != mjGEOM_BOX) {
      const Probe probe(*model_, *data_, centre, radius);  // The first geom is a plane or a box.
      Run([&] { gap = mj_geomDistance(model_.get(), data_.get(), 0, geom, radius, nullptr); });
    }
    if (gap <= 0.0) found.push_back(id);
  }
  return found;
}

double Engine::Gap(const LinkId& first, const LinkId& second, double most) const {
  const int a = BodyOf(first);
  const int b = BodyOf(second);
  for (int i = 0; i < model_->body_geomnum[a]; ++i) {
    for (int k = 0; k < model_->body_geomnum[b]; ++k) {
      const int one = model_->body_geomadr[a] + i;
      const int other = model_->body_geomadr[b] + k;
      const double apart = DistanceToBounds(*model_, *data_, one, Vec3At(data_->geom_xpos, other));
      if (apart - model_->geom_rbound[other] >= most) continue;
      Run([&] {
        most = std::min(most, mj_geomDistance(model_.get(), data_.get(), one, other,
                                              std::max(most, 0.0), nullptr));
      });
    }
  }
  return most;
}

}  // namespace thew
