#include "world/effects/plating.h"

#include <algorithm>
#include <utility>

#include "equipment/armour/dummy.h"

namespace thew {
namespace {

constexpr double kLoadLag = 0.04;         ///< s.
constexpr double kDentStep = 2.5e-4;      ///< m.
constexpr double kShallowestDent = 5e-4;  ///< m.
constexpr double kBuckledDepth = 0.004;   ///< m, of every facet.
constexpr double kCracked = 0.5;          ///< The share of a crack at which it shows.

void TellDamage(const Present& present, int index, int plate, Event::Damage damage,
                const Vec3& point, double size) {
  const Character& character = present.scene.characters[index];
  const int link = character.body->attire->harness.plates[plate].link;
  present.Tell(Event::Kind::kDamage, index, link, point,
               {static_cast<double>(damage), static_cast<double>(plate), size});
}

/// Drives facets in, each until it meets what lies under it. @returns the furthest that any went.
double Dent(const Present& present, int index, int plate, int first, int count, double depth) {
  const Body& body = *present.scene.characters[index].body;
  const Harness& harness = body.attire->harness;
  CharacterState& state = present.state.characters[index];
  Wear& wear = state.armour.wear;
  Dummy dummy(body, harness);
  dummy.Pose(state.motion, wear.rivets);
  for (int i = 0; i < harness.plate_count(); ++i) {
    const Plate& other = harness.plates[i];
    const std::size_t size = wear.FindLoose(i) != nullptr || other.drapes ? 0 : other.facets.size();
    dummy.Reshape(i, std::span(other.facets).first(size), {&wear.dents[other.first_facet], size});
  }
  const Plate& own = harness.plates[plate];
  const int part = dummy.link_count() + plate;
  double furthest = 0.0;
  for (int facet = first; facet < first + count; ++facet) {
    double& dent = wear.dents[own.first_facet + facet];
    const double before = dent;
    while (dent + kDentStep <= std::min(before + depth, Armour::kDeepestDent)) {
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

void Buckle(const Present& present, int index, int plate, const Vec3& point, double size) {
  double& buckled = present.state.characters[index].armour.condition(plate, Armour::kBuckled);
  if (std::exchange(buckled, 1.0) > 0.0) return;
  const Plate& own = present.scene.characters[index].body->attire->harness.plates[plate];
  Dent(present, index, plate, 0, static_cast<int>(own.facets.size()), kBuckledDepth);
  TellDamage(present, index, plate, Event::Damage::kBuckle, point, size);
}

/// The twist of a plate, in the world's axes and about its origin.
Vec6 TwistOf(const Dynamics& model, int link, const Vec6& on_link) {
  const Mat3& axes = model.Rotation(link);
  const Vec3 spin = axes * on_link.head<3>();
  return Spatial(model.AngularVelocity(link) + spin, model.Velocity(link, Vec3::Zero()) +
                                                         axes * on_link.tail<3>() -
                                                         spin.cross(model.Pivot(link)));
}

void Shed(const Body& body, const Dynamics& model, int plate, Armour& armour) {
  const Harness& harness = body.attire->harness;
  const Frame frame = FrameOfPlate(body, model, armour, plate);
  const Vec6 twist =
      TwistOf(model, harness.plates[plate].link, harness.Place(plate, armour.wear.rivets).twist);
  const Quat turn(frame.rotation);
  LoosePlate loose{.plate = plate};
  loose.motion << frame.origin, turn.w(), turn.vec(),
      twist.tail<3>() + twist.head<3>().cross(frame.origin),
      frame.rotation.transpose() * twist.head<3>(), Vec6::Zero();
  armour.wear.loose.push_back(loose);
  armour.condition(plate, Armour::kStraps) = 0.0;
  armour.loads.row(plate).setZero();
}

}  // namespace

// What presses a facet goes into the padding. The straps take the rest, also for the plates that
// are fastened to it.
void Stresses::Add(const Body& body, const Armour& armour, const Engine& engine,
                   const Contact& contact, int side, double share) {
  const Harness& harness = body.attire->harness;
  const int plate = contact.plates[side];
  const Vec3 normal = engine.FrameOf(contact.sides[side]).rotation *
                      harness.Place(plate, armour.wear.rivets).frame.rotation *
                      harness.plates[plate].facets[contact.shapes[side]].Area().normalized();
  const Vec3 force = (side == 1 ? share : -share) * contact.force;
  const double press = std::max(-force.dot(normal), 0.0);
  plates.row(plate).head<3>() -= press * normal;
  for (int i = plate; i >= 0; i = harness.plates[i].parent)
    plates.row(i).tail<3>() += force + press * normal;

  if (contact.sides[0].tree != contact.sides[1].tree || contact.force.norm() <= chafe) return;
  chafe = contact.force.norm();
  chafe_point = contact.point;
  for (const int k : {0, 1}) {
    chafing[k] = contact.plates[k] >= 0 ? body.skeleton.link_count() + contact.plates[k]
                                        : contact.sides[k].link;
  }
  std::ranges::sort(chafing);
}

Frame FrameOfPlate(const Body& body, const Dynamics& model, const Armour& armour, int plate) {
  if (const LoosePlate* loose = armour.wear.FindLoose(plate)) {
    const auto& m = loose->motion;
    return {m.head<3>(), Quat(m[3], m[4], m[5], m[6]).normalized().toRotationMatrix()};
  }
  const Harness& harness = body.attire->harness;
  const int link = harness.plates[plate].link;
  return Frame{model.Pivot(link), model.Rotation(link)} *
         harness.Place(plate, armour.wear.rivets).frame;
}

Totals TotalsOf(const Body& body, const Dynamics& model, const Armour& armour) {
  Totals totals(model);
  if (body.plate_count() == 0) return totals;
  const Harness& harness = body.attire->harness;
  Vec3 shift = Vec3::Zero();
  for (int i = 0; i < harness.plate_count(); ++i) {
    const Plate& plate = harness.plates[i];
    if (!plate.moves || armour.wear.FindLoose(i) != nullptr) continue;
    const auto count = [&](const Harness::Placing& placing, double sign) {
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
    count(harness.Place(i, armour.wear.rivets), 1.0);
    count({}, -1.0);
  }
  totals.com += shift;
  totals.momentum = Shifted(totals.momentum, shift);
  return totals;
}

Blow TakeBlow(const Present& present, int index, int plate, int facet, const Vec3& point,
              const Blow& blow) {
  const Attire& attire = *present.scene.characters[index].body->attire;
  Armour& armour = present.state.characters[index].armour;
  // A hanging panel gives way, and what it is driven against takes its own blow.
  if (attire.harness.plates[plate].drapes || armour.wear.FindLoose(plate) != nullptr) return {};
  const Marks marks = StrikePlate(attire, armour, plate, blow);
  const auto tell = [&](Event::Damage damage, double size) {
    TellDamage(present, index, plate, damage, point, size);
  };
  if (marks.dent >= kShallowestDent) {
    const double depth = Dent(present, index, plate, facet, 1, marks.dent);
    if (depth > 0.0) tell(Event::Damage::kDent, depth);
  }
  double& crack = armour.condition(plate, Armour::kCrack);
  if (crack < kCracked && crack + marks.crack >= kCracked) tell(Event::Damage::kCrack, blow.energy);
  crack = std::min(crack + marks.crack, 1.0);
  if (marks.pierced) {
    armour.condition(plate, Armour::kHoles) += 1.0;
    tell(Event::Damage::kPuncture, blow.energy);
  }
  if (marks.buckles) Buckle(present, index, plate, point, blow.energy);
  return marks.through;
}

void BearLoads(const Present& present, int index, const Dynamics& model, const Stresses& stresses) {
  const Body& body = *present.scene.characters[index].body;
  Armour& armour = present.state.characters[index].armour;
  const double share = LagShare(kTick, kLoadLag);
  for (int i = 0; i < body.plate_count(); ++i) {
    if (armour.wear.FindLoose(i) != nullptr) continue;
    const Plate& plate = body.attire->harness.plates[i];
    const auto place = [&] { return FrameOfPlate(body, model, armour, i) * plate.mass.com; };
    auto loads = armour.loads.row(i);
    const Eigen::RowVector2d now(stresses.plates.row(i).head<3>().norm(),
                                 stresses.plates.row(i).tail<3>().norm());
    loads = ((loads + share * (now - loads)).array() - 1e-9).cwiseMax(0.0);
    if (!plate.drapes && loads[Armour::kPress] > BucklingLoad(*body.attire, i))
      Buckle(present, index, i, place(), loads[Armour::kPress]);

    double& straps = armour.condition(i, Armour::kStraps);
    if (straps > 0.0 && loads[Armour::kPull] > straps * body.attire->workmanship.strap_strength) {
      straps = std::max(straps - 1.0, 0.0);
      TellDamage(present, index, i, Event::Damage::kStrap, place(), loads[Armour::kPull]);
      loads[Armour::kPull] = 0.0;  // The plate gives, and the next strap has yet to take it up.
    }
    if (straps > 0.0 && armour.wear.FindLoose(plate.parent) == nullptr) continue;
    TellDamage(present, index, i, Event::Damage::kShed, place(), plate.mass.mass);
    Shed(body, model, i, armour);
  }
}

}  // namespace thew
