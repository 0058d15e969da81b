#pragma once

#include <cstdio>
#include <cstdlib>
#include <vector>

#include "classifier_axil.h"
#include "session.hpp"

// The simulator's end of a session. A bench supplies
//   std::vector<Result> run(const std::vector<Job>&)
//   std::int8_t read_counter(std::uint32_t index)
//   void flush_trace()

namespace polycirc::sim {

struct Job {
  Lesson lesson = 0;
  std::vector<std::uint8_t> row = std::vector<std::uint8_t>(CLASSIFIER_ROW_BYTES);
};

struct Result {
  Answer answer{};
  std::vector<std::uint32_t> scores = std::vector<std::uint32_t>(CLASSIFIER_RESULTS);
};

/// No sound core is silent for longer, whatever its size.
inline constexpr std::uint64_t patience_clocks = 10'000 + CLASSIFIER_COUNTERS +
                                                 std::uint64_t{64} * CLASSIFIER_RESULTS +
                                                 std::uint64_t{4} * CLASSIFIER_ROW_BYTES;

/// Ends the session with a message, after the bench has saved its trace.
template <class Bench>
[[noreturn]] void give_up(Bench& bench, const char* what, std::uint64_t clock) {
  bench.flush_trace();
  (void)std::fprintf(stderr, "%s, at clock %llu.\n", what, static_cast<unsigned long long>(clock));
  std::_Exit(EXIT_FAILURE);
}

template <class T>
void read_exactly(T* items, std::size_t count) {
  if (std::fread(items, sizeof(T), count, stdin) != count) std::_Exit(EXIT_FAILURE);
}

template <class T>
void write_exactly(const T* items, std::size_t count) {
  if (std::fwrite(items, sizeof(T), count, stdout) != count) std::_Exit(EXIT_FAILURE);
}

/// Until the host closes the stream.
template <class Bench>
[[noreturn]] void serve(Bench& bench) {
  for (Request request{};; (void)std::fflush(stdout)) {
    read_exactly(&request, 1);
    if (request.operation == Operation::run) {
      std::vector<Job> jobs(request.count);
      for (Job& job : jobs) {
        read_exactly(&job.lesson, 1);
        read_exactly(job.row.data(), job.row.size());
      }
      for (const Result& result : bench.run(jobs)) {
        write_exactly(&result.answer, 1);
        write_exactly(result.scores.data(), result.scores.size());
      }
    } else if (request.operation == Operation::read_counters) {
      for (std::uint32_t index = 0; index < request.count; ++index) {
        const std::int8_t counter = bench.read_counter(index);
        write_exactly(&counter, 1);
      }
    } else {
      bench.flush_trace();
      write_exactly("\n", 1);
    }
  }
}

}  // namespace polycirc::sim
