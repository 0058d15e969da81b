#pragma once

#include "stages/c_source.hpp"
#include "stages/description.hpp"
#include "stages/verilog_source.hpp"

namespace polycirc::host {

/// The encoder for sliding tables.
class PlanesStage : public HostStage {
 public:
  using HostStage::HostStage;
  void describe(Description& description) const override;
  [[nodiscard]] std::string_view obstacle(const Footprint& n, Language language) const override;
  void write_c(CSource& source) const override;
  void bill_c(const Footprint& n, const CodeForm& form, Bill& bill) const override;
  void write_verilog(hw::Generation& g) const override;
  void bill_verilog(const Footprint& n, const LogicForm& form, Bill& bill) const override;
  void bill_firmware(const Footprint& n, Bill& bill) const override;
};

}  // namespace polycirc::host
