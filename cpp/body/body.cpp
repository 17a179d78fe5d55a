#include "body/body.h"

#include <algorithm>
#include <cmath>
#include <optional>
#include <string_view>
#include <utility>

#include "body/anthropometry.h"
#include "body/flesh.h"
#include "body/joint_table.h"
#include "body/wing_design.h"

namespace thew::body {
namespace {

constexpr int kMiddle = -1;  ///< The side of a segment that has no twin.

// The shoulder is a ball whose zero is the middle of its range: the arm level, half-way between
// forward and outward. Its coordinates are then singular only behind the opposite shoulder.
constexpr double kShoulderPlane = kPi / 4.0;
constexpr double kShoulderBallLimit = 2.7;

// Mass over height cubed, in kg/m³, outside which the shapes no longer make a body.
constexpr double kThinnest = 4.0;
constexpr double kStoutest = 45.0;

constexpr double kShortestWingspan = 1.5;  ///< Of the height.
/// How much stronger a back is that holds the legs out in flight.
constexpr double kWingedBack = 2.0;

std::string Sided(std::string_view name, int side) {
  if (side == kMiddle) return std::string(name);
  return std::string(name) + (side == kLeft ? "_l" : "_r");
}

Vec3 Mirrored(const Vec3& point, int side) {
  return {point.x(), side == kRight ? -point.y() : point.y(), point.z()};
}

class Assembler {
 public:
  /// @param frame The same build without the mass of `wings`.
  Assembler(const Build& build, const Build& frame, const std::optional<WingDesign>& wings)
      : build_(build),
        frame_(frame),
        wings_(wings),
        sizes_(frame),
        masses_(frame, sizes_),
        shapes_(frame, sizes_) {}

  Body Assemble() && {
    body_.mass = body_.bare_mass = build_.mass;
    body_.height = build_.height;
    body_.hip_height = sizes_.ankle_height + sizes_.shin + sizes_.thigh;
    body_.hip_width = 2.0 * sizes_.half_hip_width;

    // The pelvis is the root's frame. Its mass and shapes are those of its two halves.
    const Lump middle{.com = {0.0, 0.0, masses_.hip.com.z()}};
    Add("pelvis", kMiddle, Region::kSpine, -1, Vec3::Zero(), middle, {});
    AddTrunk();
    for (const int side : {kLeft, kRight}) AddArm(side);
    if (wings_) AddWings(*wings_);
    for (const int side : {kLeft, kRight}) AddLeg(side);
    if (build_.darkfire > 0.0) AddVents();
    return std::move(body_);
  }

 private:
  static Vec3 Up(double length) { return {0.0, 0.0, length}; }
  physics::Link& LinkAt(int index) { return body_.skeleton.links[index]; }

  void AddTrunk() {
    body_.waist = Add("spine_lower", kMiddle, Region::kSpine, Body::kPelvis, Up(sizes_.lower_trunk),
                      masses_.spine_lower, shapes_.spine_lower);
    body_.chest = Add("spine_upper", kMiddle, Region::kSpine, body_.waist, Up(sizes_.middle_trunk),
                      masses_.spine_upper, shapes_.spine_upper);
    const int neck = Add("neck", kMiddle, Region::kNeck, body_.chest, Up(sizes_.upper_trunk),
                         masses_.neck, shapes_.neck);
    body_.head =
        Add("head", kMiddle, Region::kNeck, neck, Up(sizes_.neck), masses_.head, shapes_.head);
  }

  void AddArm(int side) {
    Arm& arm = body_.arms[side];
    arm.first_axis = body_.skeleton.axis_count();
    const int shoulder = Add("shoulder", side, Region::kArm, body_.chest, sizes_.clavicle_root,
                             masses_.shoulder, shapes_.shoulder);

    arm.upper_arm = Add("upper_arm", side, Region::kArm, shoulder, sizes_.clavicle,
                        masses_.upper_arm, shapes_.upper_arm);
    arm.hanging = Turn(SideSign(side) * kShoulderPlane, Vec3::UnitZ());
    physics::Link& upper_arm = LinkAt(arm.upper_arm);
    upper_arm.rotation = arm.hanging * Turn(-kPi / 2.0, Vec3::UnitY());
    arm.shoulder_axis = upper_arm.first_axis;
    upper_arm.ball = true;
    upper_arm.ball_limit = kShoulderBallLimit;
    body_.centres[arm.shoulder_axis + 1] = kPi / 2.0;  // So that a hanging arm reads zero.
    ++body_.skeleton.position_count;

    arm.forearm = Add("lower_arm", side, Region::kArm, arm.upper_arm, Up(-sizes_.upper_arm),
                      masses_.lower_arm, shapes_.lower_arm);
    LinkAt(arm.forearm).rotation = arm.hanging.conjugate();
    arm.hand = Add("hand", side, Region::kArm, arm.forearm, Up(-sizes_.lower_arm), masses_.hand,
                   shapes_.hand);

    arm.axis_count = body_.skeleton.axis_count() - arm.first_axis;
    arm.elbow = LinkAt(arm.forearm).first_axis;
    arm.length = sizes_.upper_arm + sizes_.lower_arm - masses_.hand.com.z();
    arm.shoulder = Mirrored(
        Up(sizes_.lower_trunk + sizes_.middle_trunk) + sizes_.clavicle_root + sizes_.clavicle,
        side);
  }

  /// They hang from the middle of the trunk, so that their lift acts near the centre of mass.
  void AddWings(const WingDesign& design) {
    physics::Link& keel = LinkAt(body_.waist);
    keel.inertia *= 1.0 + design.muscle_mass / keel.mass;
    keel.mass += design.muscle_mass;
    body_.muscles[LoweringMuscle(keel.first_axis)].max_torque *= kWingedBack;
    body_.wingspan = build_.wingspan;
    body_.wing_area = 2.0 * design.area;
    body_.wing_arm = design.arm;
    const double spar = design.parts[0].shapes[0].radius;
    const Vec3 root(-0.1 * sizes_.trunk_girth - 0.055 * sizes_.size - spar, 0.115 * sizes_.size,
                    1.3 * sizes_.middle_trunk);
    for (const int side : {kLeft, kRight}) {
      Wing& wing = body_.wings.emplace_back();
      int parent = body_.waist;
      for (int i = 0; i < Wing::kPanels; ++i) {
        const WingDesign::Part& part = design.parts[i];
        parent = Add(part.segment, side, Region::kWing, parent, i == 0 ? root : part.offset,
                     part.lump, part.shapes);
        LinkAt(parent).aerofoil = true;
        Panel& panel = wing.panels[i] = part.panel;
        panel.link = parent;
        panel.twist = body_.skeleton.axis_count() - 1;
        panel.centre = Mirrored(panel.centre, side);
      }
      wing.sweep = LinkAt(wing.panels[0].link).first_axis;
      wing.flap = wing.sweep + 1;
      wing.elbow = wing.panels[1].twist - 1;
      wing.wrist = wing.panels[2].twist - 1;
    }
  }

  /// Darkfire acts beside the hips and the shoulders.
  void AddVents() {
    body_.darkfire = {.force = build_.darkfire * body_.weight(),
                      .torque = build_.darkfire_torque,
                      .power = build_.darkfire_power * build_.mass,
                      .reserve = build_.darkfire_reserve * build_.mass,
                      .recovery = build_.darkfire_recovery * build_.mass};
    for (const int side : {kLeft, kRight}) {
      const Vec3 hip(0.0, 0.15 * sizes_.trunk_girth, 0.0);
      body_.darkfire.vents[side] = {Body::kPelvis, Mirrored(hip, side)};
      body_.darkfire.vents[2 + side] = {body_.chest,
                                        Mirrored(sizes_.clavicle_root + sizes_.clavicle, side)};
    }
  }

  void AddLeg(int side) {
    Leg& leg = body_.legs[side];
    const int hip =
        Add("hip", side, Region::kLeg, Body::kPelvis, Vec3::Zero(), masses_.hip, shapes_.hip);
    leg.thigh = Add("thigh", side, Region::kLeg, hip, {0.0, sizes_.half_hip_width, 0.0},
                    masses_.thigh, shapes_.thigh);
    leg.shin =
        Add("shin", side, Region::kLeg, leg.thigh, Up(-sizes_.thigh), masses_.shin, shapes_.shin);
    leg.foot =
        Add("foot", side, Region::kLeg, leg.shin, Up(-sizes_.shin), masses_.foot, shapes_.foot);

    leg.hip_flex = LinkAt(leg.thigh).first_axis;
    leg.hip_abduct = leg.hip_flex + 1;
    leg.hip_twist = leg.hip_flex + 2;
    leg.knee = LinkAt(leg.shin).first_axis;
    leg.ankle = LinkAt(leg.foot).first_axis;
    leg.ankle_roll = leg.ankle + 1;
    leg.thigh_length = sizes_.thigh;
    leg.shin_length = sizes_.shin;
    leg.ball = 0.5 * sizes_.foot_length - sizes_.toes;
    leg.sole = {0.5 * sizes_.foot_length - sizes_.heel, 0.0, -sizes_.ankle_height};
    leg.half_sole = {0.5 * sizes_.foot_length, 0.5 * sizes_.foot_width};

    // The hinge lies in the sole, so neither part slides as the heel rises.
    leg.toes = Add("toes", side, Region::kLeg, leg.foot, leg.sole + leg.ball * Vec3::UnitX(),
                   masses_.toes, shapes_.toes);
    leg.toe = LinkAt(leg.toes).first_axis;
  }

  /// Adds a segment, described as on the left, with the axes that move it.
  int Add(std::string_view segment, int side, Region region, int parent, const Vec3& offset,
          const Lump& lump, std::vector<physics::Shape> shapes) {
    physics::Skeleton& skeleton = body_.skeleton;
    for (physics::Shape& shape : shapes) {
      shape.from = Mirrored(shape.from, side);
      shape.to = Mirrored(shape.to, side);
      if (shape.kind == physics::Shape::Kind::kBox && side == kRight)
        std::swap(shape.from.y(), shape.to.y());
    }
    physics::Link link{.name = Sided(segment, side),
                       .parent = parent,
                       .offset = Mirrored(offset, side),
                       .mass = lump.mass,
                       .com = Mirrored(lump.com, side),
                       .inertia = lump.Inertia(),
                       .shapes = std::move(shapes),
                       .first_axis = skeleton.axis_count(),
                       .first_position = skeleton.position_count};
    const std::span<const AxisRow> rows = region == Region::kWing ? wings_->axes : HumanAxes();
    for (const AxisRow& row : rows) {
      if (row.segment == segment) AddAxis(row, side, region);
    }
    link.axis_count = skeleton.axis_count() - link.first_axis;
    skeleton.position_count += link.axis_count;
    skeleton.links.push_back(std::move(link));
    return skeleton.link_count() - 1;
  }

  void AddAxis(const AxisRow& row, int side, Region region) {
    // Torque goes with a muscle's cross-section and its lever.
    // The legs and the back are made to carry the wings as well, which are sized already.
    const bool carries = region == Region::kLeg || region == Region::kSpine;
    const double bulk =
        region == Region::kWing ? 1.0 : (carries ? build_ : frame_).mass / Build().mass;
    const double size = region == Region::kWing ? 1.0 : sizes_.size;
    const double torque_scale = std::pow(bulk, 2.0 / 3.0) * size;
    const double inertia_scale = bulk * Square(size);

    const Vec3 direction(row.direction.data());
    body_.skeleton.axes.push_back(
        {.name = Sided(row.name, side),
         .direction = side == kRight ? Vec3(-Mirrored(direction, side)) : direction,
         .armature = row.armature * inertia_scale});
    JointSpec joint = row.joint;
    joint.stiffness *= bulk * size;
    joint.damping *= inertia_scale;
    body_.joints.push_back(joint);
    body_.regions.push_back(region);
    body_.centres.push_back(0.0);
    for (const MuscleRow& muscle : {row.raising, row.lowering}) {
      body_.muscle_names.push_back(Sided(muscle.name, side));
      body_.muscles.push_back(
          {.max_torque = muscle.max_torque * torque_scale * build_.strength,
           .activation_speed = HumanActivationSpeed(region) * build_.activation_speed,
           .max_speed = muscle.max_speed,
           .half_speed = muscle.half_speed,
           .tendon_stretch = muscle.tendon_stretch,
           .fatigue_rate = row.endurance.fatigue_rate,
           .recovery_rate = row.endurance.recovery_rate,
           .rest_multiplier = row.endurance.rest_multiplier});
    }
  }

  const Build& build_;
  const Build& frame_;
  const std::optional<WingDesign>& wings_;
  Proportions sizes_;
  SegmentMasses masses_;
  SegmentShapes shapes_;
  Body body_;
};

void OverrideJoints(const Overrides& overrides, Body& body) {
  std::vector<physics::Axis>& axes = body.skeleton.axes;
  for (const auto& [name, fields] : overrides) {
    const auto axis = std::ranges::find(axes, name, &physics::Axis::name);
    Require(axis != axes.end(), "build: there is no joint \"", name, "\"");
    const std::string part = "build: joint " + name;
    JointSpec& joint = body.joints[axis - axes.begin()];
    SetParameters(fields, part, joint);
    Require(joint.min_angle < joint.max_angle || std::isnan(joint.min_angle + joint.max_angle),
            part, ": min_angle must be below max_angle");
    // A narrowed range takes the rest angle with it, unless that was given too.
    if (!fields.contains("rest_angle")) {
      joint.rest_angle = std::min(std::max(joint.rest_angle, joint.min_angle), joint.max_angle);
    }
    CheckParameters(joint, part);
    Require(joint.rest_angle >= joint.min_angle && joint.rest_angle <= joint.max_angle, part,
            ": rest_angle must lie between min_angle and max_angle");
  }
  for (int i = 0; i < body.skeleton.axis_count(); ++i) {
    axes[i].lower = body.joints[i].min_angle;
    axes[i].upper = body.joints[i].max_angle;
    axes[i].damping = body.joints[i].damping;
  }
}

void OverrideMuscles(const Overrides& overrides, Body& body) {
  for (const auto& [name, fields] : overrides) {
    const auto found = std::ranges::find(body.muscle_names, name);
    Require(found != body.muscle_names.end(), "build: there is no muscle \"", name, "\"");
    const std::string part = "build: muscle " + name;
    MuscleSpec& muscle = body.muscles[found - body.muscle_names.begin()];
    SetParameters(fields, part, muscle);
    CheckParameters(muscle, part);
    Require(muscle.half_speed < muscle.max_speed, part, ": half_speed must be below max_speed");
  }
}

}  // namespace

Body MakeBody(const Build& build) {
  CheckParameters(build, "build");
  std::optional<WingDesign> wings;
  Build frame = build;
  if (build.wingspan > 0.0) {
    Require(build.wingspan >= kShortestWingspan * build.height,
            "build: wingspan must be 0, or at least ", kShortestWingspan * build.height,
            " m at this height, not ", build.wingspan);
    frame.mass -= wings.emplace(build).mass();
  }
  const double volume = std::pow(build.height, 3);
  Require(frame.mass >= kThinnest * volume && frame.mass <= kStoutest * volume,
          wings ? "build: mass, less that of the wings and their muscles," : "build: mass",
          " must be from ", std::ceil(kThinnest * volume), " to ", std::floor(kStoutest * volume),
          " kg at a height of ", build.height, " m, not ", frame.mass);
  Body body = Assembler(build, frame, wings).Assemble();
  OverrideJoints(build.joints, body);
  OverrideMuscles(build.muscles, body);
  body.build = build;
  return body;
}

}  // namespace thew::body
