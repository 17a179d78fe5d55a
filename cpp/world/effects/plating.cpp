#include "world/effects/plating.h"

#include <algorithm>
#include <utility>

#include "equipment/armour/dummy.h"

namespace thew::world {
namespace {

constexpr double kLoadLag = 0.04;  ///< s.
/// N/s. A plate that its own wearer meets shifts on flesh and padding, which the rigid contact
/// leaves out. So that load can only build up.
constexpr double kTakeUp = 2000.0;
constexpr double kDentStep = 2.5e-4;      ///< m.
constexpr double kShallowestDent = 5e-4;  ///< m.
constexpr double kBuckledDepth = 0.004;   ///< m, of every facet.
constexpr double kCracked = 0.5;          ///< The share of a crack at which it shows.

void TellDamage(const TickContext& context, int index, int plate, Event::Damage damage,
                const Vec3& point, double size) {
  const Character& character = context.scene.characters[index];
  const int link = character.body->armour->plating.plates[plate].link;
  context.Tell(Event::Kind::kDamage, index, link, point,
               {static_cast<double>(damage), static_cast<double>(plate), size});
}

/// Drives facets in, each until it meets what lies under it. @returns the furthest that any went.
double Dent(const TickContext& context, int index, int plate, int first, int count, double depth) {
  const body::Body& body = *context.scene.characters[index].body;
  const physics::PlateModel& plating = body.armour->plating;
  CharacterState& state = context.state.characters[index];
  physics::PlateState& plate_state = state.armour.plate_state;
  equipment::Dummy dummy(body, plating);
  dummy.Pose(state.motion, plate_state.rivets);
  for (int i = 0; i < plating.plate_count(); ++i) {
    const physics::Plate& other = plating.plates[i];
    const std::size_t size =
        plate_state.FindLoose(i) != nullptr || other.drapes ? 0 : other.facets.size();
    dummy.Reshape(i, std::span(other.facets).first(size),
                  {&plate_state.dents[other.first_facet], size});
  }
  const physics::Plate& own = plating.plates[plate];
  const int part = dummy.link_count() + plate;
  double furthest = 0.0;
  for (int facet = first; facet < first + count; ++facet) {
    double& dent = plate_state.dents[own.first_facet + facet];
    const double before = dent;
    while (dent + kDentStep <= std::min(before + depth, equipment::ArmourState::kDeepestDent)) {
      const double next = dent + kDentStep;
      dummy.Reshape(plate, {&own.facets[facet], 1}, {&next, 1});
      bool meets = false;
      for (int other = 0; other < dummy.part_count() && !meets; ++other)
        meets = other != part && dummy.Nearest({other, part}, 1e-6);
      if (meets) break;
      dent = next;
    }
    furthest = std::max(furthest, dent - before);
  }
  return furthest;
}

void Buckle(const TickContext& context, int index, int plate, const Vec3& point, double size) {
  double& buckled =
      context.state.characters[index].armour.condition(plate, equipment::ArmourState::kBuckled);
  if (std::exchange(buckled, 1.0) > 0.0) return;
  const physics::Plate& own = context.scene.characters[index].body->armour->plating.plates[plate];
  Dent(context, index, plate, 0, static_cast<int>(own.facets.size()), kBuckledDepth);
  TellDamage(context, index, plate, Event::Damage::kBuckle, point, size);
}

/// The twist of a plate, in the world's axes and about its origin.
Vec6 TwistOf(const body::Dynamics& model, int link, const Vec6& on_link) {
  const Mat3& axes = model.Rotation(link);
  const Vec3 spin = axes * on_link.head<3>();
  return Spatial(model.AngularVelocity(link) + spin, model.Velocity(link, Vec3::Zero()) +
                                                         axes * on_link.tail<3>() -
                                                         spin.cross(model.Pivot(link)));
}

void Shed(const body::Body& body, const body::Dynamics& model, int plate,
          equipment::ArmourState& armour) {
  const physics::PlateModel& plating = body.armour->plating;
  const Frame frame = FrameOfPlate(body, model, armour, plate);
  const Vec6 twist = TwistOf(model, plating.plates[plate].link,
                             plating.Place(plate, armour.plate_state.rivets).twist);
  const Quat turn(frame.rotation);
  physics::LoosePlate loose{.plate = plate};
  loose.motion << frame.origin, turn.w(), turn.vec(),
      twist.tail<3>() + twist.head<3>().cross(frame.origin),
      frame.rotation.transpose() * twist.head<3>(), Vec6::Zero();
  armour.plate_state.loose.push_back(loose);
  armour.condition(plate, equipment::ArmourState::kStraps) = 0.0;
  armour.loads.row(plate).setZero();
}

}  // namespace

// What presses a facet goes into the padding. The straps take the rest, also for the plates that
// are fastened to it.
void Stresses::Add(const body::Body& body, const equipment::ArmourState& armour,
                   const physics::Engine& engine, const physics::Contact& contact, int side,
                   double share) {
  const physics::PlateModel& plating = body.armour->plating;
  const int plate = contact.plates[side];
  const Vec3 normal = engine.FrameOf(contact.sides[side]).rotation *
                      plating.Place(plate, armour.plate_state.rivets).frame.rotation *
                      plating.plates[plate].facets[contact.shapes[side]].Area().normalized();
  const Vec3 force = (side == 1 ? share : -share) * contact.force;
  const double press = std::max(-force.dot(normal), 0.0);
  const auto add_to = [&](Matrix& forces) {
    forces.row(plate).head<3>() -= press * normal;
    for (int i = plate; i >= 0; i = plating.plates[i].parent)
      forces.row(i).tail<3>() += force + press * normal;
  };
  add_to(plates);
  if (contact.sides[0].tree != contact.sides[1].tree) return add_to(outside);

  if (contact.force.norm() <= chafe) return;
  chafe = contact.force.norm();
  chafe_point = contact.point;
  for (const int k : {0, 1}) {
    chafing[k] = contact.plates[k] >= 0 ? body.skeleton.link_count() + contact.plates[k]
                                        : contact.sides[k].link;
  }
  std::ranges::sort(chafing);
}

Frame FrameOfPlate(const body::Body& body, const body::Dynamics& model,
                   const equipment::ArmourState& armour, int plate) {
  if (const physics::LoosePlate* loose = armour.plate_state.FindLoose(plate)) {
    const auto& m = loose->motion;
    return {m.head<3>(), Quat(m[3], m[4], m[5], m[6]).normalized().toRotationMatrix()};
  }
  const physics::PlateModel& plating = body.armour->plating;
  const int link = plating.plates[plate].link;
  return Frame{model.Pivot(link), model.Rotation(link)} *
         plating.Place(plate, armour.plate_state.rivets).frame;
}

Totals TotalsOf(const body::Body& body, const body::Dynamics& model,
                const equipment::ArmourState& armour) {
  Totals totals(model);
  if (body.plate_count() == 0) return totals;
  const physics::PlateModel& plating = body.armour->plating;
  Vec3 shift = Vec3::Zero();
  for (int i = 0; i < plating.plate_count(); ++i) {
    const physics::Plate& plate = plating.plates[i];
    if (!plate.moves || armour.plate_state.FindLoose(i) != nullptr) continue;
    const auto count = [&](const physics::PlateModel::Placing& placing, double sign) {
      const Frame frame =
          Frame{model.Pivot(plate.link), model.Rotation(plate.link)} * placing.frame;
      const Vec6 twist = TwistOf(model, plate.link, placing.twist);
      const Vec3 spin = twist.head<3>();
      const Vec3 centre = frame * plate.mass.com;
      const Vec3 own = frame.rotation * (plate.mass.inertia * (frame.rotation.transpose() * spin));
      const Vec3 linear = plate.mass.mass * (twist.tail<3>() + spin.cross(centre));
      totals.momentum += sign * Spatial(own + (centre - model.com()).cross(linear), linear);
      shift += sign * plate.mass.mass / totals.mass * centre;
    };
    count(plating.Place(i, armour.plate_state.rivets), 1.0);
    count({}, -1.0);
  }
  totals.com += shift;
  totals.momentum = Shifted(totals.momentum, shift);
  return totals;
}

equipment::Blow TakeBlow(const TickContext& context, int index, int plate, int facet,
                         const Vec3& point, const equipment::Blow& blow) {
  const body::FittedArmour& fitted = *context.scene.characters[index].body->armour;
  equipment::ArmourState& armour = context.state.characters[index].armour;
  // A hanging panel gives way, and what it is driven against takes its own blow.
  if (fitted.plating.plates[plate].drapes || armour.plate_state.FindLoose(plate) != nullptr)
    return {};
  const equipment::Marks marks = equipment::StrikePlate(fitted, armour, plate, blow);
  const auto tell = [&](Event::Damage damage, double size) {
    TellDamage(context, index, plate, damage, point, size);
  };
  if (marks.dent >= kShallowestDent) {
    const double depth = Dent(context, index, plate, facet, 1, marks.dent);
    if (depth > 0.0) tell(Event::Damage::kDent, depth);
  }
  double& crack = armour.condition(plate, equipment::ArmourState::kCrack);
  if (crack < kCracked && crack + marks.crack >= kCracked) tell(Event::Damage::kCrack, blow.energy);
  crack = std::min(crack + marks.crack, 1.0);
  if (marks.pierced) {
    armour.condition(plate, equipment::ArmourState::kHoles) += 1.0;
    tell(Event::Damage::kPuncture, blow.energy);
  }
  if (marks.buckles) Buckle(context, index, plate, point, blow.energy);
  return marks.through;
}

void BearLoads(const TickContext& context, int index, const body::Dynamics& model,
               const Stresses& stresses) {
  const body::Body& body = *context.scene.characters[index].body;
  equipment::ArmourState& armour = context.state.characters[index].armour;
  const double share = LagShare(kTick, kLoadLag);
  for (int i = 0; i < body.plate_count(); ++i) {
    if (armour.plate_state.FindLoose(i) != nullptr) continue;
    const physics::Plate& plate = body.armour->plating.plates[i];
    const auto place = [&] { return FrameOfPlate(body, model, armour, i) * plate.mass.com; };
    auto loads = armour.loads.row(i);
    const auto sizes = [&](const Matrix& forces) {
      return Eigen::RowVector2d(forces.row(i).head<3>().norm(), forces.row(i).tail<3>().norm());
    };
    const Eigen::RowVector2d taken_up = loads.array() + kTakeUp * kLoadLag;
    const Eigen::RowVector2d now =
        sizes(stresses.plates).cwiseMin(sizes(stresses.outside).cwiseMax(taken_up));
    loads = ((loads + share * (now - loads)).array() - 1e-9).cwiseMax(0.0);
    if (!plate.drapes &&
        loads[equipment::ArmourState::kPress] > equipment::BucklingLoad(*body.armour, i))
      Buckle(context, index, i, place(), loads[equipment::ArmourState::kPress]);

    double& straps = armour.condition(i, equipment::ArmourState::kStraps);
    if (straps > 0.0 &&
        loads[equipment::ArmourState::kPull] > straps * body.armour->spec.strap_strength) {
      straps = std::max(straps - 1.0, 0.0);
      TellDamage(context, index, i, Event::Damage::kStrap, place(),
                 loads[equipment::ArmourState::kPull]);
      loads[equipment::ArmourState::kPull] =
          0.0;  // The plate gives, and the next strap has yet to take it up.
    }
    if (straps > 0.0 && armour.plate_state.FindLoose(plate.parent) == nullptr) continue;
    TellDamage(context, index, i, Event::Damage::kShed, place(), plate.mass.mass);
    Shed(body, model, i, armour);
  }
}

}  // namespace thew::world
