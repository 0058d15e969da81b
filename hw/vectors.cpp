#include "hw/vectors.hpp"

#include <algorithm>
#include <array>

namespace polycirc::hw {

std::vector<std::uint8_t> probing_row(const Encoder& encoder, Random& random) {
  std::vector<std::uint8_t> row(encoder.row_bytes());
  for (std::uint8_t& byte : row) byte = static_cast<std::uint8_t>(random.next());

  std::vector<std::uint32_t> bits_met(row.size());
  for (std::uint32_t i = 0; i < encoder.bit_count(); ++i) {
    const EncodedBit bit = encoder.bit(i);
    if (random.below(++bits_met[bit.position]) != 0) continue;  // an even chance for each
    const std::int64_t t = bit.threshold;
    const std::array codes = {
        t - 1, t, t, t + 1, t + 1, t + 1, lowest(bit.type), highest(bit.type)};
    const std::int64_t code = codes.at(random.below(codes.size()));
    write_feature(row, bit.position, bit.type,
                  std::clamp(code, lowest(bit.type), highest(bit.type)));
  }
  return row;
}

}  // namespace polycirc::hw
