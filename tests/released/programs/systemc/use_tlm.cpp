// Uses all that polycirc_tlm.hpp offers, around a stand-in for the Verilated core.

#include <tlm_utils/simple_initiator_socket.h>

#include <iostream>

#include "polycirc_tlm.hpp"

/// Always ready. A read gives the sum of its address and the last word that was written.
struct Core : sc_core::sc_module {
  sc_core::sc_in<bool> aclk, aresetn, s_axi_awvalid, s_axi_wvalid, s_axi_bready, s_axi_arvalid,
      s_axi_rready;
  sc_core::sc_out<bool> done_o, s_axi_awready, s_axi_wready, s_axi_bvalid, s_axi_arready,
      s_axi_rvalid;
  sc_core::sc_in<std::uint32_t> s_axi_awaddr, s_axi_wdata, s_axi_wstrb, s_axi_araddr;
  sc_core::sc_out<std::uint32_t> s_axi_bresp, s_axi_rdata, s_axi_rresp;

  SC_HAS_PROCESS(Core);
  explicit Core(const sc_core::sc_module_name& name) : sc_module(name) {
    SC_METHOD(tick);
    sensitive << aclk.pos();
  }

  void tick() {
    for (auto* pin : {&s_axi_awready, &s_axi_wready, &s_axi_bvalid, &s_axi_arready, &s_axi_rvalid})
      pin->write(aresetn.read());
    s_axi_rdata.write(s_axi_araddr.read() + s_axi_wdata.read());
    done_o.write(s_axi_awaddr.read() == 8);
  }
};

struct Platform : sc_core::sc_module {
  SC_HAS_PROCESS(Platform);
  explicit Platform(const sc_core::sc_module_name& name) : sc_module(name) {
    bus.bind(target.socket);
    target.stall = [] { return 2U; };
    SC_THREAD(software);
  }

  void software() {
    target.reset();
    std::cout << "reset " << target.core().aresetn.read() << ", done " << target.done.read();
    polycirc::transport_word(bus, tlm::TLM_WRITE_COMMAND, 8, 100);
    const std::uint32_t word = polycirc::transport_word(bus, tlm::TLM_READ_COMMAND, 20);
    std::cout << "\nread " << word << ", done " << target.done.read() << '\n';
    sc_core::sc_stop();
  }

  tlm_utils::simple_initiator_socket<Platform> bus{"bus"};
  polycirc::TlmTarget<Core> target{"target", sc_core::sc_time(10, sc_core::SC_NS)};
};

int sc_main(int /*argc*/, char** /*argv*/) {
  Platform platform("platform");
  sc_core::sc_start(1, sc_core::SC_MS);
  return 0;
}
