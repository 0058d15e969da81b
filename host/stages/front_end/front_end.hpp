#pragma once

#include "stages/c_source.hpp"
#include "stages/description.hpp"
#include "stages/front_end.hpp"
#include "stages/verilog_source.hpp"

namespace polycirc::host {

class FrontEndStage : public HostStage {
 public:
  explicit FrontEndStage(const Origin& from)
      : FrontEndStage(from, FrontEnd::of(*from.model).value()) {}
  FrontEndStage(const Origin& from, const FrontEnd& front_end);

  void describe(Description& description) const override;
  void name_codes(std::vector<Code>& codes) const override;
  [[nodiscard]] std::string_view obstacle(const Footprint& n, Language language) const override;
  void write_c(CSource& source) const override;
  void bill_c(const Footprint& n, const CodeForm& form, Bill& bill) const override;
  void write_verilog(hw::Generation& g) const override;
  void bill_verilog(const Footprint& n, const LogicForm& form, Bill& bill) const override;
  void write_engine(EngineSource& source) const override;
  void bill_firmware(const Footprint& n, Bill& bill) const override;

 private:
  FrontEndCost cost_;
  Framing framing_;
  std::vector<Measure> measures_;
  /// It refers to the two arrays after it.
  Spectrogram spectrogram_;
  std::vector<std::uint16_t> edges_;
  std::vector<std::uint16_t> sines_;
  bool is_spectral_ = false;
  /// Of the spectrogram's constants, and of the arrays that the reference and the C work in.
  std::uint64_t constant_bytes_ = 0;
  std::uint64_t work_bytes_;
  std::uint64_t c_work_bytes_ = 0;
};

/// The registers that a sample passes in logic while the lengths of its vectors are found.
inline constexpr unsigned length_clocks = 3;

inline bool has_lengths(const FrontEnd& front_end) {
  return std::ranges::any_of(front_end.measures, [](const Measure& measure) {
    return measure.series.kind == Series::Kind::length;
  });
}

/// It names a model's measures. The model must have a front end, and outlive it.
class MeasureNamer {
 public:
  explicit MeasureNamer(const Model& model)
      : model_(model), front_end_(FrontEnd::of(model).value()) {}

  [[nodiscard]] const FrontEnd& front_end() const { return front_end_; }
  /// "ax - ay", or "sound, 250 to 375 Hz"
  [[nodiscard]] std::string name(const Series& series) const;
  /// "slope over 8 samples"
  [[nodiscard]] static std::string name(const Series& series, const Filter& filter);
  /// "az: mean absolute slope over 8 samples"
  [[nodiscard]] std::string name(const Measure& measure) const;
  /// That of the channel, decibels for a spectrum, or a share or a count, as the name says.
  [[nodiscard]] Unit unit(const Measure& measure) const;

 private:
  [[nodiscard]] std::string channel_name(std::uint32_t channel) const;
  [[nodiscard]] std::string second_term(const Series& series) const;
  [[nodiscard]] Unit response_unit(const Measure& measure) const;

  const Model& model_;
  FrontEnd front_end_;
};

}  // namespace polycirc::host
