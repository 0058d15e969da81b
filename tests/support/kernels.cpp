#define SIMDE_NO_NATIVE
#define SIMDE_ENABLE_NATIVE_ALIASES
#include <simde/x86/avx512/cmpgt.h>
#include <simde/x86/avx512/loadu.h>
#include <simde/x86/avx512/popcnt.h>
#include <simde/x86/avx512/sad.h>
#include <simde/x86/avx512/set1.h>
#include <simde/x86/avx512/set4.h>
#include <simde/x86/avx512/setzero.h>
#include <simde/x86/avx512/shuffle.h>
#include <simde/x86/avx512/ternarylogic.h>
#include <simde/x86/avx512/test.h>

#include "tests/support/models.hpp"

// Under their own names, the linker would take them for those of the library.
#define Avx512Lanes EmulatedLanes            // NOLINT(readability-identifier-naming)
#define CountingLanes EmulatedCountingLanes  // NOLINT(readability-identifier-naming)
#include "kernels/counting_lanes.hpp"
#include "kernels/lane_network.hpp"

namespace polycirc::test {

std::vector<Kernel> all_kernels() {
  static constexpr detail::KernelFunctions emulated = [] {
    auto functions = detail::make_kernel_functions<detail::EmulatedLanes>("avx512 through SIMDe");
    functions.teach_sliding = detail::LaneSliding<detail::EmulatedCountingLanes>::teach;
    functions.review_sliding = detail::LaneSliding<detail::EmulatedCountingLanes>::review;
    return functions;
  }();
  std::vector<Kernel> kernels;
  while (const auto kernel = Kernel::available(kernels.size())) kernels.push_back(*kernel);
  kernels.push_back(emulated.kernel());
  return kernels;
}

}  // namespace polycirc::test
