// The numbers of the athlete: the one policy that stands, walks, runs, turns, crouches and jumps.
// As in `planning/layout.h`, each struct holds nothing but numbers of the type `Real`.
#pragma once

#include <array>
#include <cstdint>
#include <string_view>

namespace thew::planning::athlete {

inline constexpr int kPeriodTicks = 8;  ///< From one action to the next.
inline constexpr double kPeriod = kPeriodTicks / 240.0;
inline constexpr int kObservations = 112;  ///< In each half. See `Network`.
inline constexpr int kUsedActions = 11;    ///< Likewise.

// s after a jump is asked for: it must have left the ground by the first, and is over by the last.
inline constexpr double kJumpWindow = 0.85;
inline constexpr double kNextJump = 1.0;
inline constexpr double kJumpOver = 1.6;

// Every body's first axes are these, and its last are the two legs'.
inline constexpr int kLumbar = 0;  ///< Flexion, bend and twist. So is the next.
inline constexpr int kChest = 3;
inline constexpr int kNeck = 6;  ///< Flexion and bend, and then the head's flexion and twist.
inline constexpr std::array kArms{10, 19};
enum ArmAxis : std::uint8_t { kAcross = 2, kRaise, kElbow = 5, kArmAxes = 9 };
enum LegAxis : std::uint8_t { kHip, kAbduct, kHipTwist, kKnee, kAnkle, kRoll, kToe, kLegAxes };
enum LegLink : std::uint8_t { kThigh, kShin, kFoot, kToes, kLegLinks };

/// How a gait differs from the usual one, for a body of the human's size.
template <class Real>
struct Style {
  Real step_width;  ///< m more.
  Real clearance;   ///< m more.
  Real cadence;     ///< The logarithm of a factor on that of a walk.
  Real run_speed;   ///< m/s more, at which a walk becomes a run.
  Real arm_swing;   ///< More of the legs' swing.
};

template <class Real>
struct Command {
  Real forward, left;  ///< m/s.
  Real turn;           ///< rad/s.
  Real crouch;         ///< From 0 to 1.
  Real lean_forward, lean_left, twist;
  Real jump;                   ///< Its height, m, for one action. Below 0, it calls one off.
  std::array<Real, 2> lent;    ///< 1 for an arm that is not the policy's to move.
  std::array<Real, 2> spared;  ///< From 0 to 1: how much less a leg is trusted than the other.
  Style<Real> style;
};

/// What it carries from one action to the next.
template <class Real>
struct Memory {
  std::array<Real, 2> bearing;  ///< The cosine and sine of the way that it should face.
  std::array<Real, 2> drift;    ///< Its smoothed velocity, forward and left of that.
  std::array<Real, 2> asked;    ///< The last velocity that was asked for.
  Real pace;      ///< How strenuous the command is, m/s. A change counts for a second or so.
  Real phase;     ///< Of the rhythm: 0 as the left foot should land, and 0.5 for the right.
  Real stepping;  ///< From 0 to 1: how far the rhythm is wanted.
  Real crouch, lean_forward, lean_left, twist;  ///< These follow the command's.
  std::array<Real, 2> air;                      ///< s since each foot was down.
  Real jump;                                    ///< The height that is wanted.
  Real since_jump;                              ///< s.
  Real take_off;                                ///< The level of the ground that it left.
  /// The best so far of three shares of a jump: its dip, its upward speed and its height.
  std::array<Real, 3> best;
};

/// What follows from the memory and the body at one instant.
template <class Real>
struct Situation {
  struct Foot {
    Real heel, toe, sole;  ///< Heights over the ground, m.
    Real down;             ///< From 0 to 1. So are the rest.
    Real stance, swing;    ///< How far the rhythm wants it down, and up.
    Real arc;              ///< 1 in the middle of that swing.
  };

  Real cosine, sine;         ///< Of the pelvis' heading.
  Real size;                 ///< One over the hip height.
  Real floor;                ///< The level of the ground under it.
  Real hips;                 ///< Their height over that, as a share of the usual.
  Real astray;               ///< The sine of the angle from the heading to the bearing.
  Real lost;                 ///< rad/s of the asked turn that it is too far behind to keep.
  std::array<Real, 2> want;  ///< The asked velocity, in the frame of the heading.
  Real speed;
  Real running, leaping, still;  ///< From 0 to 1.
  Real ease;                     ///< From 1 at rest towards 0 at full stretch.
  Real gained;                   ///< The share of a jump that the last action has earned.
  std::array<Foot, 2> feet;
};

template <class Real>
struct Athlete {
  Command<Real> command;
  Memory<Real> memory;
  Situation<Real> now;
};

/// The terms of its cost. `controllers/athlete.py` has their weights, and says what each is.
// clang-format off
enum Term : std::uint8_t {
  kMiss, kNear, kAstray, kJump, kHeight, kPosture, kBeat, kLift, kHurry, kOverlap, kImpact,
  kLanding, kStrike, kSkate, kCocked, kGather,
  kEffort, kWork, kChestTilt, kPelvisTilt, kSway, kHead, kPose, kSlip, kJerk,
  kFidget, kScuff, kStrain, kBent, kStepWidth, kWhirl, kArmSwing, kFallen, kTermCount
};
inline constexpr std::array<std::string_view, kTermCount> kTermNames{
    "miss", "near", "astray", "jump", "height", "posture", "beat", "lift", "hurry", "overlap",
    "impact", "landing", "strike", "skate", "cocked", "gather",
    "effort", "work", "chest", "pelvis", "sway", "head", "pose", "slip",
    "jerk", "fidget", "scuff", "strain", "bent", "width", "whirl", "arms", "fallen"};
// clang-format on
/// From here on they are matters of style, whose sum counts only by its logarithm.
inline constexpr int kFirstOfStyle = kEffort;

/// Ground that only a character's senses know. Without it, a world's own is used.
struct SeenGround {
  float (*level)(const void* context, float x, float y) = nullptr;
  const void* context = nullptr;
};

}  // namespace thew::planning::athlete
