#include "equipment/armour/dressing.h"

#include <algorithm>
#include <memory>

#include "body/joints.h"
#include "equipment/armour/dummy.h"
#include "equipment/armour/mail.h"
#include "equipment/armour/mobility.h"

namespace thew::equipment {
namespace {

constexpr double kLiftStep = 5e-4;  ///< m.
constexpr double kMostLift = 0.12;
constexpr double kSeated = 2e-4;      ///< m from all else.
constexpr double kFurthestOff = 0.2;  ///< m from its limb that is worth measuring.
constexpr double kLeastPlay = 0.001;  ///< m.
constexpr double kMostPlay = 0.03;

constexpr double kRivetPlay = 0.06;  ///< rad beyond its share of its joint's range.
/// Of all those across one joint, in N·m/rad for each kg·m of the lames' moment about it.
constexpr double kLeatherStiffness = 70.0;
constexpr double kStiffestLeather = 12.0;  ///< N·m/rad. More would be unstable on a light lame.
constexpr double kLeatherPlay = 0.012;     ///< rad.

/// A plate that is too small rides out on what is under it, and a gap opens beside it.
void Seat(const body::Body& body, body::FittedArmour& armour) {
  Dummy dummy(body, armour.plating);
  for (int i = 0; i < armour.plating.plate_count(); ++i) {
    physics::Plate& plate = armour.plating.plates[i];
    const int part = dummy.link_count() + i;
    Vec3 out = Vec3::Zero();
    for (const physics::Facet& facet : plate.facets) out += facet.Area();
    out.normalize();
    const auto is_clear = [&] {
      for (int other = 0; other < part; ++other) {
        if (dummy.Nearest({other, part}, kSeated)) return false;
      }
      return true;
    };
    double& lift = armour.lifts.emplace_back();
    while (!is_clear()) {
      lift += kLiftStep;
      Require(lift < kMostLift, "plate \"", plate.name, "\" does not go on this body: it is still ",
              "in the way of something ", kMostLift, " m from its place");
      for (physics::Facet& facet : plate.facets) {
        for (Vec3& corner : facet.corners) corner += kLiftStep * out;
      }
      for (physics::Rivet& rivet : plate.rivets) rivet.pivot += kLiftStep * out;
      dummy.Reshape(i, plate.facets);
      dummy.Pose(NeutralAngles(body));
    }
    const std::optional<Dummy::Touch> touch = dummy.Nearest({plate.link, part}, kFurthestOff);
    armour.gaps.push_back(touch ? touch->gap : kFurthestOff);
  }
}

void MeasureBulks(const body::Body& body, body::FittedArmour& armour) {
  const Dummy dummy(body, armour.plating);
  std::vector<double> areas(dummy.link_count());
  armour.bulks.assign(dummy.link_count(), 0.0);
  for (const physics::Plate& plate : armour.plating.plates) {
    if (plate.drapes || body.skeleton.links[plate.link].shapes.empty()) continue;
    for (const physics::Facet& facet : plate.facets) {
      const double area = facet.Area().norm();
      const double off = dummy.GapTo(plate.link, facet.Middle(), kFurthestOff);
      areas[plate.link] += area;
      armour.bulks[plate.link] += area / areas[plate.link] * (off - armour.bulks[plate.link]);
    }
  }
}

/// A plate that was made for more flesh can slide on its straps by the difference.
void Loosen(const Suit& suit, body::FittedArmour& armour) {
  for (std::size_t i = 0; i < suit.gaps.size(); ++i) {
    physics::Plate& plate = armour.plating.plates[i];
    const double play = std::min(armour.gaps[i] - suit.gaps[i], kMostPlay);
    if (play < kLeastPlay || plate.parent >= 0 || !plate.rivets.empty()) continue;
    for (int k = 0; k < 3; ++k)
      plate.rivets.push_back(
          {.slides = true, .axis = Vec3::Unit(k), .lower = -play, .upper = play});
  }
}

/// Lames that share a joint's angle are strung from one limb to the other. Any other plate that
/// follows a joint is tied to it alone.
void String(const body::Body& body, physics::PlateModel& plating) {
  std::map<int, std::multimap<double, int>> chains;
  std::map<int, double> moments;
  int index = 0;
  for (const physics::Plate& plate : plating.plates) {
    for (const physics::Rivet& rivet : plate.rivets) {
      if (rivet.follows >= 0 && rivet.ratio > 0.0 && rivet.ratio < 1.0) {
        chains[rivet.follows].emplace(rivet.ratio, index);
        moments[rivet.follows] += plate.mass.mass * (plate.mass.com - rivet.pivot).norm();
      } else if (rivet.follows >= 0) {
        plating.leathers.push_back({{{index, 1.0}},
                                    rivet.follows,
                                    -rivet.ratio,
                                    -kLeatherPlay,
                                    kLeatherPlay,
                                    kStiffestLeather});
      }
      ++index;
    }
  }
  for (auto& [axis, chain] : chains) {
    const physics::Axis& range = body.skeleton.axes[axis];
    chain.emplace(1.0, physics::Rivet::kNone);
    std::pair<double, int> last{0.0, physics::Rivet::kNone};
    for (const auto& [ratio, rivet] : chain) {
      const double span = ratio - last.first;
      physics::Leather leather{
          .axis = axis,
          .share = rivet < 0 ? 1.0 : 0.0,
          .lower = span * range.lower - kLeatherPlay,
          .upper = span * range.upper + kLeatherPlay,
          .stiffness =
              std::min(kLeatherStiffness * moments[axis] / std::max(span, 0.05), kStiffestLeather)};
      if (rivet >= 0) leather.rivets.emplace_back(rivet, 1.0);
      if (last.second >= 0) leather.rivets.emplace_back(last.second, -1.0);
      plating.leathers.push_back(leather);
      last = {ratio, rivet};
    }
  }
}

}  // namespace

void CheckPlate(const body::Body& body, const physics::Plate& plate, int earlier) {
  const auto require = [&](bool holds, const char* fault) {
    Require(holds, "plate \"", plate.name, "\" ", fault);
  };
  const physics::Skeleton& skeleton = body.skeleton;
  require(plate.link >= 0 && plate.link < skeleton.link_count() && plate.parent < earlier &&
              plate.parent >= physics::Rivet::kNone,
          "is on nothing");
  require(plate.thickness > 0.0 && plate.straps > 0, "needs a thickness and a strap");
  for (const physics::Facet& facet : plate.facets) {
    const auto is_near = [](const Vec3& corner) { return corner.norm() < 10.0; };
    require(std::ranges::all_of(facet.corners, is_near) && facet.Area().norm() > 1e-7,
            "has a facet with no area, or far from the body");
  }
  for (const physics::Rivet& rivet : plate.rivets) {
    const auto is_its_ball = [&](const physics::Link& link) {
      return link.ball && rivet.follows >= link.first_axis && rivet.follows < link.first_axis + 3;
    };
    require(rivet.follows >= physics::Rivet::kNone && rivet.follows < skeleton.axis_count() &&
                std::ranges::none_of(skeleton.links, is_its_ball),
            "can follow only a hinge, and the shoulder is a ball");
    require(std::abs(rivet.axis.norm() - 1.0) < 1e-6 &&
                (rivet.follows >= 0 || rivet.lower < rivet.upper),
            "has a rivet with no axis or no range");
  }
}

void LayPlates(const body::Body& body, const Vector& angles, physics::Motion& rivets) {
  constexpr double kSwing = 0.03;  // rad at a time.
  if (!body.armour) return;
  const physics::PlateModel& plating = body.armour->plating;
  plating.Follow(angles, rivets);
  if (std::ranges::none_of(plating.plates, &physics::Plate::drapes)) return;
  Dummy dummy(body, plating);
  const physics::Motion motion = body::MotionAt(body, angles);
  for (int i = 0; i < plating.plate_count(); ++i) {
    const physics::Plate& plate = plating.plates[i];
    if (!plate.drapes || plate.rivets.empty()) continue;
    dummy.Reshape(i, plate.facets);
    const auto touches = [&] {
      dummy.Pose(motion, rivets);
      return std::ranges::any_of(body.legs, [&](const body::Leg& leg) {
        return dummy.Nearest({leg.thigh, dummy.link_count() + i}, 0.0).has_value();
      });
    };
    double& angle = rivets.position[plate.first_rivet];
    while (angle + kSwing < plate.rivets[0].upper && touches()) angle += kSwing;
  }
}

body::Body Dress(const body::Body& bare, const Suit& suit) {
  Require(!bare.armour, "this body is already dressed");
  Require(suit.gaps.empty() || suit.gaps.size() == suit.plates.size(), "each plate needs its gap");
  CheckParameters(suit.spec, "armour");
  body::Body body = bare;
  body::FittedArmour armour{.spec = suit.spec, .plating = {.coupled = suit.coupled}};
  physics::PlateModel& plating = armour.plating;
  PutOnMail(suit.mail, body, armour);
  for (physics::Plate plate : suit.plates) {
    CheckPlate(body, plate, plating.plate_count());
    Require(!plate.facets.empty() &&
                (plate.parent < 0 || plating.plates[plate.parent].link == plate.link),
            "plate \"", plate.name, "\" needs facets, and its parent's segment");
    for (physics::Rivet& rivet : plate.rivets) {
      if (rivet.follows < 0) continue;
      const physics::Axis& axis = body.skeleton.axes[rivet.follows];
      const auto [lower, upper] = std::minmax({rivet.ratio * axis.lower, rivet.ratio * axis.upper});
      rivet.lower = lower - kRivetPlay;
      rivet.upper = upper + kRivetPlay;
    }
    plating.plates.push_back(std::move(plate));
  }
  plating.Index();
  Seat(body, armour);
  MeasureBulks(body, armour);
  FindRangeLimits(body, armour);
  plating.clear = ProveClear(body, plating);
  if (!suit.coupled) {
    Loosen(suit, armour);
    plating.Index();
    String(body, plating);
  }
  plating.Index();
  body.skeleton.burdens = plating.Burdens(physics::PlateState(plating), true);
  for (const Mass& burden : body.skeleton.burdens) body.mass += burden.mass;
  body.armour = std::make_shared<body::FittedArmour>(std::move(armour));
  return body;
}

}  // namespace thew::equipment
