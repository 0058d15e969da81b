#include <cstring>

#include "../src/processor_stage.hpp"
#include "prices.inc"

namespace polycirc::host {
namespace {

class PoolStage : public ProcessorStage {
 public:
  explicit PoolStage(const Origin& from) : ProcessorStage(from) {
    std::memcpy(&pool_, from.stage.section.data(), sizeof pool_);
  }
  PoolStage(const Origin& from, const TimePool& pool) : ProcessorStage(from), pool_(pool) {}

  void describe(Description& description) const override {
    description.lines.push_back(
        {"pool",
         fmt::format("the {} of each over {}", word(),
                     is_whole() ? "the recording" : fmt::format("the last {}", pool_.window))});
  }

  void name_codes(std::vector<Code>& codes) const override {
    for (Code& code : codes) {
      code.name = fmt::format("{} {}", word(), code.name);
      code.unit.scale /= 1U << pool_.gain_bits;
    }
  }

  void write_c(CSource& source) const override {
    const text::Templates own = source.scope()
                                    .flag("whole", is_whole())
                                    .flag("mean", pool_.kind == TimePool::Kind::mean)
                                    .set("WORD", word())
                                    .set("CODES", pool_.channels)
                                    .set("WINDOW", pool_.window)
                                    .set("POOL_HOP", pool_.hop)
                                    .set("GAIN_BITS", pool_.gain_bits);
    source.values.add("STAGES", own.fill("pool.c"));
    source.add_step(is_whole() ? fmt::format("    uint32_t count, totals[{}];\n", pool_.channels)
                               : fmt::format("    int32_t count;\n    uint32_t recent[{}];\n",
                                             (pool_.window * pool_.channels + 3) / 4));
  }

  void bill_c(const Footprint& /*n*/, const CodeForm& form, Bill& bill) const override {
    const std::uint64_t answers = is_whole() ? 1 : parts_of(form.steps, pool_.hop);
    bill.add(piece::pool_step, 1, form.steps);
    bill.add(piece::pooled_code, 0, pool_.channels * (form.steps + answers * pool_.window));
    if (!is_whole())
      bill.add(piece::kept_word, 1,
               form.steps * pool_.channels * pool_.window / (pool_.channels % 4 == 0 ? 4 : 1));
    bill.add(piece::pool_answer, 0, answers * pool_.channels);
    bill_memory(pool_.state_bytes() + 3, 0, bill);
    // A recording's state is cleared before it and after it.
    if (is_whole()) bill.add(piece::cleared_byte, 0, 2 * bill.ram.lasting);
  }

  void bill_firmware(const Footprint& /*n*/, Bill& bill) const override {
    bill.constant_bytes += 700;
    bill.ram.lasting += 48 + 2 * pool_.state_bytes() + pool_.channels;
  }

 private:
  [[nodiscard]] bool is_whole() const { return pool_.window == 0; }
  [[nodiscard]] std::string_view word() const {
    return pool_.kind == TimePool::Kind::mean ? "mean" : "peak";
  }

  TimePool pool_;
};

}  // namespace

StagePointer pool_stage(const TimePool& pool) {
  return std::make_shared<PoolStage>(HostStage::Origin{{.section = {}, .hop = pool.hop}}, pool);
}

POLYCIRC_HOST_STAGE(pool, PoolStage)

}  // namespace polycirc::host
