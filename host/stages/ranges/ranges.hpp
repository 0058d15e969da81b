#pragma once

#include "polycirc/stages/ranges.hpp"
#include "stages/c_source.hpp"
#include "stages/description.hpp"
#include "stages/verilog_source.hpp"

namespace polycirc::host {

class RangesStage : public HostStage {
 public:
  using HostStage::HostStage;

  void describe(Description& description) const override;
  void write_c(CSource& source) const override;
  void bill_c(const Footprint& n, const CodeForm& form, Bill& bill) const override;
  [[nodiscard]] std::vector<EncodedBit> comparisons(bool learner) const override;
  void tap_verilog(hw::Generation& g) const override;
  void write_verilog(hw::Generation& g) const override;
  void bill_verilog(const Footprint& n, const LogicForm& form, Bill& bill) const override;
  void write_engine(EngineSource& source) const override;
  void bill_firmware(const Footprint& n, Bill& bill) const override;

 private:
  [[nodiscard]] Ranges ranges() const { return Ranges::in(origin.stage.section); }
};

/// For each of a model's watches, the code that it reads.
std::vector<Code> watched_codes(const Model& model);

}  // namespace polycirc::host
