// The tasks of a tick, as an ability sees them: it can add to them, and change none.
#pragma once

#include "control/solve/tasks.h"

namespace thew {

class TaskList {
 public:
  TaskList(const JointAngles& joints, Objectives& objectives)
      : joints_(&joints), objectives_(&objectives) {}

  void Add(const PointObjective& task) { objectives_->points.push_back(task); }
  void Add(const TurnObjective& task) { objectives_->turns.push_back(task); }
  void Add(const Purchase& task) { objectives_->purchases.push_back(task); }
  void Add(const Uplift& task) {
    Uplift& sum = objectives_->uplift ? *objectives_->uplift : objectives_->uplift.emplace();
    sum.force += task.force;
    sum.most = std::max(sum.most, task.most);
  }

  /// What the planners ask of an axis, with its range. It is a start for a task of one's own.
  [[nodiscard]] const JointObjective& PostureOf(int axis) const {
    return objectives_->joints[axis];
  }
  /// Only its angle, rate, frequency, acceleration and weight count.
  void Add(int axis, const JointObjective& task) {
    JointObjective within = task;
    within.lower = PostureOf(axis).lower;
    within.upper = PostureOf(axis).upper;
    const double pull = within.Pull(joints_->angles()[axis], joints_->rates()[axis]);
    objectives_->joints[axis].added.Add(task.angle, pull, task.weight);
  }
  /// It counts as far as `Requests::grounded` says.
  void AddTorque(int axis, double torque) { objectives_->joints[axis].torque += torque; }

  /// Lets the joints have this share of darkfire's torque.
  void AllowBoost(double share) { objectives_->boost = std::max(objectives_->boost, share); }
  /// The horizontal force that the supports should give, over the vertical.
  void AddShear(const Vec2& shear, double weight) {
    if (weight == 0.0) return;
    objectives_->shear_weight += weight;
    objectives_->shear += weight / objectives_->shear_weight * (shear - objectives_->shear);
  }

 private:
  const JointAngles* joints_;
  Objectives* objectives_;
};

}  // namespace thew
