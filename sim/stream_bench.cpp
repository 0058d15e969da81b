// Drives the core that takes whole rows, samples or the bytes of pixels, in Verilator's C++ model.

#include <cstring>
#include <memory>
#include <random>
#include <span>

#include "clocked.hpp"
#include "serve.hpp"
#include "transfers.hpp"

namespace polycirc::sim {
namespace {

#ifdef CLASSIFIER_SAMPLES
constexpr StreamShape shape{std::size_t{2} * CLASSIFIER_CHANNELS, CLASSIFIER_SAMPLES,
                            CLASSIFIER_HOP};
#elif defined(CLASSIFIER_SLIDES)
constexpr StreamShape shape{1, CLASSIFIER_ROW_BYTES, CLASSIFIER_ROW_BYTES};
#else
constexpr StreamShape shape{CLASSIFIER_ROW_BYTES};
#endif

class StreamBench {
 public:
  StreamBench() {
    core_->s_axis_tvalid = 0;
#if CLASSIFIER_COUNTERS > 0
    core_->state_valid_i = 0;
#endif
    reset();
  }

  /// The first half of the rows go back to back. Then comes a reset with the core full, and the
  /// second half meets random stalls on both sides.
  std::vector<Result> run(const std::vector<Job>& jobs) {
    std::vector<Result> results;
    const std::span all(jobs);
    stream(all.first((all.size() + 1) / 2), false, results);
    jam_and_reset(all.back());
    stream(all.subspan(results.size()), true, results);
    return results;
  }

  std::int8_t read_counter([[maybe_unused]] std::uint32_t index) {
#if CLASSIFIER_COUNTERS > 0
    core_->state_valid_i = 1;
    core_->state_write_i = 0;
    core_->state_address_i = index;
    for (std::uint64_t waited = 0; waited < patience_clocks; ++waited) {
      core_.settle(core_->aclk);
      const bool ready = core_->state_ready_o != 0;
      const auto counter = static_cast<std::int8_t>(core_->state_rdata_o);
      core_.rise(core_->aclk);
      if (ready) {
        core_->state_valid_i = 0;
        return counter;
      }
    }
#endif
    give_up(*this, "The core timed out on its state port", core_.clock());
  }

  void flush_trace() {
    core_.flush();
  }

 private:
  void offer(const Transfer& transfer, [[maybe_unused]] Lesson lesson) {
    // Whatever type Verilator gave the port, it is little-endian words.
    core_->s_axis_tdata = {};
    std::memcpy(static_cast<void*>(&core_->s_axis_tdata), transfer.data.data(),
                transfer.data.size());
#ifdef CLASSIFIER_SAMPLES
    core_->s_axis_tlast = transfer.last ? 1 : 0;
#endif
#if CLASSIFIER_COUNTERS > 0
    core_->s_axis_tuser = lesson;
#endif
    core_->s_axis_tvalid = 1;
  }

  Result take_result() {
    const auto field = [this](std::size_t index) {
      const auto* const bytes = reinterpret_cast<const std::uint8_t*>(&core_->m_axis_tdata);
      std::uint32_t value = 0;
      std::memcpy(&value, bytes + index * FIELD_BITS / 8, FIELD_BITS / 8);
      return value;
    };
    Result result{.answer = {.clock = core_.clock(), .class_index = field(0), .clocks_taken = 0}};
    for (std::size_t c = 0; c < result.scores.size(); ++c) result.scores[c] = field(c + 1);
    return result;
  }

  void stream(std::span<const Job> jobs, bool stalling, std::vector<Result>& results) {
    const auto willing = [&] { return !stalling || random_() % 3 != 0; };
    std::vector<RowBytes> rows(jobs.size());
    std::ranges::transform(jobs, rows.begin(), &Job::row);
    const std::vector<Transfer> transfers = transfers_for(shape, rows);
    std::size_t sent = 0;
    std::size_t answered = 0;
    for (std::uint64_t last_result = core_.clock(); answered < jobs.size();) {
      if (core_->s_axis_tvalid == 0 && sent < transfers.size() && willing()) {
        offer(transfers[sent], jobs[transfers[sent].row].lesson);
      }
      core_->m_axis_tready = willing() ? 1 : 0;
      core_.settle(core_->aclk);
      const bool accepted = core_->s_axis_tvalid != 0 && core_->s_axis_tready != 0;
      const std::uint64_t waited = core_.clock() - last_result;
      if (waited > patience_clocks) give_up(*this, "The core timed out", core_.clock());
      if (core_->m_axis_tvalid != 0 && core_->m_axis_tready != 0) {
        if (sent < transfers.size() && answered == transfers[sent].row)
          give_up(*this, "The core gave a result with no row", core_.clock());
        results.push_back(take_result());
        // The first result also waits for the pipeline to fill.
        if (!stalling && (answered > 0 || CLASSIFIER_COUNTERS > 0)) {
          results.back().answer.clocks_taken = static_cast<std::uint32_t>(waited);
        }
        ++answered;
        last_result = core_.clock();
      }
      core_.rise(core_->aclk);
      if (accepted) {
        ++sent;
        core_->s_axis_tvalid = 0;
      }
    }
  }

  /// These rows teach nothing, and none of them may come out afterwards.
  void jam_and_reset(const Job& job) {
    offer({RowBytes(job.row).first(shape.bytes)}, 0);
    core_->m_axis_tready = 0;
    for (auto clocks = 1 + random_() % 64; clocks > 0; --clocks) tick();
    core_->s_axis_tvalid = 0;
    reset();
  }

  void reset() {
    core_->aresetn = 0;
    tick();
    core_->aresetn = 1;
  }

  void tick() {
    core_.settle(core_->aclk);
    core_.rise(core_->aclk);
  }

  Clocked core_;
  std::mt19937 random_;
};

}  // namespace
}  // namespace polycirc::sim

int main() {
  const auto bench = std::make_unique<polycirc::sim::StreamBench>();
  polycirc::sim::serve(*bench);
}
