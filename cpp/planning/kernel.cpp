#include "planning/kernel.h"

#include <algorithm>
#include <vector>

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
  static const std::vector<Kernel> kernels = [] {
    std::vector<Kernel> all{width_1::MakeKernel(), width_4::MakeKernel()};
#ifdef THEW_WIDE_LANES
    if (CanRunLanes(8)) all.push_back(width_8::MakeKernel());
    if (CanRunLanes(16)) all.push_back(width_16::MakeKernel());
#endif
    return all;
  }();
  return kernels;
}

}  // namespace thew::planning
