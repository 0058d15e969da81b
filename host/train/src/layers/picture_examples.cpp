#include "picture_examples.hpp"

#include "polycirc/stages/heads.hpp"
#include "text/description.hpp"

namespace polycirc::host {

void PictureExamples::write(std::uint32_t example, const PictureChange& change,
                            std::vector<std::uint8_t>& codes) const {
  codes.resize(rows_.row_bytes);
  change.apply({lines_.width, lines_.height, lines_.channels}, rows_.view()[example], codes,
               /*by_columns=*/true);
  lines_.code(codes, codes);
}

void PictureExamples::write(std::uint32_t example, std::vector<std::uint8_t>& codes) const {
  write(example, {}, codes);
}

void PictureExamples::write_altered(std::uint32_t example,
                                    std::span<const std::uint32_t> /*others*/, Random& random,
                                    std::vector<std::uint8_t>& codes) const {
  const auto within = [&](unsigned reach) {
    return static_cast<int>(random.below(2 * reach + 1)) - static_cast<int>(reach);
  };
  // Each is the sum of two draws, so that most changes of light are slight.
  const auto slight = [&](unsigned reach) {
    const int first = within(reach / 2);
    return first + within(reach / 2);
  };
  write(example,
        {.right = within(job_.options.shift),
         .down = within(job_.options.shift),
         .is_mirrored = job_.options.mirror && random.below(2) == 0,
         .gain_percent = 100 + slight(20),
         .contrast_percent = 100 + slight(20)},
        codes);
  if (hides_parts_ && random.below(10) < 7) hide_part(random, codes);
}

/// A rectangle of up to seven tenths of each side takes the colour of one pixel.
void PictureExamples::hide_part(Random& random, std::span<std::uint8_t> codes) const {
  const std::uint32_t width = 1 + random.below(lines_.width * 7 / 10);
  const std::uint32_t height = 1 + random.below(lines_.height * 7 / 10);
  const std::uint32_t left = random.below(lines_.width - width + 1);
  const std::uint32_t top = random.below(lines_.height - height + 1);
  const std::size_t channels = lines_.channels;
  const std::size_t source = random.below(lines_.width * lines_.height) * channels;
  for (std::size_t x = left; x < left + width; ++x) {
    for (std::size_t y = top; y < top + height; ++y) {
      for (std::size_t c = 0; c < channels; ++c)
        codes[(x * lines_.height + y) * channels + c] = codes[source + c];
    }
  }
}

void PictureExamples::write_row(std::uint32_t example, std::span<std::uint8_t> row) const {
  std::ranges::copy(rows_.view()[example], row.begin());
}

StoredModel PictureExamples::model_with(std::vector<ModelSection> stages,
                                        const Model& tables) const {
  stages.insert(stages.begin(), {PictureLines::tag, head_bytes(lines_)});
  std::ranges::copy(sections_beside_tables(tables), std::back_inserter(stages));
  std::vector<Feature> features;
  std::vector<std::string_view> names;
  for (const NamedFeature& feature : job_.encoder.features) {
    features.push_back(feature.coding);
    names.emplace_back(feature.name);
  }
  const std::vector<std::string_view> classes(job_.classes.begin(), job_.classes.end());
  const std::vector<EncodedBit> bits = text::encoded_bits(tables);
  ModelContents contents = tables_of(tables, bits, stages);
  contents.features = features;
  contents.image_shape = job_.shape.image;
  contents.column_names = names;
  contents.label_name = tables.label_name();
  contents.class_names = classes;
  contents.dropped_columns = job_.encoder.dropped_columns;
  return StoredModel(contents);
}

}  // namespace polycirc::host
