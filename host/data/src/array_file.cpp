#include "arrays.hpp"

#include <bit>
#include <cmath>
#include <limits>

#include "polycirc/limits.hpp"
#include "support/error.hpp"
#include "support/text.hpp"
#include "support/unicode.hpp"

namespace polycirc::host {
namespace {

double from_half_precision(std::uint64_t bits) {
  const auto exponent = static_cast<int>((bits >> 10) & 0x1FU);
  const auto fraction = static_cast<double>(bits & 0x3FFU);
  const double beyond = fraction == 0 ? std::numeric_limits<double>::infinity() : std::nan("");
  const double size = exponent == 0x1F ? beyond
                      : exponent == 0  ? std::ldexp(fraction, -24)
                                       : std::ldexp(fraction + 1024, exponent - 25);
  return (bits >> 15) != 0 ? -size : size;
}

}  // namespace

bool is_array_file(InputStream& in) {
  return is_idx(in) || is_npy(in);
}

ArrayFile::ArrayFile(InputStream& in) : in_(in) {
  if (!is_array_file(in))
    throw InputError("{} is neither an IDX nor a NumPy file. Check the path.", in.name());
  layout_ = is_idx(in) ? read_idx_header(in) : read_npy_header(in);
  if (rows() > limits::rows) {
    throw InputError("{} declares {}, and the limit is {}. Split the file.", in.name(),
                     counted(rows(), "row"), with_commas(limits::rows));
  }
  for (const std::uint64_t size : dimensions().subspan(1)) {
    if (size == 0 || size > limits::features / row_size_) {
      throw InputError("{}: a row must have from 1 to {} values. Check the file's header.",
                       in.name(), with_commas(limits::features));
    }
    row_size_ *= size;
  }
  layout_.by_columns = layout_.by_columns && row_size_ > 1;
  constexpr std::size_t most_by_columns = std::size_t{2} << 30;  // it has to be read whole
  if (layout_.by_columns &&
      (dimensions().size() > 2 || rows() * row_size_ * layout_.value_bytes > most_by_columns)) {
    throw InputError("{} is in Fortran order. Save numpy.ascontiguousarray of it.", in.name());
  }
  // Callers make a column for each value of a row, so the header's word is not enough.
  if (rows() == 0) throw InputError("{} has no rows. Check that it is the right file.", in.name());
  in.peek_exactly(row_size_ * layout_.value_bytes, fmt::format("row 1 of {}", rows()));
}

bool ArrayFile::holds_bytes() const {
  return layout_.kind == ArrayLayout::Kind::unsigned_integer && layout_.value_bytes == 1;
}

bool ArrayFile::holds_text() const {
  return layout_.kind == ArrayLayout::Kind::bytes || layout_.kind == ArrayLayout::Kind::unicode;
}

std::string_view ArrayFile::next_row() {
  const std::size_t size = layout_.value_bytes;
  const std::size_t row = rows_read_++;
  if (!layout_.by_columns)
    return in_.take(row_size_ * size, fmt::format("row {} of {}", rows_read_, rows()));

  const std::size_t total = rows() * row_size_ * size;
  const std::string_view all = in_.peek_exactly(total, "a column");
  if (rows_read_ == rows()) in_.consume(total);
  gathered_.clear();
  for (std::size_t column = 0; column < row_size_; ++column)
    gathered_ += all.substr((column * rows() + row) * size, size);
  return gathered_;
}

std::uint64_t ArrayFile::integer(std::string_view bytes) const {
  std::uint64_t value = 0;
  for (std::size_t i = 0; i < bytes.size(); ++i)
    value = value << 8 | bytes_of(bytes)[layout_.big_endian ? i : bytes.size() - 1 - i];
  return value;
}

double ArrayFile::number(std::string_view row, std::size_t index) const {
  const std::size_t size = layout_.value_bytes;
  const std::uint64_t raw = integer(row.substr(index * size, size));
  if (layout_.kind == ArrayLayout::Kind::signed_integer) {
    const std::size_t spare_bits = 64 - 8 * size;
    return static_cast<double>(static_cast<std::int64_t>(raw << spare_bits) >> spare_bits);
  }
  if (layout_.kind != ArrayLayout::Kind::real) return static_cast<double>(raw);
  if (size == 2) return from_half_precision(raw);
  return size == 4 ? std::bit_cast<float>(static_cast<std::uint32_t>(raw))
                   : std::bit_cast<double>(raw);
}

std::string ArrayFile::text(std::string_view row, std::size_t index) const {
  const std::string_view bytes = row.substr(index * layout_.value_bytes, layout_.value_bytes);
  if (layout_.kind == ArrayLayout::Kind::bytes)
    return std::string(bytes.substr(0, bytes.find('\0')));
  if (layout_.kind == ArrayLayout::Kind::boolean) return bytes[0] != 0 ? "True" : "False";
  if (layout_.kind != ArrayLayout::Kind::unicode)
    return std::isnan(number(row, index)) ? "" : fmt::format("{}", number(row, index));
  std::string decoded;
  for (std::size_t at = 0; at < bytes.size() && integer(bytes.substr(at, 4)) != 0; at += 4) {
    append_utf8(static_cast<char32_t>(integer(bytes.substr(at, 4))), decoded);
  }
  return decoded;
}

void ArrayFile::check_end() {
  if (rows_read_ == rows() && !in_.peek(1).empty()) {
    throw InputError("{} goes on after the {} that its header declares. Check the header.",
                     in_.name(), counted(rows(), "row"));
  }
}

}  // namespace polycirc::host
