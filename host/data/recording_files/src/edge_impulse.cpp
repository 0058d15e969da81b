#include "label_track.hpp"

#include <cmath>
#include <nlohmann/json.hpp>
#include <sstream>

#include "../../src/text_lines.hpp"
#include "data/column.hpp"
#include "parts.hpp"
#include "support/error.hpp"
#include "support/text.hpp"

namespace polycirc::host {
namespace {

using nlohmann::json;

/// A tree of values takes several times this.
constexpr std::size_t most_json_bytes = std::size_t{256} << 20;

/// One value, or one on each line.
std::vector<json> parse_json(InputStream& in) try {
  in.peek_all(most_json_bytes);
  std::stringstream text;
  TextLines lines(in);
  for (Line line; lines.next(line);) text << line.text << '\n';
  std::vector<json> values;
  do {
    text >> values.emplace_back() >> std::ws;
  } while (!text.eof());
  return values;
} catch (const json::exception& error) {
  const std::string_view reason = error.what();
  throw InputError("{} is not valid JSON: {}. Export it again.", in.name(),
                   printable(reason.substr(reason.find(' ') + 1, 200)));
}

/// Null if there is none.
const json& member(const json& object, const char* key) {
  static const json none;
  const auto found = object.find(key);
  return found == object.end() ? none : *found;
}

std::string text_member(const json& object, const char* key) {
  const json& value = member(object, key);
  return value.is_string() ? value.get<std::string>() : "";
}

}  // namespace

Recordings read_edge_impulse(InputStream& in) {
  const std::vector<json> documents = parse_json(in);
  const json& file = documents[0];
  const json& payload = file.contains("payload") ? member(file, "payload") : file;
  const json& sensors = member(payload, "sensors");
  const json& samples = member(payload, "values");
  if (!sensors.is_array() || !samples.is_array() || documents.size() > 1) {
    throw InputError(
        "{} lacks the 'sensors' and 'values' of an Edge Impulse recording. Save it as CSV.",
        in.name());
  }
  check_size(in.name(), sensors.size(), samples.size());
  Recordings result{in.name(), {}, {}};
  for (const json& sensor : sensors) {
    const std::string name = text_member(sensor, "name");
    if (std::ranges::count(result.channels, name) != 0)
      throw InputError("{}: two sensors are called {}. Rename one.", in.name(), in_quotes(name));
    result.channels.push_back(name.empty() ? positional_name(result.channels.size()) : name);
    result.units.push_back(stated_unit(text_member(sensor, "units")));
  }
  if (const json& interval = member(payload, "interval_ms"); interval.is_number()) {
    const double rate_hz = 1000 / interval.get<double>();
    if (rate_hz > 0 && std::isfinite(rate_hz)) result.layout.rate_hz = rate_hz;
  }

  std::vector<double> values;
  values.reserve(samples.size());
  for (const json& sample : samples) {
    // With one sensor a sample may be a bare number, over which the loop runs once.
    if (sample.size() != sensors.size() || sample.is_object()) {
      throw InputError("{}: sample {} has {}, but there are {}. Export it again.", in.name(),
                       values.size() / sensors.size() + 1, counted(sample.size(), "value"),
                       counted(sensors.size(), "sensor"));
    }
    for (const json& value : sample)
      values.push_back(value.is_number() ? value.get<double>() : std::nan(""));
  }
  if (!values.empty()) add_case(result, std::move(values), in.name());
  return result;
}

void ListedLabels::read_list(const Path& folder) {
  std::error_code unreadable;
  if (!folders_.insert(folder).second || !exists(folder / "info.labels", unreadable)) return;
  InputStream in((folder / "info.labels").string());
  const auto add = [&](const json& file) {
    const json& label = member(file, "label");
    Entry entry{text_member(label, "label")};
    for (const json& span : member(label, "labels")) {
      const json& start = member(span, "startIndex");
      const json& end = member(span, "endIndex");
      if (!start.is_number() || !end.is_number() || start > end)
        throw InputError("{}: a label lacks its start or its end. Export it again.", in.name());
      entry.spans.push_back(
          {start.get<double>(), end.get<double>(), text_member(span, "label"), in.name()});
    }
    // A list nearer to the file is read first, and wins.
    entries_.emplace((folder / text_member(file, "path")).lexically_normal(), std::move(entry));
  };
  // A long list has a line for each file.
  for (const json& value : parse_json(in)) {
    for (const json& file : member(value, "files")) add(file);
    if (text_member(value, "__key") == "files") add(member(value, "__item"));
  }
}

const ListedLabels::Entry* ListedLabels::find(const Path& file) {
  const Path path = absolute(file).lexically_normal();
  Path folder = path;
  for (int level = 0; level < 3; ++level) read_list(folder = folder.parent_path());
  const auto found = entries_.find(path);
  return found == entries_.end() ? nullptr : &found->second;
}

std::vector<LabelSpan> in_seconds(std::vector<LabelSpan> spans, std::size_t samples,
                                  double rate_hz) {
  const double last = std::ranges::max(spans, {}, &LabelSpan::end).end;
  const auto count = static_cast<double>(samples);
  const double unit =
      std::abs(last - count) <= std::abs(last * rate_hz / 1000 - count) ? 1 / rate_hz : 1e-3;
  for (LabelSpan& span : spans) {
    span.start *= unit;
    span.end = (span.end + 1) * unit;
  }
  return spans;
}

}  // namespace polycirc::host
