#pragma once

#include "stages/layers.hpp"
#include "tests/support/signal_models.hpp"

namespace polycirc::test {

/// Random weights in that shape, with cuts that spread the codes. Each pooled code is compared for
/// equality with what it is in the first `probing_rows`, so a target that is out by one gives other
/// scores.
host::StoredModel layered_model(const host::StackShape& stack, std::uint64_t seed = 1);

/// Bands and runs, in windows and in whole recordings, with weights of every width.
std::vector<host::StackShape> stacks_to_test();

}  // namespace polycirc::test
