#include "draw/overlays.h"

#include <algorithm>
#include <array>
#include <cmath>
#include <vector>

#include "base/errors.h"
#include "draw/armour_overlays.h"
#include "draw/canvas.h"
#include "draw/combat_overlays.h"
#include "draw/flight_overlays.h"

namespace thew::viewer {
namespace {

// What the controller wants is green; what the physics does is any other colour.
const Colour kWanted(0.15F, 0.9F, 0.35F, 1.0F);
const Colour kMass(1.0F, 1.0F, 1.0F, 1.0F);
const Colour kSupport(0.1F, 0.75F, 1.0F, 1.0F);
const Colour kCapture(1.0F, 0.2F, 0.9F, 1.0F);
const Colour kForce(1.0F, 0.45F, 0.1F, 1.0F);
const Colour kPush(1.0F, 0.8F, 0.1F, 1.0F);
const Colour kAlarm(1.0F, 0.08F, 0.05F, 1.0F);

constexpr double kLine = 0.005;           ///< Radius, m.
constexpr double kMetresPerWeight = 0.6;  ///< Length of a force's arrow.
constexpr double kNearLimit = 0.03;       ///< rad.

double InWeights(const Canvas& canvas, double force) { return force / canvas.figure.weight(); }

void DrawCentreOfMass(const Canvas& canvas) {
  const Vec3 com = canvas.figure.Row<3>("com");
  const Vec3 below = canvas.OnFloor(com.head<2>());
  Sketch sketch = canvas.sketch.OnTop();
  sketch.Ball(com, 0.028, kMass);
  sketch.Rod(com, below, 0.5 * kLine, kMass);
  sketch.Ball(below, 0.014, kMass);
}

void DrawSupport(const Canvas& canvas) {
  std::vector<Vec3> corners;
  for (int i = 0; canvas.figure.Row<2>("support", i).allFinite(); ++i) {
    corners.push_back(canvas.OnFloor(canvas.figure.Row<2>("support", i)));
  }
  canvas.sketch.OnTop().Loop(corners, kLine, kSupport);
}

void DrawCapturePoint(const Canvas& canvas) {
  const Vec3 capture = canvas.OnFloor(canvas.figure.Row<2>("capture_point"));
  Sketch sketch = canvas.sketch.OnTop();
  sketch.Rod(canvas.OnFloor(canvas.figure.Row<2>("com")), capture, 0.5 * kLine, kCapture);
  sketch.Ball(capture, 0.022, kCapture);
}

void DrawFootsteps(const Canvas& canvas) {
  Sketch sketch = canvas.sketch.OnTop();
  sketch.Ball(canvas.OnFloor(canvas.figure.Row<2>("planned_pressure")), 0.016, kWanted);
  const Vec3 step = canvas.figure.Row<3>("footstep");
  std::vector<Vec3> outline;
  for (const Vec2& corner : {Vec2(0.085, 0.0), Vec2(0.06, 0.028), Vec2(-0.074, 0.028),
                             Vec2(-0.074, -0.028), Vec2(0.06, -0.028)}) {
    const Vec2 offset = Rotate(step.z(), canvas.figure.role().height * corner);
    outline.push_back(canvas.OnFloor(step.head<2>() + offset));
  }
  sketch.Loop(outline, kLine, kWanted);
}

void DrawContactForces(const Canvas& canvas) {
  for (int segment = 0; segment < canvas.segment_count(); ++segment) {
    const Vec3 point = canvas.figure.Row<3>("contact_points", segment);
    const Vec3 force = canvas.figure.Row<3>("contact_forces", segment);
    const Vec3 arrow = ClampLength(InWeights(canvas, kMetresPerWeight) * force, 2.0);
    canvas.sketch.OnTop().Arrow(point, point + arrow, 0.011, kForce);
  }
}

/// A cone turns red when the force is at its edge, and the contact slips.
void DrawFrictionCones(const Canvas& canvas) {
  constexpr int kSides = 12;
  for (int segment = 0; segment < canvas.segment_count(); ++segment) {
    const Vec3 point = canvas.figure.Row<3>("contact_points", segment);
    const Vec3 force = canvas.figure.Row<3>("contact_forces", segment);
    if (!point.allFinite() || InWeights(canvas, force.norm()) < 0.03) continue;
    const auto ground = canvas.cast.TraceScenery({point + Vec3(0.0, 0.0, 0.03), -Vec3::UnitZ()});
    if (!ground || ground->distance > 0.06) continue;

    const Vec3& normal = ground->normal;
    const double friction =
        canvas.cast.Friction({.role = canvas.role, .segment = segment}, *ground);
    const bool slips = force.cross(normal).norm() > 0.97 * friction * force.dot(normal);
    const Colour colour = slips ? kAlarm : Colour(0.95F, 0.85F, 0.6F, 1.0F);
    std::array<Vec3, kSides> rim;
    for (int i = 0; i < kSides; ++i) {
      const Vec3 outward = Turn(2.0 * kPi * i / kSides, normal) * normal.unitOrthogonal();
      rim[i] = point + 0.25 * (normal + friction * outward).normalized();
      if (i % 2 == 0) canvas.sketch.Rod(point, rim[i], 0.4 * kLine, colour);
    }
    canvas.sketch.Loop(rim, 0.5 * kLine, colour);
  }
}

void DrawPushes(const Canvas& canvas) {
  const Vec3 force = canvas.figure.Row<3>("push_force");
  const Vec3 tip = canvas.figure.Row<3>("push_point");
  const double length = std::min(0.3 + InWeights(canvas, force.norm()), 2.0);
  canvas.sketch.OnTop().Arrow(tip - length * force.normalized(), tip, 0.018, kPush);
}

/// Each segment that has a goal is drawn again where the controller wants it.
void DrawTasks(const Canvas& canvas) {
  const Colour veil = kWanted.cwiseProduct(Colour(1.0F, 1.0F, 1.0F, 0.3F));
  Sketch sketch = canvas.sketch.OnTop();
  canvas.EachShape([&](const mjvGeom& shape, int segment) {
    // The pelvis' shapes are those of its two halves.
    const int owner = canvas.figure.role().segments[segment].starts_with("hip_") ? 0 : segment;
    const Part part{.role = canvas.role, .segment = owner};
    const Vec3 place = canvas.figure.Row<3>("goal_positions", owner);
    const Eigen::Vector4d q = canvas.figure.Row<4>("goal_orientations", owner);
    if (!place.allFinite() && !q.allFinite()) return;
    const Vec3 centre = canvas.figure.Row<3>("positions", owner);
    Mat3 turn = Mat3::Identity();
    if (q.allFinite()) turn = Quat(q[0], q[1], q[2], q[3]) * canvas.cast.Rotation(part).transpose();
    if (place.allFinite()) {
      sketch.Moved(shape, centre, turn, place - centre, veil);
    } else {
      sketch.Moved(shape, canvas.cast.Pivot(part), turn, Vec3::Zero(), veil);
    }
  });
}

/// Grey through yellow to red.
Colour Heat(double share) {
  const Colour cold(0.62F, 0.66F, 0.72F, 1.0F);
  const auto t = static_cast<float>(2.0 * std::clamp(share, 0.0, 1.0));
  return t < 1.0F ? Colour(cold + t * (kPush - cold))
                  : Colour(kPush + (t - 1.0F) * (kAlarm - kPush));
}

/// Colours each segment by the highest value among the muscles that move it.
void ColourByMuscles(const Canvas& canvas, std::string_view channel, double hottest) {
  const std::vector<double> highest = canvas.HighestBySegment(
      [&](int joint) { return canvas.figure.Row<2>(channel, joint).maxCoeff(); });
  canvas.EachShape([&](mjvGeom& shape, int segment) {
    Colour::Map(shape.rgba) = Heat(highest[segment] / hottest);
  });
}

void DrawDriver(const Canvas& canvas) {
  const std::vector<double> highest = canvas.HighestBySegment(
      [&](int joint) { return canvas.figure.Value("skill_weight", joint); });
  canvas.EachShape([&](mjvGeom& shape, int segment) {
    if (highest[segment] > 0.0)
      Tint(shape, {0.65F, 0.3F, 0.95F, shape.rgba[3]}, 0.7 * highest[segment]);
  });
}

void DrawLimits(const Canvas& canvas) {
  for (int joint = 0; joint < canvas.joint_count(); ++joint) {
    const auto [lower, upper] = canvas.figure.role().ranges[joint];
    const double angle = canvas.figure.Value("q", joint);
    if (angle < lower + kNearLimit || angle > upper - kNearLimit) {
      const Part part{.role = canvas.role, .segment = canvas.cast.SegmentOf(canvas.role, joint)};
      canvas.sketch.OnTop().Ball(canvas.cast.Pivot(part), 0.03, kAlarm);
    }
  }
}

/// What is drawn is what collides, so this only tells the shapes apart and lets them show through.
void DrawShapes(const Canvas& canvas) {
  canvas.EachShape([](mjvGeom& shape, int) {
    const auto wave = [&](double phase) {
      return static_cast<float>(0.6 + 0.4 * std::cos(2.4 * shape.objid + phase));
    };
    Colour::Map(shape.rgba) = Colour(wave(0.0), wave(2.1), wave(4.2), 0.5F);
  });
}

void DrawImpacts(const Canvas& canvas) {
  canvas.EachShape([&](mjvGeom& shape, int segment) {
    const double impact = canvas.figure.Value("impact", segment);
    if (impact > 0.0)
      Tint(shape, {1.0F, 0.55F, 0.15F, shape.rgba[3]}, SmoothStep(impact, 0.25, 1.6));
  });
}

constexpr auto kOverlays = std::to_array<Overlay>({
    {"com", "Centre of mass", DrawCentreOfMass},
    {"support", "Support polygon", DrawSupport},
    {"capture_point", "Capture point", DrawCapturePoint},
    {"footsteps", "Planned step and pressure", DrawFootsteps},
    {"objectives", "Objectives", DrawTasks},
    {"contacts", "Contact forces", DrawContactForces},
    {"friction_cones", "Friction cones", DrawFrictionCones},
    {"pushes", "Pushes", DrawPushes},
    {"effort", "Muscle effort", [](const Canvas& c) { ColourByMuscles(c, "activation", 1.0); }},
    {"fatigue", "Muscle fatigue", [](const Canvas& c) { ColourByMuscles(c, "fatigue", 0.5); }},
    {"skill", "Joints that a skill drives", DrawDriver},
    {"limits", "Joints at their limits", DrawLimits},
    {"shapes", "Collision shapes", DrawShapes},
    {"impact", "Glow on impact", DrawImpacts},
    {"sweeps", "Blade sweeps", DrawSweeps},
    {"hits", "Hits", DrawHits},
    {"force_path", "Force from blade to feet", DrawForcePath},
    {"candidates", "Candidates of a search", DrawCandidates},
    {"coverage", "What armour leaves open", DrawCoverage},
    {"clearances", "Clearances of plates", DrawClearances},
    {"straps", "Loads on straps", DrawStrapLoads},
    {"damage", "Damage to plates", DrawDamage},
    {"airflow", "Airflow past the wings; red where they stall", DrawAirflow},
    {"lift", "The air's force on the wings", DrawLift},
    {"darkfire", "Darkfire", DrawDarkfire},
});
static_assert(kOverlays.size() <= OverlaySet().size());

}  // namespace

std::span<const Overlay> Overlays() { return kOverlays; }

OverlaySet OverlaysNamed(std::span<const std::string> names) {
  OverlaySet set;
  for (const std::string& name : names) {
    const auto found = std::ranges::find(kOverlays, name, &Overlay::name);
    Require(found != kOverlays.end(), "there is no overlay \"", name, "\"");
    set.set(found - kOverlays.begin());
  }
  return set;
}

}  // namespace thew::viewer
