#include "deploy/synthesis.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <nlohmann/json.hpp>

#include "embedded/deploy.hpp"

namespace polycirc::host {
namespace {

std::string script(const hw::Design& design, const Family& family, const std::string& top,
                   std::span<const hw::Part> kept_apart, const std::string& output) {
  std::string text = fmt::format("read_verilog -defer {}; ", fmt::join(design.sources, " "));
  for (std::string parameter : top == "top" ? std::vector<std::string>() : design.core_parameters)
    text += fmt::format("chparam -set {} $abstract\\{}; ",
                        parameter.replace(parameter.find('='), 1, " "), top);
  // A module that has parameters gets a prefix on its name, and if they are few, a suffix too.
  if (!kept_apart.empty()) text += fmt::format("hierarchy -top {}; ", top);
  for (const hw::Part& stage : kept_apart)
    text += fmt::format("setattr -mod -set keep_hierarchy 1 *{0} *{0}[!_]*=*; ", stage.module);
  return text + fmt::format(fmt::runtime(family.synthesis_script), top) + "; write_json " + output;
}

/// Puts there the files that the families' scripts read.
Path prepared(Path folder) {
  write_files(folder, embedded::deploy.under("toolchains/yosys/"));
  return folder;
}

}  // namespace

Synthesised::Synthesised(std::string_view json, std::string top)
    : modules_(
          std::make_shared<nlohmann::json>(std::move(nlohmann::json::parse(json).at("modules")))),
      top_(std::move(top)) {}

Area Synthesised::area_of(const std::string& module, const std::string& only) const {
  Area total;
  for (const nlohmann::json& cell : modules_->at(module).at("cells")) {
    const std::string type = cell.at("type");
    if (modules_->contains(type) &&
        modules_->at(type).at("attributes").contains("keep_hierarchy")) {
      const bool is_one = type.ends_with(only) || type.find(only + "\\") != std::string::npos;
      total += area_of(type, is_one ? "" : only);
    } else if (only.empty()) {
      total += kind_of_cell(type).area;
    }
  }
  return total;
}

Gates Synthesised::gates() const {
  const nlohmann::json& module = modules_->at(top_);
  Gates gates;
  const auto nets_of = [&gates](const nlohmann::json& bits) {
    Nets nets;
    for (const nlohmann::json& bit : bits)
      gates.net_count = std::max(gates.net_count, nets.emplace_back(net_of(bit)) + 1);
    return nets;
  };
  for (const auto& [name, port] : module.at("ports").items())
    gates.pins[name] = nets_of(port.at("bits"));
  // The cells' own nets are numbered after all of Yosys's.
  for (const nlohmann::json& cell : module.at("cells")) {
    for (const nlohmann::json& bits : cell.at("connections")) nets_of(bits);
  }
  for (const nlohmann::json& description : module.at("cells")) {
    Cell cell(description, gates);
    kind_of_cell(cell.type()).add(cell);
  }
  return gates;
}

Synthesis::Synthesis(const hw::Design& design, const Family& family, const std::string& top,
                     const Path& folder, std::span<const hw::Part> kept_apart)
    : top_(top),
      folder_(folder),
      file_name_(top + (kept_apart.empty() ? ".json" : "_stages.json")),
      yosys_({"yosys", "-q", "-p", script(design, family, top, kept_apart, file_name_)},
             prepared(folder)) {}

Synthesised Synthesis::netlist() {
  yosys_.finish();
  return {read_file(folder_ / file_name_), top_};
}

}  // namespace polycirc::host
