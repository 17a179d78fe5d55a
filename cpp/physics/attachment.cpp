#include "physics/attachment.h"

#include <algorithm>
#include <array>
#include <limits>
#include <string_view>
#include <utility>

#include "physics/mjcf/compiler.h"
#include "physics/mjcf/prop_mjcf.h"

namespace thew::physics {
namespace {

constexpr std::size_t kTrialMemory = 1 << 26;  ///< Bytes.
constexpr double kShortestOwnStep = 1e-5;      ///< s.
/// A step may be this much longer than a model asks for, so that MuJoCo's usual 2 ms is not halved.
constexpr double kStepSlack = 1.05;

/// Calls `visit` with each element of a kind, as `as` gives it.
template <class As, class Visit>
void Each(mjSpec& spec, mjtObj kind, As as, const Visit& visit) {
  for (mjsElement* each = mjs_firstElement(&spec, kind); each != nullptr;
       each = mjs_nextElement(&spec, each)) {
    visit(*as(each));
  }
}

/// With a body of its own, even if it is only a stage.
SpecPointer ParsePart(const std::string& mjcf) {
  SpecPointer spec = Parse(mjcf);
  mjsBody* world = mjs_findBody(spec.get(), "world");
  if (mjs_firstChild(world, mjOBJ_BODY, 1) == nullptr) mjs_addBody(world, nullptr);
  // Its elements must be numbered in their order, alone and in the whole.
  spec->compiler.fusestatic = spec->compiler.discardvisual = false;
  // The scene has its own room for contacts. This is for its trial alone.
  spec->memory = kTrialMemory;
  spec->nstack = spec->njmax = spec->nconmax = -1;
  return spec;
}

/// The hull that a mesh collides as.
void AddHull(const mjModel& model, std::ptrdiff_t mesh, const Frame& frame, Solid& solid) {
  for (int k = 0; k < model.mesh_vertnum[mesh]; ++k) {
    const Eigen::Vector3f vertex(model.mesh_vert +
                                 std::ptrdiff_t{3} * (model.mesh_vertadr[mesh] + k));
    solid.vertices.push_back(frame * Vec3(vertex.cast<double>()));
  }
  const int* graph = model.mesh_graph + model.mesh_graphadr[mesh];
  const int* corners = graph + 2 + std::ptrdiff_t{3} * (graph[0] + graph[1]);
  for (int k = 0; k < graph[1]; ++k, corners += 3)
    solid.triangles.push_back({corners[0], corners[1], corners[2]});
}

Solid SolidOf(const mjModel& model, std::ptrdiff_t geom, const Frame& frame) {
  const std::ptrdiff_t asset = model.geom_dataid[geom];
  Solid solid{.lent = true};
  if (model.geom_type[geom] == mjGEOM_MESH) {
    solid.kind = Solid::Kind::kMesh;
    AddHull(model, asset, frame, solid);
    return solid;
  }
  solid.origin = frame.origin;
  if (model.geom_type[geom] != mjGEOM_HFIELD) {
    solid.kind = Solid::Kind::kPrimitive;
    solid.half_size = Vec3At(model.geom_size, geom);
    solid.primitive = model.geom_type[geom];
    solid.tilt = frame.rotation;
    return solid;
  }
  Require(frame.rotation(2, 2) > 1.0 - 1e-9, "a height field in its world must be level");
  const double* size = model.hfield_size + 4 * asset;
  solid.kind = Solid::Kind::kField;
  solid.yaw = Yaw(frame.rotation);
  solid.half_size = {size[0], size[1], 0.0};
  solid.heights = size[2] * Eigen::MatrixXf::Map(model.hfield_data + model.hfield_adr[asset],
                                                 model.hfield_ncol[asset], model.hfield_nrow[asset])
                                .cast<double>();
  return solid;
}

void ReadWorld(const mjModel& model, const Frame& place, Attachment& attachment) {
  Scenery scenery;
  for (std::ptrdiff_t geom = 0; geom < model.body_geomnum[0]; ++geom) {
    if ((model.geom_contype[geom] & 1) == 0 &&
        (model.geom_conaffinity[geom] & (1 | kCharacterBit)) == 0) {
      continue;
    }
    const Frame frame{place * Vec3(Vec3At(model.geom_pos, geom)),
                      place.rotation * RotationAt(model.geom_quat, geom)};
    scenery.solids.emplace_back(SolidOf(model, geom, frame));
    scenery.frictions.push_back(model.geom_friction[3 * geom]);
    if (model.geom_type[geom] == mjGEOM_PLANE && frame.rotation(2, 2) > 0.0)
      attachment.floors.push_back(Plane::Through(frame.origin, frame.rotation.col(2)));
  }
  attachment.scenery = std::make_shared<Scenery>(std::move(scenery));
}

void ReadOptions(const mjOption& option, Attachment& attachment) {
  Require((option.disableflags & mjDSBL_FILTERPARENT) == 0 &&
              (option.enableflags & mjENBL_OVERRIDE) == 0,
          "the flags filterparent and override would change the characters' contacts too; give "
          "it contact pairs in their place");
  Require(option.timestep >= kShortestOwnStep, "its timestep must be at least ", kShortestOwnStep);
  mjOption usual;
  mj_defaultOption(&usual);
  attachment.step = option.timestep;
  attachment.friction_mixing = option.fricmix;
  attachment.has_contacts = (option.disableflags & (mjDSBL_CONTACT | mjDSBL_CONSTRAINT)) == 0;
  if (Vec3(option.gravity) != Vec3(usual.gravity)) attachment.gravity = Vec3(option.gravity);
  if ((option.disableflags & mjDSBL_GRAVITY) != 0) attachment.gravity = Vec3::Zero();
  attachment.wind = Vec3(option.wind);
  attachment.density = option.density;
  attachment.viscosity = option.viscosity;
}

/// Takes out of a model what its flags switch off, since the scene's flags will be in force.
void ApplyFlags(mjSpec& spec) {
  const auto lacks = [&](int flags) { return (spec.option.disableflags & flags) != 0; };
  const auto strip = [&](auto& part) {
    if (lacks(mjDSBL_LIMIT | mjDSBL_CONSTRAINT)) part.limited = mjLIMITED_FALSE;
    if (lacks(mjDSBL_FRICTIONLOSS | mjDSBL_CONSTRAINT)) part.frictionloss = 0.0;
    if (lacks(mjDSBL_SPRING)) std::ranges::fill(part.stiffness, 0.0);
    if (lacks(mjDSBL_DAMPER)) std::ranges::fill(part.damping, 0.0);
  };
  Each(spec, mjOBJ_JOINT, mjs_asJoint, strip);
  Each(spec, mjOBJ_TENDON, mjs_asTendon, strip);
  Each(spec, mjOBJ_EQUALITY, mjs_asEquality, [&](mjsEquality& equality) {
    if (lacks(mjDSBL_EQUALITY | mjDSBL_CONSTRAINT)) equality.active = false;
  });
  Each(spec, mjOBJ_ACTUATOR, mjs_asActuator, [&](mjsActuator& actuator) {
    const bool grouped = actuator.group >= 0 && actuator.group <= 30;
    if (lacks(mjDSBL_ACTUATION) || (grouped && (spec.option.disableactuator >> actuator.group & 1)))
      std::ranges::fill(actuator.gear, 0.0);
  });
}

/// A mesh collides as its hull, so that is what is drawn and what rays meet. Masses stay the same.
void ShowHulls(const mjModel& model, mjSpec& spec) {
  bool changed = false;
  std::ptrdiff_t id = -1;
  Each(spec, mjOBJ_MESH, mjs_asMesh, [&](mjsMesh& mesh) {
    const int graph = model.mesh_graphadr[++id];
    if (graph < 0 || mesh.userface->empty()) return;
    changed = true;
    for (mjIntVec* list : {mesh.userface, mesh.userfacenormal, mesh.userfacetexcoord})
      mjs_setInt(list, nullptr, 0);
    for (mjFloatVec* list : {mesh.usernormal, mesh.usertexcoord}) mjs_setFloat(list, nullptr, 0);
  });
  if (!changed) return;
  id = -1;
  spec.compiler.inertiafromgeom = mjINERTIAFROMGEOM_FALSE;
  Each(spec, mjOBJ_BODY, mjs_asBody, [&](mjsBody& body) {
    if (++id == 0) return;
    body.explicitinertial = true;
    body.mass = model.body_mass[id];
    body.fullinertia[0] = std::numeric_limits<double>::quiet_NaN();
    body.ialt.type = mjORIENTATION_QUAT;
    std::copy_n(model.body_ipos + 3 * id, 3, body.ipos);
    std::copy_n(model.body_iquat + 4 * id, 4, body.iquat);
    std::copy_n(model.body_inertia + 3 * id, 3, body.inertia);
  });
}

/// Does by name what MuJoCo's filter of parents would have done.
void ExcludeParents(const mjModel& model, mjSpec& spec) {
  std::vector<std::string> names;
  Each(spec, mjOBJ_BODY, mjs_asBody, [&](const mjsBody& body) {
    const auto id = static_cast<int>(names.size());
    const char* name = mj_id2name(&model, mjOBJ_BODY, id);
    names.push_back(name != nullptr ? name : InnerName("body", id));
    if (name == nullptr) mjs_setName(body.element, names[id].c_str());
  });
  for (int child = 1; child < model.nbody; ++child) {
    const int above = model.body_weldid[model.body_parentid[model.body_weldid[child]]];
    for (int other = 1; above != 0 && other < model.nbody; ++other) {
      if (model.body_weldid[other] != above) continue;
      const mjsExclude* exclude = mjs_addExclude(&spec);
      mjs_setString(exclude->bodyname1, names[other].c_str());
      mjs_setString(exclude->bodyname2, names[child].c_str());
    }
  }
}

/// Gives each element of a kind a name, by which its model is known in the whole.
void NameAll(mjSpec& spec, mjtObj kind) {
  int count = 0;
  for (mjsElement* each = mjs_firstElement(&spec, kind); each != nullptr;
       each = mjs_nextElement(&spec, each), ++count) {
    if (std::string_view(mjs_getString(mjs_getName(each))).empty())
      mjs_setName(each, InnerName(mju_type2Str(kind), count).c_str());
  }
}

}  // namespace

Attachment::Attachment(const std::string& mjcf, const Frame& place) {
  const SpecPointer spec = ParsePart(mjcf);
  const ModelPointer model = Compile(*spec);
  Require(model->nflex == 0, "a flex cannot be attached");
  for (int body = 1; body < model->nbody; ++body) {
    const char* name = mj_id2name(model.get(), mjOBJ_BODY, body);
    bodies.push_back(name != nullptr ? name : Text("body_", body));
  }
  mass = model->body_subtreemass[0];
  position_count = static_cast<int>(model->nq);
  dof_count = static_cast<int>(model->nv);
  const std::unique_ptr<mjData, void (*)(mjData*)> data(mj_makeData(model.get()), mj_deleteData);
  inner.resize(model->na + model->nplastic);
  inner << Vector::Map(data->act, model->na), Vector::Map(data->plastic, model->nplastic);
  ReadOptions(model->opt, *this);
  ReadWorld(*model, place, *this);
}

void Attach(const std::string& name, const std::string& mjcf, const Frame& place, bool among_plates,
            mjSpec& whole) {
  const QuietMujoco hush;
  const SpecPointer part = ParsePart(mjcf);
  const ModelPointer alone = Compile(*ParsePart(mjcf));
  ShowHulls(*alone, *part);
  if (among_plates) ExcludeParents(*alone, *part);
  ApplyFlags(*part);
  for (const mjtObj kind : {mjOBJ_GEOM, mjOBJ_JOINT, mjOBJ_TENDON, mjOBJ_ACTUATOR})
    NameAll(*part, kind);
  // Its bodies are in the layer "props", and its world's geoms are terrain.
  const mjsBody* world = mjs_findBody(part.get(), "world");
  Each(*part, mjOBJ_GEOM, mjs_asGeom, [&](mjsGeom& geom) {
    ++geom.priority;  // The scene's usual one is 1, where MuJoCo's is 0.
    if ((geom.contype | geom.conaffinity) == 0) return;
    geom.contype |= mjs_getParent(geom.element) == world ? kTerrainBit : kAttachedBit;
  });
  while (mjsElement* key = mjs_firstElement(part.get(), mjOBJ_KEY)) mjs_delete(part.get(), key);

  // The whole is stepped by the most stable integrator that any of its models asks for.
  constexpr auto kByStability =
      std::to_array<int>({mjINT_EULER, mjINT_IMPLICITFAST, mjINT_IMPLICIT, mjINT_DISCRETE});
  const int asked =
      part->option.integrator == mjINT_RK4 ? mjINT_IMPLICITFAST : part->option.integrator;
  whole.option.integrator = *std::max(std::ranges::find(kByStability, asked),
                                      std::ranges::find(kByStability, whole.option.integrator));
  part->option = whole.option;
  part->memory = whole.memory;

  mjsFrame* frame = mjs_addFrame(mjs_findBody(&whole, "world"), nullptr);
  const Quat rotation(place.rotation);
  Vec3::Map(frame->pos) = place.origin;
  frame->quat[0] = rotation.w();
  Vec3::Map(frame->quat + 1) = rotation.vec();
  mjs_setDeepCopy(&whole, 1);
  if (mjs_attach(frame->element, part->element, (name + "/").c_str(), "") == nullptr)
    ThrowRefusal(mjs_getError(&whole));
}

int Attachments::Add(const mjModel& model, const std::string& name,
                     std::shared_ptr<const Attachment> source, int first_dof) {
  const auto is_own = [&, prefix = name + "/"](mjtObj kind, int id) {
    const char* own = mj_id2name(&model, kind, id);
    return own != nullptr && std::string_view(own).starts_with(prefix);
  };
  owners_.resize(model.ngeom, kNone);
  for (int geom = 0; geom < model.ngeom; ++geom) {
    if (is_own(mjOBJ_GEOM, geom)) owners_[geom] = static_cast<int>(parts_.size());
  }
  Part& part = parts_.emplace_back(Part{.source = std::move(source), .first_dof = first_dof});
  for (int i = 0; i < model.nactuator; ++i) {
    for (int k = 0; k < model.actuator_actnum[i] && is_own(mjOBJ_ACTUATOR, i); ++k)
      part.activations.push_back(model.actuator_actadr[i] + k);
  }
  // Each spring's plastic state runs up to the next one's.
  std::vector<int> starts(model.nplastic, -1);
  for (int i = 0; i < model.njnt; ++i) {
    if (model.jnt_plasticadr[i] >= 0) starts[model.jnt_plasticadr[i]] = is_own(mjOBJ_JOINT, i);
  }
  for (int i = 0; i < model.ntendon; ++i) {
    if (model.tendon_plasticadr[i] >= 0)
      starts[model.tendon_plasticadr[i]] = is_own(mjOBJ_TENDON, i);
  }
  for (int i = 0, owned = 0; i < model.nplastic; ++i) {
    if (starts[i] >= 0) owned = starts[i];
    if (owned == 1) part.plastics.push_back(i);
  }
  forces_.resize(4, model.nv);
  return static_cast<int>(parts_.size()) - 1;
}

double Attachments::StepWithin(double step) const {
  double count = 1.0;
  for (const Part& part : parts_)
    count = std::max(count, std::ceil(step / (kStepSlack * part.source->step)));
  return step / count;
}

void Attachments::Read(int index, const mjData& data, Vector& inner) const {
  const Part& part = parts_[index];
  inner.resize(part.source->inner.size());
  inner << Gathered(data.act, part.activations), Gathered(data.plastic, part.plastics);
}

void Attachments::Write(int index, const Vector& inner, mjData& data) const {
  const double* next = inner.data();
  for (const int at : parts_[index].activations) data.act[at] = *next++;
  for (const int at : parts_[index].plastics) data.plastic[at] = *next++;
}

void Attachments::UseOwnOptions(mjModel& model, mjData& data) {
  const mjOption scene = model.opt;
  const auto passive = Vector::Map(data.qfrc_passive, model.nv);
  const auto compensation = Vector::Map(data.qfrc_gravcomp, model.nv);
  forces_.row(0) = passive;
  forces_.row(1) = compensation;
  forces_.row(2) = Vector::Map(data.qfrc_fluid, model.nv);
  for (const Part& part : parts_) {
    const Attachment& own = *part.source;
    const auto dofs = Eigen::seqN(part.first_dof, own.dof_count);
    if (!own.gravity && own.density == 0.0 && own.viscosity == 0.0) {
      forces_(0, dofs) -= forces_(2, dofs);
      continue;
    }
    Vec3::Map(model.opt.gravity) = own.gravity.value_or(Vec3(scene.gravity));
    Vec3::Map(model.opt.wind) = Vec3(scene.wind) + own.wind;
    model.opt.density = own.density;
    model.opt.viscosity = own.viscosity;
    mj_passive(&model, &data);
    mj_rne(&model, &data, 0, forces_.row(3).data());
    forces_(0, dofs) = passive(dofs);
    forces_(1, dofs) = compensation(dofs);
    Vector::Map(data.qfrc_bias, model.nv)(dofs) = forces_(3, dofs);
  }
  model.opt = scene;
  Vector::Map(data.qfrc_passive, model.nv) = forces_.row(0);
  Vector::Map(data.qfrc_gravcomp, model.nv) = forces_.row(1);
  Vector::Map(data.qfrc_fluid, model.nv) = forces_.row(2);
}

}  // namespace thew::physics
