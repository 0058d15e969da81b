// A stand-in for a processor runs the classifier's C driver over a TLM-2.0 socket.

#include <tlm_utils/simple_initiator_socket.h>

#include <array>
#include <iostream>
#include <vector>

#include "Vtop.h"
#include "polycirc_tlm.hpp"

struct Processor;
using Socket = tlm_utils::simple_initiator_socket<Processor>;

// On a chip, `base` is the peripheral's address. Here it is the socket.
#define CLASSIFIER_READ(base, offset) \
  polycirc::transport_word(*static_cast<Socket*>(base), tlm::TLM_READ_COMMAND, offset)
#define CLASSIFIER_WRITE(base, offset, value) \
  polycirc::transport_word(*static_cast<Socket*>(base), tlm::TLM_WRITE_COMMAND, offset, value)
#include "classifier_axil.h"

struct Processor : sc_core::sc_module {
  SC_HAS_PROCESS(Processor);
  explicit Processor(const sc_core::sc_module_name& name) : sc_module(name) { SC_THREAD(software); }

  void software() {
    const std::array names = {"setosa", "versicolor", "virginica"};
    // 5.1, 3.5, 1.4 and 0.2 cm, coded as the generated classifier.md says.
    const std::array<std::uint8_t, CLASSIFIER_ROW_BYTES> row = {163, 224, 45, 13};
    const auto name = [&] { return names.at(classifier_axil_classify(&bus, row.data())); };
    std::cout << "The flower is " << name() << ", at " << sc_core::sc_time_stamp() << ".\n";

    std::vector<std::uint32_t> counters(CLASSIFIER_COUNTERS);
    for (std::uint32_t& counter : counters) counter = CLASSIFIER_READ(&bus, CLASSIFIER_REG_COUNTER);

    int lessons = 1;
    while (classifier_axil_learn(&bus, row.data(), CLASSIFIER_CLASS_VIRGINICA) !=
           CLASSIFIER_CLASS_VIRGINICA)
      ++lessons;
    std::cout << "After " << lessons << " lessons to the contrary, it is " << name() << ".\n";

    CLASSIFIER_WRITE(&bus, CLASSIFIER_REG_COUNTER_INDEX, 0);
    for (const std::uint32_t counter : counters)
      CLASSIFIER_WRITE(&bus, CLASSIFIER_REG_COUNTER, counter);
    std::cout << "With its counters put back, it is " << name() << ".\n";
    sc_core::sc_stop();
  }

  Socket bus{"bus"};
};

int sc_main(int /*argc*/, char** /*argv*/) {
  Processor processor("processor");
  polycirc::TlmTarget<Vtop> classifier("classifier", sc_core::sc_time(10, sc_core::SC_NS));
  processor.bus.bind(classifier.socket);
  sc_core::sc_start(1, sc_core::SC_MS);
  return 0;
}
