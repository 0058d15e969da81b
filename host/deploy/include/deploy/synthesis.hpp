#pragma once

#include <memory>
#include <span>
#include <string>

#include "deploy/cell.hpp"
#include "deploy/family.hpp"
#include "hw/design.hpp"
#include "support/process.hpp"

namespace polycirc::host {

/// What Yosys made of a design, as it wrote it in JSON.
class Synthesised {
 public:
  Synthesised(std::string_view json, std::string top);

  [[nodiscard]] Area area() const { return area_of(top_, {}); }
  /// Of all the instances of a module that was kept apart.
  [[nodiscard]] Area area_of_all(const std::string& module) const { return area_of(top_, module); }
  /// The netlist must be flat.
  [[nodiscard]] Gates gates() const;

 private:
  /// Within `module`. If `only` is not empty, just what is in the instances of that.
  [[nodiscard]] Area area_of(const std::string& module, const std::string& only) const;

  std::shared_ptr<const nlohmann::json> modules_;
  std::string top_;
};

/// Yosys at work on one top level of a design that is in `folder`.
class Synthesis {
 public:
  /// All is flattened, but for the stages in `kept_apart`.
  Synthesis(const hw::Design& design, const Family& family, const std::string& top,
            const Path& folder, std::span<const hw::Part> kept_apart = {});

  /// Waits for it.
  Synthesised netlist();
  /// The file that it writes in the folder: TOP.json, if it is flat.
  [[nodiscard]] const std::string& file_name() const { return file_name_; }

 private:
  std::string top_;
  Path folder_;
  std::string file_name_;
  Process yosys_;
};

}  // namespace polycirc::host
