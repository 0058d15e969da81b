#pragma once

#include <cstdint>
#include <string>
#include <string_view>

namespace polycirc::host {

/// An image for flash at `origin`, as the file that a UF2 boot loader of that family takes.
std::string to_uf2(std::string_view image, std::uint32_t origin, std::uint32_t family);

}  // namespace polycirc::host
