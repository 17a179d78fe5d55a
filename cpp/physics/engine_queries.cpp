// Questions about the shapes of an `Engine`, in their present places.
#include <algorithm>
#include <utility>

#include "physics/engine.h"
#include "physics/mjcf/compiler.h"
#include "physics/rays.h"
#include "physics/terrain/height_field.h"

namespace thew::physics {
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

void Engine::Raycast(const Line& line, bool with_terrain, std::vector<RayHit>& hits) const {
  for (const Cluster& cluster : clusters_) {
    for (int geom = cluster.begin; geom < cluster.end; ++geom) {
      if (!IsSolid(*model_, geom) || (cluster.box < 0 && !with_terrain)) continue;
      const int body = model_->geom_bodyid[geom];
      RayHit hit{.link = link_of_body_[body], .plate = plate_of_body_[body]};
      Run([&] {
        hit.distance = RayDistance(*model_, *data_, geom, line.from, line.direction, hit.normal);
      });
      if (hit.distance >= 0.0 && hit.distance <= line.reach) hits.push_back(hit);
    }
  }
}

// A plate that has come off is ground, but its body follows those of its tree.
void Engine::IndexClusters() {
  const int routes = first_route_.first_body;
  int box = -1;
  for (int geom = 0; geom < model_->ngeom; ++geom) {
    const int body = model_->geom_bodyid[geom];
    const LinkId& id = link_of_body_[body];
    if (body == 0 || (body >= routes && body < routes + std::ssize(routes_))) box = -1;
    if (id.tree >= 0) box = id.tree;
    if (id.prop >= 0) box = static_cast<int>(trees_.size()) + id.prop;
    if (geom == 0 || box != clusters_.back().box) clusters_.push_back({.begin = geom, .box = box});
    clusters_.back().end = geom + 1;
  }
  boxes_.resize(trees_.size() + props_.size());
}

void Engine::Bound() const {
  constexpr double kRounding = 1e-6;  // m.
  constexpr double kPlane = 1e9;      // Likewise: it has no bound.
  if (bounded_) return;
  for (Box& box : boxes_) box.setEmpty();
  for (const Cluster& cluster : clusters_) {
    for (std::ptrdiff_t geom = cluster.begin; geom < cluster.end && cluster.box >= 0; ++geom) {
      const auto turn = Mat3At(data_->geom_xmat, geom);
      const Vec3 centre =
          Vec3At(data_->geom_xpos, geom) + turn * Vec3At(model_->geom_aabb, 2 * geom);
      const Vec3 half = turn.cwiseAbs() * Vec3At(model_->geom_aabb, 2 * geom + 1) +
                        Vec3::Constant(model_->geom_rbound[geom] > 0.0 ? kRounding : kPlane);
      boxes_[cluster.box].extend(Box(centre - half, centre + half));
    }
  }
  bounded_ = true;
}

void Engine::Trace(Line& line, bool with_terrain) const {
  for (const Cluster& cluster : clusters_) {
    if (cluster.box >= 0 ? line.Misses(boxes_[cluster.box]) : !with_terrain) continue;
    for (int geom = cluster.begin; geom < cluster.end && line.reach > 0.0; ++geom) {
      const double bound = model_->geom_rbound[geom];  // Zero for a plane.
      if (bound > 0.0 && line.Misses(Vec3At(data_->geom_xpos, geom), bound)) continue;
      const int body = model_->geom_bodyid[geom];
      if (link_of_body_[body] == line.skipped || !IsSolid(*model_, geom)) continue;
      Vec3 normal;
      double distance = -1.0;  // A ray that MuJoCo cannot follow meets nothing.
      Guarded([&] {
        distance = RayDistance(*model_, *data_, geom, line.from, line.direction, normal);
      });
      if (distance < 0.0 || distance >= line.reach) continue;
      line.reach = distance;
      line.first = {link_of_body_[body], plate_of_body_[body], distance, normal};
    }
  }
}

void Engine::OverlapSphere(const Vec3& centre, double radius, std::vector<LinkId>& found) const {
  for (int geom = 0; geom < model_->ngeom; ++geom) {
    const LinkId& id = link_of_body_[model_->geom_bodyid[geom]];
    if (!IsSolid(*model_, geom) || std::ranges::find(found, id) != found.end()) continue;
    double gap = DistanceToBounds(*model_, *data_, geom, centre) - radius;
    const int type = model_->geom_type[geom];
    if (gap <= 0.0 && type == mjGEOM_HFIELD) {
      gap = FieldTouchesSphere(*model_, *data_, geom, centre, radius) ? 0.0 : radius;
    } else if (gap <= 0.0 && type != mjGEOM_PLANE && type != mjGEOM_BOX) {
      const Probe probe(*model_, *data_, centre, radius);  // The first geom is a plane or a box.
      Run([&] { gap = mj_geomDistance(model_.get(), data_.get(), 0, geom, radius, nullptr); });
    }
    if (gap <= 0.0) found.push_back(id);
  }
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

}  // namespace thew::physics
