#pragma once

#include "stages/c_source.hpp"
#include "stages/description.hpp"
#include "stages/engine_source.hpp"
#include "stages/layers.hpp"
#include "support/error.hpp"

namespace polycirc::host {

/// A stage that has no logic of its own. A processor runs it, or the engine does.
class ProcessorStage : public HostStage {
 public:
  using HostStage::HostStage;

  [[nodiscard]] std::string_view obstacle(const Footprint& /*n*/,
                                          Language language) const override {
    return language == Language::verilog ? reason : std::string_view();
  }
  void write_verilog(hw::Generation& /*g*/) const override { throw InputError("{}", reason); }
  void bill_verilog(const Footprint& /*n*/, const LogicForm& /*form*/,
                    Bill& /*bill*/) const override {}

 protected:
  /// The C keeps its state in the stream, and works on the stack while no other stage does.
  static void bill_memory(std::uint64_t state_bytes, std::uint64_t work_bytes, Bill& bill) {
    bill.ram.lasting += state_bytes;
    bill.ram.answer_stack = std::max(bill.ram.answer_stack, work_bytes);
    bill.avr_ram.lasting += state_bytes;
    bill.avr_ram.answer_stack = std::max(bill.avr_ram.answer_stack, work_bytes + 160);
  }

  /// Its outputs are bytes that come from every channel.
  static void name_bytes(std::string_view noun, std::uint32_t count, std::vector<Code>& codes) {
    std::set<std::uint32_t> sources;
    for (const std::vector<std::uint32_t>* last = nullptr; const Code& code : codes) {
      // A picture has thousands of features, and a layer's codes all have the same.
      if (last == nullptr || *last != code.features)
        sources.insert(code.features.begin(), code.features.end());
      last = &code.features;
    }
    codes.clear();
    for (std::uint32_t c = 0; c < count; ++c) {
      codes.push_back({fmt::format("{} {}", noun, c + 1),
                       c,
                       {.type = FeatureType::u8},
                       {},
                       {sources.begin(), sources.end()}});
    }
  }

 private:
  static constexpr std::string_view reason =
      "the cores that take a sample every clock have no gate, frames, layers or events. Those are "
      "for the engine, so give --fit an FPGA board that has one, with no --luts, --tables or "
      "--learner.";
};

}  // namespace polycirc::host
