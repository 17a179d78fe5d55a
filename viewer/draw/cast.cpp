#include "draw/cast.h"

#include <mujoco/mujoco.h>

#include <algorithm>
#include <limits>
#include <utility>

#include "physics/errors.h"
#include "physics/rays.h"
#include "physics/solid.h"

namespace thew::viewer {
namespace {

constexpr int kRouteNumbers = 7;

/// The numbers of the route of a body of terrain that moves. Null for any other body.
const double* RouteOf(const mjModel& model, int body) {
  const char* name = mj_id2name(&model, mjOBJ_BODY, body);
  const bool routed = model.nuser_body >= kRouteNumbers && name != nullptr &&
                      std::string_view(name).starts_with("/route");
  return routed ? model.body_user + std::ptrdiff_t{body} * model.nuser_body : nullptr;
}

mjModel* Compile(const std::string& mjcf) {
  std::array<char, 1024> error{};
  const std::unique_ptr<mjSpec, void (*)(mjSpec*)> spec(
      mj_parseXMLString(mjcf.c_str(), nullptr, error.data(), error.size()), mj_deleteSpec);
  Require(spec != nullptr, error.data());
  mjModel* model = mj_compile(spec.get(), nullptr);
  Require(model != nullptr, mjs_getError(spec.get()));
  return model;
}

}  // namespace

Cast::Cast(const std::string& mjcf, std::vector<Role> roles)
    : roles_(std::move(roles)),
      model_(Compile(mjcf), mj_deleteModel),
      data_(mj_makeData(model_.get()), mj_deleteData),
      parts_of_bodies_(model_->nbody) {
  const auto find = [&](mjtObj kind, const Role& role, const std::string& part) {
    const int id = mj_name2id(model_.get(), kind, (role.name + "/" + part).c_str());
    Require(id >= 0, "the model has no ", role.name, "/", part);
    return id;
  };
  for (int body = 1; body < model_->nbody; ++body) {
    if (RouteOf(*model_, body) == nullptr) parts_of_bodies_[body].role = Part::kProp;
  }
  for (const Role& role : roles_) {
    Require(!role.segments.empty() && role.ranges.size() == role.joints.size() &&
                role.muscles.size() == 2 * role.joints.size(),
            "the parts of ", role.name, " do not agree");
    const int first = find(mjOBJ_BODY, role, role.segments[0]);
    for (int i = 0; i < std::ssize(role.segments); ++i) {
      Require(find(mjOBJ_BODY, role, role.segments[i]) == first + i, "segments are out of order");
      parts_of_bodies_[first + i] = {.role = static_cast<int>(first_bodies_.size()), .segment = i};
    }
    first_bodies_.push_back(first);
    std::vector<int>& segments = joint_segments_.emplace_back();
    for (const std::string& joint : role.joints) {
      const std::ptrdiff_t motor = find(mjOBJ_ACTUATOR, role, joint);
      Require(model_->actuator_trntype[motor] == mjTRN_JOINT, joint, " is not a joint");
      segments.push_back(model_->jnt_bodyid[model_->actuator_trnid[2 * motor]] - first);
      Require(segments.back() >= 0 && segments.back() < std::ssize(role.segments), joint,
              " is not a joint of ", role.name);
    }
  }
}

int Cast::Find(std::string_view name) const {
  const auto found = std::ranges::find(roles_, name, &Role::name);
  return found == roles_.end() ? -1 : static_cast<int>(found - roles_.begin());
}

Part Cast::PartOfGeom(int geom) const { return parts_of_bodies_[model_->geom_bodyid[geom]]; }

void Cast::Pose(double time, std::span<const Vector> frames) {
  Require(frames.size() == roles_.size() || frames.size() == roles_.size() + 1,
          "there must be a frame for each character");
  std::vector<double> qpos;
  for (std::size_t i = 0; i < roles_.size(); ++i) {
    const std::span<const double> own = Figure(roles_[i], frames[i]).Values("qpos");
    qpos.insert(qpos.end(), own.begin(), own.end());
  }
  // Terrain that moves comes next, and each of its bodies carries its route.
  for (int body = 1; body < model_->nbody; ++body) {
    const double* numbers = RouteOf(*model_, body);
    if (numbers == nullptr) continue;
    const Route route{.velocity = Vec3(numbers), .travel = Vec3(numbers + 3), .period = numbers[6]};
    const Vec3 offset = route.OffsetAt(time);
    qpos.insert(qpos.end(), offset.begin(), offset.end());
  }
  lines_.clear();
  if (frames.size() > roles_.size()) {
    std::span<const double> rest(frames.back().data(), frames.back().size());
    const auto own = static_cast<std::size_t>(
        std::clamp<std::ptrdiff_t>(model_->nq - std::ssize(qpos), 0, std::ssize(rest)));
    qpos.insert(qpos.end(), rest.begin(), rest.begin() + static_cast<std::ptrdiff_t>(own));
    for (rest = rest.subspan(own); rest.size() >= 6; rest = rest.subspan(6))
      lines_.emplace_back(rest.data());
  }
  Require(std::ssize(qpos) == model_->nq, "the frames are not of this model");
  std::ranges::copy(qpos, data_->qpos);
  mj_kinematics(model_.get(), data_.get());
  mj_comPos(model_.get(), data_.get());
  mj_camlight(model_.get(), data_.get());
}

Vec3 Cast::Pivot(const Part& part) const { return Vec3(data_->xpos + 3 * BodyOf(part)); }

Mat3 Cast::Rotation(const Part& part) const {
  return Mat3(data_->xmat + 9 * BodyOf(part)).transpose();
}

template <class Filter>
std::optional<Hit> Cast::TraceWhere(const Ray& ray, const Filter& filter) const {
  std::optional<Hit> nearest;
  for (int geom = 0; geom < model_->ngeom; ++geom) {
    Hit hit{.part = PartOfGeom(geom), .geom = geom};
    const bool solid = (model_->geom_contype[geom] | model_->geom_conaffinity[geom]) != 0;
    if (!solid || !filter(hit.part)) continue;
    hit.distance = RayDistance(*model_, *data_, geom, ray.origin, ray.direction, hit.normal);
    if (hit.distance >= 0.0 && (!nearest || hit.distance < nearest->distance)) nearest = hit;
  }
  return nearest;
}

std::optional<Hit> Cast::Trace(const Ray& ray, std::optional<int> ignored) const {
  return TraceWhere(ray, [&](const Part& part) { return part.role != ignored; });
}

std::optional<Hit> Cast::TraceScenery(const Ray& ray) const {
  return TraceWhere(ray, [](const Part& part) { return part.role == Part::kScenery; });
}

Vec3 Cast::Floor(const Vec2& place, double below) const {
  const Ray down{.origin = {place.x(), place.y(), below}, .direction = -Vec3::UnitZ()};
  const std::optional<Hit> hit = TraceScenery(down);
  return hit ? down.At(hit->distance) : down.origin;
}

double Cast::Friction(const Part& part, const Hit& scenery) const {
  const std::ptrdiff_t geom = model_->body_geomadr[BodyOf(part)];
  if (geom < 0) return 0.0;
  const double ground = model_->geom_friction[std::ptrdiff_t{3} * scenery.geom];
  const bool yields = model_->geom_priority[geom] < model_->geom_priority[scenery.geom];
  return yields ? ground : std::min(ground, model_->geom_friction[3 * geom]);
}

std::span<const double> Figure::Values(std::string_view channel) const {
  Eigen::Index offset = 0;
  for (const ChannelLayout& layout : role_.channels) {
    if (layout.size < 0 || offset + layout.size > frame_.size()) break;
    if (layout.name == channel)
      return {frame_.data() + offset, static_cast<std::size_t>(layout.size)};
    offset += layout.size;
  }
  return {};
}

double Figure::Value(std::string_view channel, int index) const {
  const std::span<const double> values = Values(channel);
  return index >= 0 && index < std::ssize(values) ? values[index]
                                                  : std::numeric_limits<double>::quiet_NaN();
}

int Figure::Segment(std::string_view name) const {
  const auto found = std::ranges::find(role_.segments, name);
  return found == role_.segments.end() ? 0 : static_cast<int>(found - role_.segments.begin());
}

Picture::Picture(std::shared_ptr<Cast> of, double at, std::vector<Vector> values)
    : cast(std::move(of)), time(at), frames(std::move(values)) {
  Require(cast != nullptr, "a picture needs a cast");
  cast->Pose(time, frames);
}

}  // namespace thew::viewer
