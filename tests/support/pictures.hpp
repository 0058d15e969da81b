#pragma once

#include <stb/stb_image_write.h>

#include "tests/support/checks.hpp"

namespace polycirc::test {

/// The bytes of a PNG or JPEG file, with as many channels as the pixels have.
inline std::string picture_file(const Bytes& pixels, int width, int height, bool as_jpeg = false) {
  const int channels = static_cast<int>(pixels.size()) / width / height;
  const auto append = [](void* file, void* bytes, int size) {
    static_cast<std::string*>(file)->append(static_cast<const char*>(bytes),
                                            static_cast<std::size_t>(size));
  };
  std::string file;
  REQUIRE((as_jpeg
               ? stbi_write_jpg_to_func(append, &file, width, height, channels, pixels.data(), 100)
               : stbi_write_png_to_func(append, &file, width, height, channels, pixels.data(),
                                        0)) != 0);
  return file;
}

}  // namespace polycirc::test
