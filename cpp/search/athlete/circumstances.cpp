#include "search/athlete/circumstances.h"

#include <algorithm>
#include <cmath>

#include "planning/athlete/limits.h"
#include "planning/athlete/stride.h"

namespace thew::search {
namespace {

using namespace planning::athlete;

float Draw(Rng& rng, double low, double high) { return static_cast<float>(rng.Between(low, high)); }
float Draw(Rng& rng, const Range& range) { return Draw(rng, range[0], range[1]); }

/// Stairs, ledges, slopes or bumps.
planning::Course<float> DrawCourse(double roughness, Rng& rng) {
  const double kind = rng.Between(0, 1);
  const auto hard = static_cast<float>(roughness * std::sqrt(rng.Between(0, 1)));
  const auto count = [&](int least, int most) {
    return static_cast<float>(least + rng.Below(most - least + 1));
  };
  planning::Course<float> course;
  if (kind < 0.42) {
    course = {.rise = 0.21F * hard, .run = Draw(rng, 0.26, 0.38), .count = count(3, 11)};
  } else if (kind < 0.6) {
    course = {.rise = 0.5F * hard, .run = Draw(rng, 1.2, 2.5), .count = count(1, 2)};
  } else {
    course = {.rise = kind < 0.9 ? 0.36F * hard : 0.0F, .run = 1.0F, .count = count(4, 11)};
  }
  course.flat = Draw(rng, 1.6, 3.5);
  course.stepped = kind < 0.6 ? 1.0F : 0.0F;
  course.bump = kind < 0.83 ? 0.0F : 0.05F * hard;
  course.wave_x = Draw(rng, 3, 9);
  course.wave_y = Draw(rng, 3, 9);
  return course;
}

void DrawSoil(const AthleteConfig& config, bool is_rough, Rng& rng,
              planning::Surroundings<float>& around) {
  const double soil = is_rough ? 1.0 : rng.Between(0, 1);
  const bool is_mud = soil < 0.5 * config.slippery;
  const bool is_ice = !is_rough && !is_mud && rng.Chance(config.unusual);
  float friction = soil < config.slippery ? Draw(rng, 0.15, 0.65) : Draw(rng, 0.68, 1.0);
  if (is_mud) friction = Draw(rng, 0.27, 0.36);
  if (is_ice) friction = Draw(rng, 0.06, 0.15);
  // Ice and mud look less slippery than they are, until a foot has slid.
  around.friction = (is_ice || is_mud) && rng.Chance(0.5) ? 0.4F : friction * Draw(rng, 0.95, 1.2);
  around.slickness = around.friction - friction;
  around.drag = is_mud ? 40.0F : 0.0F;
  around.softness = is_mud ? Draw(rng, 0.018, 0.026) : Draw(rng, 0.009, 0.016);
  around.stubbing = static_cast<float>(config.variety) * Draw(rng, 0, 4);
}

Style<float> DrawStyle(double share, Rng& rng) {
  const auto some = [&](const Range& range) { return rng.Chance(share) ? Draw(rng, range) : 0.0F; };
  return {some(kStyleRanges.step_width), some(kStyleRanges.clearance), some(kStyleRanges.cadence),
          some(kStyleRanges.run_speed), some(kStyleRanges.arm_swing)};
}

}  // namespace

Circumstances DrawCircumstances(const AthleteConfig& config, const planning::Topology& topology,
                                bool is_rough, Rng& rng, planning::World<float>& world) {
  planning::Surroundings<float>& around = world.around;
  Command<float>& command = world.athlete.command;
  around = {.gravity = static_cast<float>(kEarthGravity), .air_density = 1.2F};
  if (is_rough) around.course = DrawCourse(config.roughness, rng);
  DrawSoil(config, is_rough, rng, around);
  command.style = DrawStyle(config.styled, rng);

  Circumstances circumstances{.jumpiness = rng.Chance(config.jumping) ? 1.0 : 0.03};
  if (rng.Chance(config.unusual))
    around.gravity = std::exp(Draw(rng, std::log(kGravities[0]), std::log(kGravities[1])));
  if (rng.Chance(config.unusual)) {
    const double most = std::min(2.0, 0.3 * (around.friction - around.slickness) * around.gravity);
    circumstances.haul = {Draw(rng, -most, most), Draw(rng, -most, most), Draw(rng, -most, most)};
    circumstances.haul_rate = rng.Between(0.3, 2.5);
  }
  const bool is_novice = rng.Chance(config.unusual);
  if (is_novice) world.body.aim_lag = Draw(rng, 0.02, 0.055);
  Brace(topology, is_novice ? rng.Between(0.0, 0.25) : 0.0, world.body);
  if (rng.Chance(0.03 * config.variety + config.unusual)) {
    const int side = rng.Below(2);
    const float power = Draw(rng, 0.4, 1);
    const int first = 2 * (topology.axis_count - (2 - side) * kLegAxes);
    for (int i = first; i < first + 2 * kLegAxes; ++i) world.body.muscles[i].power *= power;
    command.spared[side] = std::min((1.0F - power) * Draw(rng, 0.8, 1.4), 0.7F);
  }
  return circumstances;
}

double DrawMove(const AthleteConfig& config, const planning::Surroundings<float>& around, Rng& rng,
                Command<float>& command) {
  const bool is_rough = around.course.run > 0.0F;
  const double kind = rng.Between(0, 1);
  const double care = is_rough && rng.Chance(0.5) ? 0.5 : 1.0;
  const bool sprints = kind > 0.8;
  const bool steers = kind > 0.12 && (!sprints || rng.Chance(0.5));
  double forward = care * rng.Between(1.8, std::min(config.top_speed, 4.5));
  if (sprints) forward = care * rng.Between(0.7, 1.0) * config.top_speed;
  if (kind < 0.53) forward = rng.Between(0.5, 1.8);
  if (kind < 0.32) forward = rng.Between(-1.2, 0.5) * (rng.Chance(0.3) ? config.sidestep : 1.0);
  if (kind < 0.2) forward = 0.0;
  double left = rng.Between(-1, 1) * (rng.Chance(0.25) ? config.sidestep : 1.0);
  double turn = rng.Between(-1, 1) * config.turn * (is_rough ? 0.8 : 1.0);
  if (!steers || !rng.Chance(0.45)) left = 0.0;
  if (!steers || !rng.Chance(0.45)) turn = 0.0;

  const double fastest = FastestOn(around.friction, around.gravity);
  const Vec2 velocity = ClampLength(Vec2(forward, left), fastest);
  command.forward = static_cast<float>(velocity.x());
  command.left = static_cast<float>(velocity.y());
  command.turn = static_cast<float>(std::clamp(turn, -fastest, fastest));
  if (sprints && !steers) return rng.Between(3, 8);
  const double hold = rng.Between(0, 1);
  return hold < 0.2   ? rng.Between(0.1, 0.3)
         : hold < 0.6 ? rng.Between(0.3, 1.5)
                      : rng.Between(1.5, 5);
}

bool DrawPosture(const AthleteConfig& config, Rng& rng, Command<float>& command) {
  const Command<float> before = command;
  const bool leans = rng.Chance(config.leaning);
  const auto some = [&](const Range& range) {
    return leans && rng.Chance(0.5) ? Draw(rng, range) : 0.0F;
  };
  command.crouch = rng.Chance(config.crouching) ? Draw(rng, 0.1, kDeepestCrouch) : 0.0F;
  command.lean_forward = some(kLeansForward);
  command.lean_left = some(kLeansLeft);
  command.twist = some(kTwists);
  return command.crouch != before.crouch || command.lean_forward != before.lean_forward ||
         command.lean_left != before.lean_left || command.twist != before.twist;
}

}  // namespace thew::search
