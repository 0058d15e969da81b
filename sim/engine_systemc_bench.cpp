// The engine alone, in Verilator's SystemC model, with a signal on each port.

#include <map>
#include <memory>

#include "Vtop.h"
#include "engine_ports.hpp"
#include "serve_words.hpp"

#if VM_TRACE
#include <verilated_vcd_sc.h>
#endif

namespace {

template <class T>
class Signals {
 public:
  /// The one on that port, which it first binds.
  template <class Port>
  sc_core::sc_signal<T>& operator[](Port& port) {
    const auto [found, is_new] = all_.try_emplace(&port);
    if (is_new) port.bind(found->second);
    return found->second;
  }

 private:
  std::map<const void*, sc_core::sc_signal<T>> all_;
};

}  // namespace

int sc_main(int /*argc*/, char** /*argv*/) {
  using polycirc::sim::EnginePorts;
  Verilated::traceEverOn(VM_TRACE != 0);
  const auto model = std::make_unique<Vtop>("engine");
  Vtop& top = *model;
  Signals<bool> bits;
  Signals<std::uint32_t> buses;
  for (auto* const port :
       {&top.s_model_tready, &top.s_axis_tready, &top.m_axis_tvalid, &top.m_axis_tuser,
        &top.m_axis_tlast, &top.idle_o, &top.loaded_o, &top.refused_o, &top.overrun_o})
    bits[*port];
  for (auto* const port : {&top.m_axis_tdata, &top.sensor_o}) buses[*port];

  const sc_core::sc_time half_period(5, sc_core::SC_NS);
  EnginePorts bench([&](const EnginePorts::Inputs& in) {
    bits[top.aclk] = false;
    bits[top.aresetn] = in.aresetn;
    buses[top.s_model_tdata] = in.data & 0xFFU;
    buses[top.s_axis_tdata] = in.data;
    bits[top.s_model_tlast] = in.last;
    bits[top.s_axis_tlast] = in.last;
    bits[top.s_model_tvalid] = in.model_valid;
    bits[top.s_axis_tvalid] = in.sample_valid;
    bits[top.m_axis_tready] = in.answer_ready;
    sc_core::sc_start(half_period);
    const EnginePorts::Outputs out{
        top.s_model_tready.read(),
        top.s_axis_tready.read(),
        top.m_axis_tvalid.read(),
        polycirc::engine::given(static_cast<std::uint16_t>(top.m_axis_tdata.read()),
                                top.m_axis_tuser.read(), top.m_axis_tlast.read()),
        top.idle_o.read(),
        polycirc::engine::status_of(top.loaded_o.read(), top.refused_o.read(),
                                    top.overrun_o.read())};
    bits[top.aclk] = true;
    sc_core::sc_start(half_period);
    return out;
  });
#if VM_TRACE
  VerilatedVcdSc trace;
  top.trace(&trace, 99);
  trace.open("trace.vcd");
  return polycirc::sim::serve_words(bench, [&trace] { trace.flush(); });
#else
  return polycirc::sim::serve_words(bench, [] {});
#endif
}
