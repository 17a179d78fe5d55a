#include "planning/kernel.h"

#include <algorithm>
#include <array>

#include "planning/kernel/lanes.h"

namespace thew::planning {

// The build defines those that the compiler can make for this family of processors.
// clang-format off
namespace width_1 { Kernel MakeKernel(); }
namespace width_4 { Kernel MakeKernel(); }
namespace width_8 { Kernel MakeKernel(); }
namespace width_16 { Kernel MakeKernel(); }
// clang-format on

std::span<const Kernel> Kernels() {
#ifdef THEW_WIDE_LANES
  // Nothing of a wider one runs, not even its maker, unless the processor has that width.
  static const std::array kernels{width_1::MakeKernel(), width_4::MakeKernel(),
                                  CanRunLanes(8) ? width_8::MakeKernel() : Kernel{},
                                  CanRunLanes(16) ? width_16::MakeKernel() : Kernel{}};
#else
  static const std::array kernels{width_1::MakeKernel(), width_4::MakeKernel()};
#endif
  return {kernels.begin(), std::ranges::find(kernels, 0, &Kernel::width)};
}

}  // namespace thew::planning
