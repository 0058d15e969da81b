#include <algorithm>
#include <cmath>

#include "../../src/text_lines.hpp"
#include "formats.hpp"
#include "parts.hpp"
#include "support/error.hpp"
#include "support/text.hpp"

// The format of aeon and sktime: tags that start with @, and then a case a line. Colons part its
// channels and its label, and commas a channel's samples.

namespace polycirc::host {
namespace {

std::vector<std::string_view> split_at(std::string_view text, char separator) {
  std::vector<std::string_view> parts;
  for (std::size_t start = 0; start <= text.size();) {
    const std::size_t end = std::min(text.find(separator, start), text.size());
    parts.push_back(trimmed(text.substr(start, end - start)));
    start = end + 1;
  }
  return parts;
}

struct TsHeader {
  bool has_labels = false;
  bool has_ended = false;

  void read(std::string_view line, const std::string& place) {
    std::string spaced(line);
    std::ranges::replace(spaced, '\t', ' ');
    std::vector<std::string_view> words = split_at(spaced, ' ');
    std::erase(words, "");
    const std::string tag = lower_case(words.at(0));
    const bool is_true = words.size() > 1 && lower_case(words[1]) == "true";
    if (!tag.starts_with('@'))
      throw InputError("{}: a case comes before the line @data. Add the file's header.", place);
    if (tag == "@timestamps" && is_true) {
      throw InputError(
          "{}: cases with timestamps are not read. Resample them to a steady rate, and save the "
          "values alone.",
          place);
    }
    has_labels = has_labels || (is_true && (tag == "@classlabel" || tag == "@targetlabel"));
    has_ended = tag == "@data";
  }
};

/// A channel that ends early is padded with NaN.
std::vector<double> interleave(std::span<const std::string_view> channels,
                               const std::string& place) {
  std::vector<double> values;
  for (std::size_t c = 0; c < channels.size(); ++c) {
    const std::vector<std::string_view> cells = split_at(channels[c], ',');
    check_size(place, channels.size(), cells.size());
    values.resize(std::max(values.size(), cells.size() * channels.size()), std::nan(""));
    for (std::size_t s = 0; s < cells.size(); ++s) {
      const std::optional<double> value = parse_number(cells[s]);
      if (!value && !is_missing(cells[s]))
        throw InputError("{}: {} is not a number. Correct it.", place, in_quotes(cells[s]));
      if (value) values[s * channels.size() + c] = *value;
    }
  }
  return values;
}

}  // namespace

bool is_ts(InputStream& in) {
  const std::string start = fmt::format("\n{}", lower_case(in.peek(1 << 16).substr(0, 1 << 16)));
  return start.find("\n@problemname") != std::string::npos;
}

Recordings read_ts(InputStream& in) {
  TextLines lines(in);
  Recordings cases{in.name(), {}, {}};
  TsHeader header;
  for (Line whole_line; lines.next(whole_line);) {
    const std::string place = fmt::format("{}, line {}", in.name(), whole_line.number);
    const std::string_view line = trimmed(whole_line.text);
    if (line.empty() || line.starts_with('#') || line.starts_with('%')) continue;
    if (!header.has_ended) {
      header.read(line, place);
      continue;
    }
    std::vector<std::string_view> channels = split_at(line, ':');
    if (header.has_labels) {
      const std::string_view label = channels.back();
      if (channels.size() == 1 || label.empty() || label.find(',') != std::string_view::npos)
        throw InputError("{}: the case has no label. Add one, after a colon.", place);
      add_label(cases.labels, "label", label);
      channels.pop_back();
    }
    check_size(place, channels.size(), 0);
    if (cases.all.empty()) cases.channels = positional_names(channels.size());
    if (channels.size() != cases.channels.size()) {
      throw InputError("{}: the case has {}, but the first has {}. Complete it.", place,
                       counted(channels.size(), "channel"), cases.channels.size());
    }
    add_case(cases, interleave(channels, place), place);
  }
  return cases;
}

}  // namespace polycirc::host
