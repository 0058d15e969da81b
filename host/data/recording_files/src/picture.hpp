#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include "polycirc/image/feature.hpp"

namespace polycirc::host {

/// The bytes of a PNG or JPEG file. It is taken upright, as a viewer shows it.
class Picture {
 public:
  /// `place` is for messages. It reads only the header.
  Picture(std::string bytes, std::string place);

  /// With one channel or three.
  [[nodiscard]] ImageShape shape() const;
  /// Stretched to a shape of one channel or three. What is transparent becomes white.
  [[nodiscard]] std::vector<std::uint8_t> pixels(ImageShape wanted) const;

 private:
  [[nodiscard]] bool lies_on_its_side() const { return orientation_ >= 5; }
  [[noreturn]] void refuse() const;

  std::string bytes_;
  std::string place_;
  ImageShape stored_;
  /// As Exif numbers them, from 1 to 8.
  unsigned orientation_ = 1;
};

}  // namespace polycirc::host
