#include "draw/cast.h"

#include <mujoco/mujoco.h>

#include <algorithm>
#include <limits>
#include <utility>

#include "base/errors.h"
#include "physics/guard.h"
#include "physics/rays.h"
#include "physics/terrain/solid.h"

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
  const physics::QuietMujoco hush;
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
      plates_of_bodies_(model_->nbody, -1),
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
    const auto index = static_cast<int>(bodies_.size());
    std::vector<int>& bodies = bodies_.emplace_back();
    for (int i = 0; i < std::ssize(role.segments); ++i)
      parts_of_bodies_[bodies.emplace_back(find(mjOBJ_BODY, role, role.segments[i]))] = {index, i};
    Require(role.plate_segments.size() == role.plates.size(), "its plates do not agree");
    for (int i = 0; i < std::ssize(role.plates); ++i) {
      const int body = bodies.emplace_back(find(mjOBJ_BODY, role, role.plates[i]));
      const int segment = role.plate_segments[i];
      Require(segment >= 0 && segment < std::ssize(role.segments) && model_->nuser_geom >= 4,
              role.plates[i], " is not a plate of ", role.name);
      parts_of_bodies_[body] = {index, segment};
      plates_of_bodies_[body] = i;
    }
    std::vector<int>& segments = joint_segments_.emplace_back();
    for (const std::string& joint : role.joints) {
      const std::ptrdiff_t motor = find(mjOBJ_ACTUATOR, role, joint);
      Require(model_->actuator_trntype[motor] == mjTRN_JOINT, joint, " is not a joint");
      const Part& part = parts_of_bodies_[model_->jnt_bodyid[model_->actuator_trnid[2 * motor]]];
      Require(part.role == index, joint, " is not a joint of ", role.name);
      segments.push_back(part.segment);
    }
  }
  for (int joint = 0; joint < model_->njnt; ++joint) {
    if (plates_of_bodies_[model_->jnt_bodyid[joint]] >= 0) continue;
    const auto end = joint + 1 < model_->njnt ? model_->jnt_qposadr[joint + 1] : model_->nq;
    for (int at = model_->jnt_qposadr[joint]; at < end; ++at) positions_.push_back(at);
  }
}

int Cast::Find(std::string_view name) const {
  const auto found = std::ranges::find(roles_, name, &Role::name);
  return found == roles_.end() ? -1 : static_cast<int>(found - roles_.begin());
}

Part Cast::PartOfGeom(int geom) const { return parts_of_bodies_[model_->geom_bodyid[geom]]; }

int Cast::PlateOfGeom(int geom) const { return plates_of_bodies_[model_->geom_bodyid[geom]]; }

// The frame says where each plate is and how it is dented, whatever the model was compiled with.
void Cast::PosePlates(int role, const Vector& frame) {
  const Figure figure(roles_[role], frame);
  int facet = 0;
  for (int plate = 0; plate < std::ssize(roles_[role].plates); ++plate) {
    const auto pose = figure.Row<7>("plate_poses", plate);
    const Quat turn = Quat(pose[3], pose[4], pose[5], pose[6]).normalized();
    const int body = bodies_[role][roles_[role].segments.size() + plate];
    for (int k = 0; k < model_->body_geomnum[body]; ++k) {
      const std::ptrdiff_t geom = model_->body_geomadr[body] + k;
      const double* dent = model_->geom_user + geom * model_->nuser_geom;
      const double* quat = model_->geom_quat + 4 * geom;
      const Vec3 deeper = (figure.Value("dents", facet++) - dent[3]) * Vec3(dent);
      Vec3::Map(data_->geom_xpos + 3 * geom) =
          pose.head<3>() + turn * (Vec3(model_->geom_pos + 3 * geom) + deeper);
      Mat3::Map(data_->geom_xmat + 9 * geom) =
          (turn * Quat(quat[0], quat[1], quat[2], quat[3])).toRotationMatrix().transpose();
    }
  }
}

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
    const physics::Route route{
        .velocity = Vec3(numbers), .travel = Vec3(numbers + 3), .period = numbers[6]};
    const Vec3 offset = route.OffsetAt(time);
    qpos.insert(qpos.end(), offset.begin(), offset.end());
  }
  lines_.clear();
  if (frames.size() > roles_.size()) {
    std::span<const double> rest(frames.back().data(), frames.back().size());
    const auto own = static_cast<std::size_t>(
        std::clamp<std::ptrdiff_t>(std::ssize(positions_) - std::ssize(qpos), 0, std::ssize(rest)));
    qpos.insert(qpos.end(), rest.begin(), rest.begin() + static_cast<std::ptrdiff_t>(own));
    for (rest = rest.subspan(own); rest.size() >= 6; rest = rest.subspan(6))
      lines_.emplace_back(rest.data());
  }
  Require(qpos.size() == positions_.size(), "the frames are not of this model");
  for (std::size_t i = 0; i < qpos.size(); ++i) data_->qpos[positions_[i]] = qpos[i];
  mj_kinematics(model_.get(), data_.get());
  mj_comPos(model_.get(), data_.get());
  mj_camlight(model_.get(), data_.get());
  for (int role = 0; role < std::ssize(roles_); ++role) PosePlates(role, frames[role]);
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
    hit.distance =
        physics::RayDistance(*model_, *data_, geom, ray.origin, ray.direction, hit.normal);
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
  const bool is_sole = model_->geom_priority[geom] == 0;
  return is_sole ? ground : std::min(ground, model_->geom_friction[3 * geom]);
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

int Figure::Capsule(std::string_view name) const {
  const auto found = std::ranges::find(role_.segments, name);
  return found == role_.segments.end() ? 0 : static_cast<int>(found - role_.segments.begin());
}

Picture::Picture(std::shared_ptr<Cast> of, double at, std::vector<Vector> values)
    : cast(std::move(of)), time(at), frames(std::move(values)) {
  Require(cast != nullptr, "a picture needs a cast");
  cast->Pose(time, frames);
}

}  // namespace thew::viewer
