#pragma once

#include <cstddef>
#include <span>

namespace polycirc::firmware {

/// An image's own entry point. It is called once memory and the board are set up, with all the RAM
/// that the linker left free.
[[noreturn]] void run(std::span<std::byte> free_memory);

}  // namespace polycirc::firmware
