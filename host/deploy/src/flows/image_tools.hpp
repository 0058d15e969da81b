#pragma once

#include <cstdint>
#include <span>
#include <string>
#include <string_view>

namespace polycirc::host {

/// The deepest that the stack can get below `root`, in bytes, from the files that GCC writes with
/// -fcallgraph-info=su. It fails on what would make that unknowable: recursion, an indirect call,
/// or a frame of dynamic size. Functions whose symbols contain one of `left_out` count as nothing.
/// `disassembly` is objdump's, and shows what those files leave out.
std::uint64_t stack_bound(std::span<const std::string> call_graphs, const std::string& root,
                          std::span<const std::string> left_out = {},
                          const std::string& disassembly = {});

/// An image for flash at `origin`, as the file that a UF2 boot loader of that family takes.
std::string to_uf2(std::string_view image, std::uint32_t origin, std::uint32_t family);

}  // namespace polycirc::host
