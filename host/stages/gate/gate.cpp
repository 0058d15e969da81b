#include "../src/processor_stage.hpp"
#include "prices.inc"
#include "stages/events.hpp"
#include "support/text.hpp"

namespace polycirc::host {
namespace {

class GateStage : public ProcessorStage {
 public:
  explicit GateStage(const Origin& from)
      : GateStage(from, ActivityGate::in(from.stage.section).value()) {}
  GateStage(const Origin& from, const ActivityGate& gate) : ProcessorStage(from), gate_(gate) {}

  void describe(Description& description) const override {
    const std::uint64_t samples = std::uint64_t{gate_.hangover} * gate_.block;
    description.details.emplace_back("gate_block", gate_.block);
    description.details.emplace_back("gate_hangover", static_cast<std::int64_t>(samples));
    description.lines.push_back(
        {"gate", fmt::format("closes after {} at rest, and keeps a history of {}",
                             counted(samples, "sample"), gate_.history * gate_.block)});
    description.values.set("BLOCK", gate_.block).set("HANGOVER_SAMPLES", with_commas(samples));
  }

  void write_c(CSource& source) const override {
    const text::Templates own = source.scope()
                                    .flag("several_channels", gate_.channels > 1)
                                    .flag("round_block", has_round_block())
                                    .flag("has_history", gate_.history > 0)
                                    .set("HISTORY", gate_.history)
                                    .set("RING_VALUES", (gate_.history + 1) * gate_.block_values())
                                    .set("STRIDE", gate_.stride)
                                    .set("LOOKS", looks())
                                    .set("LEVEL_BITS", gate_.level_bits)
                                    .set("USUAL_BITS", gate_.usual_bits)
                                    .set("LEAST", gate_.least)
                                    .set("MOST", gate_.most)
                                    .set("HANGOVER", gate_.hangover);
    source.values.add("STREAM_MEMBERS", own.fill("members.h"));
    source.values.add("FEEDING", own.fill("gate.c"));
  }

  void bill_c(const Footprint& /*n*/, const CodeForm& form, Bill& bill) const override {
    const std::uint64_t blocks = parts_of(form.steps, gate_.block);
    bill.add(piece::gate_push, 1, form.steps);
    if (gate_.channels > 1) bill.add(piece::gate_value, 1, form.steps * gate_.channels);
    if (!has_round_block()) bill.add(piece::uneven_push, 0, form.steps);
    bill.add(piece::gate_block, 1, blocks);
    if (gate_.channels > 1) bill.add(piece::gate_channel, 0, blocks * gate_.channels);
    bill.add(piece::gate_look, 0, blocks * gate_.channels * looks());
    bill_memory(gate_.state_bytes() + 2, 0, bill);
  }

  void bill_firmware(const Footprint& /*n*/, Bill& bill) const override {
    bill.constant_bytes += 900;
    bill.ram.lasting += 16 + 2 * gate_.state_bytes();
  }

 private:
  /// Its end is then found by a mask.
  [[nodiscard]] bool has_round_block() const { return std::has_single_bit(gate_.block_values()); }
  /// At each channel of a block.
  [[nodiscard]] std::uint64_t looks() const { return parts_of(gate_.block, gate_.stride); }

  ActivityGate gate_;
};

}  // namespace

StagePointer gate_stage(const ActivityGate& gate) {
  return std::make_shared<GateStage>(
      HostStage::Origin{{.section = {}, .may_rest = true, .hop = gate.block}}, gate);
}

POLYCIRC_HOST_STAGE(gate, GateStage)

}  // namespace polycirc::host
