// Where an `Engine`'s trees and their plates lie in MuJoCo's arrays.
#include "physics/engine.h"
#include "physics/mjcf/compiler.h"
#include "physics/mjcf/plate_mjcf.h"
#include "physics/mjcf/prop_mjcf.h"

namespace thew::physics {

// MuJoCo numbers bodies, joints and motors in the order in which they were written.
Engine::Span Engine::IndexTrees(const Model& model) {
  link_of_body_.resize(model_->nbody);
  plate_of_body_.assign(model_->nbody, LinkId::kNone);
  Span next{.first_body = 1};
  for (const Model::Tree& source : model.trees) {
    const Skeleton& skeleton = *source.skeleton;
    Span& tree = trees_.emplace_back(next);
    tree.name = source.name;
    tree.dof_count = skeleton.dof_count();
    tree.signs.setOnes(skeleton.dof_count());
    for (int i = 0; i < skeleton.link_count(); ++i) {
      const Link& link = skeleton.links[i];
      const int body = mj_name2id(model_.get(), mjOBJ_BODY, (tree.name + "/" + link.name).c_str());
      tree.bodies.push_back(body);
      link_of_body_[body] = {.tree = static_cast<int>(suits_.size()), .link = i};
      const int dofs = model_->body_dofnum[body];
      for (int k = 0; k < dofs; ++k) tree.dofs.push_back(model_->body_dofadr[body] + k);
      for (int k = 0; k < dofs + (i == 0 || link.ball ? 1 : 0); ++k)
        tree.positions.push_back(model_->jnt_qposadr[model_->body_jntadr[body]] + k);
      for (int k = 0; link.ball && k < 3; ++k) {
        const Axis& axis = skeleton.axes[link.first_axis + k];
        const int dof = kRootDofs + link.first_axis + k;
        tree.signs[dof] = axis.direction[k];
        model_->dof_damping[tree.dofs[dof]] = axis.damping;
      }
    }
    next.first_body += skeleton.link_count();
    next.first_position += skeleton.position_count;
    next.first_dof += skeleton.dof_count();
    next.first_motor += skeleton.axis_count();
    tree.torques.setZero(skeleton.axis_count());
    IndexPlates(source, next);
    IndexLeathers(tree);
  }
  return next;
}

void Engine::IndexPlates(const Model::Tree& source, Span& next) {
  const auto index = static_cast<int>(suits_.size());
  Suit& suit = suits_.emplace_back();
  if (source.plate_state != nullptr) suit.plate_state = *source.plate_state;
  if (!HasPlates(source)) return;
  const auto body_of = [&](int plate) {
    const std::string name = source.name + "/" + source.plating->plates[plate].name;
    return mj_name2id(model_.get(), mjOBJ_BODY, name.c_str());
  };
  next.first_body += source.plating->plate_count();
  for (int i = 0; i < source.plating->plate_count(); ++i) {
    if (suit.plate_state.FindLoose(i) != nullptr) continue;
    link_of_body_[body_of(i)] = {.tree = index, .link = source.plating->plates[i].link};
    plate_of_body_[body_of(i)] = i;
  }
  for (int i = 0; i < source.plating->rivet_count; ++i) {
    const int joint = mj_name2id(model_.get(), mjOBJ_JOINT, InnerName("rivet", index, i).c_str());
    suit.rivets.push_back(joint);
    if (joint < 0) continue;
    ++trees_[index].dof_count;
    ++next.first_position;
    ++next.first_dof;
  }
  for (const LoosePlate& loose : suit.plate_state.loose) {
    link_of_body_[body_of(loose.plate)] = {.link = loose.plate, .shed_by = index};
    suit.loose.push_back(model_->body_jntadr[body_of(loose.plate)]);
    next.first_position += kRootPositions;
    next.first_dof += kRootDofs;
  }
}

void Engine::IndexLeathers(Span& tree) const {
  const auto is_rivet = [&](int wrap) {
    return model_->wrap_type[wrap] == mjWRAP_JOINT &&
           plate_of_body_[model_->jnt_bodyid[model_->wrap_objid[wrap]]] >= 0;
  };
  for (int tendon = 0; tendon < model_->ntendon; ++tendon) {
    const int first = model_->tendon_adr[tendon];
    const int last = first + model_->tendon_num[tendon] - 1;
    if (!is_rivet(first)) continue;
    const auto dof = std::ranges::find(tree.dofs, model_->jnt_dofadr[model_->wrap_objid[last]]);
    if (dof == tree.dofs.end()) continue;
    const auto axis = static_cast<int>(dof - tree.dofs.begin()) - kRootDofs;
    tree.leathers.push_back({tendon, axis, model_->wrap_prm[last]});
  }
}

/// @pre The step has been taken, and nothing has been worked out for the next.
void Engine::CollectTorques(Span& tree) const {
  for (int axis = 0; axis < tree.torques.size(); ++axis) {
    const int dof = tree.dofs[kRootDofs + axis];
    tree.torques[axis] =
        tree.signs[kRootDofs + axis] * (data_->qfrc_actuator[dof] + data_->qfrc_applied[dof] +
                                        data_->qfrc_passive[dof] - data_->qfrc_fluid[dof]);
  }
  for (const auto& [tendon, axis, share] : tree.leathers) {
    tree.torques[axis] += share * (model_->tendon_stiffness[tendon] * data_->ten_length[tendon] +
                                   model_->tendon_damping[tendon] * data_->ten_velocity[tendon]);
  }
}

void Engine::LoadSuit(const Suit& suit) {
  const Motion& rivets = suit.plate_state.rivets;
  for (int i = 0; i < std::ssize(suit.rivets); ++i) {
    const int joint = suit.rivets[i];
    if (joint < 0) continue;
    data_->qpos[model_->jnt_qposadr[joint]] = rivets.position[i];
    data_->qvel[model_->jnt_dofadr[joint]] = rivets.velocity[i];
    data_->qacc_warmstart[model_->jnt_dofadr[joint]] = rivets.warm_start[i];
  }
  for (std::size_t i = 0; i < suit.loose.size(); ++i) {
    const auto& motion = suit.plate_state.loose[i].motion;
    const int dof = model_->jnt_dofadr[suit.loose[i]];
    Vector::Map(data_->qpos + model_->jnt_qposadr[suit.loose[i]], kRootPositions) =
        motion.head<kRootPositions>();
    Vec6::Map(data_->qvel + dof) = motion.segment<kRootDofs>(kRootPositions);
    Vec6::Map(data_->qacc_warmstart + dof) = motion.tail<kRootDofs>();
  }
}

void Engine::ReadPlates(int tree, PlateState& plate_state) const {
  const Suit& suit = suits_[tree_at_[tree]];
  for (int i = 0; i < std::ssize(suit.rivets); ++i) {
    const int joint = suit.rivets[i];
    if (joint < 0) continue;
    plate_state.rivets.position[i] = data_->qpos[model_->jnt_qposadr[joint]];
    plate_state.rivets.velocity[i] = data_->qvel[model_->jnt_dofadr[joint]];
    plate_state.rivets.warm_start[i] = data_->qacc_warmstart[model_->jnt_dofadr[joint]];
  }
  for (std::size_t i = 0; i < suit.loose.size(); ++i) {
    const int dof = model_->jnt_dofadr[suit.loose[i]];
    plate_state.loose[i].motion << Vector::Map(data_->qpos + model_->jnt_qposadr[suit.loose[i]],
                                               kRootPositions),
        Vec6::Map(data_->qvel + dof), Vec6::Map(data_->qacc_warmstart + dof);
  }
}

}  // namespace thew::physics
