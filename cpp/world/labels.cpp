#include "world/labels.h"

#include <algorithm>
#include <utility>

#include "body/aerofoil.h"
#include "control/flight/flight.h"
#include "sense/foot.h"
#include "world/scene.h"

namespace thew::world {
namespace {

// Shares of the hip height. A body has fallen when its hips or its head are below the first, and
// is up again when both are above the second.
constexpr double kFallenBelow = 0.35;
constexpr double kRisenAbove = 0.6;
/// m/s above which a fallen body has not risen, unless it is on a foot and as high as the next.
constexpr double kTumbling = 1.0;
constexpr double kUpright = 0.85;

constexpr double kLiftedShare = 0.01;  ///< Of the hip height: a sole this high is off the ground.
constexpr double kImpactKept = 0.98;   ///< From tick to tick: it fades in a fifth of a second.
constexpr double kBearingLoad = 0.1;   ///< Body weights.

constexpr double kSliding = 0.05;  ///< m/s.
constexpr double kSlip = 0.025;    ///< m of sliding under load.

// Sizes of a shove, m/s.
constexpr double kSlightShove = 0.1;
constexpr double kStaggeringShove = 0.2;
constexpr double kStaggeringShoveAtPace = 0.45;
constexpr double kKnockback = 0.9;
constexpr double kShoveLag = 0.6;  ///< s.

constexpr double kLongestTakeOff = 0.2;  ///< s after which a jump has failed to leave the ground.
constexpr double kHardLanding = 1.8;     ///< m/s downward.
constexpr double kLongFlight = 0.28;     ///< s. Longer than that of a running step.

constexpr double kOpenWing = 0.8;
constexpr double kNearStall = 0.85;  ///< Of the angle at which the flow leaves a wing.
constexpr double kLostLift = 0.7;    ///< Body weights.

constexpr double kCoasting = 0.3;  ///< s for which the travel of a dodge goes on after it.
constexpr double kClearMovement =
    0.07;  ///< Of the stature: the least that gives an evasion a name.

double Lowness(const body::Body& body, const sense::Percept& percept) {
  const auto height = [&](const Vec3& point) {
    return percept.terrain.Floor(point).plane.HeightOf(point);
  };
  return std::min(height(percept.model.origin()), height(percept.model.Centre(body.head))) /
         body.hip_height;
}

void ReadFall(const Evidence& evidence, Labels& labels, EventWriter& writer) {
  const body::Dynamics& model = evidence.percept.model;
  const double lowness = Lowness(evidence.body, evidence.percept);
  const auto bears = [&](const body::Leg& leg) {
    return evidence.percept.sensors.ground_force.middleRows(leg.foot, 2).norm() >
           kBearingLoad * evidence.body.bare_mass * kEarthGravity;
  };
  const bool tumbles = labels.fallen && model.com_velocity().norm() > kTumbling &&
                       (lowness < kUpright || std::ranges::none_of(evidence.body.legs, bears));
  const bool fallen = tumbles || lowness < (labels.fallen ? kRisenAbove : kFallenBelow);
  if (fallen && !labels.fallen) {
    writer.Add(Event::Kind::kFall, body::Body::kPelvis, model.com(), {model.com_velocity().norm()});
  }
  labels.fallen = fallen;
}

void ReadLoads(const Evidence& evidence, Labels& labels) {
  const sense::ContactSensors& sensors = evidence.percept.sensors;
  for (int link = 0; link < labels.load.size(); ++link) {
    const double load =
        (sensors.ground_force.row(link) + sensors.touch.row(link).tail<3>()).norm() /
        evidence.body.weight();
    const double faded = kImpactKept * labels.impact[link];
    labels.impact[link] = std::max(faded > 1e-6 ? faded : 0.0, load - labels.load[link]);
    labels.load[link] = load;
  }
}

void ReadShove(const Evidence& evidence, Labels& labels, EventWriter& writer) {
  const sense::ContactSensors& sensors = evidence.percept.sensors;
  const Vec3 touch =
      sensors.touch.rightCols<3>().colwise().sum() + sensors.held.rightCols<3>().colwise().sum();
  labels.shove += kTick * ((evidence.push + touch) / evidence.body.mass - labels.shove / kShoveLag);
  labels.shove.z() = 0.0;
  const double size = labels.shove.norm();
  if (size < 1e-9) labels.shove.setZero();
  if (size > kKnockback && labels.hardest_shove <= kKnockback) {
    writer.Add(Event::Kind::kKnockback, body::Body::kPelvis, labels.shove, {size});
  }
  labels.hardest_shove = size < kSlightShove ? 0.0 : std::max(labels.hardest_shove, size);
  labels.staggered &= size >= kSlightShove;
}

void ReadFlight(const Evidence& evidence, Labels& labels, EventWriter& writer) {
  const sense::Percept& percept = evidence.percept;
  const Vec3 velocity = percept.model.com_velocity();
  int link = 0;
  const bool touches = percept.sensors.ground_force.rowwise().norm().maxCoeff(&link) > 0.0;
  if (labels.jumping > 0.0 && (!touches || labels.jumping > kLongestTakeOff)) {
    const double climb = touches ? 0.0 : std::max(velocity.z(), 0.0);
    writer.Add(Event::Kind::kJump, body::Body::kPelvis, velocity,
               {Square(climb) / (2.0 * std::max(percept.gravity, 1e-3))});
    labels.jumping = 0.0;
    labels.jumped = !touches;
  } else if (labels.jumping > 0.0) {
    labels.jumping += kTick;
  }
  if (touches && ((labels.airborne > kLongFlight || labels.jumped || labels.sink > kHardLanding) &&
                  labels.airborne > 0.1 && labels.sink > 0.0 && !labels.fallen)) {
    writer.Add(Event::Kind::kLanding, link, percept.model.com(), {labels.sink, labels.airborne});
  }
  labels.jumped &= !touches;
  labels.airborne = touches ? 0.0 : labels.airborne + kTick;
  labels.sink = -velocity.z();
}

/// Wings have stalled when most of them are at or past their limit, and nothing holds the body up.
void ReadStall(const Evidence& evidence, Labels& labels, EventWriter& writer) {
  const body::Body& body = evidence.body;
  const sense::Percept& percept = evidence.percept;
  if (body.wings.empty()) return;
  double share = 0.0;
  Vec3 lift = Vec3::Zero();
  body::EachFlow(body, percept.model, percept.motion, percept.muscles, percept.air,
                 [&](const body::Panel& panel, const body::PanelFlow& flow) {
                   if (std::abs(flow.attack) > kNearStall * body::Polar(body).stall())
                     share += panel.area / body.wing_area;
                   lift += flow.force;
                 });
  const bool upheld = labels.airborne == 0.0 || control::FireForce(body, percept) > body.weight();
  const bool open = body::Openness(body, body.wings[kLeft], percept.motion) > kOpenWing;
  const bool stalled =
      open && !upheld &&
      (labels.stalled ? share > 0.3 : share > 0.75 && lift.norm() < kLostLift * body.weight());
  if (stalled && !labels.stalled) {
    writer.Add(Event::Kind::kStall, body::Body::kPelvis, percept.model.com(),
               {(percept.model.com_velocity() - percept.air.wind).norm()});
  }
  labels.stalled = stalled;
}

void ReadSlip(const Evidence& evidence, const sense::Foot& foot, int link,
              Labels::FootContact& contact, EventWriter& writer) {
  if (foot.load < kBearingLoad || foot.slip < kSliding) {
    contact.slid = 0.0;
    contact.needed = 0.0;
    return;
  }
  // It needed what the solve counted on, or what would hold a strut from it to the body.
  const Vec3 strut = evidence.percept.model.com() - foot.sole;
  const double lean = strut.cross(foot.normal).norm() / std::max(strut.dot(foot.normal), 0.1);
  const double planned = evidence.shear != nullptr ? (*evidence.shear)[link] : 0.0;
  contact.needed = std::max({contact.needed, lean, planned});
  const double before = std::exchange(contact.slid, contact.slid + kTick * foot.slip);
  if (before > kSlip || contact.slid <= kSlip) return;
  writer.Add(Event::Kind::kSlip, link, foot.sole,
             {contact.needed, evidence.terrain.surfaces()[foot.spot.surface].friction,
              static_cast<double>(foot.spot.surface)});
}

void ReadFoot(const Evidence& evidence, int side, Labels& labels, EventWriter& writer) {
  const body::Body& body = evidence.body;
  const sense::Foot foot = sense::MeasureFoot(body, evidence.percept, side);
  const int link = body.legs[side].foot;
  Labels::FootContact& contact = labels.feet[side];
  if (!labels.fallen) ReadSlip(evidence, foot, link, contact, writer);
  contact.last_place += kTick * foot.spot.velocity;
  // One that stands on an edge can be high over the ground under its middle.
  contact.lifted |= foot.load == 0.0 && foot.clearance > kLiftedShare * body.hip_height;
  if (foot.load < kBearingLoad) return;
  if (contact.lifted && !labels.fallen) {
    const Vec3 place = foot.ground().PointAt(foot.place());
    writer.Add(Event::Kind::kStep, link, place,
               {(foot.sole - contact.last_place).head<2>().norm()});
    if (!labels.staggered &&
        labels.hardest_shove > (evidence.travels ? kStaggeringShoveAtPace : kStaggeringShove)) {
      writer.Add(Event::Kind::kStagger, link, place, {labels.hardest_shove});
      labels.staggered = true;
    }
  }
  contact.last_place = foot.sole;
  contact.lifted = false;
}

void ReadEvasion(const Evidence& evidence, Labels& labels, EventWriter& writer) {
  using Name = Labels::Evading::Name;
  const body::Dynamics& model = evidence.percept.model;
  const Vec3& head = model.Centre(evidence.body.head);
  if (evidence.evades && !labels.evading) {
    labels.evading = {Yaw(model.Rotation(body::Body::kPelvis)), head, model.com()};
  }
  if (evidence.evades || !labels.evading) return;
  const Labels::Evading start = *std::exchange(labels.evading, std::nullopt);
  const Quat back = Turn(-start.heading, Vec3::UnitZ());
  const Vec3 moved = back * (head - start.head);
  const Vec3 shifted = back * (model.com() + kCoasting * model.com_velocity() - start.com);
  const double far = kClearMovement * evidence.body.height;
  const bool aside = std::abs(moved.y()) > far;
  Name name = Name::kFlinch;
  if (moved.z() < -2.0 * far) {
    name = aside ? Name::kWeave : Name::kDuck;
  } else if (std::abs(shifted.y()) > std::max(far, -shifted.x())) {
    name = Name::kSidestep;
  } else if (shifted.x() < -far) {
    name = Name::kRetreat;
  } else if (aside || moved.x() < -far) {
    name = Name::kSlip;
  }
  writer.Add(Event::Kind::kEvade, evidence.body.head, moved, {static_cast<double>(name)});
}

}  // namespace

Labels FirstLabels(const body::Body& body, const sense::Percept& percept) {
  Labels labels(body);
  labels.fallen = Lowness(body, percept) < kFallenBelow;
  for (const int side : {kLeft, kRight}) {
    labels.feet[side].last_place = sense::MeasureFoot(body, percept, side).sole;
  }
  return labels;
}

void ReadLabels(const Evidence& evidence, Labels& labels, EventWriter& writer) {
  ReadFall(evidence, labels, writer);
  ReadLoads(evidence, labels);
  ReadShove(evidence, labels, writer);
  ReadFlight(evidence, labels, writer);
  ReadStall(evidence, labels, writer);
  ReadEvasion(evidence, labels, writer);
  for (const int side : {kLeft, kRight}) ReadFoot(evidence, side, labels, writer);
}

}  // namespace thew::world
