#include "counter_learner.hpp"
#include "expressions.hpp"
#include "polycirc/netlist/source.hpp"
#include "polycirc/netlist/vectors.hpp"
#include "support.hpp"

namespace polycirc::netlist {
namespace {

/// An array of bytes in the generated code, and the buses that are packed in it.
struct Array {
  std::string_view name;
  std::span<const Bus> buses;
};

std::vector<std::string> bit_arguments(std::initializer_list<Array> arrays) {
  std::vector<std::string> arguments;
  for (const Array& array : arrays) {
    const std::size_t width = total_width(array.buses);
    for (std::size_t i = 0; i < width; ++i)
      arguments.push_back(fmt::format("{}, {}", array.name, i));
  }
  return arguments;
}

/// Statements that read the netlist's inputs from some arrays, and set its outputs in others.
std::string statements(const Netlist& netlist, std::initializer_list<Array> inputs,
                       std::initializer_list<Array> outputs) {
  std::vector<std::string> reads = bit_arguments(inputs);
  for (std::string& read : reads) read = fmt::format("BIT({})", read);
  Expressions logic = express(netlist.circuit(), reads, {"const unsigned", "0u", "1u"});
  const std::vector<std::string> places = bit_arguments(outputs);
  for (std::size_t i = 0; i < places.size(); ++i) {
    logic.declarations.add("  SET({}, {});", places[i], logic.outputs[i]);
  }
  return logic.declarations.text();
}

std::size_t bytes_for(std::span<const Bus> buses) {
  return (total_width(buses) + 7) / 8;
}

std::string initial_bytes(const Bits& bits) {
  std::vector<std::string> bytes;
  for (const std::uint8_t byte : pack(bits)) bytes.push_back(fmt::format("0x{:02X}", byte));
  text::Lines initial;
  initial.add_list("      ", bytes);
  return initial.text();
}

Files c_files(std::string_view name, std::span<const Bus> inputs, std::span<const Bus> outputs,
              text::Templates source, std::string_view body = "circuit.c") {
  const std::string prefix = text::c_file_stem(name, "circuit");
  source.set("NAME", prefix)
      .set("UPPER", text::upper_case(prefix))
      .set("INPUTS", format_buses(inputs))
      .set("OUTPUTS", format_buses(outputs))
      .set("INPUT_BYTES", bytes_for(inputs))
      .set("OUTPUT_BYTES", bytes_for(outputs));
  return {{prefix + ".h", source.fill("circuit.h")}, {prefix + ".c", source.fill(body)}};
}

}  // namespace

Files to_c(const Netlist& netlist, std::string_view name) {
  return to_c(Clocked(netlist), name);
}

Files to_c(const Clocked& circuit, std::string_view name) {
  const std::span state = std::span(circuit.step().inputs()).subspan(circuit.inputs().size());
  text::Templates source = templates().flag("clocked", circuit.has_state());
  source.set("STATE_BYTES", bytes_for(state))
      .set("INITIAL", initial_bytes(circuit.initial_state()))
      .set("EVALUATE",
           statements(circuit.step(), {{"inputs", circuit.inputs()}, {"now.bits", state}},
                      {{"outputs", circuit.outputs()}, {"state->bits", state}}));
  return c_files(name, circuit.inputs(), circuit.outputs(), source);
}

Files to_c(const Trainable& learner, std::string_view name) {
  const Array parameters{"p", learner.parameters()};
  const Array inputs{"inputs", learner.inputs()};
  const Array outputs{"outputs", learner.outputs()};
  text::Templates source = templates().flag("learner");
  source.set("ID", fmt::format("{:08X}", learner.id()))
      .set("PARAMETERS", format_buses(learner.parameters()))
      .set("PARAMETER_BITS", learner.memory().size())
      .set("PARAMETER_BYTES", bytes_for(learner.memory_buses()))
      .set("INITIAL", initial_bytes(learner.memory()));
  if (learner.rule() == Rule::counter) {
    set_counter_c(learner, source.flag("counter"));
    return c_files(name, learner.inputs(), learner.outputs(), source, "counter.c");
  }
  source
      .set("EVALUATE",
           statements(learner.model().simplify_boolean(), {parameters, inputs}, {outputs}))
      .set("STEP", statements(learner.step(), {parameters, inputs, {"label", learner.outputs()}},
                              {{"next", learner.parameters()}, outputs}));
  return c_files(name, learner.inputs(), learner.outputs(), source);
}

}  // namespace polycirc::netlist
