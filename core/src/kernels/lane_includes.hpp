#pragma once

// Inline functions that other files share must be defined before an instruction set is switched on.
// Otherwise the linker could keep that file's copy of one, and run it on an older processor.

#include <algorithm>
#include <array>
#include <bit>
#include <utility>

#include "bytes.hpp"
#include "kernels/kernel_functions.hpp"

#define POLYCIRC_PRAGMA(text) _Pragma(#text)
#if defined(__clang__)
#define POLYCIRC_BEGIN_TARGET(names) \
  POLYCIRC_PRAGMA(clang attribute push(__attribute__((target(names))), apply_to = function))
#define POLYCIRC_END_TARGET POLYCIRC_PRAGMA(clang attribute pop)
#else
#define POLYCIRC_BEGIN_TARGET(names) \
  POLYCIRC_PRAGMA(GCC push_options) POLYCIRC_PRAGMA(GCC target(names))
#define POLYCIRC_END_TARGET POLYCIRC_PRAGMA(GCC pop_options)
#endif
