// The commands that leave the cast of a simulation as it is.
#include <cmath>

#include "sim/simulation.h"

namespace thew::sim {

command::SetCondition command::Repair(const world::World& world, int index,
                                      std::span<const std::string> plates) {
  const world::Character& character = world.scene().characters[index];
  Require(character.body->armour != nullptr, Quoted(character.name), " wears no armour");
  const physics::PlateModel& plating = character.body->armour->plating;
  const equipment::ArmourState sound(plating);
  const equipment::ArmourState& now =
      plates.empty() ? sound : world.state().characters[index].armour;
  SuitCondition condition{now.condition, now.plate_state.dents};
  for (const std::string& name : plates) {
    const int i = Choose(name, plating.plates, "plate", &physics::Plate::name);
    condition.plates.row(i) = sound.condition.row(i);
    condition.dents.segment(plating.plates[i].first_facet, std::ssize(plating.plates[i].facets))
        .setZero();
  }
  return {character.id, condition};
}

void Simulation::Take(const command::Intend& intend) {
  const int index = IndexOf(intend.character);
  control::Intents intents = world_->state().characters[index].intents;
  intents.Hold(intend.intents);
  world_->SetIntents(index, intents);
}

void Simulation::Take(const command::Release& release) {
  const int index = IndexOf(release.character);
  control::Intents intents = world_->state().characters[index].intents;
  for (const control::IntentKind* kind : control::IntentKinds()) {
    for (int hand = 0; hand < kind->slot_count; ++hand) {
      if (release.slots[kind->first_slot + hand]) intents.Release(*kind, hand);
    }
  }
  world_->SetIntents(index, intents);
}

void Simulation::Take(const command::SetObjectives& set) {
  world_->SetObjectives(IndexOf(set.character), set.objectives);
}

void Simulation::Take(const command::AddPush& add) {
  world::Push push = add.push;
  // A time that was added up in floats may lie a rounding error in the past.
  const double now = world_->state().time();
  if (std::abs(push.start - now) < 1e-9) push.start = now;
  world_->AddPush(IndexOf(add.character), push);
}

void Simulation::Take(const command::SetGains& set) {
  const int index = IndexOf(set.character);
  control::GainSet gains = world_->state().characters[index].gains;
  for (const auto& [gain, value] : set.gains) gains[gain] = value;
  world_->SetGains(index, gains);
}

void Simulation::Take(const command::SetStrength& set) {
  for (const int muscle : set.muscles)
    world_->SetStrength(IndexOf(set.character), muscle, set.strength);
}

void Simulation::Take(const command::SetInjury& set) {
  world_->SetInjury(IndexOf(set.character), set.segment, set.severity);
}

void Simulation::Take(const command::Suppress& suppress) {
  world_->Suppress(IndexOf(suppress.character), suppress.suppressed);
}

void Simulation::Take(const command::Excite& excite) {
  const auto set =
      excite.is_correction ? &world::World::SetCorrection : &world::World::SetExcitation;
  ((*world_).*set)(IndexOf(excite.character), excite.ends ? nullptr : &excite.values);
}

void Simulation::Take(const command::SetCondition& set) {
  world_->SetCondition(IndexOf(set.character), set.condition.plates, set.condition.dents);
}

void Simulation::Take(const command::ChooseDodge& choose) {
  const int index = IndexOf(choose.character);
  world::Choice choice = world_->state().characters[index].choice;
  Require(choose.candidate >= 0 && choose.candidate < choice.count, "there is no candidate ",
          choose.candidate);
  choice.chosen = choose.candidate;
  world_->SetDodge(index, control::Dodge::From(choice.dodges.row(choose.candidate)));
  world_->SetChoice(index, choice);
}

void Simulation::Take(const command::Drive& drive) {
  const int prop = world_->scene().FindProp(drive.prop);
  Require(prop >= 0, "this prop is no longer in the simulation");
  world_->Drive(prop, drive.velocity, drive.spin);
}

void Simulation::Take(const command::SetQuality& set) {
  Require(set.quality <= world::Quality::kLow, "there is no such quality");
  world_->SetQuality(set.quality);
}

}  // namespace thew::sim
