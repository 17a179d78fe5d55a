#include "sim/channels.h"

#include <algorithm>
#include <array>
#include <cmath>
#include <limits>

#include "body/aerofoil.h"
#include "control/abilities/fly.h"
#include "control/abilities/move.h"
#include "sense/balance.h"
#include "world/effects/harm.h"

namespace thew::sim {
namespace {

using Rows = Channel::Rows;
using Output = Channel::Output;
using Source = Channel::Source;

constexpr int kSupportCorners = 8;
constexpr double kAbsent = std::numeric_limits<double>::quiet_NaN();

void WriteTorque(const View& view, Output& out) {
  for (int axis = 0; axis < out.rows(); ++axis) {
    out(axis) = body::MuscleTorque(view.body, view.state.muscles, axis);
  }
}

void WritePositions(const View& view, Output& out) {
  for (int link = 0; link < out.rows(); ++link) out.row(link) = view.percept.model.Centre(link);
}

Eigen::Vector4d Wxyz(const Quat& quat) { return {quat.w(), quat.x(), quat.y(), quat.z()}; }

/// Each has the sign that is nearer to its parent's, and the root's is continuous in the state. So
/// none changes its sign as the body turns.
Quat TurnOf(const View& view, int link, const Quat& parent) {
  const Quat like =
      link == 0 ? view.state.motion.QuatAt(3) : parent * view.body.skeleton.links[link].rotation;
  return Nearer(Quat(view.percept.model.Rotation(link)), like);
}

// NOLINTNEXTLINE(misc-no-recursion): it ends at the root.
Quat TurnOf(const View& view, int link) {
  return TurnOf(view, link,
                link == 0 ? Quat::Identity() : TurnOf(view, view.body.skeleton.links[link].parent));
}

void WriteOrientations(const View& view, Output& out) {
  for (int link = 0; link < out.rows(); ++link) {
    const auto parent = out.row(std::max(view.body.skeleton.links[link].parent, 0));
    out.row(link) = Wxyz(TurnOf(view, link, {parent[0], parent[1], parent[2], parent[3]}));
  }
}

void WriteCapturePoint(const View& view, Output& out) {
  const sense::Percept& percept = view.percept;
  const double height =
      std::max(percept.terrain.Floor(percept.model.com()).plane.HeightOf(percept.model.com()), 0.0);
  const double lead = percept.gravity > 0.0 ? std::sqrt(height / percept.gravity) : kAbsent;
  out.row(0) = (percept.model.com() + lead * percept.model.com_velocity()).head<2>();
}

void WriteSupport(const View& view, Output& out) {
  control::Supports supports;
  for (const int side : {kLeft, kRight}) {
    const sense::Foot foot = sense::MeasureFoot(view.body, view.percept, side);
    const bool down = foot.load > 0.0 || foot.clearance < 1e-3;
    if (down && sense::Touches(view.body, foot)) {
      supports.Add(control::SolePatch(view.body, foot, side, false, 0.0));
    }
  }
  const control::Polygon hull = supports.Hull();
  out.setConstant(kAbsent);
  for (int i = 0; i < std::min<std::ptrdiff_t>(std::ssize(hull.corners()), out.rows()); ++i) {
    out.row(i) = hull.corners()[i];
  }
}

void WritePressure(const View& view, Output& out) {
  const control::ControllerMemory& memory = view.state.memory;
  out.row(0) = memory.outside.primed ? memory.plan.footsteps.pressure : Vec2::Constant(kAbsent);
}

void WriteFootstep(const View& view, Output& out) {
  const std::optional<control::Footstep>& step = view.state.memory.plan.footsteps.step;
  if (step && step->lifted()) {
    out << step->place.x(), step->place.y(), WrapAngle(step->yaw), step->time_left(),
        SideSign(step->side);
  } else {
    out.setConstant(kAbsent);
  }
}

void WriteContactPoints(const View& view, Output& out) {
  out.setConstant(kAbsent);
  for (int link = 0; link < out.rows(); ++link) {
    const auto sums = view.state.sensors.places.row(link);
    if (sums[3] > 0.0) out.row(link) = sums.head<3>() / sums[3];
  }
}

/// The controller of the last tick, if it ran. `out` is left blank for the caller to fill.
const control::Controller* Blanked(const View& view, Output& out) {
  out.setConstant(kAbsent);
  return view.report.controller;
}

// The goals were set before the tick, so they are shown as errors from where the segment is now.
void WriteGoalPositions(const View& view, Output& out) {
  const control::Controller* controller = Blanked(view, out);
  if (controller == nullptr) return;
  for (const control::PointTask& o : controller->tasks().points) {
    if (!o.weights.isZero(0.0))
      out.row(o.link) = view.percept.model.Centre(o.link) + o.goal - o.point;
  }
}

void WriteGoalOrientations(const View& view, Output& out) {
  const control::Controller* controller = Blanked(view, out);
  if (controller == nullptr) return;
  for (const control::OrientationTask& o : controller->tasks().orientations) {
    if (!o.weights.isZero(0.0)) out.row(o.link) = Wxyz(Nearer(Quat(o.goal), TurnOf(view, o.link)));
  }
}

void WriteGoalAngles(const View& view, Output& out) {
  const control::Controller* controller = Blanked(view, out);
  if (controller == nullptr) return;
  for (int axis = 0; axis < out.rows(); ++axis) {
    const control::JointTask& o = controller->tasks().joints[axis];
    out(axis) = std::clamp(o.added.weight > 0.0 ? o.added.angle : o.angle, o.lower, o.upper);
  }
}

void WriteGoalTorque(const View& view, Output& out) {
  if (const control::Controller* controller = Blanked(view, out)) out = controller->torques();
}

template <Vector control::Limits::* kField>
void WriteLimits(const View& view, Output& out) {
  if (const control::Controller* controller = Blanked(view, out))
    out = controller->limits().*kField;
}

void WriteGrip(const View& view, Output& out) {
  for (const int side : {kLeft, kRight}) {
    const int surface = sense::MeasureFoot(view.body, view.percept, side).spot.surface;
    out(0, side) = view.state.memory.balance.grip.Friction(view.percept.terrain, surface);
  }
}

template <double equipment::Hand::* kField>
void WriteHands(const View& view, Output& out) {
  out << view.state.hands[kLeft].*kField, view.state.hands[kRight].*kField;
}

void WriteHolding(const View& view, Output& out) {
  for (const int side : {kLeft, kRight})
    out(side) = static_cast<double>(view.state.hands[side].role);
}

void WriteSweep(const View& view, Output& out) {
  for (int row = 0; row < out.rows(); ++row) {
    const auto place = view.state.exchange.trail.row(row);
    out.row(row) = place.isZero(0.0) ? Vec6::Constant(kAbsent) : Vec6(place);
  }
}

void WriteGoalTips(const View& view, Output& out) {
  const control::Controller* controller = Blanked(view, out);
  for (int side = 0; controller != nullptr && side < 2; ++side) {
    const std::optional<control::PathTask>& path = controller->tasks().paths[side];
    const equipment::Held& held = view.percept.held[side];
    if (!path || !held.wields()) continue;
    const Vec3 tip = held.Placed(view.percept.model) * (held.hilt->tip * Vec3::UnitX());
    out.row(side) = path->goal * Vec3((tip - path->point).norm(), 0.0, 0.0);
  }
}

void WriteDodge(const View& view, Output& out) {
  const control::Evasion evasion = view.state.evasion();
  out.row(0) =
      evasion.left > 0.0 ? evasion.dodge.Packed() : control::Dodge::Numbers::Constant(kAbsent);
}

void WriteCandidates(const View& view, Output& out) {
  constexpr double kShownFor = 0.5;  // s.
  const world::Choice& choice = view.state.choice;
  out.setConstant(kAbsent);
  if (view.percept.vision.now() > static_cast<double>(choice.tick) * world::kTick + kShownFor)
    return;
  const world::Terms::Numbers weights =
      world::Terms::WeightsOf(view.state.gains.Of<control::EvadeGains>()).Packed();
  for (int i = 0; i < choice.count; ++i) {
    out.row(i) << choice.heads.row(i), i == choice.chosen ? 1.0 : 0.0,
        choice.terms.row(i).cwiseProduct(weights.transpose());
  }
}

/// That of a skill or a cost that it has been given, and not of one that comes with Thew.
const planning::Performance* GivenPerformance(const View& view, Output& out) {
  out.setConstant(kAbsent);
  const planning::Skill* skill = view.state.skills.empty() ? nullptr : view.state.intents.skill();
  return skill != nullptr ? view.state.memory.plan.driving.Of(*skill) : nullptr;
}

void WriteSkill(const View& view, Output& out) {
  if (const planning::Performance* given = GivenPerformance(view, out))
    out(0) = static_cast<double>(given->skill);
}

void WriteCostTerms(const View& view, Output& out) {
  if (const planning::Performance* given = GivenPerformance(view, out))
    out.topRows(given->term_count) = given->terms.head(given->term_count);
}

void WritePursuit(const View& view, Output& out) {
  const planning::Performance* given = GivenPerformance(view, out);
  if (given != nullptr && given->detour && view.state.paths) out = *view.state.paths;
}

void WritePlatePoses(const View& view, Output& out) {
  for (int plate = 0; plate < out.rows(); ++plate) {
    const Frame frame =
        world::FrameOfPlate(view.body, view.percept.model, view.state.armour, plate);
    const Quat like = TurnOf(view, view.body.armour->plating.plates[plate].link);
    out.row(plate) << frame.origin.transpose(),
        Wxyz(Nearer(Quat(frame.rotation), like)).transpose();
  }
}

void WriteChafe(const View& view, Output& out) {
  const world::Stresses& stresses = view.report.stresses;
  out << stresses.chafing[0], stresses.chafing[1], stresses.chafe, stresses.chafe_point.transpose();
  if (stresses.chafe == 0.0) out.setConstant(kAbsent);
}

template <Vec3 body::PanelFlow::* kField>
void WritePanels(const View& view, Output& out) {
  const sense::Percept& percept = view.percept;
  int row = 0;
  body::EachFlow(
      view.body, percept.model, percept.motion, percept.muscles, percept.air,
      [&](const body::Panel&, const body::PanelFlow& flow) { out.row(row++) = flow.*kField; });
}

void WriteAttacks(const View& view, Output& out) {
  const sense::Percept& percept = view.percept;
  int row = 0;
  body::EachFlow(
      view.body, percept.model, percept.motion, percept.muscles, percept.air,
      [&](const body::Panel&, const body::PanelFlow& flow) { out(row++) = flow.attack; });
}

void WriteVents(const View& view, Output& out) {
  for (int i = 0; i < out.rows(); ++i) {
    const auto& [link, point] = view.body.darkfire.vents[i];
    out.row(i) << view.percept.model.PointOn(link, point).transpose(),
        view.report.burn.forces.row(i);
  }
}

void WriteEnergy(const View& view, Output& out) {
  const body::Dynamics& model = view.percept.model;
  out(0) = model.KineticEnergy(view.state.motion.velocity) +
           model.mass() * view.percept.gravity * model.com().z();
}

void WriteCraters(const View& view, Output& out) {
  out.setConstant(kAbsent);
  int row = 0;
  for (const physics::Crater& crater : view.state.craters) out.row(row++) = crater.centre;
}

constexpr auto kChannels = std::to_array<Channel>({
    {"com", Rows::kOne, 3, "m", "Centre of mass, with what the hands hold.",
     [](const View& v, Output& out) { out.row(0) = v.percept.model.com(); }},
    {"com_velocity", Rows::kOne, 3, "m/s", "Its velocity.",
     [](const View& v, Output& out) { out.row(0) = v.percept.model.com_velocity(); }},
    {"angular_momentum", Rows::kOne, 3, "kg·m²/s", "About the centre of mass.",
     [](const View& v, Output& out) { out.row(0) = v.percept.model.momentum().head<3>(); }},
    {"root_velocity", Rows::kOne, 6, "m/s, rad/s",
     "Velocity of the point between the hip joints, then the pelvis' angular velocity.",
     [](const View& v, Output& out) {
       out.row(0) = Spatial(v.state.motion.velocity.head<3>(),
                            v.percept.model.AngularVelocity(body::Body::kPelvis));
     }},
    {"q", Rows::kAxes, 1, "rad", "Joint angles.",
     [](const View& v, Output& out) { out = v.percept.joints.angles(); }},
    {"qd", Rows::kAxes, 1, "rad/s", "Their rates.",
     [](const View& v, Output& out) { out = v.percept.joints.rates(); }},
    {"torque", Rows::kAxes, 1, "N·m", "Net torque of each joint's pair of muscles.", WriteTorque},
    {"excitation", Rows::kMuscles, 1, "", "What each muscle was last asked for, 0 to 1.",
     [](const View& v, Output& out) { out = v.state.muscles.excitation; }},
    {"activation", Rows::kMuscles, 1, "", "Each muscle's active share.",
     [](const View& v, Output& out) { out = v.state.muscles.activation; }},
    {"fatigue", Rows::kMuscles, 1, "", "Each muscle's tired share.",
     [](const View& v, Output& out) { out = v.state.muscles.fatigue; }},
    {"injury", Rows::kLinks, 1, "", "Each segment's injury, 0 to 1.",
     [](const View& v, Output& out) { out = v.state.muscles.injury; }, Source::kPercept,
     Sample::kLatest},
    {"positions", Rows::kLinks, 3, "m", "Each segment's centre of mass.", WritePositions},
    {"orientations", Rows::kLinks, 4, "", "Each segment's quaternion: w, x, y, z.",
     WriteOrientations, Source::kPercept, Sample::kTurn},
    {"contact_forces", Rows::kLinks, 3, "N",
     "On each segment, from the ground, props and other characters.",
     [](const View& v, Output& out) {
       out = v.state.sensors.ground_force + v.state.sensors.touch.rightCols<3>();
     },
     Source::kPercept, Sample::kMean},
    {"contact_points", Rows::kLinks, 3, "m", "Where those forces act; NaN with none.",
     WriteContactPoints, Source::kPercept, Sample::kPoint, "contact_forces"},
    {"impact", Rows::kLinks, 1, "body weights",
     "Each segment's sharpest rise of contact force in a tick, fading over 0.2 s.",
     [](const View& v, Output& out) { out = v.state.labels.impact; }},
    {"push_force", Rows::kOne, 3, "N", "Sum of the pushes.",
     [](const View& v, Output& out) { out.row(0) = v.report.push_force; }, Source::kReport,
     Sample::kMean},
    {"push_point", Rows::kOne, 3, "m", "Where the newest of them acted; NaN with none.",
     [](const View& v, Output& out) {
       out.row(0) = v.report.push_force.isZero(0.0) ? Vec3::Constant(kAbsent) : v.report.push_point;
     },
     Source::kReport, Sample::kPoint, "push_force"},
    {"drag_force", Rows::kOne, 3, "N", "From soft ground, and from the air on all but wings.",
     [](const View& v, Output& out) { out.row(0) = v.report.drag_force; }, Source::kReport,
     Sample::kMean},
    {"felt_force", Rows::kOne, 3, "N",
     "The controller's estimate of the force from pushes and others; zero while it is bypassed.",
     [](const View& v, Output& out) { out.row(0) = v.state.memory.outside.generalised.head<3>(); }},
    {"capture_point", Rows::kOne, 2, "m", "Where a pendulum in this motion would come to rest.",
     WriteCapturePoint},
    {"support", Rows::kSupportCorners, 2, "m",
     "Corners of the soles' support polygon, anticlockwise, then NaN.", WriteSupport,
     Source::kPercept, Sample::kLatest},
    {"grip", Rows::kOne, 2, "",
     "The friction that it believes to be under its left and right foot.", WriteGrip,
     Source::kPercept, Sample::kLatest},
    {"move", Rows::kOne, 3, "m/s, rad/s", "The `Move` that it holds: forward, left and turn.",
     [](const View& v, Output& out) {
       const auto move = v.state.AllIntents().Get<control::Move>();
       out << move.forward, move.left, move.turn;
     },
     Source::kPercept, Sample::kLatest},
    {"pace", Rows::kOne, 3, "m/s, rad/s", "The same, as its steps are planned for it.",
     [](const View& v, Output& out) {
       const control::Pace& pace = v.state.memory.plan.pace;
       out << pace.velocity.x(), pace.velocity.y(), pace.turn;
     }},
    {"curb", Rows::kOne, 1, "",
     "What holds the pace down: 0 nothing, 1 the legs, 2 weakness, 3 a crouch, 4 traction, 5 a "
     "turn, 6 the terrain, 7 what the ground bears, 8 something in the way.",
     [](const View& v, Output& out) {
       out(0) = static_cast<double>(v.state.memory.plan.pace.limit);
     },
     Source::kPercept, Sample::kLatest},
    {"planned_pressure", Rows::kOne, 2, "m", "The centre of pressure that the controller wants.",
     WritePressure},
    {"footstep", Rows::kOne, 5, "",
     "The swinging foot's goal: x, y, yaw, seconds left, and 1 for left or -1 for right.",
     WriteFootstep, Source::kPercept, Sample::kLatest},
    {"goal_positions", Rows::kLinks, 3, "m",
     "Where the controller wants each segment; NaN for one that it does not place.",
     WriteGoalPositions, Source::kReport},
    {"goal_orientations", Rows::kLinks, 4, "", "Likewise their quaternions.", WriteGoalOrientations,
     Source::kReport, Sample::kTurn},
    {"goal_q", Rows::kAxes, 1, "rad", "The angle that it prefers for each joint.", WriteGoalAngles,
     Source::kReport},
    {"goal_torque", Rows::kAxes, 1, "N·m", "The torque that it asks of the muscles.",
     WriteGoalTorque, Source::kReport},
    {"torque_limited", Rows::kAxes, 1, "",
     "1 or -1 where the solve used all the torque that the muscles could give that way; else 0.",
     WriteLimits<&control::Limits::torque>, Source::kReport, Sample::kFlag},
    {"range_limited", Rows::kAxes, 1, "",
     "Likewise where it braked for an end of the joint's range.",
     WriteLimits<&control::Limits::range>, Source::kReport, Sample::kFlag},
    {"friction_limited", Rows::kLinks, 1, "",
     "1 where it used all the friction that it believed in.",
     WriteLimits<&control::Limits::friction>, Source::kReport, Sample::kFlag},
    {"holding", Rows::kHands, 1, "",
     "For the left and the right hand: 0 open, 1 holding, 2 the second on a hilt.", WriteHolding,
     Source::kPercept, Sample::kLatest},
    {"hand_load", Rows::kHands, 1, "",
     "The load on each hand's grip, over what it can bear when fresh.",
     WriteHands<&equipment::Hand::load>},
    {"hand_activation", Rows::kHands, 1, "", "The active share of each grip.",
     WriteHands<&equipment::Hand::activation>},
    {"hand_fatigue", Rows::kHands, 1, "", "Its tired share.",
     WriteHands<&equipment::Hand::fatigue>},
    {"held_forces", Rows::kHands, 3, "N", "From all that touches what each hand holds.",
     [](const View& v, Output& out) { out = v.state.sensors.held.rightCols<3>(); },
     Source::kPercept, Sample::kMean},
    {"held_point", Rows::kOne, 3, "m", "Where those forces act; NaN with none.",
     [](const View& v, Output& out) {
       const Eigen::Vector4d& sums = v.state.sensors.held_place;
       out.row(0) = sums[3] > 0.0 ? Vec3(sums.head<3>() / sums[3]) : Vec3::Constant(kAbsent);
     },
     Source::kPercept, Sample::kPoint, "held_forces"},
    {"goal_tips", Rows::kHands, 3, "m",
     "Where the controller wants the point of each hand's weapon.", WriteGoalTips, Source::kReport},
    {"dodge", Rows::kOne, control::Dodge::kSize, "",
     "What an evasion asks for: a velocity and a lean in x and y, a crouch, a twist, and the tuck "
     "of the left and the right hand. NaN with none.",
     WriteDodge, Source::kPercept, Sample::kLatest},
    {"candidates", Rows::kCandidates, 4 + world::Terms::kCount, "",
     "The last search's, for 0.5 s: where each has the head, 1 for the chosen one, then its "
     "weighted terms.",
     WriteCandidates, Source::kLabel, Sample::kLatest},
    {"skill_weight", Rows::kAxes, 1, "",
     "How far a skill or the athlete drives each joint, from 0 to 1. The solve has the rest.",
     [](const View& v, Output& out) {
       out = v.state.memory.plan.driving.weights.head(out.rows());
     }},
    {"fall_chance", Rows::kOne, 1, "",
     "The athlete's own estimate that it will fall within two seconds or so. NaN unless it drives.",
     [](const View& v, Output& out) {
       const planning::athlete::Stride* stride = v.state.memory.plan.driving.Athlete();
       out(0, 0) = stride != nullptr ? stride->fall_chance : std::nan("");
     },
     Source::kLabel, Sample::kLatest},
    {"skill_id", Rows::kOne, 1, "",
     "The number of the skill that it performs, or of the cost that it pursues. NaN with none.",
     WriteSkill, Source::kLabel, Sample::kLatest},
    {"cost_terms", Rows::kTerms, 1, "1/s",
     "What that cost wants, term by term, and then NaN. A run's `costs` has them by name.",
     WriteCostTerms, Source::kLabel, Sample::kLatest},
    {"pursuit", Rows::kCandidates, 12, "m",
     "Some candidates of a `Pursue`, from the chosen one: four places on the path of whichever "
     "hand, foot or head goes furthest.",
     WritePursuit, Source::kLabel, Sample::kLatest},
    {"sweep", Rows::kTrail, 6, "m",
     "The middle and the point of the left hand's weapon, now and about every 12 ms before; then "
     "the right's.",
     WriteSweep, Source::kLabel, Sample::kLatest},
    {"last_hit", Rows::kOne, 4, "m, J",
     "Where it last struck or was struck, and the energy, fading over 0.2 s.",
     [](const View& v, Output& out) { out.row(0) = v.state.exchange.hit; }, Source::kLabel,
     Sample::kLatest},
    {"plate_poses", Rows::kPlates, 7, "m",
     "The place and quaternion of each plate's frame, which is its segment's until it moves.",
     WritePlatePoses, Source::kLabel, Sample::kTurn},
    {"plate_condition", Rows::kPlates, 4, "",
     "The straps that it has left, its crack from 0 to 1, its holes, and 1 if it has buckled.",
     [](const View& v, Output& out) { out.reshaped() = v.state.armour.condition.reshaped(); },
     Source::kLabel, Sample::kLatest},
    {"plate_loads", Rows::kPlates, 2, "N", "On its face and on its straps, with a lag of 40 ms.",
     [](const View& v, Output& out) { out.reshaped() = v.state.armour.loads.reshaped(); },
     Source::kLabel},
    {"dents", Rows::kFacets, 1, "m", "How far each facet of each plate is driven in.",
     [](const View& v, Output& out) { out = v.state.armour.plate_state.dents; }, Source::kLabel,
     Sample::kLatest},
    {"chafe", Rows::kOne, 6, "N, m",
     "The hardest contact of a plate with its own wearer: the two parts, by their place among the "
     "segments and then the plates, the force, and where it is. NaN with none.",
     WriteChafe, Source::kReport, Sample::kLatest},
    {"fly", Rows::kOne, 3, "m/s, rad/s",
     "The `Fly` that it holds: forward, climb and turn. NaN with none.",
     [](const View& v, Output& out) {
       const control::Fly fly = v.state.intents.Has<control::Fly>()
                                    ? v.state.intents.Get<control::Fly>()
                                    : control::Fly{kAbsent, kAbsent, kAbsent};
       out << fly.forward, fly.climb, fly.turn;
     },
     Source::kPercept, Sample::kLatest},
    {"wind", Rows::kOne, 3, "m/s", "The air's velocity, with its gusts.",
     [](const View& v, Output& out) { out.row(0) = v.percept.air.wind; }},
    {"wing_force", Rows::kOne, 3, "N", "Lift and drag of both wings.",
     [](const View& v, Output& out) { out.row(0) = v.report.wing_force; }, Source::kReport,
     Sample::kMean},
    {"panel_points", Rows::kPanels, 3, "m",
     "Where the air acts on each panel: the left wing's from its root, then the right's.",
     WritePanels<&body::PanelFlow::point>},
    {"panel_airflow", Rows::kPanels, 3, "m/s", "The air's velocity past each.",
     WritePanels<&body::PanelFlow::airflow>},
    {"panel_attack", Rows::kPanels, 1, "rad", "Each one's angle of attack.", WriteAttacks},
    {"panel_forces", Rows::kPanels, 3, "N", "The air's force on each.",
     WritePanels<&body::PanelFlow::force>},
    {"darkfire_force", Rows::kOne, 3, "N", "The sum of its forces.",
     [](const View& v, Output& out) { out.row(0) = v.report.burn.forces.colwise().sum(); },
     Source::kReport, Sample::kMean},
    {"darkfire_vents", Rows::kVents, 6, "m, N", "Each point at which it acts, and its force there.",
     WriteVents, Source::kReport},
    {"darkfire_torque", Rows::kAxes, 1, "N·m", "What it added to each joint's muscles.",
     [](const View& v, Output& out) { out = v.report.burn.torques; }, Source::kReport,
     Sample::kMean},
    {"darkfire_reserve", Rows::kOne, 1, "J", "What is left to burn.",
     [](const View& v, Output& out) { out(0) = v.body.darkfire.reserve - v.state.darkfire.spent; }},
    {"darkfire_power", Rows::kOne, 1, "W", "The most that it can burn now; 0 if it is suppressed.",
     [](const View& v, Output& out) { out(0) = v.percept.darkfire; }, Source::kPercept,
     Sample::kLatest},
    {"energy", Rows::kOne, 1, "J", "Kinetic, and that of its height above z = 0.", WriteEnergy,
     Source::kLabel},
    {"power", Rows::kOne, 6, "W",
     "The work of its muscles, darkfire, the air, its passive joints, contacts and pushes.",
     [](const View& v, Output& out) {
       const world::Powers& p = v.report.powers;
       out << p.muscles, p.darkfire, p.air, p.joints, p.contacts, p.pushes;
     },
     Source::kReport, Sample::kMean},
    {"craters", Rows::kCraters, 3, "m",
     "The last places at which the ground gave way under it, then NaN.", WriteCraters,
     Source::kLabel, Sample::kLatest},
    {"conscious", Rows::kOne, 1, "",
     "False once the head or the trunk is hurt so badly that it goes limp.",
     [](const View& v, Output& out) {
       out(0) = world::IsConscious(v.body, v.state.muscles) ? 1.0 : 0.0;
     },
     Source::kPercept, Sample::kLatest},
    {"fallen", Rows::kOne, 1, "", "Whether the hips or the head are down.",
     [](const View& v, Output& out) { out(0) = v.state.labels.fallen ? 1.0 : 0.0; },
     Source::kPercept, Sample::kLatest},
    {"audit", Rows::kOne, 4, "N, N·m, m, N",
     "Unexplained force, torque and shift, then the integration error.",
     [](const View& v, Output& out) {
       out << v.report.audit.force, v.report.audit.torque, v.report.audit.shift,
           v.report.audit.integration;
     },
     Source::kReport, Sample::kWorst},
    {"joint_audit", Rows::kOne, 1, "N·m",
     "The most torque that the engine had at any joint beyond that of its muscles, its passive "
     "tissue, darkfire and armour.",
     [](const View& v, Output& out) { out(0) = v.report.audit.joint; }, Source::kReport,
     Sample::kWorst},
    {"qpos", Rows::kPositions, 1, "", "The character's part of MuJoCo's qpos, for drawing it.",
     [](const View& v, Output& out) { out = v.state.motion.position; }},
});

}  // namespace

View::View(const world::World& world, int index)
    : body(world.BodyOf(index)),
      state(world.state().characters[index]),
      report(world.Report(index)),
      percept(world.Perceive(index)) {}

int Channel::RowCount(const body::Body& body) const {
  switch (rows) {
    case Rows::kAxes:
      return body.skeleton.axis_count();
    case Rows::kMuscles:
      return body.muscle_count();
    case Rows::kLinks:
      return body.skeleton.link_count();
    case Rows::kPositions:
      return body.skeleton.position_count;
    case Rows::kSupportCorners:
      return kSupportCorners;
    case Rows::kHands:
      return 2;
    case Rows::kTrail:
      return 2 * world::Exchange::kTrailLength;
    case Rows::kCandidates:
      return world::Choice::kMost;
    case Rows::kTerms:
      return planning::kMostWants;
    case Rows::kPlates:
      return body.plate_count();
    case Rows::kFacets:
      return body.armour ? body.armour->plating.facet_count : 0;
    case Rows::kPanels:
      return body::Wing::kPanels * static_cast<int>(body.wings.size());
    case Rows::kVents:
      return body.darkfire.lit() ? body::Darkfire::kVents : 0;
    case Rows::kCraters:
      return world::CharacterState::kMostCraters;
    case Rows::kOne:
      break;
  }
  return 1;
}

std::vector<int> Channel::Shape(const body::Body& body) const {
  std::vector<int> shape;
  if (rows != Rows::kOne) shape.push_back(RowCount(body));
  if (columns != 1) shape.push_back(columns);
  return shape;
}

void Channel::Read(const View& view, std::span<double> out) const {
  Output output(out.data(), RowCount(view.body), columns);
  write(view, output);
}

std::span<const Channel> Channels() { return kChannels; }

int FrameSize(const body::Body& body) {
  int size = 0;
  for (const Channel& channel : kChannels) size += channel.Size(body);
  return size;
}

Sampling SamplingOf(const body::Body& body) {
  Sampling sampling;
  for (const Channel& channel : kChannels) {
    const auto* force = std::ranges::find(kChannels, channel.force, &Channel::name);
    sampling.Add({channel.sample, channel.RowCount(body), channel.columns,
                  static_cast<int>(force - kChannels.begin())});
  }
  return sampling;
}

void WriteFrame(const View& view, std::span<double> frame, bool whole) {
  for (const Channel& channel : kChannels) {
    const int size = channel.Size(view.body);
    if (whole || IsOfInterval(channel.sample)) channel.Read(view, frame.first(size));
    frame = frame.subspan(size);
  }
}

}  // namespace thew::sim
