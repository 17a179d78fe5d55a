// Where an `Engine`'s contacts differ from those that MuJoCo would make.
#include <algorithm>
#include <limits>

#include "physics/engine.h"
#include "physics/mjcf/compiler.h"
#include "physics/terrain/height_field.h"

namespace thew::physics {
namespace {

// The most overlap that pushes back: of a contact beyond the depth to which it yields, m, and of a
// joint's stop, rad.
constexpr double kDeepestContact = 0.02;
constexpr double kDeepestStop = 0.3;

// Overlaps with flesh, m, that only a body which is trapped comes to.
constexpr double kUnderProp = 0.01;
constexpr double kUnderPlatform = 0.04;
constexpr double kCrushedImpedance = 0.3;

bool IsListedPair(const mjModel& model, const mjContact& contact) {
  const auto [low, high] = std::minmax(contact.geom[0], contact.geom[1]);
  for (int i = 0; i < model.npair; ++i) {
    const auto [first, second] = std::minmax(model.pair_geom1[i], model.pair_geom2[i]);
    if (first == low && second == high) return true;
  }
  return false;
}

double Mixed(int rule, double first, double second) {
  if (rule == mjFRICMIX_GEOMETRIC) return std::sqrt(first * second);
  return rule == mjFRICMIX_MIN ? std::min(first, second) : std::max(first, second);
}

}  // namespace

void Engine::IndexContacts(const Model& model) {
  crushing_depths_.assign(model_->nbody, std::numeric_limits<double>::infinity());
  std::ranges::fill(std::span(crushing_depths_).subspan(first_route_.first_body, routes_.size()),
                    kUnderPlatform);
  for (std::size_t i = 0; i < props_.size(); ++i) {
    if (model.props[i].rigid->mobility == Rigid::Mobility::kKinematic)
      crushing_depths_[props_[i].first_body] = kUnderProp;
  }
  const auto is_soft = [](const Surface& surface) { return surface.sink > 0.0; };
  mends_contacts_ = !attachments_.empty() || model_->nhfield > 0 ||
                    std::isfinite(std::ranges::min(crushing_depths_)) ||
                    std::ranges::any_of(model.terrain->surfaces(), is_soft);
}

/// Works out all that follows from the present positions and velocities.
void Engine::Prepare() {
  Run(mj_step1);
  if (!mends_contacts_) return;
  Run([&] {
    if (MendContacts()) {
      mj_makeConstraint(model_.get(), data_.get());
      mj_island(model_.get(), data_.get());
      mj_projectConstraint(model_.get(), data_.get());
      mj_fwdVelocity(model_.get(), data_.get());
    }
    if (!attachments_.empty()) attachments_.UseOwnOptions(*model_, *data_);
  });
}

// A contact is a spring, so what has been crushed would be thrown clear when it is let go. Flesh
// gives way before that.
void Engine::LimitRecovery() {
  for (std::ptrdiff_t row = data_->ne + data_->nf; row < data_->nefc; ++row) {
    const double depth = data_->efc_margin[row] - data_->efc_pos[row];
    if (depth <= kDeepestContact) continue;
    const int id = data_->efc_id[row];
    double most = depth;
    if (data_->efc_type[row] == mjCNSTR_LIMIT_JOINT) {
      if (link_of_body_[model_->jnt_bodyid[id]].tree >= 0) most = kDeepestStop;
    } else if (data_->efc_type[row] != mjCNSTR_LIMIT_TENDON) {
      const mjContact& contact = data_->contact[id];
      if (row == contact.efc_address && !IsOfModelAndTerrain(contact))
        most = kDeepestContact + contact.solimp[2] + Crater::kDepth * (contact.includemargin < 0.0);
    }
    if (depth > most)
      data_->efc_aref[row] -=
          data_->efc_KBIP[4 * row] * data_->efc_KBIP[4 * row + 2] * (depth - most);
  }
}

/// @returns whether any has changed.
bool Engine::MendContacts() {
  bool changed = false;
  for (int first = 0, end = data_->ncon; first < end;) {
    const mjContact& contact = data_->contact[first];
    const auto is_of_pair = [&](const mjContact& other) {
      return other.geom[0] == contact.geom[0] && other.geom[1] == contact.geom[1];
    };
    const auto count = static_cast<int>(
        std::find_if_not(data_->contact + first, data_->contact + end, is_of_pair) - &contact);
    for (mjContact& each : std::span(data_->contact + first, count)) {
      changed |= MendFriction(each);
      changed |= GiveWay(each);
    }

    const bool dropped = IsSwitchedOff(contact);
    if (dropped) {
      std::copy(data_->contact + first + count, data_->contact + data_->ncon,
                data_->contact + first);
      data_->ncon -= count;
    }
    const bool on_field =
        model_->geom_type[contact.geom[0]] == mjGEOM_HFIELD && !IsWithinModel(contact.geom);
    if (dropped || (on_field && ReplaceFieldContacts(*model_, *data_, first, count))) {
      end -= count;
      changed = true;
    } else {
      first += count;
    }
  }
  return changed;
}

// A body that is trapped under something that cannot be held back would bear meganewtons.
bool Engine::GiveWay(mjContact& contact) const {
  for (const int side : {0, 1}) {
    const bool is_flesh = link_of_body_[model_->geom_bodyid[contact.geom[1 - side]]].tree >= 0;
    if (!is_flesh || -contact.dist <= crushing_depths_[model_->geom_bodyid[contact.geom[side]]])
      continue;
    contact.solimp[0] = contact.solimp[1] = kCrushedImpedance;
    return true;
  }
  return false;
}

bool Engine::IsWithinModel(const int* geoms) const {
  const int owner = attachments_.OwnerOf(geoms[0]);
  return owner != Attachments::kNone && owner == attachments_.OwnerOf(geoms[1]);
}

/// Whether it is of an attached model with itself or with the terrain, as it might be without Thew.
bool Engine::IsOfModelAndTerrain(const mjContact& contact) const {
  const auto meets_ground = [&](int side) {
    return attachments_.OwnerOf(contact.geom[side]) != Attachments::kNone &&
           model_->geom_bodyid[contact.geom[side]] != 0 &&
           link_of_body_[model_->geom_bodyid[contact.geom[1 - side]]].is_ground();
  };
  return IsWithinModel(contact.geom) || meets_ground(0) || meets_ground(1);
}

bool Engine::IsSwitchedOff(const mjContact& contact) const {
  return IsOfModelAndTerrain(contact) && std::ranges::any_of(contact.geom, [&](int geom) {
           const int owner = attachments_.OwnerOf(geom);
           return owner != Attachments::kNone && model_->geom_bodyid[geom] != 0 &&
                  !attachments_[owner].has_contacts;
         });
}

// MuJoCo takes all of a contact's settings from the geom of higher priority, and has one rule for
// mixing those of equals. Here a model keeps its own rule, and any other pair has the lesser
// friction.
bool Engine::MendFriction(mjContact& contact) const {
  const std::array<std::ptrdiff_t, 2> geoms{contact.geom[0], contact.geom[1]};
  const std::array priorities{model_->geom_priority[geoms[0]], model_->geom_priority[geoms[1]]};
  Vec3 friction(contact.friction[0], contact.friction[2], contact.friction[3]);
  if (IsWithinModel(contact.geom)) {
    if (priorities[0] != priorities[1] || IsListedPair(*model_, contact)) return false;
    for (int k = 0; k < 3; ++k) {
      friction[k] =
          Mixed(attachments_[attachments_.OwnerOf(contact.geom[0])].friction_mixing,
                model_->geom_friction[3 * geoms[0] + k], model_->geom_friction[3 * geoms[1] + k]);
    }
  } else if (priorities[0] != priorities[1]) {
    friction[0] = std::numeric_limits<double>::infinity();
    for (const int side : {0, 1}) {
      const bool is_sole =
          priorities[side] == 0 && link_of_body_[model_->geom_bodyid[geoms[side]]].tree >= 0;
      if (!is_sole) friction[0] = std::min(friction[0], model_->geom_friction[3 * geoms[side]]);
    }
  }
  friction = friction.cwiseMax(mjMINMU);
  const std::array mended{friction[0], friction[0], friction[1], friction[2], friction[2]};
  if (std::ranges::equal(mended, contact.friction)) return false;
  std::ranges::copy(mended, contact.friction);
  return true;
}

}  // namespace thew::physics
