#pragma once

#include "stages/c_source.hpp"
#include "stages/description.hpp"
#include "stages/layers.hpp"
#include "support/error.hpp"

namespace polycirc::host {

/// A stage that only a processor runs.
class ProcessorStage : public HostStage {
 public:
  using HostStage::HostStage;

  [[nodiscard]] std::string_view obstacle(const Footprint& /*n*/,
                                          Language language) const override {
    return language == Language::verilog ? reason() : std::string_view();
  }
  void write_verilog(hw::Generation& /*g*/) const override { throw InputError("{}", reason()); }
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
    for (const Code& code : codes) sources.insert(code.features.begin(), code.features.end());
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
  /// A gate is the first stage to be asked.
  [[nodiscard]] std::string_view reason() const {
    return origin.stage.may_rest
               ? "the Verilog has no gate, frames, layers or events, so a detector is for a "
                 "processor. Use C, or a microcontroller's board."
               : "the Verilog has no frames, layers or pool. Export this model as C, or train with "
                 "--features filters.";
  }
};

}  // namespace polycirc::host
