// The cases on which a skill is practised.
#pragma once

#include <array>
#include <cstdint>
#include <memory>
#include <vector>

#include "body/body.h"
#include "equipment/weapons/hand.h"
#include "planning/skill.h"

namespace thew::search {

struct EnvConfig {
  enum Start : std::uint8_t {
    kStanding,
    kSprawled,  ///< In any crouch, kneel or crawl, and not at rest there.
    kTumbling,  ///< Tucked, at any point of a roll towards its target.
    kLying,     ///< Dropped at any angle, and left to settle.
    kFalling,   ///< At one of a body's `start_states` after a hard shove.
    kRunning,   ///< At one of those in a walk or a run.
    kStartCount
  };

  /// Such a start only helps practice along, so its episodes count for no success.
  static bool IsAid(Start start) { return start == kSprawled || start == kTumbling; }

  /// The share of episodes that start so, and how long they last, s.
  std::array<double, kStartCount> shares{1.0};
  std::array<double, kStartCount> seconds{4.0, 2.5, 2.5, 5.0, 3.0, 4.0};
  /// The share of its weight that is borne for it at first. That fades away as it learns.
  double harness = 0.0;
  /// From 0 to 1: how much the strength, the fatigue, the injuries, the ground and the jolts vary.
  double variety = 1.0;
  /// Beyond about this, a second's cost counts only by its logarithm.
  double softness = 1.0;
  /// Ticks in a step of the planning model. Two are faster, and one is nearer to the world.
  int stride = 1;
  /// A cost whose cues scale the aids at each instant, in this order. With none, both are 1.
  std::shared_ptr<const planning::Skill> aids;
  enum Aid : std::uint8_t { kBoldness, kHarness, kAidCount };
};

/// The state in which a real body was seen, with the ground under its pelvis as the origin.
struct StartState {
  EnvConfig::Start start = EnvConfig::kFalling;
  planning::State<float> state{};
  planning::Readings<float>::Means means{};
};

/// One of the bodies that practise.
struct BodySample {
  std::shared_ptr<const body::Body> body;
  equipment::Holdings held;  ///< Its hilts need last only until the practice has been made.
  std::vector<StartState> start_states;
};

}  // namespace thew::search
