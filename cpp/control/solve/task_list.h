// The tasks of a tick, as an ability sees them: it can add to them, and change none.
#pragma once

#include "control/solve/tasks.h"

namespace thew::control {

class TaskList {
 public:
  TaskList(const body::JointAngles& joints, Tasks& tasks) : joints_(&joints), tasks_(&tasks) {}

  void Add(const PointTask& task) { tasks_->points.push_back(task); }
  void Add(const OrientationTask& task) { tasks_->orientations.push_back(task); }
  void Add(const ForceTask& task) { tasks_->forces.push_back(task); }
  void Add(const ThrustTask& task) {
    ThrustTask& sum = tasks_->vents ? *tasks_->vents : tasks_->vents.emplace();
    sum.force += task.force;
    sum.most = std::max(sum.most, task.most);
  }

  /// What the planners ask of an axis, with its range. It is a start for a task of one's own.
  [[nodiscard]] const JointTask& PostureOf(int axis) const { return tasks_->joints[axis]; }
  /// Only its angle, rate, frequency, acceleration and weight count.
  void Add(int axis, const JointTask& task) {
    JointTask within = task;
    within.lower = PostureOf(axis).lower;
    within.upper = PostureOf(axis).upper;
    const double pull = within.Pull(joints_->angles()[axis], joints_->rates()[axis]);
    tasks_->joints[axis].added.Add(task.angle, pull, task.weight);
  }

  /// Lets the joints have this share of darkfire's torque.
  void AllowBoost(double share) { tasks_->boost = std::max(tasks_->boost, share); }
  /// The horizontal force that the supports should give, over the vertical.
  void AddShear(const Vec2& shear, double weight) {
    if (weight == 0.0) return;
    tasks_->shear_weight += weight;
    tasks_->shear += weight / tasks_->shear_weight * (shear - tasks_->shear);
  }

 private:
  const body::JointAngles* joints_;
  Tasks* tasks_;
};

}  // namespace thew::control
