// The planning model's inner loops. There is one set for each width of lanes.
#pragma once

#include <cstddef>
#include <span>

#include "planning/instruction.h"
#include "planning/layout.h"

namespace thew::planning {

struct Stepping {
  float dt = 1.0F / 240.0F;  ///< s. A `BodyParams` is made for one.
  /// How often a step solves for its contacts. A second pass corrects the first's guess of which
  /// bear a load.
  int passes = 1;
  bool reflex = true;  ///< Whether the targets set the excitations, which are otherwise held.
};

/// As many worlds as there are lanes.
struct Pack {
  const Topology* topology = nullptr;
  float* numbers = nullptr;                ///< A `World` of lanes, aligned to their size.
  const HeightMap* const* maps = nullptr;  ///< One for each lane, or null for its plane.
  /// Room for `Kernel::scratch_size` floats, aligned likewise. One lane uses the stack instead.
  float* scratch = nullptr;
};

/// result = left · right. All but `left` lie row after row, and need no alignment.
struct Product {
  static constexpr int kColumnStep = 16;

  const float* left = nullptr;
  int row_stride = 0;  ///< Of `left`, which is transposed if this is 1.
  int column_stride = 1;
  const float* right = nullptr;
  float* result = nullptr;
  int rows = 0;
  int inner = 0;
  int columns = 0;  ///< A multiple of `kColumnStep`.
  /// Each term is rounded only with its sum. That is twice as fast in 8 or 16 lanes, and slower
  /// in 4.
  bool is_fused = false;
  bool adds = false;  ///< To what the result holds.
};

/// See `Rectify` in `network.h`. The size is a multiple of `Product::kColumnStep`.
struct Gating {
  std::array<const float*, 2> gate{};
  std::array<float*, 2> values{};
  std::ptrdiff_t size = 0;
};

/// The athlete's task. Each call needs the readings to be up to date.
struct AthleteKernel {
  /// Moves its memory on by some seconds. After a new command, call it with none.
  void (*remember)(const Pack& pack, athlete::SeenGround seen, double time) = nullptr;
  /// @param rows Of each half, with a row for each lane.
  void (*observe)(const Pack& pack, athlete::SeenGround seen,
                  const std::array<float*, 2>& rows) = nullptr;
  /// Sets the actions, and the aims from them.
  void (*act)(const Pack& pack, const std::array<const float*, 2>& rows) = nullptr;
  /// Advances and remembers until the next action.
  /// @param terms Gets the lanes of each term of the cost. It is aligned as a pack is.
  void (*step)(const Pack& pack, float* terms) = nullptr;
};

struct Kernel {
  int width = 0;
  std::size_t scratch_size = 0;
  /// Takes some steps, which may be none, and then brings the readings up to date.
  void (*advance)(const Pack& pack, const Stepping& stepping, int steps) = nullptr;
  /// Runs the reflex as a step would, and does nothing else.
  void (*excite)(const Pack& pack, float dt) = nullptr;
  /// @param registers Room for the lanes of each instruction, aligned likewise.
  void (*run)(const Pack& pack, std::span<const Instruction> program, float* registers) = nullptr;
  void (*multiply)(const Product& product) = nullptr;
  void (*rectify)(const Gating& gating) = nullptr;
  AthleteKernel athlete;
};

/// Those that this processor can run, from the narrowest to the widest.
std::span<const Kernel> Kernels();

}  // namespace thew::planning
