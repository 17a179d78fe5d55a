#include "equipment/armour/mail.h"

#include "equipment/armour/dummy.h"

namespace thew::equipment {
namespace {

constexpr double kMailThickness = 0.002;  ///< m.
constexpr int kMailSamples = 400;

/// Calls `visit(point, area)` for points that are spread evenly over a capsule.
template <class Visit>
void SampleSurface(const physics::Shape& shape, const Visit& visit) {
  const double length = (shape.to - shape.from).norm();
  const Vec3 along = length > 0.0 ? Vec3((shape.to - shape.from) / length) : Vec3::UnitZ();
  const double height = length + 2.0 * shape.radius;
  for (int i = 0; i < kMailSamples; ++i) {
    const double level = height * (i + 0.5) / kMailSamples - shape.radius;
    const double beyond = level - std::clamp(level, 0.0, length);
    const Vec3 out = Turn(2.0 * kPi * std::numbers::phi * i, along) * along.unitOrthogonal();
    visit(shape.from + level * along + std::sqrt(Square(shape.radius) - Square(beyond)) * out,
          2.0 * kPi * shape.radius * height / kMailSamples);
  }
}

/// A link's skin that is inside no other flesh, at 1 kg/m².
Mass SkinOf(const body::Body& body, const Dummy& dummy, int link) {
  constexpr double kBuried = -1e-4;
  Mass skin;
  for (const physics::Shape& shape : body.skeleton.links[link].shapes) {
    if (shape.kind != physics::Shape::Kind::kCapsule) continue;
    SampleSurface(shape, [&](const Vec3& point, double area) {
      for (int other = 0; other < dummy.link_count(); ++other) {
        if (body.skeleton.AreJoined(link, other) &&
            dummy.GapTo(other, dummy.Relative({other, link}) * point, 0.0) < kBuried)
          return;
      }
      skin += {area, point};
    });
  }
  return skin;
}

}  // namespace

void PutOnMail(const std::map<int, double>& areas, body::Body& body, body::FittedArmour& armour) {
  std::vector<physics::Link>& links = body.skeleton.links;
  armour.mail_areas.assign(links.size(), 0.0);
  armour.plating.mail.assign(links.size(), {});
  const physics::PlateModel none;
  const Dummy dummy(body, none);
  std::vector<double> slacks(links.size());
  for (const auto& [link, made] : areas) {
    Require(link >= 0 && link < std::ssize(links) && made >= 0.0, "there is no such mail");
    const Mass skin = SkinOf(body, dummy, link);
    Require(skin.mass > 0.0, "mail cannot go on ", links[link].name, ", which has no round flesh");
    const double area = armour.mail_areas[link] = made > 0.0 ? made : skin.mass;
    const double scale = armour.spec.mail_density * area / skin.mass;
    armour.plating.mail[link] = {scale * skin.mass, skin.com, scale * skin.inertia};
    slacks[link] = armour.spec.mail_stretch + 1.0 - std::sqrt(skin.mass / area);
    Require(slacks[link] > 0.0, "the mail does not stretch round ", links[link].name,
            ": it was made for a much smaller body");
    for (physics::Shape& shape : links[link].shapes) {
      if (shape.kind != physics::Shape::Kind::kCapsule) continue;
      shape.radius += kMailThickness;
      shape.colour = {0.4, 0.41, 0.44};
    }
  }

  // Over the outside of a bent joint, it lengthens by the limb's radius times the angle.
  for (const auto& [link, made] : areas) {
    const physics::Link& own = links[link];
    if (own.parent < 0 || slacks[own.parent] == 0.0) continue;
    const double radius =
        std::ranges::find(own.shapes, physics::Shape::Kind::kCapsule, &physics::Shape::kind)
            ->radius;
    const double length = own.com.norm() + (own.offset - links[own.parent].com).norm() + radius;
    const double most = std::min(slacks[link], slacks[own.parent]) * length / radius;
    for (int index = own.first_axis; index < own.first_axis + own.axis_count; ++index) {
      physics::Axis& axis = body.skeleton.axes[index];
      body::JointSpec& joint = body.joints[index];
      if (joint.rest_angle + most < axis.upper) {
        axis.upper = joint.max_angle = joint.rest_angle + most;
        armour.range_limits.push_back({index, true, axis.upper, {own.parent, link}});
      }
      if (joint.rest_angle - most > axis.lower) {
        axis.lower = joint.min_angle = joint.rest_angle - most;
        armour.range_limits.push_back({index, false, axis.lower, {own.parent, link}});
      }
    }
  }
}

}  // namespace thew::equipment
