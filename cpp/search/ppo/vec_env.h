// What the learner needs of a task.
#pragma once

#include <array>
#include <cstdint>
#include <span>

#include "planning/network.h"

namespace thew::search {

/// Some worlds in which a policy acts, each in an episode of its own. One that ends starts again.
class VecEnv {
 public:
  /// It is the same on every machine, and a multiple of every width of lanes.
  static constexpr int kWorlds = 64;

  enum class Ending : std::uint8_t {
    kNone,
    kFailed,
    kTruncated,  ///< It was ended for no fault of its own.
    kLuck,       ///< It goes on, after something that the last action had no part in.
  };

  struct Outcome {
    float reward = 0.0F;
    Ending ending = Ending::kNone;
    /// After a failure, the value that there was before it goes on, but only within these.
    float lowest_after = 0.0F;
    float highest_after = 0.0F;
  };

  VecEnv() = default;
  VecEnv(const VecEnv&) = delete;
  VecEnv& operator=(const VecEnv&) = delete;
  virtual ~VecEnv() = default;

  /// Whether an action moves anything in these worlds.
  [[nodiscard]] virtual bool Uses(int action) const = 0;
  /// A row for each world.
  [[nodiscard]] virtual const planning::Halves& observations() const = 0;
  /// Scales the noise on a world's next action.
  [[nodiscard]] virtual float Boldness(int /*world*/) const { return 1.0F; }
  /// @param means The actions without their noise.
  virtual void Step(const planning::Halves& actions, const planning::Halves& means,
                    std::span<Outcome, kWorlds> outcomes) = 0;
};

}  // namespace thew::search
