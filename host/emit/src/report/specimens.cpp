#include <fmt/ranges.h>

#include "sections.hpp"
#include "support/text.hpp"
#include "text/source_text.hpp"

namespace polycirc::host {
namespace {

constexpr std::uint32_t most_channels = 8;
constexpr std::uint32_t picture_width = 300;
constexpr std::uint32_t lane_height = 40;

struct Specimen {
  Specimen(const Framing& shape, Row bytes)
      : framing(shape),
        row(bytes),
        samples(shape.is_windowed() ? shape.capacity
                                    : static_cast<std::uint32_t>(
                                          read_feature(row, row.size() - 4, FeatureType::u32))) {}

  /// The lowest and the highest code of a channel, among some samples.
  [[nodiscard]] std::pair<std::int64_t, std::int64_t> range(std::uint32_t channel,
                                                            std::size_t first,
                                                            std::size_t end) const {
    std::pair range = {highest(FeatureType::i16), lowest(FeatureType::i16)};
    for (std::size_t i = first; i < end; ++i) {
      const std::int64_t code =
          read_feature(row, 2 * (i * framing.channels + channel), FeatureType::i16);
      range = {std::min(range.first, code), std::max(range.second, code)};
    }
    return range;
  }

  const Framing& framing;
  Row row;
  std::uint32_t samples;
};

/// Where there are more samples than columns, each column is drawn from its lowest to its highest.
std::string trace(const Specimen& specimen, std::uint32_t channel,
                  std::pair<std::int64_t, std::int64_t> range) {
  const std::size_t columns = std::min(specimen.samples, picture_width);
  const auto height_of = [&](std::int64_t code) {
    return lane_height * channel + 2 +
           (range.second - code) * (lane_height - 4) /
               std::max<std::int64_t>(1, range.second - range.first);
  };
  std::string points;
  for (std::size_t column = 0; column < columns; ++column) {
    const auto [low, high] = specimen.range(channel, column * specimen.samples / columns,
                                            (column + 1) * specimen.samples / columns);
    const std::size_t x = column * picture_width / std::max<std::size_t>(1, columns - 1);
    points += fmt::format("{},{} ", x, height_of(low));
    if (high != low) points += fmt::format("{},{} ", x, height_of(high));
  }
  return points;
}

}  // namespace

std::string specimen_section(const Model& model, std::span<const std::vector<std::uint8_t>> rows) {
  const Framing framing = framing_of(model).value();
  const std::uint32_t channels = std::min(framing.channels, most_channels);
  std::vector ranges(channels, std::pair{highest(FeatureType::i16), lowest(FeatureType::i16)});
  for (const Row row : rows) {
    for (std::uint32_t c = 0; c < channels && !row.empty(); ++c) {
      const Specimen specimen(framing, row);
      const auto [low, high] = specimen.range(c, 0, specimen.samples);
      ranges[c] = {std::min(ranges[c].first, low), std::max(ranges[c].second, high)};
    }
  }

  text::Lines html;
  html.add(R"(<div class="pictures signals">)");
  for (std::uint32_t label = 0; label < rows.size(); ++label) {
    if (rows[label].empty()) continue;
    const std::string name =
        model.task() == Task::anomaly ? "normal" : html_text(model.class_name(label));
    const Specimen specimen(framing, rows[label]);
    html.add(R"(<figure><svg viewBox="0 0 {} {}" role="img" aria-label="An example of {}">)",
             picture_width, lane_height * channels, name);
    for (std::uint32_t c = 0; c < channels; ++c) {
      html.add(R"(<polyline points="{}"/><text x="2" y="{}">{}</text>)",
               trace(specimen, c, ranges[c]), lane_height * c + 11,
               html_text(model.feature_name(c)));
    }
    html.add("</svg><figcaption>{} ({})</figcaption></figure>", name,
             counted(specimen.samples, "sample"));
  }
  return html.text() + "</div>";
}

std::string wrong_picture_section(std::span<const WrongPicture> pictures) {
  text::Lines html;
  html.add(R"(<div class="pictures">)");
  for (const auto& [png, label, answer, place] : pictures) {
    html.add(
        R"(<figure><img src="data:image/png,%{0:02X}" alt="{1}" title="{1}"><figcaption>{2}, taken for {3}</figcaption></figure>)",
        fmt::join(bytes_of(png), "%"), html_text(place), html_text(label), html_text(answer));
  }
  return html.text() + "</div>";
}

}  // namespace polycirc::host
