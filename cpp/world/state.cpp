#include "world/state.h"

#include <algorithm>
#include <limits>
#include <string>

namespace thew::world {

void Push::Visit(Archive& archive) {
  archive.Integer("link", link, 0, std::numeric_limits<int>::max());
  archive.Field("force", force);
  archive.Field("point", point);
  archive.Field("start", start);
  archive.Field("duration", duration);
}

CharacterState::CharacterState(const body::Body& body)
    : motion(body::MotionAt(body, body::RestAngles(body))),
      muscles(body),
      sensors(body),
      strain(Matrix::Zero(body.skeleton.link_count(), 2)),
      armour(body.armour ? equipment::ArmourState(body.armour->plating) : equipment::ArmourState()),
      direct_excitation(Vector::Zero(body.muscle_count())),
      correction(direct_excitation),
      memory(body),
      labels(body) {}

void CharacterState::Visit(Archive& archive) {
  archive.Group("motion", motion);
  archive.Group("muscles", muscles);
  archive.Group("feeling", sensors);
  archive.Field("strain", strain);
  archive.Group("hand_l", hands[kLeft]);
  archive.Group("hand_r", hands[kRight]);
  if (armour.condition.size() > 0) archive.Group("armour", armour);
  archive.Group("darkfire", darkfire);
  archive.List("craters", craters, kMostCraters);
  archive.Group("sight", sight);
  archive.Group("intents", intents);
  archive.Group("delegated", delegated);
  archive.List("goals", objectives, control::Tasks::kMostObjectives);
  archive.List("pushes", pushes, kMostPushes);
  archive.Field("direct", direct);
  archive.Field("direct_excitation", direct_excitation);
  archive.Field("corrected", corrected);
  if (corrected) archive.Field("correction", correction);
  archive.Group("gains", gains);
  archive.Group("labels", labels);
  archive.Group("exchange", exchange);
  archive.Group("belonging", membership);
  if (!archive.WantsControllerMemory()) return;
  archive.Group("memory", memory);
  archive.Group("choice", choice);
  archive.Field("paths", paths);
  archive.Group("advice", advice);
}

void WorldState::Visit(Archive& archive, const Scene& scene) {
  constexpr std::int64_t kLastTick = 1'000'000'000'000'000;  // Exact as a double.
  archive.Integer("tick", tick, std::int64_t{0}, kLastTick);
  archive.Choice("quality", quality, Quality::kLow);
  for (std::size_t i = 0; i < characters.size(); ++i) {
    archive.Group("characters/" + scene.characters[i].name, characters[i]);
  }
  for (std::size_t i = 0; i < props.size(); ++i)
    archive.Group("props/" + scene.props[i].name, props[i]);
  for (std::size_t i = 0; i < ties.size(); ++i)
    archive.Group("joints/" + scene.joints[i].name, ties[i]);
  archive.List("meetings", pairs, ContactPair::kMost);
  archive.List("presences", trigger_overlaps, ContactPair::kMost);
}

void WorldState::Forget(int id) {
  const auto involves = [&](const auto& each) {
    return each.parties[0].id == id || each.parties[1].id == id;
  };
  std::erase_if(pairs, involves);
  std::erase_if(trigger_overlaps, [&](const TriggerOverlap& each) {
    return each.trigger == id || each.visitor == id;
  });
  for (PropState& prop : props) prop.membership.still = 0;
  for (CharacterState& character : characters) {
    character.membership.still = 0;
    character.sight.Forget(id);
    character.intents.Forget(id);
    if (character.delegated) character.delegated->Forget(id);
    Exchange& exchange = character.exchange;
    if (exchange.block && involves(*exchange.block)) exchange.block.reset();
    if (exchange.pass && involves(*exchange.pass)) exchange.pass.reset();
    for (const int side : {kLeft, kRight}) {
      equipment::Hand& hand = character.hands[side];
      if (hand.prop != id) continue;
      if (hand.role == equipment::Hand::Role::kLeads) character.hands[1 - side].helps = false;
      hand.role = equipment::Hand::Role::kOpen;
      hand.prop = equipment::Hand::kNothing;
    }
  }
}

}  // namespace thew::world
