#pragma once

#include <cstdint>

namespace polycirc::platform {

/// A 32-bit memory-mapped register.
class Register {
 public:
  [[gnu::always_inline]] constexpr explicit Register(std::uintptr_t address) : address_(address) {}
  explicit Register(const void* place) : address_(reinterpret_cast<std::uintptr_t>(place)) {}

  [[nodiscard, gnu::always_inline]] std::uint32_t read() const { return *pointer(); }
  [[gnu::always_inline]] void write(std::uint32_t value) const { *pointer() = value; }
  [[gnu::always_inline]] void set(std::uint32_t bits) const { write(read() | bits); }
  [[gnu::always_inline]] void change(std::uint32_t field, std::uint32_t bits) const {
    write((read() & ~field) | bits);
  }
  [[gnu::always_inline]] void wait_for_any(std::uint32_t bits) const {
    while ((read() & bits) == 0) continue;
  }
  [[gnu::always_inline]] void wait_for_none(std::uint32_t bits) const {
    while ((read() & bits) != 0) continue;
  }

 private:
  [[nodiscard, gnu::always_inline]] volatile std::uint32_t* pointer() const {
    // NOLINTNEXTLINE(performance-no-int-to-ptr)
    return reinterpret_cast<volatile std::uint32_t*>(address_);
  }

  std::uintptr_t address_;
};

}  // namespace polycirc::platform
