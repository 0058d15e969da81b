#pragma once

#include <optional>
#include <string>

#include "emit/c_export.hpp"
#include "hw/design.hpp"

namespace polycirc::host {

/// Checks the options against the model, and generates the whole folder of `emit verilog`.
hw::Design generate_verilog(const Model& model, const hw::DesignOptions& options);

/// The nearest identifier to a name, with a note if that differs. `format` is what is emitted.
std::string identifier_for(const std::string& name, const std::string& kind,
                           const std::string& format);

struct Export {
  FileSet files;
  /// Of C.
  std::optional<CodeCost> cost = {};
  /// Of Verilog.
  std::optional<unsigned> latency_clocks = {};
};

/// `format` is c, arduino, verilog or blif. The name in `options` is an identifier for it.
/// Without `asked`, the C has the budget that the model was trained to.
Export export_model(const Model& model, const std::string& format, const hw::DesignOptions& options,
                    const std::optional<CodeLimits>& asked = {});

}  // namespace polycirc::host
