// The engine alone, in Verilator's C++ model.

#include <memory>

#include "clocked.hpp"
#include "engine_ports.hpp"
#include "serve_words.hpp"

int main() {
  using polycirc::sim::EnginePorts;
  const auto model = std::make_unique<polycirc::sim::Clocked>();
  polycirc::sim::Clocked& top = *model;
  EnginePorts bench([&top](const EnginePorts::Inputs& in) {
    top->aresetn = in.aresetn;
    top->s_model_tdata = static_cast<std::uint8_t>(in.data);
    top->s_axis_tdata = in.data;
    top->s_model_tlast = top->s_axis_tlast = in.last;
    top->s_model_tvalid = in.model_valid;
    top->s_axis_tvalid = in.sample_valid;
    top->m_axis_tready = in.answer_ready;
    top.settle(top->aclk);
    const EnginePorts::Outputs out{
        top->s_model_tready != 0,
        top->s_axis_tready != 0,
        top->m_axis_tvalid != 0,
        polycirc::engine::given(top->m_axis_tdata, top->m_axis_tuser, top->m_axis_tlast),
        top->idle_o != 0,
        polycirc::engine::status_of(top->loaded_o, top->refused_o, top->overrun_o)};
    top.rise(top->aclk);
    return out;
  });
  return polycirc::sim::serve_words(bench, [&top] { top.flush(); });
}
