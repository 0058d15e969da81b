#include <algorithm>
#include <cstring>

#include "batches.hpp"

namespace polycirc::host {
namespace {

void threshold_pixels(const std::uint8_t* __restrict pixels, std::size_t count,
                      std::uint8_t threshold, std::uint8_t* __restrict bits) {
  for (std::size_t i = 0; i < count; ++i) bits[i] = pixels[i] > threshold ? 1 : 0;
}

class ImageExamples : public ExampleSource {
 public:
  ImageExamples(Dataset& data, const FittedEncoder& encoder, const Noise& noise)
      : coding_(encoder.pixels.value_or(PixelCoding{.threshold_variants = {{}}})),
        noise_(noise),
        shape_(data.image_shape),
        size_(encoder.row_bytes()),
        pixels_(quantise(data, encoder.features).bytes),
        planes_(encoder.plane_encoder()) {
    data.features.clear();
    for (const std::vector<std::uint8_t>& levels : coding_.threshold_variants) {
      for (BitPlane& plane : plane_variants_.emplace_back(encoder.planes)) {
        const auto level = std::ranges::find(coding_.thresholds, plane.threshold);
        if (plane.contrast == Contrast::none && level != coding_.thresholds.end())
          plane.threshold = levels[static_cast<std::size_t>(level - coding_.thresholds.begin())];
      }
    }
  }

  void write(std::size_t row, Random& random, std::uint8_t* bits,
             std::vector<std::uint8_t>& image) const override {
    const std::uint8_t* const original = &pixels_[row * size_];
    if (noise_.shift_pixels > 0 && random.below(2) == 0) {
      shift(original, random, image);
    } else {
      image.assign(original, original + size_);
    }
    if (noise_.blot_pixels > 0 && random.below(2) == 0) blot(random, image);
    if (noise_.mirrors && random.below(2) == 0) mirror(image);

    const std::uint32_t variant = random.below(static_cast<std::uint32_t>(plane_variants_.size()));
    if (std::optional<PlaneEncoder> varied = planes_) {
      varied->planes = plane_variants_[variant];
      return varied->encode(image, {bits, varied->bit_count()});
    }
    for (const std::uint8_t threshold : coding_.threshold_variants[variant]) {
      threshold_pixels(image.data(), size_, threshold, bits);
      bits += size_;
    }
  }

  void prefetch(std::size_t row) const override { prefetch_bytes(&pixels_[row * size_], size_); }

 private:
  void shift(const std::uint8_t* original, Random& random, std::vector<std::uint8_t>& image) const {
    const auto reach = static_cast<std::ptrdiff_t>(noise_.shift_pixels);
    const std::ptrdiff_t right =
        (random.below(2 * noise_.shift_pixels + 1) - reach) * shape_.channels;
    const std::ptrdiff_t down = random.below(2 * noise_.shift_pixels + 1) - reach;
    const std::ptrdiff_t width = std::ptrdiff_t{shape_.width} * shape_.channels;
    const std::ptrdiff_t height = shape_.height;
    image.assign(size_, coding_.background);
    if (std::abs(right) >= width) return;
    for (std::ptrdiff_t y = std::max<std::ptrdiff_t>(0, down); y < std::min(height, height + down);
         ++y) {
      std::memcpy(image.data() + y * width + std::max<std::ptrdiff_t>(0, right),
                  original + (y - down) * width + std::max<std::ptrdiff_t>(0, -right),
                  static_cast<std::size_t>(width - std::abs(right)));
    }
  }

  void mirror(std::vector<std::uint8_t>& image) const {
    const std::size_t channels = shape_.channels;
    const std::size_t line_bytes = shape_.width * channels;
    for (std::size_t line = 0; line < size_; line += line_bytes) {
      std::uint8_t* right = &image[line + line_bytes - channels];
      for (std::uint8_t* left = &image[line]; left < right; left += channels, right -= channels)
        std::swap_ranges(left, left + channels, right);
    }
  }

  /// Paints a square of background somewhere.
  void blot(Random& random, std::vector<std::uint8_t>& image) const {
    const std::uint32_t side = noise_.blot_pixels;
    const std::size_t left = random.below(shape_.width - side + 1);
    const std::size_t top = random.below(shape_.height - side + 1);
    for (std::size_t y = top; y < top + side; ++y)
      std::fill_n(&image[(y * shape_.width + left) * shape_.channels], side * shape_.channels,
                  coding_.background);
  }

  /// A spectrogram has none of its own, and gets no noise.
  PixelCoding coding_;
  Noise noise_;
  ImageShape shape_;
  std::size_t size_;
  std::vector<std::uint8_t> pixels_;
  std::optional<PlaneEncoder> planes_;
  std::vector<std::vector<BitPlane>> plane_variants_;
};

}  // namespace

std::unique_ptr<ExampleSource> image_examples(Dataset& data, const FittedEncoder& encoder,
                                              const Noise& noise) {
  return std::make_unique<ImageExamples>(data, encoder, noise);
}

}  // namespace polycirc::host
