#pragma once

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
  [[nodiscard]] bool has_16_bits() const { return has_16_bits_; }
  /// Stretched to a shape of one channel or three, with 8 or 16 bits to a value. What is
  /// transparent becomes white.
  template <class Value>
  [[nodiscard]] std::vector<Value> pixels(ImageShape wanted) const;

 private:
  [[nodiscard]] bool lies_on_its_side() const { return orientation_ >= 5; }
  [[noreturn]] void refuse() const;

  std::string bytes_;
  std::string place_;
  ImageShape stored_;
  /// As Exif numbers them, from 1 to 8.
  unsigned orientation_ = 1;
  bool has_16_bits_ = false;
};

}  // namespace polycirc::host
