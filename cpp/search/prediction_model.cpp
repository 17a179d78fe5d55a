#include "search/prediction_model.h"

#include <algorithm>
#include <cmath>
#include <iterator>
#include <utility>

#include "world/flat_state.h"

namespace thew::search {
namespace {

/// A belief is rounded to powers of this, so that the model is seldom built again.
constexpr double kFrictionStep = 1.4;
constexpr double kLeastFriction = 0.01;

}  // namespace

bool PredictionModel::Fit(const world::World& world, int index) {
  const world::Scene& real = world.scene();
  const physics::Terrain& terrain = *real.environment.terrain;
  const world::CharacterState& state = world.state().characters[index];
  Premises premises{.body = &world.BodyOf(index), .terrain = real.environment.terrain};
  for (const int side : {kLeft, kRight}) {
    const equipment::Hand& hand = state.hands[side];
    if (hand.role != equipment::Hand::Role::kLeads) continue;
    premises.rigids[side] = real.props[real.FindProp(hand.prop)].rigid.get();
    premises.ids[side] = hand.prop;
  }
  const auto apparent = [&](int i) {
    return std::max(terrain.surfaces()[i].apparent_friction, kLeastFriction);
  };
  for (int i = 0; i < std::ssize(terrain.surfaces()); ++i) {
    const double believed =
        state.memory.balance.grip.Friction(sense::TerrainQuery(terrain, 0.0), i);
    premises.surprises[i] =
        static_cast<int>(std::lround(std::log(believed / apparent(i)) / std::log(kFrictionStep)));
  }
  if (premises == premises_) return false;

  std::vector<physics::Surface> surfaces = terrain.surfaces();
  for (int i = 0; i < std::ssize(surfaces); ++i) {
    surfaces[i].friction = std::clamp(apparent(i) * std::pow(kFrictionStep, premises.surprises[i]),
                                      kLeastFriction, 2.0);
    surfaces[i].bearing = surfaces[i].apparent_bearing;
  }
  std::vector<physics::IndexedSolid> solids;
  std::ranges::copy_if(terrain.solids(), std::back_inserter(solids),
                       [](const physics::IndexedSolid& each) { return each.solid().seen; });
  std::ranges::for_each(solids, &physics::IndexedSolid::Adopt);
  world::Scene scene{
      .environment = real.environment, .characters = {real.characters[index]}, .fused = true};
  scene.environment.gusts = 0.0;  // Nobody knows those to come, so it expects the mean wind.
  scene.environment.terrain = std::make_shared<physics::Terrain>(
      std::move(surfaces), terrain.slope(), terrain.patches(), std::move(solids));
  for (const int side : {kLeft, kRight}) {
    if (premises.rigids[side] != nullptr)
      scene.props.push_back(real.props[real.FindProp(premises.ids[side])]);
  }
  lanes_.clear();
  scene_ = std::move(scene);
  premises_ = std::move(premises);
  return true;
}

void PredictionModel::Open(const world::World& world, int index, int lanes) {
  while (std::ssize(lanes_) < lanes) {
    world::WorldState state = world::BlankState(scene_);
    Capture(world, index, state);
    lanes_.push_back(std::make_unique<world::World>(scene_, std::move(state)));
  }
}

void PredictionModel::Capture(const world::World& world, int index,
                              world::WorldState& state) const {
  state.tick = world.state().tick;
  state.quality = world.state().quality;
  world::CharacterState& own = state.characters[0];
  own = world.state().characters[index];
  own.sight.coming.clear();
  own.pushes.clear();
  own.armour.plate_state.dents.setZero();
  own.exchange.block.reset();
  own.exchange.pass.reset();
  for (equipment::Hand& hand : own.hands) {
    if (scene_.FindProp(hand.prop) < 0) hand.prop = equipment::Hand::kNothing;
  }
  for (int i = 0; i < std::ssize(scene_.props); ++i) {
    state.props[i] = world.state().props[world.scene().FindProp(scene_.props[i].id)];
  }
}

}  // namespace thew::search
