#include "world/effects/darkfire_and_lift.h"

#include "body/aerofoil.h"

namespace thew::world {
namespace {

constexpr double kEmbers = 0.002;  ///< The share of the reserve at which it counts as empty.

}  // namespace

void ApplyDarkfire(const TickContext& context, int index, const body::Dynamics& model,
                   const control::Controller* controller, double dt, Burn& burn) {
  const body::Body& body = *context.scene.characters[index].body;
  const body::Darkfire& darkfire = body.darkfire;
  CharacterState& character = context.state.characters[index];
  const body::Flame flame = controller != nullptr ? controller->flame() : body::Flame{};
  double cost = 0.0;
  for (int i = 0; i < body::Darkfire::kVents; ++i) {
    const auto& [link, point] = darkfire.vents[i];
    const Vec3 force =
        ClampLength(Vec3(flame.forces.row(i)), darkfire.force / body::Darkfire::kVents);
    burn.forces.row(i) = force;
    cost += body::Darkfire::kHoldingSpeed * force.norm() +
            std::max(force.dot(model.Velocity(link, model.PointOn(link, point))), 0.0);
  }
  burn.torques.setZero();
  for (int axis = 0; controller != nullptr && flame.boost > 0.0 && axis < burn.torques.size();
       ++axis) {
    const Vec2 range = flame.boost * body::BoostRange(body, axis);
    const double lack =
        controller->torques()[axis] - body::MuscleTorque(body, character.muscles, axis);
    const double torque = burn.torques[axis] = std::clamp(lack, range[0], range[1]);
    cost += body::Darkfire::kHoldingRate * std::abs(torque) +
            std::max(torque * character.motion.velocity[physics::kRootDofs + axis], 0.0);
  }

  body::DarkfireState& state = character.darkfire;
  if (cost == 0.0) {
    const bool rests = controller == nullptr || !controller->draws_on_darkfire();
    if (rests) state.Recover(darkfire, dt);
    return;
  }
  const double power = std::min(cost, state.Power(darkfire));
  burn.forces *= power / cost;
  burn.torques *= power / cost;
  const double empty = (1.0 - kEmbers) * darkfire.reserve;
  if (state.spent < empty && state.spent + dt * power >= empty)
    context.Tell(Event::Kind::kBurnout, index, body::Body::kPelvis, model.com());
  state.spent += dt * power;
}

Support ApplySupport(const body::Body& body, const body::Dynamics& model, const physics::Air& air,
                     const Burn& burn, double share, int index, CharacterState& character,
                     physics::Engine& engine) {
  Support support;
  const auto apply = [&](int link, const Vec3& point, const Vec3& force) {
    const physics::LinkId id{.tree = index, .link = link};
    engine.AddForce(id, point, force);
    support.wrench += ForceAt(point, force);
    // The model is as the tick began, and at speed the body has moved on since.
    const Vec3 lever = point - engine.FrameOf({.tree = index}).origin;
    model.AddWrench(link, share * ForceAt(lever, force), character.sensors.support);
    return force.dot(engine.Velocity(id, point));
  };
  for (const body::Wing& wing : body.wings) {
    const double openness = body::Openness(body, wing, character.motion);
    for (const body::Panel& panel : wing.panels) {
      const physics::LinkId id{.tree = index, .link = panel.link};
      const Frame frame = engine.FrameOf(id);
      const body::PanelFlow flow =
          body::FlowOn(body, panel, frame, engine.Velocity(id, frame * panel.centre), air, openness,
                       character.muscles.injury[panel.link]);
      support.air_power += apply(panel.link, flow.point, flow.force);
      support.lift += flow.force;
    }
  }
  for (int i = 0; !burn.forces.isZero(0.0) && i < body::Darkfire::kVents; ++i) {
    const auto& [link, point] = body.darkfire.vents[i];
    support.darkfire_power +=
        apply(link, engine.PointOn({.tree = index, .link = link}, point), burn.forces.row(i));
  }
  return support;
}

bool IsWarded(const Scene& scene, const WorldState& state, int index) {
  return std::ranges::any_of(state.trigger_overlaps, [&](const TriggerOverlap& presence) {
    const int trigger = scene.FindProp(presence.trigger);
    return presence.visitor == scene.characters[index].id && trigger >= 0 &&
           scene.props[trigger].rigid->suppresses;
  });
}

}  // namespace thew::world
