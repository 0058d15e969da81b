// Drives the AXI4-Lite core in Verilator's SystemC model, through its TLM socket and its C driver.

#include <tlm_utils/simple_initiator_socket.h>

#include <memory>
#include <random>

#include "Vtop.h"
#include "polycirc_tlm.hpp"

#if VM_TRACE
#include <verilated_vcd_sc.h>
#endif

namespace polycirc::sim {
namespace {
std::uint32_t bus_access(void* bench, tlm::tlm_command command, std::uint32_t offset,
                         std::uint32_t word);
}  // namespace
}  // namespace polycirc::sim

#define CLASSIFIER_READ(base, offset) \
  polycirc::sim::bus_access(base, tlm::TLM_READ_COMMAND, offset, 0)
#define CLASSIFIER_WRITE(base, offset, value) \
  polycirc::sim::bus_access(base, tlm::TLM_WRITE_COMMAND, offset, value)
#include "serve.hpp"

namespace polycirc::sim {
namespace {

class SystemcBench : public sc_core::sc_module {
 public:
  SC_HAS_PROCESS(SystemcBench);

  explicit SystemcBench(const sc_core::sc_module_name& name) : sc_module(name) {
    socket_.bind(target_.socket);
    target_.stall = [this] { return stalling_ ? static_cast<unsigned>(random_() % 3) : 0U; };
    SC_THREAD(main_thread);
  }

  /// The second half of the rows meet random stalls, and follow a reset in the middle of a row.
  std::vector<Result> run(const std::vector<Job>& jobs) {
    std::vector<Result> results(jobs.size());
    for (std::size_t i = 0; i < jobs.size(); ++i) {
      stalling_ = i >= jobs.size() / 2;
      if (i == jobs.size() / 2) start_a_row_and_reset();
      Answer& answer = results[i].answer;
      answer.class_index = classifier_axil_run(this, jobs[i].row.data(), jobs[i].lesson);
      answer.clock = clock();
      answer.clocks_taken = CLASSIFIER_READ(this, CLASSIFIER_REG_CLOCKS);
      for (std::uint32_t c = 0; c < CLASSIFIER_RESULTS; ++c) {
        results[i].scores[c] = classifier_axil_score(this, c);
      }
    }
    return results;
  }

  std::int8_t read_counter(std::uint32_t index) {
    if (index == 0) CLASSIFIER_WRITE(this, CLASSIFIER_REG_COUNTER_INDEX, 0);
    return static_cast<std::int8_t>(CLASSIFIER_READ(this, CLASSIFIER_REG_COUNTER));
  }

  void flush_trace() {  // NOLINT(readability-convert-member-functions-to-static): not when tracing
#if VM_TRACE
    trace_.flush();
#endif
  }

  std::uint32_t access(tlm::tlm_command command, std::uint32_t offset, std::uint32_t word) {
    polls_ = offset == CLASSIFIER_REG_STATUS ? polls_ + 1 : 0;
    if (polls_ > patience_clocks) give_up(*this, "The core timed out", clock());
    return transport_word(socket_, command, offset, word);
  }

 private:
  void main_thread() {
#if VM_TRACE
    target_.core().trace(&trace_, 99);
    trace_.open("trace.vcd");
#endif
    serve(*this);
  }

  /// In turn by the pin and by the register.
  void start_a_row_and_reset() {
    CLASSIFIER_WRITE(this, CLASSIFIER_REG_LESSON, 0);
    for (auto bytes = 1 + random_() % CLASSIFIER_ROW_BYTES; bytes > 0; --bytes) {
      CLASSIFIER_WRITE(this, CLASSIFIER_REG_DATA_BYTE, static_cast<std::uint32_t>(random_()));
    }
    if (resets_++ % 2 == 0) {
      target_.reset();
    } else {
      CLASSIFIER_WRITE(this, CLASSIFIER_REG_CONTROL, CLASSIFIER_CONTROL_RESET);
    }
  }

  [[nodiscard]] std::uint64_t clock() const {
    return static_cast<std::uint64_t>(sc_core::sc_time_stamp() / period_);
  }

  sc_core::sc_time period_{10, sc_core::SC_NS};
  TlmTarget<Vtop> target_{"classifier", period_};
  tlm_utils::simple_initiator_socket<SystemcBench> socket_{"socket"};
#if VM_TRACE
  VerilatedVcdSc trace_;
#endif
  std::mt19937 random_;
  bool stalling_ = false;
  unsigned resets_ = 0;
  std::uint64_t polls_ = 0;
};

std::uint32_t bus_access(void* bench, tlm::tlm_command command, std::uint32_t offset,
                         std::uint32_t word) {
  return static_cast<SystemcBench*>(bench)->access(command, offset, word);
}

}  // namespace
}  // namespace polycirc::sim

int sc_main(int /*argc*/, char** /*argv*/) {
  Verilated::traceEverOn(VM_TRACE != 0);
  const auto bench = std::make_unique<polycirc::sim::SystemcBench>("bench");
  sc_core::sc_start();
  return EXIT_FAILURE;
}
