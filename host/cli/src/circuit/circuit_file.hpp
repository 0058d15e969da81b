#pragma once

#include "../commands.hpp"
#include "polycirc/netlist/clocked.hpp"
#include "polycirc/netlist/trainable.hpp"
#include "polycirc/netlist/vectors.hpp"

namespace polycirc::host::cli {

// What the commands under `polycirc circuit` share.

inline constexpr std::size_t max_text_bytes = std::size_t{2} << 30;

enum class Optimiser : std::uint8_t { by_xor, counter, adam };

/// A user's circuit, as the command line names it.
struct CircuitFile {
  std::string path;
  std::string top;
  /// Of Verilog: an asynchronous reset stays one, or is refused, and does not just become gates.
  bool keeps_resets = false;
  std::vector<std::string> parameters;
  std::string values_path;
  Optimiser optimiser = Optimiser::by_xor;

  void add_path(Flags& flags);
  /// These return their flags.
  CLI::Option* add_parameters(Flags& flags);
  CLI::Option* add_optimiser(Flags& flags, const std::string& help);

  /// It refuses one with a state.
  [[nodiscard]] netlist::Netlist load() const;
  [[nodiscard]] netlist::Clocked load_clocked() const;
  /// Those of --values, or zeros.
  [[nodiscard]] netlist::Bits load_values(const netlist::Clocked& circuit) const;
  /// One that learns an example at a time, as a device can. Counters that have no --values start
  /// at random, since parameters that are alike would otherwise stay alike.
  [[nodiscard]] netlist::Trainable learner_of(const netlist::Clocked& circuit,
                                              std::uint64_t seed = 1) const;
  /// With any parameters as constants.
  [[nodiscard]] netlist::Clocked load_frozen() const;
};

/// Any of the paths may be empty.
void check_output(const std::string& output, std::initializer_list<std::string> inputs,
                  std::string_view flag = "-o");

void add_circuit_transforms(CLI::App& group);
void add_circuit_runs(CLI::App& group);
void add_circuit_exports(CLI::App& group);

/// Reads a file of vectors, or a CSV file whose first row names the buses. It may have no labels.
netlist::Traces load_traces(const std::string& path, std::span<const netlist::Bus> inputs,
                            std::span<const netlist::Bus> labels);

}  // namespace polycirc::host::cli
