#pragma once

#include <cstddef>
#include <optional>
#include <string_view>

namespace polycirc {

namespace detail {
struct KernelFunctions;
}

/// One implementation of the bulk operations: "portable32", "portable64", "avx2", "avx512" or
/// "neon". All give the same bits. A `Kernel` only ever names code that this processor can run.
///
/// Choosing asks the processor, which is slow in a virtual machine: choose once and keep the value.
class Kernel {
 public:
  [[nodiscard]] static Kernel best();
  /// The kernels that can run here, best first; nothing once `index` passes the last.
  [[nodiscard]] static std::optional<Kernel> available(std::size_t index);
  [[nodiscard]] static std::optional<Kernel> named(std::string_view name);

  [[nodiscard]] std::string_view name() const;

 private:
  friend struct detail::KernelFunctions;
  explicit Kernel(const detail::KernelFunctions& functions) : functions_(&functions) {}

  const detail::KernelFunctions* functions_;
};

}  // namespace polycirc
