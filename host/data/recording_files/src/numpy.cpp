#include <zip.h>

#include <array>
#include <memory>

#include "../../src/arrays.hpp"
#include "data/names.hpp"
#include "formats.hpp"
#include "parts.hpp"
#include "support/error.hpp"
#include "support/text.hpp"

namespace polycirc::host {
namespace {

ChannelAxis find_axis(const ArrayFile& file, const std::string& source,
                      const RecordingRequest& request) {
  if (request.layout.channel_axis) return *request.layout.channel_axis;
  const auto sizes = file.dimensions();
  const std::size_t wanted = request.channels.size();
  if (sizes.size() == 2 && wanted == 1) return ChannelAxis::first;
  if (sizes.size() == 3 && (sizes[1] == wanted) != (sizes[2] == wanted))
    return sizes[1] == wanted ? ChannelAxis::first : ChannelAxis::last;
  if (sizes.size() == 3 && wanted != 0 && sizes[1] != wanted) {
    throw InputError("{} has cases of {} by {} values, but the model has {}. Save those channels.",
                     source, sizes[1], sizes[2], counted(wanted, "channel"));
  }
  throw InputError(
      "{} does not say where its channels are. Add --channels first for (cases, channels, time), "
      "or --channels last for (cases, time, channels).",
      source);
}

/// Two dimensions are cases of one channel.
Recordings read_cases(ArrayFile& file, const std::string& source, const RecordingRequest& request) {
  const auto sizes = file.dimensions();
  if (sizes.size() < 2 || sizes.size() > 3 || file.holds_text()) {
    throw InputError("{} is not an array of cases. Save numbers, as (cases, channels, time).",
                     source);
  }
  const ChannelAxis axis = find_axis(file, source, request);
  const bool is_first = axis == ChannelAxis::first;
  const std::size_t channels = sizes.size() == 2 ? 1 : sizes[is_first ? 1 : 2];
  const std::size_t length = file.row_size() / channels;
  check_size(source, channels, file.rows() * length);
  Recordings cases{source, positional_names(channels), {}};
  cases.layout.channel_axis = axis;
  for (std::size_t r = 0; r < file.rows(); ++r) {
    const std::string_view row = file.next_row();
    std::vector<double> values(file.row_size());
    for (std::size_t i = 0; i < values.size(); ++i)
      values[i] = file.number(row, is_first ? i % channels * length + i / channels : i);
    add_case(cases, std::move(values), fmt::format("{}, case {}", source, r + 1));
  }
  file.check_end();
  return cases;
}

/// An .npz file: a zip archive of .npy files.
class Archive {
 public:
  explicit Archive(const std::string& path) : path_(path), zip_(nullptr, zip_discard) {
    Descriptor file = open_for_reading(path);
    zip_.reset(zip_fdopen(file.get(), 0, nullptr));
    if (!zip_) refuse();
    file.release();
    for (zip_int64_t i = 0; i < zip_get_num_entries(zip_.get(), 0); ++i) {
      const char* const name = zip_get_name(zip_.get(), static_cast<zip_uint64_t>(i), 0);
      names_.push_back(Path(name == nullptr ? "" : name).stem().string());
    }
  }

  [[nodiscard]] const std::vector<std::string>& names() const { return names_; }

  [[nodiscard]] std::optional<std::size_t> find(std::initializer_list<const char*> names) const {
    for (const char* name : names) {
      if (const auto index = find_name(names_, name)) return index;
    }
    return std::nullopt;
  }

  [[nodiscard]] InputStream open(std::size_t index) const {
    zip_stat_t stat{};
    const std::unique_ptr<zip_file_t, int (*)(zip_file_t*)> file(
        zip_fopen_index(zip_.get(), index, 0), zip_fclose);
    if (!file || zip_stat_index(zip_.get(), index, 0, &stat) != 0) refuse();
    check_size(path_, 1, stat.size / sizeof(double));
    // Memory grows only as bytes arrive, whatever the archive claims.
    std::string bytes;
    std::array<char, 1 << 16> block{};
    while (const zip_int64_t got = zip_fread(file.get(), block.data(), block.size())) {
      if (got < 0 || bytes.size() > stat.size) refuse();
      bytes.append(block.data(), static_cast<std::size_t>(got));
    }
    return {fmt::format("{}[{}]", path_, in_quotes(names_[index])), std::move(bytes)};
  }

 private:
  [[noreturn]] void refuse() const {
    throw InputError("{} is damaged, or is no .npz file. Write it again with numpy.savez.", path_);
  }

  std::string path_;
  std::unique_ptr<zip_t, void (*)(zip_t*)> zip_;
  std::vector<std::string> names_;
};

}  // namespace

Recordings read_npy_cases(InputStream& in, const RecordingRequest& request) {
  ArrayFile file(in);
  Recordings cases = read_cases(file, in.name(), request);
  if (request.needs_labels || (request.accepts_labels && !request.data.labels_path.empty())) {
    InputStream labels(find_labels(request.data, in.name()));
    cases.labels = read_labels(labels, file, in.name(), file.rows());
  }
  return cases;
}

Recordings read_npz_cases(const RecordingRequest& request) {
  const std::string& path = request.data.path;
  const Archive archive(path);
  const auto labels = archive.find({"y", "labels", "label", "y_train", "arr_1"});
  auto values = archive.find({"x", "data", "x_train", "arr_0"});
  if (!values && archive.names().size() == (labels ? 2 : 1)) values = labels == 0 ? 1 : 0;
  if (!values || archive.find({"x_test"}).value_or(*values) != *values) {
    throw InputError("{}: cannot tell which array to read, of {}. Save just one set, as X and y.",
                     path, some_names(archive.names()));
  }
  InputStream in = archive.open(*values);
  ArrayFile file(in);
  Recordings cases = read_cases(file, path, request);
  if (!request.takes_labels()) return cases;
  if (!labels && request.data.labels_path.empty()) {
    if (!request.needs_labels) return cases;
    throw InputError("{} has no array called y or labels. Add one, or name a file with --labels.",
                     path);
  }
  InputStream names = labels && request.data.labels_path.empty()
                          ? archive.open(*labels)
                          : InputStream(request.data.labels_path);
  cases.labels = read_labels(names, file, path, file.rows());
  return cases;
}

}  // namespace polycirc::host
