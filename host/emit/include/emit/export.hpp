#pragma once

#include <optional>
#include <string>

#include "emit/c_export.hpp"
#include "hw/design.hpp"
#include "polycirc/image/model.hpp"
#include "polycirc/netlist/netlist.hpp"

namespace polycirc::host {

/// Checks the options against the model, and generates the whole folder of `emit verilog`.
hw::Design generate_verilog(const Model& model, const hw::DesignOptions& options);

/// The nearest identifier to a name, with a note if that differs. `format` is what is emitted.
std::string identifier_for(const std::string& name, const std::string& kind,
                           const std::string& format);

/// The bound on a core's LUTs, if its model was trained to a number of them. It warns if the core
/// is now over that.
std::optional<std::uint64_t> check_luts(const Model& model, const hw::Design& design);

struct Export {
  FileSet files;
  /// Of C.
  std::optional<CodePlan> plan = {};
  /// Of Verilog.
  std::optional<unsigned> latency_clocks = {};
  hw::Coverage coverage = {};
  /// Of a Verilog core whose model was trained to a number of LUTs, on that family.
  std::optional<std::uint64_t> luts = {};
};

/// `format` is c, arduino, verilog or blif. The name in `options` is an identifier for it.
/// Without `asked`, the C has the budget that the model was trained to.
Export export_model(const Model& model, const std::string& format, const hw::DesignOptions& options,
                    const std::optional<CodeLimits>& asked = {});

/// A whole model as gates: from the bus `row` to `score0`, `score1`, ... and `class_index`.
netlist::Netlist netlist_of(const Model& model, const std::string& name);

}  // namespace polycirc::host
