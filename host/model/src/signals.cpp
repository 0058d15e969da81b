#include "model/signals.hpp"

#include <cstring>

#include "model/strengths.hpp"
#include "stages/description.hpp"
#include "support/interrupt.hpp"
#include "support/progress.hpp"
#include "support/text.hpp"
#include "text/description.hpp"

namespace polycirc::host {
namespace {

std::optional<Labels> by_window(const std::optional<Labels>& labels,
                                std::span<const Window> windows) {
  if (!labels) return labels;
  return labels->select(mapped(windows, &Window::recording));
}

/// Where a log gives each sample a number, a window has that of its last.
std::optional<Labels> labels_by_window(const Recordings& recordings,
                                       std::span<const Window> windows) {
  std::optional<Labels> labels = by_window(recordings.labels, windows);
  for (std::size_t w = 0; w < windows.size() && labels; ++w) {
    const auto [recording, first, length] = windows[w];
    const std::vector<double>& targets = recordings.all[recording].targets;
    if (!targets.empty())
      labels->rows[w] = labels->names.add(fmt::format("{}", targets[first + length - 1]));
  }
  return labels;
}

}  // namespace

std::vector<Feature> channels_of(const Model& model) {
  return list_of(model.feature_count(), [&](std::uint32_t c) { return model.feature(c); });
}

std::vector<std::vector<std::int16_t>> code_recordings(const Recordings& recordings,
                                                       std::span<const Feature> channels) {
  std::vector<std::vector<std::int16_t>> all;
  std::vector<std::size_t> clipped(channels.size());
  std::size_t samples = 0;
  for (const Recording& recording : recordings.all) {
    throw_if_interrupted();
    std::vector<std::int16_t>& codes = all.emplace_back(recording.values.size());
    for (std::size_t i = 0; i < codes.size(); ++samples) {
      for (std::size_t c = 0; c < channels.size(); ++c, ++i) {
        const std::int64_t code = code_of(channels[c], recording.values[i]);
        codes[i] = static_cast<std::int16_t>(code);
        if (code == channels[c].lowest_code() || code == channels[c].highest_code()) ++clipped[c];
      }
    }
  }
  const auto worst = std::ranges::max_element(clipped);
  if (10 * *worst > samples) {
    warn(fmt::format(
        "{}: {} of {} lie at or beyond the ends of the model's range. Check that its units are "
        "those of training.",
        recordings.source, counted(*worst, "value"),
        in_quotes(recordings.channels[static_cast<std::size_t>(worst - clipped.begin())])));
  }
  return all;
}

void write_row(const Framing& framing, std::span<const std::int16_t> samples,
               std::span<std::uint8_t> row) {
  const std::size_t count =
      std::min<std::size_t>(samples.size() / framing.channels, framing.capacity);
  const std::size_t size = count * framing.sample_bytes();
  std::memcpy(row.data(), samples.data(), size);
  if (framing.is_windowed()) return;
  std::ranges::fill(row.subspan(size), 0);
  write_feature(row, row.size() - 4, FeatureType::u32, static_cast<std::int64_t>(count));
}

std::vector<Window> windows_of(const Framing& framing, const Recordings& recordings,
                               std::optional<std::size_t> most) {
  std::vector<Window> windows =
      cut_windows(recordings, framing.is_windowed() ? framing.capacity : 0, framing.hop);
  windows.resize(std::min(windows.size(), most.value_or(windows.size())));
  const auto is_long = [&](const Window& window) { return window.length > framing.capacity; };
  if (const auto first = std::ranges::find_if(windows, is_long); first != windows.end()) {
    warn(fmt::format("{} has {}, and the model reads only the first {} ({}).",
                     recordings.all[first->recording].place, counted(first->length, "sample"),
                     with_commas(framing.capacity),
                     counted(static_cast<std::size_t>(std::ranges::count_if(windows, is_long)),
                             "such recording")));
  }
  return windows;
}

Dataset describe_windows(const Recordings& recordings, std::span<const Window> windows) {
  Dataset data;
  data.source = recordings.source;
  data.rows = windows.size();
  data.labels = labels_by_window(recordings, windows);
  data.groups = by_window(recordings.groups, windows);
  return data;
}

Examples code_examples(const Model& model, const Recordings& recordings,
                       std::span<const Window> windows, LabelUse use) {
  const Framing framing = framing_of(model).value();
  const std::vector<std::vector<std::int16_t>> codes =
      code_recordings(recordings, channels_of(model));

  Examples examples{{.bytes = {}, .row_bytes = model.row_bytes()}, {}};
  Rows& rows = examples.rows;
  if (framing.is_windowed()) {
    std::vector<std::size_t> starts;
    for (const std::vector<std::int16_t>& samples : codes) {
      const auto* const first = reinterpret_cast<const std::uint8_t*>(samples.data());
      starts.push_back(rows.bytes.size());
      rows.bytes.insert(rows.bytes.end(), first, first + 2 * samples.size());
    }
    for (const Window& window : windows)
      rows.starts.push_back(starts[window.recording] +
                            std::size_t{window.first} * framing.sample_bytes());
  } else {
    rows.bytes.resize(windows.size() * rows.row_bytes);
    for (std::size_t w = 0; w < windows.size(); ++w)
      write_row(framing,
                std::span(codes[windows[w].recording])
                    .subspan(std::size_t{windows[w].first} * framing.channels,
                             std::size_t{windows[w].length} * framing.channels),
                std::span(rows.bytes).subspan(w * rows.row_bytes, rows.row_bytes));
  }
  const std::optional<Labels> labels = labels_by_window(recordings, windows);
  code_labels(
      model, labels, use, recordings.source,
      [&](std::size_t w) { return recordings.all[windows[w].recording].place; }, examples);
  Strengths(recordings, windows, classes_to_compare(model, windows.size(), labels, use))
      .compare_with(model, recordings.source);
  return examples;
}

RecordingLayout recording_layout(const Model& model) {
  RecordingLayout layout{.rate_hz = rate_hz(framing_of(model).value())};
  layout.clock_unit = parse_number(text::listed_names(model, clock_unit_tag, 1)[0]);
  const std::span<const std::uint8_t> section = model.section(recording_layout_tag);
  if (section.size() < 8) return layout;
  if (section[0] == 1 || section[0] == 2)
    layout.channel_axis = section[0] == 1 ? ChannelAxis::first : ChannelAxis::last;
  layout.group_column = text_of(section).substr(
      8, static_cast<std::size_t>(read_feature(section, 4, FeatureType::u32)));
  return layout;
}

std::vector<std::uint8_t> recording_layout_section(const RecordingLayout& layout) {
  std::vector<std::uint8_t> bytes(8 + layout.group_column.size());
  if (layout.channel_axis) bytes[0] = layout.channel_axis == ChannelAxis::first ? 1 : 2;
  write_feature(bytes, 4, FeatureType::u32, std::ssize(layout.group_column));
  std::ranges::copy(bytes_of(layout.group_column), bytes.begin() + 8);
  return bytes;
}

}  // namespace polycirc::host
