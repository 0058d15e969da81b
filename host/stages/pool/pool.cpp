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
        {"pool", fmt::format("the {} of each over {}", word(),
                             pool_.is_picture() ? "the picture"
                             : is_whole()       ? "the recording"
                                                : fmt::format("the last {}", pool_.window))});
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
                                    .flag("picture", pool_.is_picture())
                                    .set("WIDTH", pool_.width)
                                    .set("PIXELS", pixels())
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
    const bool is_picture = pool_.is_picture();
    bill.add(piece::pool_step, 1, is_picture ? pool_.height : form.steps);
    bill.add(piece::pooled_code, 0,
             pool_.channels * (is_picture ? pixels() : form.steps + answers * pool_.window));
    if (!is_whole())
      bill.add(piece::kept_word, 1,
               form.steps * pool_.channels * pool_.window / (pool_.channels % 4 == 0 ? 4 : 1));
    bill.add(piece::pool_answer, 0, answers * pool_.channels);
    bill_memory(pool_.state_bytes() + 3, 0, bill);
    // A recording's state is cleared before it and after it.
    if (is_whole() && !is_picture) bill.add(piece::cleared_byte, 0, 2 * bill.ram.lasting);
  }

  void write_engine(EngineSource& source) const override {
    is_whole() ? pool_whole(source) : pool_window(source);
  }

  void bill_firmware(const Footprint& /*n*/, Bill& bill) const override {
    bill.constant_bytes += 700;
    bill.ram.lasting += 48 + 2 * pool_.state_bytes() + pool_.channels;
  }

 private:
  [[nodiscard]] bool is_whole() const { return pool_.window == 0; }
  [[nodiscard]] std::uint64_t pixels() const { return std::uint64_t{pool_.width} * pool_.height; }
  [[nodiscard]] std::string_view word() const {
    return pool_.kind == TimePool::Kind::mean ? "mean" : "peak";
  }

  void join(engine::Register& total, const engine::Register& code) const {
    total = pool_.kind == TimePool::Kind::mean ? total + code : most(total, code);
  }

  /// For each channel in turn, from the total that `find_total` gives.
  void answer(EngineSource& source, engine::Operand count,
              const std::function<void(engine::Register&)>& find_total) const {
    engine::Register code(source.p, source.codes.at);
    source.p.walk(code, 1, pool_.channels, [&] {
      engine::Register total(source.p);
      find_total(total);
      total *= 1 << pool_.gain_bits;
      if (pool_.kind == TimePool::Kind::mean) divide(total, count);
      total = least(total, 255);
      source.p.store(engine::byte(code), total);
    });
  }

  void pool_whole(EngineSource& source) const {
    using engine::Register;
    engine::Program& p = source.p;
    const engine::Address kept = p.state(pool_.state_bytes());
    const std::uint32_t width = std::max(pool_.width, 1U);
    Register count(p);
    Register at(p);
    p.sometimes(std::max(pool_.height, 1U), [&] {
      count = engine::word(kept);
      count += width;
      p.store(engine::word(kept), count);
      Register input(p, source.replace_codes(pool_.channels, 255).at);
      p.repeat(width, [&] {
        at = kept + 4;
        p.walk(input, 1, pool_.channels, [&] {
          Register total(p, engine::word(at));
          join(total, Register(p, engine::byte(input)));
          p.store(engine::word(at), total);
          at += 4;
        });
      });
      pool_.is_picture() ? p.jump_if(count < pixels(), source.next) : p.jump(source.next);
    });
    if (!pool_.is_picture()) {
      source.slow_by(0);
      source.claim_ending();
      count = engine::word(kept);
      p.jump_if(count == 0, source.ending);
    }
    at = kept;
    answer(source, count, [&](Register& total) {
      at += 4;
      total = engine::word(at);
    });
  }

  /// The order of its inputs is no matter, so they lie in a ring.
  void pool_window(EngineSource& source) const {
    using engine::Register;
    engine::Program& p = source.p;
    const std::uint32_t frame_bytes = (pool_.channels + 3) / 4 * 4;
    const engine::Ring ring(p, frame_bytes, pool_.window);
    Register column(p);
    ring.find_oldest(column);
    ring.advance();
    copy(p, column, source.replace_codes(pool_.channels, 255).at, frame_bytes, true);
    source.every(pool_.window, pool_.hop);
    column = ring.first();
    answer(source, pool_.window, [&](Register& total) {
      Register at(p, column);
      total = 0;
      p.walk(at, frame_bytes, pool_.window, [&] { join(total, Register(p, engine::byte(at))); });
      column += 1;
    });
  }

  TimePool pool_;
};

}  // namespace

StagePointer pool_stage(const TimePool& pool) {
  const Stage stage{.section = {},
                    .output_bytes = pool.channels,
                    .state_bytes = pool.state_bytes(),
                    .hop = pool.hop};
  return std::make_shared<PoolStage>(HostStage::Origin{stage}, pool);
}

POLYCIRC_HOST_STAGE(pool, PoolStage)

}  // namespace polycirc::host
