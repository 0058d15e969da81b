#include "kernels/kernel_functions.hpp"

#if defined(__x86_64__)
#include <cpuid.h>
#endif

namespace polycirc {
namespace {

#if defined(__x86_64__)
struct Extensions {
  bool avx2 = false;
  bool avx512 = false;
  bool counts_ones = false;
};

// __builtin_cpu_supports would do, but it keeps its answer in a mutable global of libgcc.
Extensions ask_processor() {
  unsigned a = 0;
  unsigned b = 0;
  unsigned c = 0;
  unsigned d = 0;
  const auto has = [](unsigned word, unsigned bits) { return (word & bits) == bits; };
  if (__get_cpuid(1, &a, &b, &c, &d) == 0 || !has(c, bit_OSXSAVE | bit_POPCNT)) return {};
  // The registers that the operating system saves on a task switch.
  constexpr unsigned up_to_ymm = 0b110;
  constexpr unsigned up_to_zmm = 0b1110'0110;
  unsigned saved = 0;
  asm volatile("xgetbv" : "=a"(saved), "=d"(d) : "c"(0));
  if (__get_cpuid_count(7, 0, &a, &b, &c, &d) == 0) return {};
  return {has(saved, up_to_ymm) && has(b, bit_AVX2),
          has(saved, up_to_zmm) && has(b, bit_AVX2 | bit_AVX512F | bit_AVX512BW | bit_AVX512VL),
          has(c, bit_AVX512VPOPCNTDQ)};
}
#endif

}  // namespace

std::optional<Kernel> Kernel::available(std::size_t index) {
#if defined(__x86_64__)
  const Extensions has = ask_processor();
  if (has.avx512 && index-- == 0)
    return Kernel(has.counts_ones ? detail::counting_avx512_kernel : detail::avx512_kernel);
  if (has.avx2 && index-- == 0) return Kernel(detail::avx2_kernel);
#elif defined(__aarch64__)
  if (index-- == 0) return Kernel(detail::neon_kernel);
#endif
  if (index > 1) return std::nullopt;
  constexpr std::size_t place_of_64 = sizeof(void*) >= sizeof(Word) ? 0 : 1;
  return Kernel(index == place_of_64 ? detail::portable64_kernel : detail::portable32_kernel);
}

Kernel Kernel::best() {
  return *available(0);
}

std::optional<Kernel> Kernel::named(std::string_view name) {
  for (std::size_t index = 0;; ++index) {
    const std::optional<Kernel> kernel = available(index);
    if (!kernel || kernel->name() == name) return kernel;
  }
}

std::string_view Kernel::name() const {
  return functions_->name;
}

}  // namespace polycirc
