#include "kernels/lane_network.hpp"

namespace polycirc::detail {
namespace {

template <class Integer>
struct IntegerLanes {
  using Element = Integer;
  using Vector = Integer;
  static Vector count(Vector bits) { return static_cast<Vector>(std::popcount(bits)); }
};

}  // namespace

constexpr KernelTable portable32_kernel =
    make_kernel_table<IntegerLanes<std::uint32_t>>("portable32");
constexpr KernelTable portable64_kernel =
    make_kernel_table<IntegerLanes<std::uint64_t>>("portable64");

}  // namespace polycirc::detail
