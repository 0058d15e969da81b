#if defined(__x86_64__)

#include <immintrin.h>

#include "kernels/lane_includes.hpp"

POLYCIRC_BEGIN_TARGET("avx512f,avx512bw,avx512vl,popcnt")

#include "kernels/avx512_lanes.hpp"
#include "kernels/lane_network.hpp"

namespace polycirc::detail {
namespace {

/// Half a vector of rows, which is what a mini-batch has, is quicker in a shorter vector.
void score_by_rows(const SlicedNetwork& network, const Scoring& job) {
  constexpr std::size_t half = 256;
  (job.row_count <= half ? avx2_kernel.score : LaneNetwork<Avx512Lanes>::score)(network, job);
}

constexpr KernelFunctions avx512_functions(bool counts_ones) {
  KernelFunctions functions = make_kernel_functions<Avx512Lanes>("avx512");
  functions.score = score_by_rows;
  if (counts_ones) {
    functions.teach_sliding = teach_sliding_by_counts;
    functions.review_sliding = review_sliding_by_counts;
  }
  return functions;
}

}  // namespace

constexpr KernelFunctions avx512_kernel = avx512_functions(false);
constexpr KernelFunctions counting_avx512_kernel = avx512_functions(true);

}  // namespace polycirc::detail

POLYCIRC_END_TARGET

#endif
