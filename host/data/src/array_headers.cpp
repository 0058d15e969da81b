#include "arrays.hpp"

#include <algorithm>
#include <charconv>
#include <optional>
#include <utility>

#include "support/error.hpp"
#include "support/text.hpp"

namespace polycirc::host {
namespace {

using Kind = ArrayLayout::Kind;

std::optional<ArrayLayout> idx_layout(std::uint8_t type) {
  switch (type) {
    case 0x08: return ArrayLayout{Kind::unsigned_integer, 1};
    case 0x09: return ArrayLayout{Kind::signed_integer, 1};
    case 0x0B: return ArrayLayout{Kind::signed_integer, 2};
    case 0x0C: return ArrayLayout{Kind::signed_integer, 4};
    case 0x0D: return ArrayLayout{Kind::real, 4};
    case 0x0E: return ArrayLayout{Kind::real, 8};
    default: return std::nullopt;
  }
}

/// What follows a key of the dictionary.
std::string_view npy_entry(std::string_view header, std::string_view key) {
  const std::size_t colon = header.find(':', header.find(key));
  return colon == std::string_view::npos ? "" : trimmed(header.substr(colon + 1));
}

/// From a type such as '<f8'.
std::optional<ArrayLayout> npy_layout(std::string_view type) {
  if (type.size() < 4 || (type[0] != '\'' && type[0] != '"')) return std::nullopt;
  ArrayLayout layout{.value_bytes = 0, .big_endian = type[1] == '>'};
  std::from_chars(&type[3], type.data() + type.size(), layout.value_bytes);
  const std::size_t size = layout.value_bytes;
  const bool is_word_size = size == 1 || size == 2 || size == 4 || size == 8;
  constexpr std::size_t longest_text = 1024;
  const bool is_text_size = size >= 1 && size <= longest_text;
  const auto as = [&](Kind kind, bool allowed) {
    layout.kind = kind;
    return allowed ? std::optional(layout) : std::nullopt;
  };
  switch (type[2]) {
    case 'u': return as(Kind::unsigned_integer, is_word_size);
    case 'i': return as(Kind::signed_integer, is_word_size);
    case 'f': return as(Kind::real, is_word_size && size > 1);
    case 'b': return as(Kind::boolean, size == 1);
    case 'S': return as(Kind::bytes, is_text_size);
    case 'U': layout.value_bytes *= 4; return as(Kind::unicode, is_text_size);
    default: return std::nullopt;
  }
}

/// From a tuple such as (150, 4). It is empty if that is not what `text` starts with.
std::vector<std::uint64_t> npy_dimensions(std::string_view text) {
  if (!text.starts_with('(')) return {};
  std::vector<std::uint64_t> dimensions;
  for (text.remove_prefix(1);;) {
    text.remove_prefix(std::min(text.find_first_not_of(", L"), text.size()));
    if (text.starts_with(')')) return dimensions;
    const auto [end, error] =
        std::from_chars(text.data(), text.data() + text.size(), dimensions.emplace_back());
    if (error != std::errc{}) return {};
    text.remove_prefix(static_cast<std::size_t>(end - text.data()));
  }
}

}  // namespace

bool is_idx(InputStream& in) {
  const auto start = bytes_of(in.peek(4));
  return start.size() >= 4 && start[0] == 0 && start[1] == 0 && idx_layout(start[2]) &&
         start[3] != 0;
}

ArrayLayout read_idx_header(InputStream& in) {
  const auto start = bytes_of(in.take(4, "its header"));
  ArrayLayout layout = idx_layout(start[2]).value();
  layout.dimensions.resize(start[3]);
  for (std::uint64_t& size : layout.dimensions) {
    for (const std::uint8_t byte : bytes_of(in.take(4, "its header"))) size = size << 8 | byte;
  }
  return layout;
}

bool is_npy(InputStream& in) {
  return in.peek(6).starts_with("\x93NUMPY");
}

ArrayLayout read_npy_header(InputStream& in) {
  const unsigned version = bytes_of(in.take(8, "its header"))[6];
  std::size_t length = 0;
  unsigned shift = 0;
  for (const std::uint8_t byte : bytes_of(in.take(version == 1 ? 2 : 4, "its header"))) {
    length |= std::size_t{byte} << std::exchange(shift, shift + 8);
  }
  constexpr std::size_t longest_header = 1 << 16;
  if (version < 1 || version > 3 || length > longest_header) {
    throw InputError(
        "{} has a NumPy header that this release cannot read. Write it with numpy.save.",
        in.name());
  }
  const std::string_view header = in.take(length, "its header");
  std::optional<ArrayLayout> layout = npy_layout(npy_entry(header, "descr"));
  if (!layout) {
    throw InputError(
        "{} holds neither plain numbers nor text. Save array.astype(float), or for labels "
        "array.astype(str).",
        in.name());
  }
  layout->by_columns = npy_entry(header, "fortran_order").starts_with("True");
  layout->dimensions = npy_dimensions(npy_entry(header, "shape"));
  if (layout->dimensions.empty())
    throw InputError("{} has no rows. Save an array with a row for each example.", in.name());
  return *layout;
}

}  // namespace polycirc::host
