#pragma once

#include "stages/c_source.hpp"
#include "stages/description.hpp"
#include "stages/verilog_source.hpp"

namespace polycirc::host {

class EncoderStage : public HostStage {
 public:
  using HostStage::HostStage;
  void write_c(CSource& source) const override;
  void bill_c(const Footprint& n, const CodeForm& form, Bill& bill) const override;
  void write_verilog(hw::Generation& g) const override;
  void bill_verilog(const Footprint& n, const LogicForm& form, Bill& bill) const override;
  void write_engine(EngineSource& source) const override;
  void bill_firmware(const Footprint& n, Bill& bill) const override;
};

/// A feature's code above its type's lowest, from byte `first` of the array `bytes`.
std::string code_expression(FeatureType type, std::string_view bytes = "at",
                            std::uint32_t first = 0);

struct KindLoops {
  std::string arrays;
  std::string loops;
};
/// A loop for each run of bits that have the same type and comparison. They append each bit or, if
/// it `gathers`, store each code that is to be compared with thresholds, and each equality.
KindLoops loop_over_kinds(std::span<const EncodedBit> bits, bool gathers);

}  // namespace polycirc::host
