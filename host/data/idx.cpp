#include "host/data/idx.hpp"

#include <algorithm>
#include <bit>
#include <cmath>
#include <filesystem>

#include "host/support/error.hpp"
#include "host/support/text.hpp"
#include "polycirc/limits.hpp"

namespace polycirc::host {
namespace {

enum class IdxType : std::uint8_t { u8 = 8, i8 = 9, i16 = 11, i32 = 12, f32 = 13, f64 = 14 };

/// Zero for a type that IDX does not have.
std::size_t value_bytes(IdxType type) {
  switch (type) {
    case IdxType::u8:
    case IdxType::i8: return 1;
    case IdxType::i16: return 2;
    case IdxType::i32:
    case IdxType::f32: return 4;
    case IdxType::f64: return 8;
  }
  return 0;
}

std::uint64_t big_endian(std::string_view bytes) {
  std::uint64_t value = 0;
  for (const std::uint8_t byte : bytes_of(bytes)) value = (value << 8) | byte;
  return value;
}

/// The values of one file, a row at a time.
class IdxFile {
 public:
  explicit IdxFile(InputStream& in) : in_(in) {
    if (!is_idx(in)) throw InputError("{} is not an IDX file. Check the path.", in.name());
    const auto start = bytes_of(take(4, "its header"));
    type_ = IdxType{start[2]};
    dimensions_.resize(start[3]);
    for (std::uint32_t& size : dimensions_) {
      size = static_cast<std::uint32_t>(big_endian(take(4, "its header")));
    }
    if (rows() > limits::rows) {
      throw InputError("{} declares {}, and the limit is {}. Split the file.", in.name(),
                       counted(rows(), "row"), with_commas(limits::rows));
    }
    for (std::size_t d = 1; d < dimensions_.size(); ++d) {
      row_size_ *= dimensions_[d];
      if (row_size_ == 0 || row_size_ > limits::features) {
        throw InputError("{}: a row must have from 1 to {} values. Check the file's header.",
                         in.name(), with_commas(limits::features));
      }
    }
  }

  [[nodiscard]] std::span<const std::uint32_t> dimensions() const { return dimensions_; }
  [[nodiscard]] std::size_t rows() const { return dimensions_[0]; }
  [[nodiscard]] std::size_t row_size() const { return row_size_; }
  [[nodiscard]] bool holds_bytes() const { return type_ == IdxType::u8; }

  std::string_view next_row() {
    ++rows_read_;
    return take(row_size_ * value_bytes(type_), fmt::format("row {} of {}", rows_read_, rows()));
  }

  [[nodiscard]] double value(std::string_view row, std::size_t index) const {
    const std::uint64_t raw =
        big_endian(row.substr(index * value_bytes(type_), value_bytes(type_)));
    switch (type_) {
      case IdxType::u8: break;
      case IdxType::i8: return static_cast<std::int8_t>(raw);
      case IdxType::i16: return static_cast<std::int16_t>(raw);
      case IdxType::i32: return static_cast<std::int32_t>(raw);
      case IdxType::f32: return std::bit_cast<float>(static_cast<std::uint32_t>(raw));
      case IdxType::f64: return std::bit_cast<double>(raw);
    }
    return static_cast<double>(raw);
  }

  void check_end() {
    if (rows_read_ == rows() && !in_.peek(1).empty()) {
      throw InputError("{} goes on after the {} that its header declares. Check the header.",
                       in_.name(), counted(rows(), "row"));
    }
  }

 private:
  std::string_view take(std::size_t count, std::string_view what) {
    const std::string_view bytes = in_.peek(count);
    if (bytes.size() < count) {
      throw InputError("{} is truncated: it ends in {}. Copy it again.", in_.name(), what);
    }
    in_.consume(count);
    return bytes.substr(0, count);
  }

  InputStream& in_;
  IdxType type_ = IdxType::u8;
  std::vector<std::uint32_t> dimensions_;
  std::size_t row_size_ = 1;
  std::size_t rows_read_ = 0;
};

/// Memory grows only as rows arrive, whatever the header claims.
std::vector<Column> read_pixels(IdxFile& file, std::size_t rows) {
  constexpr std::size_t block_rows = 64;  // so that each column is written a cache line at a time
  std::vector<std::vector<std::uint8_t>> pixels(file.row_size());
  std::string block;
  for (std::size_t first = 0; first < rows; first += block_rows) {
    const std::size_t count = std::min(block_rows, rows - first);
    block.clear();
    for (std::size_t row = 0; row < count; ++row) block += file.next_row();
    for (std::size_t f = 0; f < pixels.size(); ++f) {
      pixels[f].resize(first + count);
      for (std::size_t row = 0; row < count; ++row) {
        pixels[f][first + row] = static_cast<std::uint8_t>(block[row * pixels.size() + f]);
      }
    }
  }
  std::vector<Column> columns;
  columns.reserve(pixels.size());
  for (auto& values : pixels)
    columns.emplace_back(positional_name(columns.size()), std::move(values));
  return columns;
}

std::vector<Column> read_numbers(IdxFile& file, std::size_t rows) {
  std::vector<Column> columns;
  for (std::size_t f = 0; f < file.row_size(); ++f) columns.emplace_back(positional_name(f));
  for (std::size_t row = 0; row < rows; ++row) {
    const std::string_view values = file.next_row();
    for (std::size_t f = 0; f < columns.size(); ++f) columns[f].add_number(file.value(values, f));
  }
  return columns;
}

/// train-images-idx3-ubyte.gz has its labels in train-labels-idx1-ubyte, gzipped or not.
std::string find_labels(const DataRequest& request, const std::string& source) {
  if (!request.labels_path.empty()) return request.labels_path;
  std::filesystem::path path = request.path;
  std::string name = path.extension() == ".gz" ? path.stem() : path.filename();
  if (const std::size_t at = name.rfind("images"); at != std::string::npos) {
    name.replace(at, 6, "labels");
    if (const std::size_t idx = name.rfind("idx3"); idx != std::string::npos) name[idx + 3] = '1';
    for (const char* suffix : {"", ".gz"}) {
      if (std::filesystem::exists(path.replace_filename(name + suffix))) return path.string();
    }
  }
  throw InputError("cannot find the labels of {} beside it. Name their file with --labels.",
                   source);
}

Labels read_labels(const std::string& path, const IdxFile& images, const Dataset& data) {
  InputStream in(path);
  IdxFile file(in);
  if (file.row_size() != 1 || file.rows() != images.rows()) {
    throw InputError("{} does not hold one label for each of the {} of {}. Check --labels.", path,
                     counted(images.rows(), "row"), data.source);
  }
  Labels labels{.column_name = "label", .names = {}, .rows = {}};
  for (std::size_t row = 0; row < data.rows; ++row) {
    const double label = file.value(file.next_row(), 0);
    if (std::isnan(label)) throw InputError("{}: label {} is NaN. Correct it.", path, row + 1);
    labels.rows.push_back(labels.names.add(fmt::format("{}", label)));
  }
  file.check_end();
  return labels;
}

void check_fits(const Dataset& data, std::size_t row_size, const Model& model) {
  if (row_size != model.feature_count()) {
    throw InputError("{} has {} a row, but the model takes {}. Use the data that it was made for.",
                     data.source, counted(row_size, "value"),
                     counted(model.feature_count(), "feature"));
  }
  const ImageShape wanted = model.image_shape();
  if (wanted != ImageShape{} && data.image_shape != ImageShape{} && data.image_shape != wanted) {
    throw InputError("{} has {}x{} images, but the model takes {}x{}. Use images of that shape.",
                     data.source, data.image_shape.width, data.image_shape.height, wanted.width,
                     wanted.height);
  }
}

}  // namespace

bool is_idx(InputStream& in) {
  const auto start = bytes_of(in.peek(4));
  return start.size() >= 4 && start[0] == 0 && start[1] == 0 &&
         value_bytes(IdxType{start[2]}) != 0 && start[3] != 0;
}

Dataset read_idx(InputStream& in, const DataRequest& request, const DataUse& use) {
  if (!request.label.empty() || !request.ignore.empty()) {
    throw InputError("{} is an IDX file and has no columns. Leave out --label and --ignore.",
                     in.name());
  }
  IdxFile file(in);
  if (file.dimensions().size() < 2) {
    throw InputError("{} has one dimension, like a file of labels. Name the file of images.",
                     in.name());
  }
  Dataset data;
  data.source = in.name();
  data.rows = std::min(file.rows(), request.max_rows.value_or(limits::rows));
  if (file.dimensions().size() == 3)
    data.image_shape = {file.dimensions()[2], file.dimensions()[1]};
  if (use.model != nullptr) check_fits(data, file.row_size(), *use.model);

  data.features = file.holds_bytes() ? read_pixels(file, data.rows) : read_numbers(file, data.rows);
  file.check_end();
  if (use.needs_labels) data.labels = read_labels(find_labels(request, data.source), file, data);
  return data;
}

}  // namespace polycirc::host
