#include "data/recording_files.hpp"

#include <numeric>

#include "../../src/array_file.hpp"
#include "../../src/column_plan.hpp"
#include "folder_files.hpp"
#include "formats.hpp"
#include "parts.hpp"
#include "support/error.hpp"
#include "support/text.hpp"

namespace polycirc::host {
namespace {

enum class RecordingFormat : std::uint8_t { log, wav, edge_impulse, ts, npy, npz };

std::optional<RecordingFormat> format_by_name(const Path& path) {
  const std::string kind = extension_of(path);
  if (kind == ".wav") return RecordingFormat::wav;
  if (kind == ".json") return RecordingFormat::edge_impulse;
  if (kind == ".ts") return RecordingFormat::ts;
  if (kind == ".npz") return RecordingFormat::npz;
  return std::nullopt;
}

RecordingFormat format_by_content(InputStream& in) {
  if (is_array_file(in)) return RecordingFormat::npy;
  if (in.peek(4).starts_with("RIFF"))
    throw InputError("{} seems to be sound. Save it as a file whose name ends in .wav.", in.name());
  if (in.peek(1).starts_with('{')) return RecordingFormat::edge_impulse;
  return is_ts(in) ? RecordingFormat::ts : RecordingFormat::log;
}

void refuse_idle_flags(const DataRequest& data, RecordingFormat format, const std::string& source) {
  if (format != RecordingFormat::log &&
      !(data.label.empty() && data.group.empty() && data.keep.empty()))
    throw InputError(
        "{} has only channels, and no other columns. Leave out --label, --group and --keep.",
        source);
  if (format != RecordingFormat::npy && format != RecordingFormat::npz && !data.labels_path.empty())
    throw InputError("--labels is for IDX and NumPy files. Leave it out for {}.", source);
}

void drop_ignored(Recordings& file, std::span<const std::string> ignored) {
  if (ignored.empty()) return;
  std::vector<std::size_t> kept(file.channels.size());
  std::iota(kept.begin(), kept.end(), 0);
  for (const std::string& name : ignored) {
    const std::size_t count = file.channels.size();
    const std::size_t index =
        find_name(file.channels, name).value_or(parse_index(name).value_or(count));
    if (index >= count) {
      throw InputError("--ignore: {} has no channel {}. Give a number from 1 to {}, or a name: {}",
                       file.source, in_quotes(name), count, some_names(file.channels));
    }
    std::erase(kept, index);
  }
  if (kept.empty()) throw InputError("--ignore leaves {} no channel. Keep one.", file.source);
  keep_channels(file, kept);
}

}  // namespace

std::string extension_of(const Path& path) {
  const Path name = lower_case(path.filename().string());
  return (name.extension() == ".gz" ? name.stem() : name).extension().string();
}

Recordings read_recording_file(const RecordingRequest& request, bool is_in_folder) {
  const std::string& path = request.data.path;
  InputStream in(path);
  const std::optional<RecordingFormat> named = format_by_name(path);
  const RecordingFormat format = named ? *named : format_by_content(in);
  refuse_idle_flags(request.data, format, in.name());
  const bool is_labelled_by_path =
      is_in_folder || (path != "-" && (request.label_name == labels_from_paths ||
                                       (!request.windowed && request.channels.empty())));
  Recordings file;
  switch (format) {
    case RecordingFormat::log: file = read_log(in, request, is_labelled_by_path); break;
    case RecordingFormat::wav: file = read_wav(path); break;
    case RecordingFormat::edge_impulse: file = read_edge_impulse(in); break;
    case RecordingFormat::ts: file = read_ts(in); break;
    case RecordingFormat::npy: file = read_npy_cases(in, request); break;
    case RecordingFormat::npz: file = read_npz_cases(request); break;
  }
  if (file.all.empty()) throw InputError("{} has no complete sample. Check the file.", file.source);
  if (request.needs_labels && !file.labels && (format == RecordingFormat::ts || path == "-"))
    throw InputError("{} has no labels. Use a file that has them.", file.source);
  if (format != RecordingFormat::log) drop_ignored(file, request.data.ignore);
  check_size(file.source, file.channels.size(), 0);
  const bool has_model = !request.channels.empty();
  if (has_model) match_channels(file, request.channels, "the model");
  if (file.layout.rate_hz && request.layout.rate_hz) {
    check_rate(file.source, *file.layout.rate_hz, has_model ? "the model" : "--rate",
               *request.layout.rate_hz);
  }
  return file;
}

bool holds_recordings(const RecordingRequest& request) {
  return request.windowed || request.layout.channel_axis || !request.channels.empty() ||
         (is_folder(request.data.path) && !is_mostly_pictures(request.data.path)) ||
         format_by_name(request.data.path);
}

Recordings load_recordings(const RecordingRequest& request) {
  const std::string& path = request.data.path;
  Recordings result = is_folder(path) ? read_folder(request) : read_recording_file(request, false);
  if (request.needs_labels && !result.labels) label_lone_file(result, path);
  if (request.layout.rate_hz) result.layout.rate_hz = request.layout.rate_hz;
  return result;
}

}  // namespace polycirc::host
