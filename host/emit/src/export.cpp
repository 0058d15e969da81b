#include "emit/export.hpp"

#include "embedded/emit.hpp"
#include "hw/engine.hpp"
#include "polycirc/netlist/blif.hpp"
#include "stages/costs.hpp"
#include "stages/stored_model.hpp"
#include "support/error.hpp"
#include "support/progress.hpp"
#include "support/text.hpp"
#include "text/source_text.hpp"

namespace polycirc::host {

hw::Design generate_verilog(const Model& model, const hw::DesignOptions& options) {
  hw::Design design = hw::generate(model, options);
  design.files["polycirc_tlm.hpp"] = embedded::emit.at("sim/polycirc_tlm.hpp");
  return design;
}

std::string identifier_for(const std::string& name, const std::string& kind,
                           const std::string& format) {
  const std::string plain = text::identifier(name, kind);
  std::string identifier =
      format == "c" || format == "arduino" ? text::c_file_stem(name, kind) : plain;
  if (identifier != name) {
    note(fmt::format(
        "Using the name {}, since {} would {}.", identifier, in_quotes(name),
        identifier == plain ? "not do as an identifier" : "clash with a standard header"));
  }
  return identifier;
}

std::optional<std::uint64_t> check_luts(const Model& model, const hw::Design& design) {
  const std::optional<LogicLimit> limit = LogicLimit::of(model);
  if (!limit) return std::nullopt;
  const Footprint footprint(model, /*learner=*/design.lanes != 0);
  const Bill bill = bill_for_logic(footprint, {.fabric = limit->fabric, .lanes = design.lanes});
  const Cost cost{"--luts", bill.on(limit->fabric).luts, limit->luts};
  if (!cost.fits()) warn_over_budget(footprint, {&cost, 1});
  return cost.needed;
}

Export export_model(const Model& model, const std::string& format, const hw::DesignOptions& options,
                    const std::optional<CodeLimits>& asked) {
  if (format == "verilog" && hw::uses_engine(model, options))
    return {hw::generate_engine(model, options).files};
  if (format == "verilog") {
    hw::Design design = generate_verilog(model, options);
    const std::optional<std::uint64_t> luts = check_luts(model, design);
    return {std::move(design.files), {}, design.latency_clocks, design.aimed.coverage, luts};
  }
  if (options.pipeline || options.lanes || !options.vectors.empty() || options.engine)
    throw InputError("--engine, --pipeline, --lanes and --vectors are for Verilog.");
  if (format == "blif") {
    if (options.learner) throw InputError("BLIF holds only the classifier. Leave out --learner.");
    return {{{options.name + ".blif", netlist::to_blif(netlist_of(model, options.name))}}};
  }
  if (format != "c" && format != "arduino")
    throw InputError("the format must be c, arduino, verilog or blif, not {}.", in_quotes(format));
  if (options.learner) require_learning_state(model);
  CExportOptions c_options{.name = options.name,
                           .learner = options.learner,
                           .limits = asked.value_or(CodeLimits::of(model)),
                           .only_warns = !asked};
  c_options.plan = plan_c(model, c_options);
  return {(format == "c" ? export_c : export_arduino)(model, c_options), c_options.plan};
}

}  // namespace polycirc::host
