#include "encoder.hpp"
#include "stages/engine_source.hpp"

namespace polycirc::host {

void EncoderStage::write_engine(EngineSource& source) const {
  const FeatureType type = source.codes.are_words ? FeatureType::i32 : FeatureType::u8;
  std::vector<EngineSource::Interval> intervals;
  if (source.model == nullptr) intervals.resize(source.n.bits(), {.type = type});
  for (std::uint32_t i = 0; source.model != nullptr && i < source.model->encoder().bit_count();
       ++i) {
    const EncodedBit bit = source.model->encoder().bit(i);
    const bool is_equal = bit.comparison == Comparison::equal;
    intervals.push_back({bit.position, bit.type, is_equal ? bit.threshold : bit.threshold + 1,
                         is_equal ? bit.threshold : highest(bit.type)});
  }
  // A table's pin is a half, with a sign.
  if (intervals.size() > 0x8000)
    throw InputError(
        "the engine has room for 32,768 comparisons. Train with --fit and an FPGA board.");
  engine::Register bit(source.p, source.bits = source.p.state(intervals.size()));
  source.check_each(intervals, [&](engine::Register& outside) {
    outside ^= 1;
    source.p.store(engine::byte(bit), outside);
    bit += 1;
  });
}

}  // namespace polycirc::host
