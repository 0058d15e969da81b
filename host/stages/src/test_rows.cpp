#include "stages/test_rows.hpp"

#include <algorithm>
#include <array>
#include <map>
#include <set>

#include "polycirc/stages/ranges.hpp"

namespace polycirc::hw {

namespace {

/// Each code in turn is put beside the threshold of one of its channel's planes.
std::vector<std::uint8_t> probing_image(const PlaneEncoder& image, Random& random) {
  std::vector<std::uint8_t> row(image.row_bytes());
  for (std::uint8_t& byte : row) byte = static_cast<std::uint8_t>(random.next());
  const std::uint32_t pixels = image.width * image.height;
  for (std::uint32_t i = 0; i < pixels * image.channels; ++i) {
    const EncodedBit bit =
        image.bit(random.below(static_cast<std::uint32_t>(image.planes.size())) * pixels +
                  i / image.channels);
    const std::int64_t wanted = bit.threshold + random.below(2);
    const auto code_at = [&](std::uint32_t at) { return read_feature(row, at, bit.type); };
    const auto set = [&](std::uint32_t at, std::int64_t code) {
      if (code >= lowest(bit.type) && code <= highest(bit.type))
        write_feature(row, at, bit.type, code);
    };
    if (bit.minus > bit.position) {
      set(bit.minus.value(), code_at(bit.position) - wanted);
    } else if (random.below(4) != 0) {
      set(bit.position, wanted + (bit.minus ? code_at(*bit.minus) : 0));
    }
  }
  return row;
}

/// Most rows are brought within their ranges, but for one code at an end of its own, or just past.
void probe_ranges(const Ranges& ranges, std::span<std::uint8_t> row, Random& random) {
  if (ranges.watches.empty() || random.below(4) == 0) return;
  const std::size_t chosen = random.below(static_cast<std::uint32_t>(ranges.watches.size()));
  for (std::size_t i = 0; i < ranges.watches.size(); ++i) {
    const Watch& watch = ranges.watches[i];
    const auto [low, high] = watch.range(ranges.extremes[i]);
    const std::array<std::int64_t, 4> edges = {low - std::int64_t{1}, low, high,
                                               high + std::int64_t{1}};
    const std::int64_t code = i == chosen ? edges.at(random.below(edges.size()))
                                          : std::clamp(watch.code_in(row), low, high);
    write_feature(row, watch.position, watch.type,
                  std::clamp(code + lowest(watch.type), lowest(watch.type), highest(watch.type)));
  }
}

}  // namespace

std::vector<std::uint8_t> probing_row(const Encoder& encoder, Random& random) {
  if (const auto image = encoder.planes()) return probing_image(*image, random);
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

std::vector<std::uint8_t> sweeping_rows(const Encoder& encoder, Random& random) {
  if (encoder.planes()) return probing_row(encoder, random);
  std::map<std::pair<std::uint32_t, FeatureType>, std::set<std::int64_t>> features;
  std::size_t count = 0;
  for (std::uint32_t i = 0; i < encoder.bit_count(); ++i) {
    const EncodedBit bit = encoder.bit(i);
    const std::int64_t low = lowest(bit.type);
    const std::int64_t flipped =
        ((bit.threshold - low) ^ (std::int64_t{1} << random.below(8 * size_bytes(bit.type)))) + low;
    std::set<std::int64_t>& codes = features[{bit.position, bit.type}];
    codes.insert({low, highest(bit.type), bit.threshold,
                  std::min(bit.threshold + 1, highest(bit.type)), flipped});
    if (bit.comparison == Comparison::equal) codes.insert(std::max(bit.threshold - 1, low));
    count = std::max(count, codes.size());
  }

  std::vector<std::uint8_t> rows(count * encoder.row_bytes());
  for (std::uint8_t& byte : rows) byte = static_cast<std::uint8_t>(random.next());
  for (const auto& [feature, wanted] : features) {
    std::vector<std::int64_t> codes(wanted.begin(), wanted.end());
    for (std::size_t row = 0; row < count; ++row) {
      if (row % codes.size() == 0) random.shuffle(std::span(codes));
      write_feature(rows, row * encoder.row_bytes() + feature.first, feature.second,
                    codes[row % codes.size()]);
    }
  }
  return rows;
}

std::uint32_t random_label(const Model& model, Random& random) {
  return random.below(model.task() == Task::regress ? model.highest_score() + 1
                                                    : model.label_count());
}

std::vector<std::uint8_t> signal_rows(const Framing& framing, std::size_t count, Random& random) {
  const auto within = [&](unsigned bits) {
    return std::int64_t{random.below(2U << bits)} - (std::int64_t{1} << bits);
  };
  const std::size_t size = framing.row_bytes();
  std::vector<std::uint8_t> rows(count * size);
  for (std::size_t at = 0; at < rows.size(); at += size) {
    const std::span row = std::span(rows).subspan(at, size);
    const bool follows =
        at > 0 && framing.is_windowed() && framing.hop < framing.capacity && random.below(4) != 0;
    const std::size_t kept = follows ? framing.capacity - framing.hop : 0;
    std::copy_n(row.data() - kept * framing.sample_bytes(), kept * framing.sample_bytes(),
                row.data());
    for (std::size_t c = 0; c < framing.channels; ++c) {
      const std::int64_t level = within(10 + random.below(5));
      const unsigned strength = 6 + random.below(13);
      const unsigned smoothness = random.below(5);
      std::int64_t value = 0;
      for (std::size_t i = kept; i < framing.capacity; ++i) {
        value += (within(strength) - value) >> smoothness;
        write_feature(
            row, 2 * (i * framing.channels + c), FeatureType::i16,
            std::clamp(level + value, lowest(FeatureType::i16), highest(FeatureType::i16)));
      }
    }
    if (!framing.is_windowed())
      write_feature(row, size - 4, FeatureType::u32,
                    std::min(1 + random.below(framing.capacity * 5 / 4), framing.capacity));
  }
  return rows;
}

std::vector<std::uint8_t> random_row(const Model& model, Random& random) {
  const std::optional<Framing> framing = framing_of(model);
  if (framing) return signal_rows(*framing, 1, random);
  if (model.takes_lines()) {
    // A slope with noise on it, from faint to overwhelming.
    std::vector<std::uint8_t> picture = sloping_row(model, static_cast<int>(random.below(3)) - 1);
    const std::uint32_t reach = 2U << random.below(8);
    for (std::uint8_t& value : picture)
      value = static_cast<std::uint8_t>(value + random.below(reach));
    return picture;
  }
  std::vector<std::uint8_t> row = probing_row(model.encoder(), random);
  probe_ranges(Ranges::of(model), row, random);
  return row;
}

std::vector<std::uint8_t> sloping_row(const Model& model, int slope) {
  const bool has_samples = framing_of(model).has_value();
  const PlaneEncoder line{model.row_bytes() / (has_samples ? 2 : 1),
                          1,
                          1,
                          has_samples ? FeatureType::i16 : FeatureType::u8,
                          {}};
  const PlaneEncoder image = has_samples ? line : model.encoder().planes().value_or(line);
  const FeatureType type = image.type;
  std::vector<std::uint8_t> row(model.row_bytes());
  const std::int64_t steps = image.width + image.height;
  for (std::int64_t i = 0; i < std::ssize(row) / size_bytes(type); ++i) {
    const std::int64_t step = i / image.channels % image.width + i / image.channels / image.width;
    const std::int64_t rise = (highest(type) - lowest(type)) * step / steps;
    write_feature(row, static_cast<std::size_t>(i) * size_bytes(type), type,
                  slope > 0   ? lowest(type) + rise
                  : slope < 0 ? highest(type) - rise
                              : 0);
  }
  return row;
}

Row samples_in(const Framing& framing, Row row) {
  if (framing.is_windowed()) return row;
  const auto count = read_feature(row, row.size() - 4, FeatureType::u32);
  return row.first(framing.sample_bytes() *
                   static_cast<std::size_t>(std::clamp<std::int64_t>(count, 1, framing.capacity)));
}

}  // namespace polycirc::hw
