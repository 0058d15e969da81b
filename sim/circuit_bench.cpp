// Clocks the learner of a user's circuit once for each request on standard input, with no idle
// clock between them. A request is a byte that is 1 to learn, the inputs and the label. The reply
// is the parameters after the clock and the prediction before it.

#include <cstdio>
#include <memory>

#include "clocked.hpp"

namespace {

// A Verilated port is a little-endian integer or an array of them, so its bytes are the wire's.
bool read_port(void* port, std::size_t bytes) {
  return std::fread(port, 1, bytes, stdin) == bytes;
}

bool write_port(const void* port, std::size_t bytes) {
  return std::fwrite(port, 1, bytes, stdout) == bytes;
}

}  // namespace

int main() {
  const auto bench = std::make_unique<polycirc::sim::Clocked>();
  polycirc::sim::Clocked& learner = *bench;
  learner->aresetn = 0;
  learner.settle(learner->aclk);
  learner.rise(learner->aclk);
  learner->aresetn = 1;
  learner->load_i = 0;

  while (read_port(&learner->learn_i, 1) && read_port(&learner->inputs_i, INPUT_BYTES) &&
         read_port(&learner->label_i, OUTPUT_BYTES)) {
    learner.settle(learner->aclk);
    const auto prediction = learner->prediction_o;
    learner.rise(learner->aclk);
    learner.flush();
    if (!write_port(&learner->parameters_o, PARAMETER_BYTES) ||
        !write_port(&prediction, OUTPUT_BYTES) || std::fflush(stdout) != 0) {
      return 1;
    }
  }
}
