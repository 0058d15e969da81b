// Fits a circuit's parameters to examples, and prints the Verilog of what it has learnt.
// Usage: fit CIRCUIT.blif EXAMPLES PARAMETER

#include <polycirc/netlist/blif.hpp>
#include <polycirc/netlist/fit.hpp>
#include <polycirc/netlist/source.hpp>

#include <fstream>
#include <iostream>
#include <iterator>

namespace {

std::string text_of(const char* path) {
  std::ifstream file(path);
  return {std::istreambuf_iterator<char>(file), {}};
}

}  // namespace

int main(int argc, char** argv) try {
  namespace nl = polycirc::netlist;
  if (argc != 4) throw nl::Error("give a circuit, its examples, and the bus to learn.");
  const nl::Clocked circuit = nl::parse_clocked_blif(text_of(argv[1]), argv[1]);
  const std::vector<std::string> parameters = {argv[3]};
  const nl::Traces examples = nl::parse_traces(text_of(argv[2]), argv[2],
                                               circuit.inputs_but(parameters), circuit.outputs());
  const nl::Fit fit = nl::fit_by_adam(circuit, parameters, examples);
  std::cerr << fit.score.right << " of " << fit.score.rows << " are right\n";
  std::cout << to_verilog(circuit.frozen(parameters, fit.values), "learnt").at("learnt.v");
} catch (const std::exception& error) {
  std::cerr << error.what() << '\n';
  return 1;
}
