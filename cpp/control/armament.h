// Gives each arm that holds something to the planner for it.
#pragma once

#include <array>

#include "control/whole_body.h"
#include "control/wielding.h"

namespace thew {

/// Working space for one tick.
class Armament {
 public:
  void Plan(const Context& context, double footing, double heading, const Carriage& carriage,
            Fencing& fencing, Objectives& objectives);
  /// Moves the weapons' forms on as far as the solve could follow them.
  void Advance(const Context& context, const Objectives& objectives, const WholeBody& solve,
               Fencing& fencing) const;

  [[nodiscard]] const TrunkDrive& drive() const { return drive_; }
  /// The arms that it has planned for. The others swing or reach.
  [[nodiscard]] std::array<bool, 2> busy() const { return busy_; }

 private:
  std::array<Course, 2> courses_;
  TrunkDrive drive_;
  std::array<bool, 2> busy_{};
};

}  // namespace thew
