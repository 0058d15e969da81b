#if defined(__x86_64__)

#include <immintrin.h>

#include "kernels/lane_includes.hpp"

POLYCIRC_BEGIN_TARGET("avx512f,avx512bw,avx512vl,avx512vpopcntdq,popcnt")

#include "kernels/counting_lanes.hpp"
#include "kernels/lane_sliding.hpp"

namespace polycirc::detail {

void teach_sliding_by_counts(const SlidingLesson& lesson) {
  LaneSliding<CountingLanes>::teach(lesson);
}

void review_sliding_by_counts(const SlidingReview& review) {
  LaneSliding<CountingLanes>::review(review);
}

}  // namespace polycirc::detail

POLYCIRC_END_TARGET

#endif
