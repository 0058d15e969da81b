#include "image_tools.hpp"

#include <initializer_list>

namespace polycirc::host {

std::string to_uf2(std::string_view image, std::uint32_t origin, std::uint32_t family) {
  constexpr std::uint32_t block_bytes = 512;
  constexpr std::uint32_t payload_bytes = 256;  // the only size that the RP2040 takes
  constexpr std::uint32_t has_family = 0x2000;
  const auto blocks =
      static_cast<std::uint32_t>((image.size() + payload_bytes - 1) / payload_bytes);

  std::string file;
  const auto put = [&file](std::initializer_list<std::uint32_t> words) {
    for (const std::uint32_t word : words) {
      for (int shift = 0; shift < 32; shift += 8) file += static_cast<char>(word >> shift);
    }
  };
  for (std::uint32_t block = 0; block < blocks; ++block) {
    const std::uint32_t offset = block * payload_bytes;
    put({0x0A324655, 0x9E5D5157, has_family, origin + offset, payload_bytes, block, blocks,
         family});
    file += image.substr(offset, payload_bytes);
    file.resize(std::size_t{block + 1} * block_bytes - 4);
    put({0x0AB16F30});
  }
  return file;
}

}  // namespace polycirc::host
