// A group's physics steps: from excitations to motion, with every force entered in the books.
#include <algorithm>

#include "world/effects/fixtures.h"
#include "world/effects/harm.h"
#include "world/effects/impacts.h"
#include "world/world.h"

namespace thew::world {
namespace {

constexpr double kUnderfoot = 0.7;  ///< The least upward part of the normal of what is stood on.

bool IsSole(const body::Body& body, int link) {
  return std::ranges::any_of(
      body.legs, [&](const body::Leg& leg) { return link == leg.foot || link == leg.toes; });
}

/// In the air its limbs move so fast that a whole step would not keep its angular momentum.
bool Leaps(const CharacterState& character) {
  const planning::athlete::Stride* stride = character.memory.plan.driving.Athlete();
  return stride != nullptr && stride->memory.since_jump < planning::athlete::kJumpOver &&
         character.labels.airborne > 0.0;
}

}  // namespace

void World::Step(Group& group) {
  const physics::Members& members = group.members();
  for (const int i : members.props) state_.props[i].force.setZero();
  for (const int i : members.ties) state_.ties[i].force = 0.0;
  for (int substep = 0; substep < steps(); ++substep) {
    for (const int i : members.trees) DriveJoints(group, i, substep);
    Integrate(group, substep);
    for (const int i : members.trees) CountWork(i, substep);
  }
}

void World::Integrate(Group& group, int substep) {
  const auto step_time = [&](int k) {
    return static_cast<double>(state_.tick * steps() + k) / (kTicksPerSecond * steps());
  };
  physics::Engine& engine = *group.engine;
  const double end = step_time(substep + 1);
  double begin = step_time(substep);
  const bool leaps = std::ranges::any_of(group.members().trees,
                                         [&](int i) { return Leaps(state_.characters[i]); });
  const double longest = kTick / steps() / (leaps ? 4.0 : 1.0);
  for (double left = kTick / steps(); left > 0.0;) {
    const double length = std::min(engine.SafeStep(left), left > 1.01 * longest ? longest : left);
    const Slice slice{begin, length == left ? end : begin + length, length, length / kTick};
    for (const int i : group.members().trees) {
      ApplyForces(group, i, slice);
      ApplyDrag(group, i, slice);
      if (BodyOf(i).flies()) ApplyLift(group, i, slice);
    }
    for (const physics::Crater& crater : craters_) engine.Crumble(crater);
    group.profile.End(Profile::kMuscles);
    engine.Step(length, left);
    group.profile.End(Profile::kPhysics);
    group.profile.Count(engine.effort());
    ShareContacts(group, slice);
    for (const int i : group.members().trees) FinishStep(group, i, slice);
    FinishProps(group, slice);
    group.profile.End(Profile::kContacts);
    left -= length;
    begin = slice.end;
  }
}

/// Excitation to activation to torque.
void World::DriveJoints(Group& group, int index, int substep) {
  const body::Body& body = BodyOf(index);
  CharacterState& character = state_.characters[index];
  Actor& actor = actors_[index];
  const double share = 1.0 / steps();
  if (substep > 0) actor.joints.Read(body, character.motion);
  actor.musculature.Advance(body, character.motion, character.muscles);

  Vector& torques = actor.report.torques[substep];
  body::PassiveTorques(body, actor.joints, IsLimp(body, character) ? 0.0 : 1.0,
                       actor.passive_torques);
  for (int axis = 0; axis < torques.size(); ++axis) {
    actor.muscle_torques[axis] = body::MuscleTorque(body, character.muscles, axis);
  }
  torques = actor.passive_torques + actor.muscle_torques;
  if (body.darkfire.lit()) {
    ApplyDarkfire(ContextOf(group), index, actor.model, actor.report.controller, kTick / steps(),
                  actor.burn);
    torques += actor.burn.torques;
    actor.report.burn.forces += share * actor.burn.forces;
    actor.report.burn.torques += share * actor.burn.torques;
  }
  if (const auto [axis, stiffness] = actor.hidden_spring; stiffness != 0.0)
    torques[axis] -= stiffness * actor.joints.angles()[axis];
  actor.velocity = character.motion.velocity;
  group.engine->SetTorques(index, torques);
  character.sensors.torque += share * torques;
}

/// Gravity and pushes go into the books, and the pushes into the engine.
void World::ApplyForces(Group& group, int index, const Slice& slice) {
  const body::Body& body = BodyOf(index);
  Actor& actor = actors_[index];
  const Vec3 weight(0.0, 0.0, -actor.model.unladen_mass() * scene_.environment.gravity);
  actor.ledger.AddImpulse(slice.length * ForceAt(group.engine->CentreOfMass(index), weight));

  for (const Push& push : state_.characters[index].pushes) {
    // A push that covers part of a step counts in proportion, so its impulse is exact.
    const double covered =
        std::min(slice.end, push.start + push.duration) - std::max(slice.begin, push.start);
    if (covered <= 0.0) continue;
    const physics::LinkId link{.tree = index, .link = push.link};
    const Vec3 point = group.engine->PointOn(link, body.skeleton.links[push.link].com + push.point);
    const Vec3 force = push.force * (covered / slice.length);
    group.engine->AddForce(link, point, force);
    actor.ledger.AddImpulse(slice.length * ForceAt(point, force));
    actor.report.push_force += slice.share * force;
    actor.report.push_point = point;
    actor.report.powers.pushes += slice.share * force.dot(group.engine->Velocity(link, point));
    if (push.start >= slice.begin) {
      group.events.push_back({.kind = Event::Kind::kPush,
                              .time = push.start,
                              .character = scene_.characters[index].id,
                              .link = push.link,
                              .vector = push.force,
                              .figures = {push.duration}});
    }
  }
  if (!actor.hidden.isZero(0.0)) group.engine->AddWrench({.tree = index}, actor.hidden);
}

/// The engine applies the air's force itself, so that only goes into the books.
void World::ApplyDrag(Group& group, int index, const Slice& slice) {
  Actor& actor = actors_[index];
  Vec6 wrench = group.engine->AirWrench(index);
  for (int link = 0; link < actor.drag.rows(); ++link) {
    const Vec3 force = actor.drag.row(link);
    if (force.isZero(0.0)) continue;
    const physics::LinkId id{.tree = index, .link = link};
    const Vec3 point = group.engine->PointOn(id, BodyOf(index).skeleton.links[link].com);
    group.engine->AddForce(id, point, force);
    wrench += ForceAt(point, force);
    actor.report.powers.contacts += slice.share * force.dot(group.engine->Velocity(id, point));
  }
  actor.report.powers.air += slice.share * group.engine->AirPower(index);
  actor.ledger.AddImpulse(slice.length * wrench);
  actor.report.drag_force += slice.share * wrench.tail<3>();
}

void World::ApplyLift(Group& group, int index, const Slice& slice) {
  Actor& actor = actors_[index];
  const Support support =
      ApplySupport(BodyOf(index), actor.model, scene_.environment.weather().At(slice.begin),
                   actor.burn, slice.share, index, state_.characters[index], *group.engine);
  actor.ledger.AddImpulse(slice.length * support.wrench);
  actor.report.wing_force += slice.share * support.lift;
  actor.report.powers.air += slice.share * support.air_power;
  actor.report.powers.darkfire += slice.share * support.darkfire_power;
}

/// Each contact goes into the books and the feeling of both its sides.
void World::ShareContacts(Group& group, const Slice& slice) {
  for (const physics::Contact& contact : group.engine->contacts()) {
    for (const int side : {0, 1}) {
      if (contact.plates[side] < 0) continue;
      const int index = contact.sides[side].tree;
      actors_[index].report.stresses.Add(BodyOf(index), state_.characters[index].armour,
                                         *group.engine, contact, side, slice.share);
    }
    if (contact.sides[0].tree == contact.sides[1].tree && !contact.is_pair()) continue;
    for (const int side : {0, 1}) {
      const physics::LinkId& own = contact.sides[side];
      const physics::LinkId& other = contact.sides[1 - side];
      if (own.is_ground()) continue;
      const double sign = side == 1 ? 1.0 : -1.0;
      const Vec6 wrench = sign * Shifted(Spatial(contact.couple, contact.force), -contact.point);
      if (own.prop >= 0) {
        state_.props[own.prop].force += slice.share * wrench.tail<3>();
        if (const std::optional<Holder> holder = HolderOf(state_, scene_.props[own.prop].id)) {
          sense::ContactSensors& sensors = state_.characters[holder->character].sensors;
          sensors.held.row(holder->side) += slice.share * wrench;
          sensors.held_place += slice.share * contact.force.norm() * contact.point.homogeneous();
        }
        continue;
      }
      actors_[own.tree].ledger.AddImpulse(slice.length * wrench);
      sense::ContactSensors& sensors = state_.characters[own.tree].sensors;
      sensors.places.row(own.link) +=
          kSubsteps * slice.share * contact.force.norm() * contact.point.homogeneous();
      const bool stands_on_prop = other.prop >= 0 && sign * contact.normal.z() > kUnderfoot &&
                                  IsSole(BodyOf(own.tree), own.link);
      if (other.is_ground() || stands_on_prop) {
        sensors.AddGround(own.link, contact.point, sign * contact.normal,
                          slice.share * wrench.tail<3>());
      } else {
        sensors.touch.row(own.link) += slice.share * wrench;
      }
    }
  }
  NotePairs(ContextOf(group), group.engine->contacts(), slice.begin, slice.length, group.pairs);
}

/// Compares what the engine had across each joint with what the body can account for.
/// @pre The character's motion is that with which the step began.
void World::AuditJoints(const Group& group, int index) {
  const body::Body& body = BodyOf(index);
  const CharacterState& character = state_.characters[index];
  Actor& actor = actors_[index];
  const Vector& given = group.engine->JointTorques(index);
  for (int axis = 0; axis < given.size(); ++axis) {
    const double damping =
        body.joints[axis].damping * character.motion.velocity[physics::kRootDofs + axis];
    const double declared = body::MuscleTorque(body, character.muscles, axis) +
                            actor.passive_torques[axis] + actor.burn.torques[axis] - damping;
    actor.ledger.AddJointError(std::abs(given[axis] - declared));
  }
}

void World::FinishStep(Group& group, int index, const Slice& slice) {
  CharacterState& character = state_.characters[index];
  AuditJoints(group, index);
  group.engine->ReadMotion(index, character.motion);
  group.engine->ReadPlates(index, character.armour.plate_state);
  group.engine->AddReaction(index, slice.share, character.sensors.reaction);
  Actor& actor = actors_[index];
  actor.ledger.AddImpulse(slice.length * group.engine->HeldWrench(index));
  actor.ledger.EndStep(slice.length, group.engine->IntegrationError(index));
  for (const int side : {kLeft, kRight})
    actor.grips[side] += slice.share * group.engine->HoldWrench(index, side);
}

void World::CountWork(int index, int substep) {
  Actor& actor = actors_[index];
  const CharacterState& character = state_.characters[index];
  Powers& powers = actor.report.powers;
  const double share = 1.0 / steps();
  actor.velocity = 0.5 * (actor.velocity + character.motion.velocity);
  const auto speeds = actor.velocity.tail(actor.muscle_torques.size());
  const double muscles = speeds.dot(actor.muscle_torques);
  const double darkfire = speeds.dot(actor.burn.torques);
  double joints = speeds.dot(actor.report.torques[substep]) - muscles - darkfire;
  for (int axis = 0; axis < speeds.size(); ++axis)
    joints -= BodyOf(index).joints[axis].damping * Square(speeds[axis]);
  powers.muscles += share * muscles;
  powers.darkfire += share * darkfire;
  powers.joints += share * joints;
  if (substep < steps() - 1) return;
  const Vector& before = before_.characters[index].motion.velocity;
  powers.contacts += 0.5 * character.sensors.reaction.dot(before + character.motion.velocity);
}

void World::FinishProps(Group& group, const Slice& slice) {
  for (const int i : group.members().props) group.engine->ReadPropMotion(i, state_.props[i].motion);
  for (const int i : group.members().ties)
    state_.ties[i].force += slice.share * group.engine->TieForce(i);
  WatchTriggers(ContextOf(group), group.members(), slice.end, group.trigger_overlaps);
}

}  // namespace thew::world
