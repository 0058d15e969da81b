#pragma once

#include <cstdio>
#include <cstdlib>
#include <stdexcept>

#include "engine/words.hpp"

namespace polycirc::sim {

/// Gives a bench the words of standard input until that ends, and writes out its replies. The trace
/// is flushed before each reply that the host waits for.
template <class Bench, class Flush>
int serve_words(Bench& bench, Flush flush_trace) try {
  engine::WordReader reader;
  for (int byte = 0; (byte = std::getchar()) != EOF;) {
    const std::optional<engine::Word> word = reader.take(static_cast<std::uint8_t>(byte));
    if (!word) continue;
    engine::Words replies;
    bench.take(*word, replies);
    std::vector<std::uint8_t> bytes;
    for (const engine::Word reply : replies) reply.append_to(bytes);
    for (const std::uint8_t each : bytes) (void)std::putchar(each);
    if (!word->is_request()) continue;
    flush_trace();
    (void)std::fflush(stdout);
  }
  return EXIT_SUCCESS;
} catch (const std::runtime_error& error) {
  flush_trace();
  (void)std::fprintf(stderr, "%s\n", error.what());
  return EXIT_FAILURE;
}

}  // namespace polycirc::sim
