// The inputs of a `World`, and what each of them refuses.
#include <cmath>
#include <tuple>
#include <utility>

#include "control/abilities/fight.h"
#include "control/abilities/grab.h"
#include "control/abilities/perform.h"
#include "control/abilities/roll.h"
#include "planning/skill.h"
#include "world/world.h"

namespace thew::world {
namespace {

constexpr double kStrongest = 10.0;    ///< Times the strength as built.
constexpr double kLargestInput = 1e6;  ///< m, of a push's point.

bool Sane(const Vec3& v) { return v.allFinite() && v.cwiseAbs().maxCoeff() <= kLargestInput; }

}  // namespace

void World::SetQuality(Quality quality) {
  if (std::exchange(state_.quality, quality) != quality) Load();
}

void World::SetIntents(int index, const control::Intents& intents) {
  for (const control::Intent& intent : intents.slots()) {
    if (intent) intent.Check();
    if (intent && intent.skill() != nullptr)
      About(intent.kind().name, [&] { intent.skill()->For(BodyOf(index)); });
  }
  for (const int side : {kLeft, kRight}) {
    const auto* grab = intents.Find<control::Grab>(side);
    if (grab == nullptr) continue;
    const int id = grab->target.character;
    const int prop = scene_.FindProp(id);
    const bool gone = prop < 0 && id >= 0 && scene_.Find(id) < 0;
    Require(gone || (prop >= 0 &&
                     scene_.props[prop].rigid->mobility == physics::Rigid::Mobility::kDynamic),
            "Grab: the target must be a dynamic prop, a weapon or a shield");
  }
  const int opponent = intents.Get<control::Fight>().opponent;
  Require(opponent != scene_.characters[index].id && scene_.FindProp(opponent) < 0,
          "Fight: the opponent must be another character");
  CharacterState& character = state_.characters[index];
  const auto move_of = [](const control::Intents& held) {
    return std::tuple(held.skill(), held.Has<control::Pursue>(), held.Has<control::Roll>());
  };
  if (auto& performance = character.memory.plan.driving.performance)
    performance->is_released |= move_of(intents) != move_of(character.intents);
  control::HoldSkills(intents.slots(), character.skills);
  before_.characters[index].skills.reserve(character.skills.size());  // So that the tick need not.
  character.intents = intents;
}

void World::SetDetour(int index, const planning::Detour::Knots& knots, const Paths& paths) {
  state_.characters[index].memory.plan.driving.performance->detour = knots;
  state_.characters[index].paths = paths;
}

void World::Delegate(int index, const control::Intents* intents) {
  state_.characters[index].delegated = intents != nullptr ? std::optional(*intents) : std::nullopt;
}

void World::SetDodge(int index, const control::Dodge& dodge) {
  constexpr double kLargestDodge = 10.0;
  Require((dodge.Packed().array().abs() <= kLargestDodge).all() && dodge.crouch >= 0.0 &&
              dodge.crouch <= 1.0,
          "a dodge's figures must be at most ", kLargestDodge, ", and its crouch from 0 to 1");
  CharacterState& character = state_.characters[index];
  character.advice = {dodge, character.evasion().began};
}

void World::SetObjectives(int index, std::span<const control::Objective> objectives) {
  Require(std::ssize(objectives) <= control::Tasks::kMostObjectives, "a character holds at most ",
          control::Tasks::kMostObjectives, " objectives, not ", objectives.size());
  for (const control::Objective& objective : objectives) objective.Check(BodyOf(index));
  state_.characters[index].objectives.assign(objectives.begin(), objectives.end());
  before_.characters[index].objectives.reserve(objectives.size());  // So that the tick need not.
}

void World::SetGains(int index, const control::GainSet& gains) {
  gains.Check("controller");
  state_.characters[index].gains = gains;
}

void World::SetStrength(int index, int muscle, double strength) {
  Require(muscle >= 0 && muscle < BodyOf(index).muscle_count(), "there is no muscle ", muscle);
  Require(strength >= 0.0 && strength <= kStrongest, "strength must be from 0 to ", kStrongest,
          ", not ", strength);
  state_.characters[index].muscles.strength[muscle] = strength;
}

void World::SetInjury(int index, int link, double severity) {
  Require(link >= 0 && link < BodyOf(index).skeleton.link_count(), "there is no segment ", link);
  Require(severity >= 0.0 && severity <= 1.0, "severity must be from 0 to 1, not ", severity);
  body::Injure(BodyOf(index), link, severity, state_.characters[index].muscles);
  state_.characters[index].membership.still = 0;
}

void World::SetExcitation(int index, const Vector* excitation) {
  const body::Body& body = BodyOf(index);
  CharacterState& character = state_.characters[index];
  if (excitation == nullptr) {
    character.direct_excitation.setZero();
  } else {
    Require(excitation->size() == body.muscle_count(), "excitation needs ", body.muscle_count(),
            " values, one for each muscle, not ", excitation->size());
    for (int muscle = 0; muscle < body.muscle_count(); ++muscle) {
      const double value = (*excitation)[muscle];
      Require(value >= 0.0 && value <= 1.0, "excitation of ", body.muscle_names[muscle],
              " must be from 0 to 1, not ", value);
    }
    character.direct_excitation = *excitation;
  }
  character.direct = excitation != nullptr;
}

void World::SetCorrection(int index, const Vector* correction) {
  const body::Body& body = BodyOf(index);
  CharacterState& character = state_.characters[index];
  if (correction != nullptr) {
    Require(correction->size() == body.muscle_count(), "a correction needs ", body.muscle_count(),
            " values, one for each muscle, not ", correction->size());
    for (int muscle = 0; muscle < body.muscle_count(); ++muscle) {
      Require(std::abs((*correction)[muscle]) <= 1.0, "the correction of ",
              body.muscle_names[muscle], " must be from -1 to 1, not ", (*correction)[muscle]);
    }
    character.correction = *correction;
  }
  character.corrected = correction != nullptr;
}

void World::SetCondition(int index, const Matrix& condition, const Vector& dents) {
  const body::Body& body = BodyOf(index);
  Require(body.armour != nullptr, "it wears no armour");
  const physics::PlateModel& plating = body.armour->plating;
  WorldState state = state_;
  equipment::ArmourState& armour = state.characters[index].armour;
  state.characters[index].membership.still = 0;
  armour.condition = condition;
  armour.plate_state.dents = dents;
  armour.Check(plating);
  physics::Motion following = armour.plate_state.rivets;
  plating.Follow(actors_[index].joints.angles(), following);
  for (int i = 0; i < plating.plate_count(); ++i) {
    const physics::Plate& plate = plating.plates[i];
    if (condition(i, equipment::ArmourState::kStraps) == 0.0 ||
        armour.plate_state.FindLoose(plate.parent) != nullptr ||
        std::erase_if(armour.plate_state.loose,
                      [&](const physics::LoosePlate& each) { return each.plate == i; }) == 0)
      continue;
    const auto own = Eigen::seqN(plate.first_rivet, std::ssize(plate.rivets));
    armour.plate_state.rivets.position(own) = following.position(own);
    armour.plate_state.rivets.velocity(own).setZero();
  }
  Restore(state);
}

void World::AddPush(int index, const Push& push) {
  std::vector<Push>& pushes = state_.characters[index].pushes;
  Require(push.link >= 0 && push.link < BodyOf(index).skeleton.link_count(),
          "push: there is no segment ", push.link);
  Require(push.force.allFinite(), "push: force must be finite");
  Require(Sane(push.point), "push: point must be within ", kLargestInput, " m of the segment");
  Require(push.duration > 0.0 && std::isfinite(push.duration),
          "push: duration must be above zero, not ", push.duration);
  Require(push.start >= state_.time() && std::isfinite(push.start),
          "push: at must not be before the present time of ", state_.time(), " s, but is ",
          push.start);
  Require(std::ssize(pushes) < CharacterState::kMostPushes, "push: at most ",
          CharacterState::kMostPushes, " can wait at once");
  pushes.push_back(push);
  before_.characters[index].pushes.reserve(pushes.capacity());  // So that the tick need not.
}

void World::Drive(int prop, const Vec3& velocity, const Vec3& spin) {
  constexpr double kFastestDrive = 200.0;
  Require(scene_.props[prop].rigid->mobility == physics::Rigid::Mobility::kKinematic,
          "only a kinematic prop can be driven, and \"", scene_.props[prop].name, "\" is not one");
  Require(velocity.norm() <= kFastestDrive && spin.norm() <= kFastestDrive,
          "velocity and spin must be at most ", kFastestDrive);
  state_.props[prop].motion.velocity =
      Spatial(velocity, engines_.FrameOf({.prop = prop}).rotation.transpose() * spin);
  state_.props[prop].membership.still = 0;
  Group& group = groups_[engines_.GroupOf({.prop = prop})];
  LoadMotions(scene_, state_, *group.engine, group.motions);
  Bound(group);
  JoinThoseThatTouch();
}

}  // namespace thew::world
