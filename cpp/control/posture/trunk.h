// Objectives for the pelvis, the chest and the head.
#pragma once

#include "control/locomotion/footstep_plan.h"
#include "control/locomotion/pace.h"
#include "control/solve/tasks.h"

namespace thew::control {

/// The lean that keeps the weight over the feet in a full crouch, rad.
inline constexpr double kCrouchPitch = 0.6;

/// How the trunk is carried now. It follows what is asked for with a short lag.
struct TrunkPlan {
  TrunkPose posture;
  Vec3 spin = Vec3::Zero();  ///< How fast that turns the chest, in the frame of the heading.
  Vec2 tilt = Vec2::Zero();  ///< The hips' response: rad towards a fall, in the world's frame.
  double pitch = 0.0;        ///< rad forward that speed or a landing adds.
  double duck = 0.0;         ///< From 0 to 1, following how far a ceiling makes it stoop.
  double running = 0.0;      ///< From 0 to 1, following whether there is a bounce.
  double springing = 0.0;    ///< 1 in a fast descent, and then fading.

  void Visit(Archive& archive) {
    archive.Group("posture", posture);
    archive.Field("spin", spin);
    archive.Field("tilt", tilt);
    archive.Field("pitch", pitch);
    archive.Field("springing", springing);
    archive.Field("duck", duck);
    archive.Field("running", running);
  }
};

/// What a weapon's path asks of the chest: a lean forward, then a twist to the left.
struct TrunkDrive {
  double share = 0.0;  ///< From 0 to 1: how far the gains for wielding hold.
  Vec2 angles = Vec2::Zero();
  Vec2 rates = Vec2::Zero();
  Vec2 accelerations = Vec2::Zero();
};

/// How deeply the body has to duck: 1 under a ceiling at three quarters of its stature.
double Ducking(const Context& context, const TerrainPreview& preview);

/// The requested posture, with what the facing, the gaze and the hands need from the trunk.
TrunkPose AskedPosture(const Context& context, const Requests& requests, double heading);

/// The same with what a ceiling leaves, as far as the planners' steps allow.
TrunkPose WantedPosture(const Context& context, const TerrainPreview& preview, const Pace& pace,
                        const Footsteps& plan);

/// Follows that as far as the pace allows, and adds the hips' response.
void PlanTrunkPose(const Context& context, const sense::Balance& balance,
                   const TerrainPreview& preview, TrunkPose wanted, const Pace& pace,
                   const Footsteps& plan, TrunkPlan& trunk);

void PlanTrunk(const Context& context, const sense::Balance& balance, const Pace& pace,
               const TrunkPlan& trunk, const TrunkDrive& drive, Tasks& tasks);

/// The head points at the requested gaze, or stays level unless the body ducks.
/// @param twist That of the chest which the head does not follow, rad.
void PlanGaze(const Context& context, const TrunkPlan& trunk, double twist, Tasks& tasks);

}  // namespace thew::control
