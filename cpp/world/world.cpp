#include "world/world.h"

#include <algorithm>
#include <utility>

#include "control/locate.h"
#include "world/craters.h"
#include "world/drag.h"
#include "world/fixtures.h"
#include "world/hands.h"
#include "world/harm.h"
#include "world/impacts.h"

namespace thew {
namespace {

constexpr double kShare = 1.0 / kSubsteps;  ///< One physics step's part of a mean over the tick.
constexpr std::size_t kUsualEventsPerCharacter = 32;
constexpr std::size_t kUsualEventsPerProp = 8;  ///< And as many meetings.
constexpr double kUnderfoot = 0.7;   ///< The least upward part of the normal of what is stood on.
constexpr double kSecondLook = 0.1;  ///< s that it waits beyond its delay, before it looks round.

void SetLinks(const Scene& scene, const WorldState& state, Engine& engine) {
  for (int i = 0; i < std::ssize(state.characters); ++i) {
    for (const int side : {kLeft, kRight}) {
      engine.SetHold(
          i, side, HoldOf(scene, *scene.characters[i].body, side, state.characters[i].hands[side]));
    }
  }
  for (int i = 0; i < std::ssize(state.ties); ++i) engine.SetTie(i, !state.ties[i].broken);
}

bool IsLimp(const Body& body, const CharacterState& character) {
  return character.intents.limp || !IsConscious(body, character.muscles);
}

bool IsSole(const Body& body, int link) {
  return std::ranges::any_of(body.legs,
                             [&](const Leg& leg) { return link == leg.foot || link == leg.toes; });
}

}  // namespace

Model ModelOf(const Scene& scene, const WorldState& state) {
  scene.Check();
  Model model{.terrain = scene.environment.terrain.get(),
              .weather = scene.environment.weather(),
              .gravity = scene.environment.gravity,
              .step = kSubstep,
              .contact_memory = scene.environment.contact_memory};
  for (const Character& character : scene.characters) {
    model.trees.push_back(
        {.name = character.name,
         .skeleton = &character.body->skeleton,
         .hands = {character.body->arms[kLeft].hand, character.body->arms[kRight].hand},
         .fused = scene.fused});
    if (!character.body->attire) continue;
    model.trees.back().harness = &character.body->attire->harness;
    model.trees.back().wear = &state.characters[model.trees.size() - 1].armour.wear;
  }
  for (const Prop& prop : scene.props) model.props.push_back({prop.name, prop.rigid.get()});
  for (const Joint& joint : scene.joints) {
    for (int& end : model.ties.emplace_back(joint.tie).props) end = scene.FindProp(end);
  }
  return model;
}

void LoadMotions(const Scene& scene, const WorldState& state, Engine& engine,
                 std::vector<const Motion*>& room) {
  room.clear();
  for (const CharacterState& character : state.characters) room.push_back(&character.motion);
  for (const PropState& prop : state.props) room.push_back(&prop.motion);
  for (int i = 0; i < std::ssize(state.characters); ++i)
    engine.SetWear(i, state.characters[i].armour.wear);
  SetLinks(scene, state, engine);
  engine.Load(room, state.tick * kSubsteps);
}

World::Actor::Actor(const Body& body)
    : model(body.skeleton),
      joints(body),
      musculature(body, kSubstep),
      controller(body, model, kTick),
      report(body),
      drag(body.skeleton.link_count(), 3),
      burn(body),
      velocity(body.skeleton.dof_count()),
      muscle_torques(body.skeleton.axis_count()) {
  report.torques.fill(Vector::Zero(body.skeleton.axis_count()));
  report.stresses.plates.setZero(body.plate_count(), 6);
}

World::World(Scene scene, WorldState state)
    : scene_(std::move(scene)), engine_(ModelOf(scene_, state)), state_(std::move(state)) {
  actors_.reserve(scene_.characters.size());
  for (const Character& character : scene_.characters) actors_.emplace_back(*character.body);
  for (int i = 0; i < count(); ++i) Burden(i);
  for (int i = 0; i < std::ssize(state_.props); ++i) {
    Motion& motion = state_.props[i].motion;
    if (motion.position.size() > 0) continue;
    const Vector velocity = motion.velocity;
    motion = engine_.RestMotion(i);
    if (velocity.size() == motion.velocity.size()) motion.velocity = velocity;
  }
  before_ = state_;
  const std::size_t room =
      kUsualEventsPerCharacter * actors_.size() + kUsualEventsPerProp * scene_.props.size();
  events_.reserve(room);
  int bodies = count() - 1;
  for (const Prop& prop : scene_.props) bodies += prop.rigid->body_count();
  for (WorldState* each : {&state_, &before_}) {
    each->meetings.reserve(room);
    each->presences.reserve(room);
    for (CharacterState& character : each->characters) {
      character.sight.Reserve(bodies);
      character.craters.reserve(CharacterState::kMostCraters);
    }
  }
  motions_.reserve(state_.characters.size() + state_.props.size());
  Load();
  for (int i = 0; i < count(); ++i) {
    if (!state_.characters[i].sight.opened) Glance(present(), i);
  }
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
  Recompile();
  LoadMotions(scene_, state_, engine_, motions_);
  events_.clear();
  for (int i = 0; i < count(); ++i) {
    OpenBooks(i);
    actors_[i].report.Clear();
  }
}

/// Compiles another engine if a plate has been dented, or has come off or gone back on.
bool World::Recompile() {
  bool fits = true;
  for (int i = 0; i < count(); ++i) fits &= engine_.Fits(i, state_.characters[i].armour.wear);
  if (fits) return false;
  engine_ = Engine(ModelOf(scene_, state_));
  for (int i = 0; i < count(); ++i) Burden(i);
  return true;
}

void World::Burden(int index) {
  if (const auto& attire = BodyOf(index).attire) {
    const Wear& wear = state_.characters[index].armour.wear;
    actors_[index].model.SetBurdens(attire->harness.Burdens(wear, true));
  }
}

void World::OpenBooks(int index) {
  Actor& actor = actors_[index];
  Sense(index);
  actor.ledger.Open(TotalsOf(BodyOf(index), actor.model, state_.characters[index].armour));
  Weigh(index);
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
  for (PropState& prop : state_.props) prop.force.setZero();
  for (TieState& tie : state_.ties) tie.force = 0.0;
  for (int substep = 0; substep < kSubsteps; ++substep) {
    for (int i = 0; i < count(); ++i) DriveJoints(i, substep);
    Integrate(substep);
    for (int i = 0; i < count(); ++i) CountWork(i, substep);
  }
  ++state_.tick;
  TellImpacts(present());
  BreakTies(present());
  for (int i = 0; i < count(); ++i) {
    ReadExchange(present(), i);
    WorkHands(present(), i, actors_[i].grips);
  }
  SetLinks(scene_, state_, engine_);
  engine_.Refresh();
  for (int i = 0; i < count(); ++i) Sense(i);
  for (int i = 0; i < count(); ++i) Observe(i);
  for (int i = 0; i < count(); ++i)
    BearLoads(present(), i, actors_[i].model, actors_[i].report.stresses);
  if (Recompile()) {
    LoadMotions(scene_, state_, engine_, motions_);
    for (int i = 0; i < count(); ++i) OpenBooks(i);
  }
  for (int i = 0; i < count(); ++i) Look(i);
  profile_.End(Profile::kSense);
}

void World::Integrate(int substep) {
  const auto step_time = [&](int k) {
    return static_cast<double>(state_.tick * kSubsteps + k) / (kTicksPerSecond * kSubsteps);
  };
  const double end = step_time(substep + 1);
  double begin = step_time(substep);
  for (double left = kSubstep; left > 0.0;) {
    const double length = engine_.SafeStep(left);
    const Slice slice{begin, length == left ? end : begin + length, length, length / kTick};
    for (int i = 0; i < count(); ++i) {
      ApplyForces(i, slice);
      ApplyDrag(i, slice);
      if (BodyOf(i).flies()) ApplyLift(i, slice);
      for (const Crater& crater : state_.characters[i].craters) engine_.Crumble(crater);
    }
    profile_.End(Profile::kMuscles);
    engine_.Step(length, left);
    profile_.End(Profile::kPhysics);
    profile_.Count(engine_.effort());
    ShareContacts(slice);
    for (int i = 0; i < count(); ++i) FinishStep(i, slice);
    FinishProps(slice);
    profile_.End(Profile::kContacts);
    left -= length;
    begin = slice.end;
  }
}

/// Brings the character's model of its own bare body up to date with its motion.
void World::Sense(int index) {
  Actor& actor = actors_[index];
  const Motion& motion = state_.characters[index].motion;
  actor.joints.Read(BodyOf(index), motion);
  actor.model.Move(motion);
}

/// Adds what it holds to that model, and works out its dynamics.
void World::Weigh(int index) {
  Actor& actor = actors_[index];
  actor.held = HoldingsOf(scene_, BodyOf(index), state_.characters[index].hands);
  CarryAll(actor.held, actor.model);
  actor.model.Weigh(scene_.environment.gravity);
}

void World::Look(int index) {
  if (state_.tick % Sight::kTicksPerGlance == 0) Glance(present(), index);
}

Percept World::Perceive(int index) const {
  return Perceive(index, state_.characters[index].AllIntents());
}

Percept World::Perceive(int index, const Intents& intents) const {
  const CharacterState& character = state_.characters[index];
  const Sight& sight = character.sight;
  Percept percept{.motion = character.motion,
                  .joints = actors_[index].joints,
                  .model = actors_[index].model,
                  .muscles = character.muscles,
                  .feeling = character.feeling,
                  .gravity = scene_.environment.gravity,
                  .terrain = Survey(*scene_.environment.terrain, state_.time()),
                  .held = actors_[index].held,
                  .vision = Vision(sight.tracks, state_.time(), sight.searched,
                                   state_.tick % Sight::kTicksPerGlance == 0),
                  .id = scene_.characters[index].id,
                  .air = scene_.environment.weather().At(state_.time()),
                  .darkfire = character.darkfire.Power(BodyOf(index).darkfire)};
  percept.sightings =
      LocateAll(percept, BodyOf(index), intents, character.gains.sight_delay + kSecondLook);
  return percept;
}

/// Perceives, plans and solves for the excitations of this tick.
void World::Control(int index) {
  CharacterState& character = state_.characters[index];
  Actor& actor = actors_[index];
  Vector& excitation = character.muscles.excitation;
  actor.report.Clear();
  actor.grips.fill(Vec6::Zero());
  if (IsLimp(BodyOf(index), character)) {
    excitation.setZero();
    character.memory.Forget();
  } else if (character.direct) {
    excitation = character.direct_excitation;
    character.memory.Forget();
  } else {
    const Intents intents = character.AllIntents();
    const Percept percept = Perceive(index, intents);
    actor.controller.Tick(percept, intents, character.goals, character.gains, character.memory,
                          excitation, profile_);
    character.sight.searched = percept.sightings.lost ? character.sight.searched + kTick : 0.0;
    if (character.memory.evasion.spent) character.intents.evade.reset();
    if (character.memory.floorwork.spent) character.intents.roll.reset();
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
  PassiveTorques(body, actor.joints, IsLimp(body, character) ? 0.0 : 1.0, torques);
  for (int axis = 0; axis < torques.size(); ++axis) {
    torques[axis] += actor.muscle_torques[axis] = MuscleTorque(body, character.muscles, axis);
  }
  if (body.darkfire.lit()) {
    Kindle(present(), index, actor.model, actor.report.controller, actor.burn);
    torques += actor.burn.torques;
    actor.report.burn.forces += kShare * actor.burn.forces;
    actor.report.burn.torques += kShare * actor.burn.torques;
  }
  actor.velocity = character.motion.velocity;
  engine_.SetTorques(index, torques);
  character.feeling.torque += kShare * torques;
}

/// Gravity and pushes go into the books, and the pushes into the engine.
void World::ApplyForces(int index, const Slice& slice) {
  const Body& body = BodyOf(index);
  Actor& actor = actors_[index];
  const Vec3 weight(0.0, 0.0, -actor.model.unladen_mass() * scene_.environment.gravity);
  actor.ledger.AddImpulse(slice.length * ForceAt(engine_.CentreOfMass(index), weight));

  for (const Push& push : state_.characters[index].pushes) {
    // A push that covers part of a step counts in proportion, so its impulse is exact.
    const double covered =
        std::min(slice.end, push.start + push.duration) - std::max(slice.begin, push.start);
    if (covered <= 0.0) continue;
    const LinkId link{.tree = index, .link = push.link};
    const Vec3 point = engine_.PointOn(link, body.skeleton.links[push.link].com + push.point);
    const Vec3 force = push.force * (covered / slice.length);
    engine_.AddForce(link, point, force);
    actor.ledger.AddImpulse(slice.length * ForceAt(point, force));
    actor.report.push_force += slice.share * force;
    actor.report.push_point = point;
    actor.report.powers.pushes += slice.share * force.dot(engine_.Velocity(link, point));
    if (push.start >= slice.begin) {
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
void World::ApplyDrag(int index, const Slice& slice) {
  Actor& actor = actors_[index];
  Vec6 wrench = engine_.AirWrench(index);
  for (int link = 0; link < actor.drag.rows(); ++link) {
    const Vec3 force = actor.drag.row(link);
    if (force.isZero(0.0)) continue;
    const LinkId id{.tree = index, .link = link};
    const Vec3 point = engine_.PointOn(id, BodyOf(index).skeleton.links[link].com);
    engine_.AddForce(id, point, force);
    wrench += ForceAt(point, force);
    actor.report.powers.contacts += slice.share * force.dot(engine_.Velocity(id, point));
  }
  actor.report.powers.air += slice.share * engine_.AirPower(index);
  actor.ledger.AddImpulse(slice.length * wrench);
  actor.report.drag_force += slice.share * wrench.tail<3>();
}

void World::ApplyLift(int index, const Slice& slice) {
  Actor& actor = actors_[index];
  const Support support =
      ApplySupport(BodyOf(index), actor.model, scene_.environment.weather().At(slice.begin),
                   actor.burn, slice.share, index, state_.characters[index], engine_);
  actor.ledger.AddImpulse(slice.length * support.wrench);
  actor.report.wing_force += slice.share * support.lift;
  actor.report.powers.air += slice.share * support.air_power;
  actor.report.powers.darkfire += slice.share * support.darkfire_power;
}

/// Each contact goes into the books and the feeling of both its sides.
void World::ShareContacts(const Slice& slice) {
  for (const Contact& contact : engine_.contacts()) {
    for (const int side : {0, 1}) {
      if (contact.plates[side] < 0) continue;
      const int index = contact.sides[side].tree;
      actors_[index].report.stresses.Add(BodyOf(index), state_.characters[index].armour, engine_,
                                         contact, side, slice.share);
    }
    if (contact.sides[0].tree == contact.sides[1].tree && !contact.is_meeting()) continue;
    for (const int side : {0, 1}) {
      const LinkId& own = contact.sides[side];
      const LinkId& other = contact.sides[1 - side];
      if (own.is_ground()) continue;
      const double sign = side == 1 ? 1.0 : -1.0;
      const Vec6 wrench = sign * Shifted(Spatial(contact.couple, contact.force), -contact.point);
      if (own.prop >= 0) {
        state_.props[own.prop].force += slice.share * wrench.tail<3>();
        if (const std::optional<Holder> holder = HolderOf(state_, scene_.props[own.prop].id)) {
          Feeling& feeling = state_.characters[holder->character].feeling;
          feeling.held.row(holder->side) += slice.share * wrench;
          feeling.held_place += slice.share * contact.force.norm() * contact.point.homogeneous();
        }
        continue;
      }
      actors_[own.tree].ledger.AddImpulse(slice.length * wrench);
      Feeling& feeling = state_.characters[own.tree].feeling;
      feeling.places.row(own.link) +=
          kSubsteps * slice.share * contact.force.norm() * contact.point.homogeneous();
      const bool stands_on_prop = other.prop >= 0 && sign * contact.normal.z() > kUnderfoot &&
                                  IsSole(BodyOf(own.tree), own.link);
      if (other.is_ground() || stands_on_prop) {
        feeling.AddGround(own.link, contact.point, sign * contact.normal,
                          slice.share * wrench.tail<3>());
      } else {
        feeling.touch.row(own.link) += slice.share * wrench;
      }
    }
  }
  NoteMeetings(present(), slice.begin, slice.length);
}

void World::FinishStep(int index, const Slice& slice) {
  CharacterState& character = state_.characters[index];
  engine_.ReadMotion(index, character.motion);
  engine_.ReadWear(index, character.armour.wear);
  engine_.AddReaction(index, slice.share, character.feeling.reaction);
  Actor& actor = actors_[index];
  actor.ledger.AddImpulse(slice.length * engine_.HeldWrench(index));
  actor.ledger.EndStep(slice.length, engine_.IntegrationError(index));
  for (const int side : {kLeft, kRight})
    actor.grips[side] += slice.share * engine_.HoldWrench(index, side);
}

void World::CountWork(int index, int substep) {
  Actor& actor = actors_[index];
  const CharacterState& character = state_.characters[index];
  Powers& powers = actor.report.powers;
  actor.velocity = 0.5 * (actor.velocity + character.motion.velocity);
  const auto speeds = actor.velocity.tail(actor.muscle_torques.size());
  const double muscles = speeds.dot(actor.muscle_torques);
  const double darkfire = speeds.dot(actor.burn.torques);
  double joints = speeds.dot(actor.report.torques[substep]) - muscles - darkfire;
  for (int axis = 0; axis < speeds.size(); ++axis)
    joints -= BodyOf(index).joints[axis].damping * Square(speeds[axis]);
  powers.muscles += kShare * muscles;
  powers.darkfire += kShare * darkfire;
  powers.joints += kShare * joints;
  if (substep < kSubsteps - 1) return;
  const Vector& before = before_.characters[index].motion.velocity;
  powers.contacts += 0.5 * character.feeling.reaction.dot(before + character.motion.velocity);
}

void World::FinishProps(const Slice& slice) {
  for (int i = 0; i < std::ssize(state_.props); ++i)
    engine_.ReadPropMotion(i, state_.props[i].motion);
  for (int i = 0; i < std::ssize(state_.ties); ++i)
    state_.ties[i].force += slice.share * engine_.TieForce(i);
  WatchTriggers(present(), slice.end);
}

void World::Observe(int index) {
  CharacterState& character = state_.characters[index];
  Actor& actor = actors_[index];
  const double time = state_.time();
  actor.report.audit =
      actor.ledger.Close(TotalsOf(BodyOf(index), actor.model, character.armour), kTick);
  Weigh(index);
  Percept witness = Perceive(index, {});
  witness.terrain = Survey(*scene_.environment.terrain, time, true);
  Chronicle chronicle(scene_.characters[index].id, time, events_);
  Harm(BodyOf(index), witness, character.strain, character.muscles, chronicle);
  BreakGround(present(), index);
  character.darkfire.warded = BodyOf(index).darkfire.lit() && IsWarded(scene_, state_, index);
  const Controller* controller = actor.report.controller;
  ReadLabels({.body = BodyOf(index),
              .percept = witness,
              .terrain = *scene_.environment.terrain,
              .push = actor.report.push_force,
              .travels = character.memory.pace.wanted,
              .evades = character.memory.evasion.left > 0.0,
              .shear = controller != nullptr ? &controller->limits().shear : nullptr},
             character.labels, chronicle);
  std::erase_if(character.pushes,
                [&](const Push& push) { return push.start + push.duration <= time; });
}

}  // namespace thew
