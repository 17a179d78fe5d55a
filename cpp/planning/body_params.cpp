#include "planning/body_params.h"

#include <algorithm>
#include <cmath>
#include <map>
#include <mutex>
#include <string_view>

#include "base/names.h"
#include "body/joints.h"
#include "planning/shapes.h"

namespace thew::planning {
namespace {

using body::Body;

constexpr double kFleshFriction = 0.6;
constexpr double kSoleFriction = 100.0;  ///< So that the ground's holds.
constexpr double kRollingArm = 0.014;    ///< m.
constexpr double kHeldRadius = 0.015;    ///< m.

// A hand that wields braces its wrist by up to this share of its strength, for a weapon of this
// inertia about the palm, kg·m². The muscles then damp it with no lag, which the reflex cannot.
constexpr double kMostBracing = 0.25;
constexpr double kUnwieldy = 0.12;

constexpr double kStopGive = 0.03;  ///< rad by which a hinge's muscles can press it past its stop.
constexpr double kLigamentStiffness = 60000.0;  ///< As in `joints.cpp`.

// The reflex gives a joint's whole strength at this error, rad, unless its limb is so light that
// the muscles' lag would make it ring.
constexpr double kReflexGive = 1.2;
constexpr double kSpineGive = 0.6;
constexpr double kWingGive = 3.0;         ///< A stiffer wing would throw its body off the floor.
constexpr double kMostReflexRate = 49.0;  ///< rad/s.
constexpr double kMostLeverage = 3.0;
constexpr double kReflexDampingTime = 0.04;  ///< s.

constexpr double kMostSelfStiffness = 1e5;  ///< N/m.

/// Segments that can meet, by their names without a side.
struct Meeting {
  std::string_view first;
  std::string_view second;
  bool same_side = true;
  bool other_side = true;
};
constexpr auto kMeetings = std::to_array<Meeting>({
    {"thigh", "thigh", false},
    {"thigh", "shin", false},
    {"shin", "shin", false},
    {"shin", "foot", false},
    {"shin", "toes", false},
    {"foot", "foot", false},
    {"foot", "toes", false},
    {"foot", "thigh"},
    {"foot", "pelvis"},
    {"thigh", "spine_lower", true, false},
    {"thigh", "spine_upper"},
    {"shoulder", "neck"},
    {"upper_arm", "spine_lower"},
    {"upper_arm", "spine_upper"},
    {"upper_arm", "head"},
    {"upper_arm", "thigh", true, false},
    {"lower_arm", "pelvis"},
    {"lower_arm", "spine_lower"},
    {"lower_arm", "spine_upper"},
    {"lower_arm", "head"},
    {"lower_arm", "thigh"},
    {"lower_arm", "shin", true, false},
    {"lower_arm", "lower_arm", false},
    {"hand", "lower_arm", false},
    {"hand", "pelvis"},
    {"hand", "spine_lower"},
    {"hand", "spine_upper"},
    {"hand", "head"},
    {"hand", "thigh"},
    {"hand", "shin", true, false},
});

int FindSegment(const Body& body, std::string_view name, int side) {
  const std::vector<physics::Link>& links = body.skeleton.links;
  const std::string sided = Text(name, side == kLeft ? "_l" : "_r");
  return static_cast<int>(std::ranges::find_if(links,
                                               [&](const physics::Link& link) {
                                                 return link.name == name || link.name == sided;
                                               }) -
                          links.begin());
}

bool CanBear(const Body& body, int segment) {
  return std::ranges::any_of(body.arms, [&](const body::Arm& arm) {
    return segment == arm.hand || segment == arm.forearm;
  });
}

void AddPairs(const Body& body, Topology& topology) {
  const auto add = [&](int first, int second) {
    const auto [low, high] = std::minmax({topology.link_of[first], topology.link_of[second]});
    const std::span known(topology.pairs.data(), topology.pair_count);
    if (std::ranges::count(known, std::array{low, high}) == 0)
      topology.pairs.at(topology.pair_count++) = {low, high};
  };
  for (const Meeting& meeting : kMeetings) {
    for (const int side : {kLeft, kRight}) {
      const int first = FindSegment(body, meeting.first, side);
      if (meeting.same_side) add(first, FindSegment(body, meeting.second, side));
      if (meeting.other_side) add(first, FindSegment(body, meeting.second, 1 - side));
    }
  }
  for (int side = 0; side < std::ssize(body.wings); ++side) {
    for (const body::Panel& panel : body.wings[side].panels) {
      for (const int other :
           {body.arms[side].upper_arm, body.arms[side].forearm, body.legs[side].thigh})
        add(panel.link, other);
    }
  }
}

Mass MassOf(const BodyParams<float>::Link& link) {
  const Symmetric<float>& i = link.inertia;
  return {link.mass, ToVec3(link.com),
          (Mat3() << i.xx, i.xy, i.xz, i.xy, i.yy, i.yz, i.xz, i.yz, i.zz).finished()};
}

void AddMass(const Mass& more, BodyParams<float>::Link& link) {
  const Mass sum = MassOf(link) += more;
  const Eigen::Matrix3f i = sum.inertia.cast<float>();
  link.mass = static_cast<float>(sum.mass);
  link.com = ToTriple(sum.com);
  link.inertia = {i(0, 0), i(1, 1), i(2, 2), i(0, 1), i(0, 2), i(1, 2)};
}

void SetSphere(const Vec3& centre, double radius, bool is_sole, BodyParams<float>::Link& link,
               BodyParams<float>::Sphere& sphere) {
  sphere = {.centre = ToTriple(centre),
            .radius = static_cast<float>(radius),
            .friction = static_cast<float>(is_sole ? kSoleFriction : kFleshFriction),
            .rolling = static_cast<float>(is_sole ? 0.0 : kRollingArm),
            .present = 1.0F};
  link.reach = std::max(link.reach, static_cast<float>(centre.norm() + radius));
}

void FillLinks(const Body& body, const Topology& topology, BodyParams<float>& params) {
  const physics::Skeleton& skeleton = body.skeleton;
  std::array<int, kMostLinks> spheres_used{};
  for (int segment = 0; segment < skeleton.link_count(); ++segment) {
    const physics::Link& own = skeleton.links[segment];
    const int index = topology.link_of[segment];
    BodyParams<float>::Link& link = params.links[index];
    if (segment == skeleton.WeldOf(segment)) {
      const Frame joint =
          segment == 0 ? Frame{} : FrameIn(skeleton, segment, skeleton.WeldOf(own.parent));
      const auto [outline, breadth, taper] = OutlineOf(body, segment);
      link.taper = ToTriple(taper);
      link.breadth = ToTriple(breadth);
      link.offset = ToTriple(joint.origin);
      for (int k = 0; k < 3; ++k) link.turn[k] = ToTriple(joint.rotation.col(k));
      link.outline = {ToTriple(outline.from), ToTriple(outline.to - outline.from),
                      static_cast<float>(outline.radius)};
    }
    const Frame frame = FrameIn(skeleton, segment, skeleton.WeldOf(segment));
    Mass mass{own.mass, own.com, own.inertia.asDiagonal()};
    if (!skeleton.burdens.empty()) mass += skeleton.burdens[segment];
    params.armour_mass += static_cast<float>(mass.mass - own.mass);
    AddMass(
        {mass.mass, frame * mass.com, frame.rotation * mass.inertia * frame.rotation.transpose()},
        link);
    params.mass += static_cast<float>(mass.mass);
    params.segment_centres[segment] = ToTriple(frame * own.com);
    for (const ContactSphere& sphere : SpheresOf(body, segment)) {
      SetSphere(frame * sphere.centre, sphere.radius, sphere.is_sole, link,
                params.spheres[topology.links[index].first_sphere + spheres_used[index]++]);
    }
  }
}

double GiveOf(body::Region region) {
  if (region == body::Region::kWing) return kWingGive;
  return region == body::Region::kSpine ? kSpineGive : kReflexGive;
}

/// @param inverse_mass Of the body at rest, from which comes how light each joint is.
void FillJoints(const Body& body, const Matrix& inverse_mass, double dt,
                BodyParams<float>& params) {
  const auto single = [](double x) { return static_cast<float>(x); };
  for (int segment = 0; segment < body.skeleton.link_count(); ++segment) {
    const physics::Link& link = body.skeleton.links[segment];
    for (int axis = link.first_axis; axis < link.first_axis + link.axis_count; ++axis) {
      const body::JointSpec& joint = body.joints[axis];
      const double armature = body.skeleton.axes[axis].armature;
      const double strength = 0.5 * (body.muscles[body::RaisingMuscle(axis)].max_torque +
                                     body.muscles[body::LoweringMuscle(axis)].max_torque);
      const double inertia =
          1.0 / inverse_mass(physics::kRootDofs + axis, physics::kRootDofs + axis);
      const double give = GiveOf(body.regions[axis]);
      const double stiffness = std::min(strength / give, inertia * Square(kMostReflexRate));
      const Vec2 range = TrueRange(body, segment, axis);
      params.axes[axis] = {
          .centre = single(body.centres[axis]),
          .lower = single(range[0]),
          .upper = single(range[1]),
          .rest = single(joint.rest_angle),
          .stiffness = single(joint.stiffness),
          .damping = single(joint.damping),
          .armature = single(armature),
          .stop_stiffness =
              single(link.ball ? kLigamentStiffness * armature
                               : std::max(strength, body.mass * body.height / 4.0) / kStopGive),
          .reflex_stiffness = single(stiffness),
          .reflex_damping =
              single(std::min(kReflexDampingTime * stiffness, inertia * kMostReflexRate)),
          .leverage =
              single(std::clamp(strength / give / std::max(stiffness, 1e-6), 1.0, kMostLeverage))};
    }
  }
  for (int i = 0; i < body.muscle_count(); ++i) {
    const body::MuscleSpec& muscle = body.muscles[i];
    const body::Lag lag(muscle, dt);
    params.muscles[i] = {.max_torque = single(muscle.max_torque),
                         .max_speed = single(muscle.max_speed),
                         .tendon_stretch = single(muscle.tendon_stretch),
                         .fatigue_rate = single(muscle.fatigue_rate),
                         .recovery_rate = single(muscle.recovery_rate),
                         .rest_multiplier = single(muscle.rest_multiplier),
                         .bend = single(muscle.curvature()),
                         .inverse_max_speed = single(muscle.slowness()),
                         .rise = single(lag.rise),
                         .fall = single(lag.fall),
                         .power = 1.0F,
                         .recruitment = single(1.0 / std::max(muscle.max_torque, 1e-3))};
  }
}

/// The mass that a push on a segment's centre feels in the rest pose, as a mean over directions.
double FeltMass(const body::Dynamics& at_rest, const Matrix& inverse_mass, int segment) {
  double mobility = 0.0;
  for (int k = 0; k < 3; ++k) {
    Vector force = Vector::Zero(inverse_mass.rows());
    at_rest.AddWrench(segment, ForceAt(at_rest.Centre(segment) - at_rest.origin(), Vec3::Unit(k)),
                      force);
    mobility += force.dot(inverse_mass * force);
  }
  return 3.0 / mobility;
}

/// A pair is as stiff as an explicit step allows, and does not touch in the rest pose.
void FillPairs(const Body& body, const Topology& topology, const body::Dynamics& at_rest,
               const Matrix& inverse_mass, double dt, BodyParams<float>& params) {
  constexpr double kClearance = 0.002;  // m.
  std::vector<Outline> outlines;
  std::vector<double> masses;
  for (int segment = 0; segment < body.skeleton.link_count(); ++segment) {
    if (segment != body.skeleton.WeldOf(segment)) continue;
    const auto [capsule, breadth, taper] = OutlineOf(body, segment);
    const Frame frame{at_rest.Pivot(segment), at_rest.Rotation(segment)};
    outlines.push_back({frame * capsule, frame.rotation * breadth});
    masses.push_back(FeltMass(at_rest, inverse_mass, segment));
  }
  for (int i = 0; i < topology.pair_count; ++i) {
    const auto [a, b] = topology.pairs[i];
    const double gap = std::min(GapBetween(outlines[a], outlines[b]) - kClearance, 0.0);
    // The end of a limb feels about half of that mass.
    const double mass = 0.5 / (1.0 / masses[a] + 1.0 / masses[b]);
    params.pairs[i] = {
        .distance =
            static_cast<float>(outlines[a].capsule.radius + outlines[b].capsule.radius + gap),
        .stiffness = static_cast<float>(std::min(0.5 * mass / Square(dt), kMostSelfStiffness)),
        .damping = static_cast<float>(0.8 * mass / dt)};
  }
}

/// Where a thing that is held meets the ground, in its own frame.
std::array<Vec3, kHeldSpheres> EndsOf(const equipment::Held& held) {
  if (held.hilt == nullptr) return {held.anchor, held.anchor, held.anchor, held.anchor};
  const equipment::Hilt& hilt = *held.hilt;
  const double x = hilt.is_shield() ? hilt.balance : hilt.cross.x();
  const double z = hilt.cross.z() - kHeldRadius;
  if (hilt.is_shield())
    return {Vec3(x, 0.0, z), Vec3(x, 0.0, -z), Vec3(x, hilt.half_width, 0.0),
            Vec3(x, -hilt.half_width, 0.0)};
  return {Vec3(x, 0.0, z), Vec3(x, 0.0, -z), hilt.tip * Vec3::UnitX(), hilt.butt * Vec3::UnitX()};
}

void Wield(const Body& body, int side, const equipment::Held& held, BodyParams<float>& params) {
  const Vec3 along = held.frame.rotation.col(0);
  const double inertia = 0.5 * (held.load.inertia.trace() - along.dot(held.load.inertia * along));
  const Vec3 tearing = equipment::TearingLoads(body, side);
  params.tips[side] = ToTriple(held.frame * (held.hilt->tip * Vec3::UnitX()));
  params.weapons[side] = {.shape = {ToTriple(held.frame * (held.hilt->butt * Vec3::UnitX())),
                                    ToTriple((held.hilt->tip - held.hilt->butt) * along),
                                    static_cast<float>(kHeldRadius)},
                          .com = ToTriple(held.load.com),
                          .inertia = static_cast<float>(inertia),
                          .tearing_force = static_cast<float>(tearing[0]),
                          .tearing_torque = static_cast<float>(tearing[1]),
                          .twisting_torque = static_cast<float>(tearing[2])};

  const body::Arm& arm = body.arms[side];
  const double swing =
      inertia + held.load.mass * (held.load.com - body.skeleton.links[arm.hand].com).squaredNorm();
  for (int axis = arm.elbow + 1; axis < arm.first_axis + arm.axis_count; ++axis) {
    const double strength = std::min(body.muscles[body::RaisingMuscle(axis)].max_torque,
                                     body.muscles[body::LoweringMuscle(axis)].max_torque);
    params.axes[axis].bracing =
        static_cast<float>(kMostBracing * std::min(swing / kUnwieldy, 1.0) * strength);
  }
}

}  // namespace

Topology TopologyOf(const Body& body) {
  const physics::Skeleton& skeleton = body.skeleton;
  Topology topology{.axis_count = skeleton.axis_count()};
  for (int segment = 0; segment < skeleton.link_count(); ++segment) {
    const physics::Link& own = skeleton.links[segment];
    const int head = skeleton.WeldOf(segment);
    const int index = topology.link_of.at(segment) =
        head == segment ? topology.link_count++ : topology.link_of[head];
    Topology::Link& link = topology.links.at(index);
    link.sphere_count += static_cast<int>(SpheresOf(body, segment).size()) +
                         (CanBear(body, segment) ? kHeldSpheres : 0);
    if (head == segment && !body.IsWing(segment)) topology.flesh.at(topology.flesh_count++) = index;
    if (head != segment || segment == 0) continue;
    link.parent = topology.link_of[own.parent];
    link.first_axis = own.first_axis;
    link.axis_count = own.axis_count;
    link.is_ball = own.ball;
    link.is_turned =
        !FrameIn(skeleton, segment, skeleton.WeldOf(own.parent)).rotation.isIdentity(1e-9);
  }
  for (Topology::Link& link : std::span(topology.links).first(topology.link_count)) {
    link.first_sphere = topology.sphere_count;
    topology.sphere_count += link.sphere_count;
  }
  Require(topology.sphere_count <= kMostSpheres,
          "the planning model has no room for this body's shapes");
  for (int axis = 0; axis < skeleton.axis_count(); ++axis) {
    const Vec3& direction = skeleton.axes[axis].direction;
    Topology::Axis& own = topology.axes.at(axis);
    Require(direction.cwiseAbs().maxCoeff(&own.about) == 1.0, skeleton.axes[axis].name,
            " is about none of its link's axes");
    own.sign = direction[own.about] > 0.0 ? 1 : -1;
  }
  for (const body::Wing& wing : body.wings) {
    const std::array folds{skeleton.links[wing.panels[1].link].first_axis,
                           skeleton.links[wing.panels[2].link].first_axis};
    for (const body::Panel& panel : wing.panels)
      topology.panels.at(topology.panel_count++) = {topology.link_of[panel.link], folds};
  }
  topology.chest = topology.link_of[body.chest];
  for (const int side : {kLeft, kRight})
    topology.hands[side] = topology.link_of[body.arms[side].hand];
  AddPairs(body, topology);
  return topology;
}

BodyParams<float> ParamsOf(const Body& body, double dt) {
  const Topology topology = TopologyOf(body);
  body::Dynamics at_rest(body.skeleton);
  at_rest.Move(body::MotionAt(body, body::RestAngles(body)));
  at_rest.Weigh(0.0);

  BodyParams<float> params{
      .height = static_cast<float>(body.height),
      .hip_height = static_cast<float>(body.hip_height),
      .head_height = static_cast<float>(body.hip_height + at_rest.Centre(body.head).z()),
      .aspect_ratio =
          body.wings.empty() ? 0.0F : static_cast<float>(Square(body.wingspan) / body.wing_area),
      .aim_lag = static_cast<float>(kPractisedLag)};
  FillLinks(body, topology, params);
  const Matrix inverse_mass = at_rest.MassMatrix().inverse();
  FillJoints(body, inverse_mass, dt, params);
  FillPairs(body, topology, at_rest, inverse_mass, dt, params);
  for (int next = 0; const body::Wing& wing : body.wings) {
    for (const body::Panel& panel : wing.panels)
      params.panels[next++] = {ToTriple(panel.centre), static_cast<float>(panel.area)};
  }
  for (const int side : {kLeft, kRight}) {
    const float mass = params.links[topology.hands[side]].mass;
    params.tips[side] = params.segment_centres[body.arms[side].hand];
    params.grips[side] = {.palm = params.tips[side],
                          .stiffness = static_cast<float>(0.4 * mass / Square(dt)),
                          .damping = static_cast<float>(0.2 * mass / dt)};
  }
  return params;
}

std::shared_ptr<const BodyModel> ModelOf(const std::shared_ptr<const Body>& body) {
  static std::mutex mutex;
  static std::map<std::weak_ptr<const Body>, std::shared_ptr<const BodyModel>, std::owner_less<>>
      models;
  const std::scoped_lock lock(mutex);
  if (const auto found = models.find(body); found != models.end()) return found->second;
  std::erase_if(models, [](const auto& entry) { return entry.first.expired(); });
  return models[body] =
             std::make_shared<BodyModel>(BodyModel{TopologyOf(*body), ParamsOf(*body, kTick)});
}

void Equip(const Body& body, const Topology& topology, const body::MuscleState& muscles,
           const equipment::Holdings& held, BodyParams<float>& params) {
  for (int i = 0; i < body.muscle_count(); ++i)
    params.muscles[i].power = static_cast<float>(muscles.Power(i));
  for (int next = 0; const body::Wing& wing : body.wings) {
    for (const body::Panel& panel : wing.panels)
      params.panels[next++].area *= static_cast<float>(1.0 - muscles.injury[panel.link]);
  }
  for (const int side : {kLeft, kRight}) {
    if (held[side].role == equipment::Hand::Role::kHelps) {
      params.grips[side].place = ToTriple(held[1 - side].frame * held[side].anchor);
      params.grips[side].share = 1.0F;
    }
    if (!held[side].leads()) continue;
    const body::Load& load = held[side].load;
    const Topology::Link& place = topology.links[topology.link_of[load.link]];
    BodyParams<float>::Link& link = params.links[topology.link_of[load.link]];
    AddMass({load.mass, load.com, load.inertia}, link);
    params.mass += params.held_masses[side] = static_cast<float>(load.mass);
    const std::array<Vec3, kHeldSpheres> ends = EndsOf(held[side]);
    for (int k = 0; k < kHeldSpheres; ++k)
      SetSphere(held[side].frame * ends[k], kHeldRadius, false, link,
                params.spheres[place.first_sphere + place.sphere_count - kHeldSpheres + k]);
    if (held[side].wields()) Wield(body, side, held[side], params);
  }
}

}  // namespace thew::planning
