#include <cmath>
#include <nlohmann/json.hpp>

#include "../../src/text_lines.hpp"
#include "formats.hpp"
#include "parts.hpp"
#include "support/error.hpp"
#include "support/text.hpp"

namespace polycirc::host {
namespace {

using nlohmann::json;

json parse_json(InputStream& in) {
  constexpr std::size_t max_bytes = std::size_t{256} << 20;  // its tree takes several times that
  in.peek_all(max_bytes);
  std::string text;
  TextLines lines(in);
  for (Line line; lines.next(line);) text.append(line.text) += '\n';
  try {
    return json::parse(text);
  } catch (const json::exception& error) {
    const std::string_view reason = error.what();
    throw InputError("{} is not valid JSON: {}. Export it again.", in.name(),
                     printable(reason.substr(reason.find(' ') + 1, 200)));
  }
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
  const json file = parse_json(in);
  const json& payload = file.contains("payload") ? member(file, "payload") : file;
  const json& sensors = member(payload, "sensors");
  const json& samples = member(payload, "values");
  if (!sensors.is_array() || !samples.is_array()) {
    throw InputError(
        "{} lacks the 'sensors' and 'values' of an Edge Impulse recording. Move it away, or save "
        "it "
        "as CSV.",
        in.name());
  }
  check_size(in.name(), sensors.size(), samples.size());
  Recordings result{in.name(), {}, {}};
  for (const json& sensor : sensors) {
    const std::string name = text_member(sensor, "name");
    if (std::ranges::count(result.channels, name) != 0)
      throw InputError("{}: two sensors are called {}. Rename one.", in.name(), in_quotes(name));
    result.channels.push_back(name.empty() ? positional_name(result.channels.size()) : name);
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
  add_case(result, std::move(values), in.name());
  return result;
}

std::map<Path, std::string> read_info_labels(const Path& folder) {
  std::map<Path, std::string> labels;
  std::error_code unreadable;
  if (!std::filesystem::exists(folder / "info.labels", unreadable)) return labels;
  InputStream in((folder / "info.labels").string());
  const json list = parse_json(in);
  for (const json& file : member(list, "files"))
    labels[folder / text_member(file, "path")] = text_member(member(file, "label"), "label");
  return labels;
}

}  // namespace polycirc::host
