#include "engine/image.hpp"

#include "polycirc/bits/crc32.hpp"

namespace polycirc::engine {

std::uint32_t SensorSettings::word() const {
  return rate_hz | shift << 16 | octaves() << 20 | (takes_recordings ? 1U << 24 : 0) |
         (rate_hz > 0 ? 1U << 25 : 0);
}

std::vector<std::uint8_t> Image::bytes() const {
  std::vector<std::uint8_t> all = {'P', 'C', 'E', '1'};
  const auto add = [&all](std::uint64_t word) {
    for (unsigned bit = 0; bit < 32; bit += 8)
      all.push_back(static_cast<std::uint8_t>(word >> bit));
  };
  add(sensor.word());
  add(memory_bytes() / 4 - 1);
  for (const std::vector<std::uint32_t>* const part : {&code, &data}) {
    add(part->size() - 1);
    for (const std::uint32_t word : *part) add(word);
  }
  add(crc32(all));
  return all;
}

}  // namespace polycirc::engine
