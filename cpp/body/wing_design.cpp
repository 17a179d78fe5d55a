#include "body/wing_design.h"

namespace thew::body {
namespace {

constexpr double kUsualSpan = 6.4;  ///< m. Lengths here are for it.
constexpr double kChord = 0.76;
constexpr double kLayer = 0.03;  ///< Between the parts, which fold over each other.
constexpr double kSpar = 0.022;
constexpr double kVane = 0.005;  ///< Half a feather's thickness.

constexpr double kMusclePower = 1500.0;    ///< W at its peak, from each kg of flight muscle.
constexpr double kHalfSpeed = 0.45;        ///< Of a wing muscle's top speed.
constexpr double kPeakPower = 0.226;       ///< Of such a muscle, over its torque times that speed.
constexpr double kWingMuscleSpeed = 22.0;  ///< rad/s.
constexpr Endurance kFlightMuscle{0.004, 0.002, 15.0};

/// A rectangle of a part: from and to along its span, and back from its leading edge in chords.
struct Feather {
  double inner;
  double outer;
  double front;
  double back;
};
struct PartRow {
  std::string_view segment;
  double length;
  double mass;   ///< kg.
  double pivot;  ///< Of its joint, in chords behind its leading edge.
  std::array<Feather, 4> feathers;
};
constexpr auto kWingParts = std::to_array<PartRow>({
    {"wing_inner",
     0.62,
     1.15,
     0.0,
     {{{0.06, 0.62, 0.02, 0.45},
       {0.17, 0.32, 0.45, 0.8},
       {0.32, 0.47, 0.45, 0.92},
       {0.47, 0.62, 0.45, 1.0}}}},
    {"wing_middle",
     1.16,
     0.9,
     0.5,
     {{{0.0, 1.16, 0.02, 0.27},
       {0.0, 1.14, 0.27, 0.52},
       {0.0, 1.08, 0.52, 0.76},
       {0.14, 0.95, 0.76, 1.0}}}},
    {"wing_outer",
     1.3,
     0.45,
     0.5,
     {{{0.0, 1.3, 0.02, 0.27},
       {0.02, 1.27, 0.27, 0.52},
       {0.08, 1.14, 0.52, 0.76},
       {0.21, 0.92, 0.76, 0.98}}}},
});

WingDesign::Part PartOf(const PartRow& row, double scale, const Vec3& colour) {
  const double chord = scale * kChord;
  const auto place = [&](double x, double along, double back) {
    return Vec3(scale * x, scale * along, chord * (row.pivot - back));
  };
  WingDesign::Part part{.segment = row.segment};
  const double spar = scale * kSpar * (row.pivot == 0.0 ? 1.0 : 0.8);
  part.shapes.push_back({.from = place(0.0, 0.0, 0.0),
                         .to = place(0.0, row.length - kSpar, 0.0),
                         .radius = spar,
                         .colour = 0.85 * colour});
  double moment = 0.0;
  for (const Feather& feather : row.feathers) {
    const double area =
        scale * (feather.outer - feather.inner) * chord * (feather.back - feather.front);
    part.panel.area += area;
    moment += area * 0.5 * scale * (feather.outer + feather.inner);
    const double pale = part.shapes.size() == 1 ? 0.0 : (part.shapes.size() % 2 == 0 ? 0.75 : 0.5);
    part.shapes.push_back({.kind = physics::Shape::Kind::kBox,
                           .from = place(-kVane, feather.inner, feather.back),
                           .to = place(kVane, feather.outer, feather.front),
                           .colour = colour + pale * (Vec3::Ones() - colour)});
  }
  part.panel.centre = place(0.0, moment / part.panel.area / scale, 0.5);
  part.lump = {.mass = row.mass * std::pow(scale, 2.5),
               .com = place(0.0, 0.42 * row.length, 0.25),
               .spread = Vec3(0.02 * scale, 0.27 * scale * row.length, 0.22 * chord).cwiseAbs2()};
  return part;
}

}  // namespace

WingDesign::WingDesign(const Build& build) {
  const double scale = build.wingspan / kUsualSpan;
  double reached = 0.0;
  for (int i = 0; i < Wing::kPanels; ++i) {
    Part& part = parts[i] = PartOf(kWingParts[i], scale, {build.red, build.green, build.blue});
    if (i > 0) {
      const PartRow& last = kWingParts[i - 1];
      part.offset = scale * Vec3(-kLayer, last.length, kChord * (last.pivot - kWingParts[i].pivot));
      reached += part.offset.y();
    }
    part.panel.radius = reached + part.panel.centre.y();
    area += part.panel.area;
    arm += part.panel.area * part.panel.radius;
  }
  arm /= area;

  // Torques are multiples of what holds the wing out in a glide. Power sets only how fast the
  // downstroke can be, so a wing with little of it still glides.
  const double glide = 0.5 * build.mass * kEarthGravity * arm;
  const double power = build.wing_power * build.mass;
  const double downstroke = 3.6 * glide;
  const double beat = std::max(0.5 * power / (kPeakPower * downstroke), 1.0);
  muscle_mass = power / kMusclePower;
  const auto muscle = [&](std::string_view name, double share, double speed = kWingMuscleSpeed) {
    return MuscleRow{name, share * glide, speed, kHalfSpeed * speed};
  };
  const double inertia = std::pow(scale, 4.5);
  const auto add = [&](int part, std::string_view name, const Vec3& way, const Vec3& range,
                       double stoutness, const MuscleRow& raising, const MuscleRow& lowering) {
    const double size = stoutness * inertia;
    axes.push_back({parts[part].segment,
                    name,
                    {way.x(), way.y(), way.z()},
                    {range[0], range[1], range[2], 1.5 * size, size},
                    0.05 * size,
                    kFlightMuscle,
                    raising,
                    lowering});
  };
  const Vec3 up = -Vec3::UnitY();
  add(0, "wing_sweep", Vec3::UnitX(), {-1.65, 1.1, -1.54}, 2.0, muscle("wing_protractor", 1.5),
      muscle("wing_retractor", 2.0));
  add(0, "wing_flap", Vec3::UnitZ(), {-0.95, 1.2, 0.0}, 2.0, muscle("wing_elevator", 1.0),
      muscle("wing_depressor", downstroke / glide, beat));
  add(0, "wing_twist", up, {-3.05, 0.6, -2.7}, 1.5, muscle("wing_supinator", 1.0),
      muscle("wing_pronator", 0.7));
  add(1, "wing_elbow", -Vec3::UnitX(), {0.0, 3.14, 3.08}, 1.0, muscle("wing_elbow_flexor", 0.7),
      muscle("wing_elbow_extensor", 0.7));
  add(1, "wing_middle_twist", up, {-0.7, 0.7, 0.0}, 0.7, muscle("wing_middle_supinator", 0.2),
      muscle("wing_middle_pronator", 0.2));
  add(2, "wing_wrist", Vec3::UnitX(), {0.0, 3.14, 3.08}, 0.6, muscle("wing_wrist_flexor", 0.3),
      muscle("wing_wrist_extensor", 0.4));
  add(2, "wing_outer_twist", up, {-0.7, 0.7, 0.0}, 0.4, muscle("wing_outer_supinator", 0.1),
      muscle("wing_outer_pronator", 0.1));
}

double WingDesign::mass() const {
  double sum = muscle_mass;
  for (const Part& part : parts) sum += 2.0 * part.lump.mass;
  return sum;
}

}  // namespace thew::body
