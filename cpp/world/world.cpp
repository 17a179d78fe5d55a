#include "world/world.h"

#include <algorithm>
#include <utility>

#include "world/drag.h"
#include "world/harm.h"

namespace thew {
namespace {

constexpr double kShare = 1.0 / kSubsteps;  ///< One physics step's part of a mean over the tick.
constexpr std::size_t kUsualEventsPerCharacter = 32;

}  // namespace

Model ModelOf(const Scene& scene) {
  scene.Check();
  Model model{.terrain = scene.environment.terrain.get(),
              .air_density = scene.environment.air_density,
              .wind = scene.environment.wind,
              .gravity = scene.environment.gravity,
              .step = kSubstep,
              .contact_memory = scene.environment.contact_memory};
  for (const Character& character : scene.characters) {
    model.trees.push_back({.name = character.name, .skeleton = &character.body->skeleton});
  }
  return model;
}

void LoadMotions(const WorldState& state, Engine& engine) {
  std::vector<const Motion*> motions;
  motions.reserve(state.characters.size());
  for (const CharacterState& character : state.characters) motions.push_back(&character.motion);
  engine.Load(motions, state.tick * kSubsteps);
}

World::Actor::Actor(const Body& body)
    : model(body.skeleton),
      joints(body),
      musculature(body, kSubstep),
      controller(body, model, kTick),
      drag(body.skeleton.link_count(), 3) {
  report.torques.fill(Vector::Zero(body.skeleton.axis_count()));
}

World::World(Scene scene, WorldState state)
    : scene_(std::move(scene)),
      engine_(ModelOf(scene_)),
      state_(std::move(state)),
      before_(state_) {
  actors_.reserve(scene_.characters.size());
  for (const Character& character : scene_.characters) actors_.emplace_back(*character.body);
  events_.reserve(kUsualEventsPerCharacter * actors_.size());
  Load();
}

void World::Restore(const WorldState& state) {
  before_ = state_;
  state_ = state;
  try {
    Load();
  } catch (const SimulationError&) {
    state_ = before_;
    Load();
    throw;
  }
}

void World::Load() {
  LoadMotions(state_, engine_);
  events_.clear();
  for (int i = 0; i < count(); ++i) {
    Sense(i);
    Actor& actor = actors_[i];
    actor.ledger.Open(actor.model);
    actor.report.Clear();
  }
}

void World::Tick() {
  profile_.Begin();
  before_ = state_;
  try {
    Advance();
  } catch (const SimulationError& error) {
    state_ = before_;
    Load();
    throw SimulationError(Text("at ", state_.time(), " s: ", error.what()));
  }
}

// One tick, stage by stage.
void World::Advance() {
  events_.clear();
  for (int i = 0; i < count(); ++i) Control(i);
  for (int substep = 0; substep < kSubsteps; ++substep) {
    for (int i = 0; i < count(); ++i) {
      DriveJoints(i, substep);
      ApplyForces(i, substep);
      ApplyDrag(i);
    }
    profile_.End(Profile::kMuscles);
    engine_.Step();
    profile_.End(Profile::kPhysics);
    ShareContacts();
    for (int i = 0; i < count(); ++i) FinishStep(i);
    profile_.End(Profile::kContacts);
  }
  ++state_.tick;
  for (int i = 0; i < count(); ++i) Observe(i);
  profile_.End(Profile::kSense);
}

/// Brings the character's model of itself up to date with its motion.
void World::Sense(int index) {
  Actor& actor = actors_[index];
  const Motion& motion = state_.characters[index].motion;
  actor.joints.Read(BodyOf(index), motion);
  actor.model.Move(motion);
  actor.model.Weigh(scene_.environment.gravity);
}

Percept World::Perceive(int index) const {
  const CharacterState& character = state_.characters[index];
  const auto see = [&](const std::optional<Target>& target) -> std::optional<Vec3> {
    if (!target) return std::nullopt;
    if (target->character == Target::kPoint) return target->point;
    const int other = scene_.Find(target->character);
    if (other < 0 || target->link >= BodyOf(other).skeleton.link_count()) return std::nullopt;
    return See(other, target->link);
  };
  const Intents& intents = character.intents;
  return {.motion = character.motion,
          .joints = actors_[index].joints,
          .model = actors_[index].model,
          .muscles = character.muscles,
          .feeling = character.feeling,
          .gravity = scene_.environment.gravity,
          .terrain = Survey(*scene_.environment.terrain, state_.time()),
          .sightings = {.face = see(intents.face),
                        .look = see(intents.look),
                        .reach = {see(intents.reach[kLeft]), see(intents.reach[kRight])}}};
}

/// Perceives, plans and solves for the excitations of this tick.
void World::Control(int index) {
  CharacterState& character = state_.characters[index];
  Actor& actor = actors_[index];
  Vector& excitation = character.muscles.excitation;
  actor.report.Clear();
  if (character.intents.limp) {
    excitation.setZero();
    character.memory.Forget();
  } else if (character.direct) {
    excitation = character.direct_excitation;
    character.memory.Forget();
  } else {
    actor.controller.Tick(Perceive(index), character.intents, character.goals, character.gains,
                          character.memory, excitation, profile_);
    actor.report.controller = &actor.controller;
    if (character.memory.footsteps.since_jump == 0.0) {
      character.intents.jump.reset();
      character.labels.jumping = kTick;
    }
    if (!excitation.allFinite()) {
      throw SimulationError(Text("numerical blow-up: the controller of \"",
                                 scene_.characters[index].name, "\" gave NaN"));
    }
  }
  FindGroundDrag(BodyOf(index), actor.model, character.feeling, *scene_.environment.terrain,
                 state_.time(), actor.drag);
  character.feeling.Clear();
}

/// Excitation to activation to torque.
void World::DriveJoints(int index, int substep) {
  const Body& body = BodyOf(index);
  CharacterState& character = state_.characters[index];
  Actor& actor = actors_[index];
  if (substep > 0) actor.joints.Read(body, character.motion);
  actor.musculature.Advance(body, character.motion, character.muscles);

  Vector& torques = actor.report.torques[substep];
  PassiveTorques(body, actor.joints, character.intents.limp ? 0.0 : 1.0, torques);
  for (int axis = 0; axis < torques.size(); ++axis) {
    torques[axis] += MuscleTorque(body, character.muscles, axis);
  }
  engine_.SetTorques(index, torques);
  character.feeling.torque += kShare * torques;
}

/// Gravity and pushes go into the books, and the pushes into the engine.
void World::ApplyForces(int index, int substep) {
  const Body& body = BodyOf(index);
  Actor& actor = actors_[index];
  const Vec3 weight(0.0, 0.0, -actor.model.mass() * scene_.environment.gravity);
  actor.ledger.AddImpulse(kSubstep * ForceAt(engine_.CentreOfMass(index), weight));

  const auto step_time = [&](int k) {
    return static_cast<double>(state_.tick * kSubsteps + k) / (kTicksPerSecond * kSubsteps);
  };
  const double begin = step_time(substep);
  const double end = step_time(substep + 1);
  for (const Push& push : state_.characters[index].pushes) {
    // A push that covers part of a step counts in proportion, so its impulse is exact.
    const double covered = std::min(end, push.start + push.duration) - std::max(begin, push.start);
    if (covered <= 0.0) continue;
    const LinkId link{.tree = index, .link = push.link};
    const Vec3 point = engine_.PointOn(link, body.skeleton.links[push.link].com + push.point);
    const Vec3 force = push.force * (covered / kSubstep);
    engine_.AddForce(link, point, force);
    actor.ledger.AddImpulse(kSubstep * ForceAt(point, force));
    actor.report.push_force += kShare * force;
    actor.report.push_point = point;
    if (push.start >= begin) {
      events_.push_back({.kind = Event::Kind::kPush,
                         .time = push.start,
                         .character = scene_.characters[index].id,
                         .link = push.link,
                         .vector = push.force,
                         .figures = {push.duration}});
    }
  }
  if (!actor.hidden.isZero(0.0)) engine_.AddWrench({.tree = index}, actor.hidden);
}

/// The engine applies the air's force itself, so that only goes into the books.
void World::ApplyDrag(int index) {
  Actor& actor = actors_[index];
  Vec6 wrench = engine_.AirWrench(index);
  for (int link = 0; link < actor.drag.rows(); ++link) {
    const Vec3 force = actor.drag.row(link);
    if (force.isZero(0.0)) continue;
    const LinkId id{.tree = index, .link = link};
    const Vec3 point = engine_.PointOn(id, BodyOf(index).skeleton.links[link].com);
    engine_.AddForce(id, point, force);
    wrench += ForceAt(point, force);
  }
  actor.ledger.AddImpulse(kSubstep * wrench);
  actor.report.drag_force += kShare * wrench.tail<3>();
}

/// Each contact goes into the books and the feeling of both its sides.
void World::ShareContacts() {
  for (const Contact& contact : engine_.contacts()) {
    if (contact.sides[0].tree == contact.sides[1].tree) continue;
    for (const int side : {0, 1}) {
      const LinkId& own = contact.sides[side];
      if (own.tree == LinkId::kGround) continue;
      const Vec6 wrench = (side == 1 ? 1.0 : -1.0) *
                          Shifted(Spatial(contact.couple, contact.force), -contact.point);
      actors_[own.tree].ledger.AddImpulse(kSubstep * wrench);
      Feeling& feeling = state_.characters[own.tree].feeling;
      feeling.places.row(own.link) += contact.force.norm() * contact.point.homogeneous();
      if (contact.sides[1 - side].tree == LinkId::kGround) {
        feeling.AddGround(own.link, contact.point, (side == 1 ? 1.0 : -1.0) * contact.normal,
                          kShare * wrench.tail<3>());
      } else {
        feeling.touch.row(own.link) += kShare * wrench;
      }
    }
  }
}

void World::FinishStep(int index) {
  CharacterState& character = state_.characters[index];
  engine_.ReadMotion(index, character.motion);
  engine_.AddReaction(index, kShare, character.feeling.reaction);
  actors_[index].ledger.EndStep(kSubstep, engine_.IntegrationError(index));
}

void World::Observe(int index) {
  CharacterState& character = state_.characters[index];
  Actor& actor = actors_[index];
  const double time = state_.time();
  Sense(index);
  actor.report.audit = actor.ledger.Close(actor.model, kTick);
  Percept witness = Perceive(index);
  witness.terrain = Survey(*scene_.environment.terrain, time, true);
  Chronicle chronicle(scene_.characters[index].id, time, events_);
  Harm(BodyOf(index), witness, character.strain, character.muscles, chronicle);
  const Controller* controller = actor.report.controller;
  ReadLabels({.body = BodyOf(index),
              .percept = witness,
              .terrain = *scene_.environment.terrain,
              .push = actor.report.push_force,
              .travels = character.memory.pace.wanted,
              .shear = controller != nullptr ? &controller->limits().shear : nullptr},
             character.labels, chronicle);
  std::erase_if(character.pushes,
                [&](const Push& push) { return push.start + push.duration <= time; });
}

}  // namespace thew
