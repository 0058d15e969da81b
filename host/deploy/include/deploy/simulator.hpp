#pragma once

#include <optional>
#include <string>

#include "hw/design.hpp"
#include "support/process.hpp"

namespace polycirc::host {

/// Names whatever is missing to simulate the target of that name.
void require_simulator(const std::string& name, bool systemc);

/// A design, Verilated and linked with one of the benches in sim/, and running.
class Simulator {
 public:
  struct Recipe {
    /// For messages.
    std::string name;
    std::string top_module;
    std::string bench_file;
    /// Macros for the bench, as NAME=VALUE.
    std::vector<std::string> definitions = {};
    /// The top module's, in the same form.
    std::vector<std::string> parameters = {};
    bool systemc = false;
    std::optional<Path> trace = {};
  };

  Simulator(const hw::Design& design, const Recipe& recipe);

  [[nodiscard]] Channel& channel() { return *channel_; }
  /// For a bench that has no frames: these fail if it stalls.
  void send(std::span<const std::uint8_t> bytes);
  std::vector<std::uint8_t> receive(std::size_t size);

  /// Copies the waveforms that the bench has flushed, if a trace was asked for.
  void save_trace() const;

 private:
  TemporaryFolder folder_;
  std::optional<Path> trace_;
  std::optional<ProcessChannel> channel_;
  std::vector<std::uint8_t> received_;
};

}  // namespace polycirc::host
