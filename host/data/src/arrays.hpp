#pragma once

#include <cstdint>
#include <span>
#include <string>
#include <vector>

#include "data/dataset.hpp"
#include "data/input_stream.hpp"

// IDX and NumPy files.

namespace polycirc::host {

/// What the header of an IDX or a NumPy file says.
struct ArrayLayout {
  enum class Kind { unsigned_integer, signed_integer, real, boolean, bytes, unicode };

  Kind kind = Kind::unsigned_integer;
  std::size_t value_bytes = 1;
  bool big_endian = true;
  /// The first index runs fastest, as in Fortran.
  bool by_columns = false;
  std::vector<std::uint64_t> dimensions = {};
};

bool is_array_file(InputStream& in);

/// The values of such a file, a row at a time.
class ArrayFile {
 public:
  explicit ArrayFile(InputStream& in);

  [[nodiscard]] std::span<const std::uint64_t> dimensions() const { return layout_.dimensions; }
  [[nodiscard]] std::size_t rows() const { return layout_.dimensions[0]; }
  [[nodiscard]] std::size_t row_size() const { return row_size_; }
  [[nodiscard]] bool holds_bytes() const;
  [[nodiscard]] bool holds_text() const;

  /// It lasts until the next call.
  std::string_view next_row();
  [[nodiscard]] double number(std::string_view row, std::size_t index) const;
  /// A value of any kind, as a label.
  [[nodiscard]] std::string text(std::string_view row, std::size_t index) const;
  /// Refuses bytes after the last row, if that has been read.
  void check_end();

 private:
  [[nodiscard]] std::uint64_t integer(std::string_view bytes) const;

  InputStream& in_;
  ArrayLayout layout_;
  std::size_t row_size_ = 1;
  std::size_t rows_read_ = 0;
  std::string gathered_;  // a row of a file that is by columns
};

/// IDX, the format of MNIST: two zero bytes, a type, the number of dimensions, and each dimension.
bool is_idx(InputStream& in);
ArrayLayout read_idx_header(InputStream& in);

/// NumPy's .npy, versions 1 to 3: a mark, a length, and a Python dictionary.
bool is_npy(InputStream& in);
ArrayLayout read_npy_header(InputStream& in);

/// An IDX or NumPy file, with its labels from another. Three dimensions are images.
Dataset read_array(InputStream& in, const DataRequest& request, const DataUse& use);

/// train-images-idx3-ubyte.gz has its labels in train-labels-idx1-ubyte, gzipped or not.
std::string find_labels(const DataRequest& request, const std::string& source);
/// The labels of the first `rows` of the `examples` in `source`.
Labels read_labels(InputStream& in, const ArrayFile& examples, const std::string& source,
                   std::size_t rows);

}  // namespace polycirc::host
