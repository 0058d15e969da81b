#include "circuit_file.hpp"

#include <fmt/ranges.h>

#include <algorithm>
#include <charconv>

#include "data/input_stream.hpp"
#include "support/progress.hpp"
#include "support/text.hpp"

namespace polycirc::host::cli {
namespace {

using netlist::Bits;
using netlist::Bus;

/// A vector starts with a digit, and a heading does not.
bool starts_with_heading(std::string_view text) {
  if (text.starts_with("\xEF\xBB\xBF")) text.remove_prefix(3);
  for (std::size_t at = 0;
       (at = text.find_first_not_of(" \t\r\n,_", at)) != std::string_view::npos;) {
    if (text[at] != '#') return text[at] < '0' || text[at] > '9';
    at = text.find_first_of("\r\n", at);
  }
  return false;
}

/// Lowest first, with no zeros at the top. A negative number is in two's complement.
std::optional<Bits> bits_in(std::string_view text, std::uint32_t width) {
  Bits bits;
  const bool is_hexadecimal = text.starts_with("0x");
  if (text.size() > 2 && (is_hexadecimal || text.starts_with("0b"))) {
    for (std::size_t i = text.size(); i-- > 2;) {
      unsigned digit = 0;
      if (std::from_chars(&text[i], &text[i] + 1, digit, is_hexadecimal ? 16 : 2).ec != std::errc{})
        return std::nullopt;
      for (unsigned bit = 0; bit < (is_hexadecimal ? 4U : 1U); ++bit)
        bits.push_back(static_cast<Z2::Value>((digit >> bit) & 1U));
    }
  } else {
    const bool is_negative = text.starts_with('-');
    if (is_negative || text.starts_with('+')) text.remove_prefix(1);
    std::uint64_t size = 0;
    const auto [end, error] = std::from_chars(text.data(), text.data() + text.size(), size);
    // A spreadsheet may write 5 as 5.0 or 5,00.
    const std::string_view rest = text.substr(static_cast<std::size_t>(end - text.data()));
    const bool is_whole =
        rest.empty() || (rest.size() <= 3 && (rest[0] == '.' || rest[0] == ',') &&
                         rest.find_first_not_of('0', 1) == std::string_view::npos);
    if (error != std::errc{} || !is_whole) return std::nullopt;
    const bool inverts = is_negative && size != 0;
    for (size -= inverts ? 1 : 0; size != 0; size >>= 1) bits.push_back(size & 1U);
    if (inverts) {
      bits.resize(std::max<std::size_t>(bits.size() + 1, width));
      for (Z2::Value& bit : bits) bit ^= 1U;
    }
  }
  while (!bits.empty() && bits.back() == 0) bits.pop_back();
  return bits;
}

/// The column of a bus, or of one of its bits.
class BusColumn {
 public:
  BusColumn(std::size_t index, std::string name, std::uint32_t width)
      : index_(index), name_(std::move(name)), width_(width) {}

  void append(std::span<const std::string_view> cells, const std::string& place, Bits& row) {
    std::string text = lower_case(cells[index_]);
    if (text == "true" || text == "false") text = text == "true" ? "1" : "0";
    // In decimal so many digits would not fit, unless the first is a zero.
    const bool is_binary =
        text.size() == width_ && text.find_first_not_of("01") == std::string::npos;
    std::optional<Bits> bits = bits_in(is_binary ? "0b" + text : text, width_);
    if (!bits || bits->size() > width_) {
      throw InputError(
          "{}: {} in {} is not a whole number of {}. Write it in decimal, or after 0x or 0b.",
          place, in_quotes(cells[index_]), in_quotes(name_), counted(width_, "bit"));
    }
    if (bits->size() > 1 && text.find_first_of("xb") == std::string::npos)
      (is_binary ? has_binary_ : has_decimal_) = true;
    if (has_binary_ && has_decimal_) {
      throw InputError(
          "{}: {} seems to mix binary and decimal, as when a spreadsheet drops leading zeros. Put "
          "0b before binary.",
          place, in_quotes(name_));
    }
    bits->resize(width_);
    row.insert(row.end(), bits->begin(), bits->end());
  }

 private:
  std::size_t index_;
  std::string name_;
  std::uint32_t width_;
  bool has_binary_ = false;
  bool has_decimal_ = false;
};

class Headings {
 public:
  Headings(std::span<const std::string_view> cells, std::string source)
      : names_(cells.begin(), cells.end()), source_(std::move(source)) {}

  /// As it is spelt, or else in any letter case.
  std::optional<std::size_t> take(const std::string& name) {
    auto found = std::ranges::find(names_, name);
    if (found == names_.end())
      found = std::ranges::find(names_, lower_case(name),
                                [](const auto& own) { return lower_case(own); });
    if (found == names_.end()) return std::nullopt;
    if (std::ranges::count(names_, *found) > 1)
      throw InputError("{} has two columns {}. Rename one.", source_, in_quotes(*found));
    found->clear();
    return static_cast<std::size_t>(found - names_.begin());
  }

  /// Empty if `may_lack` them and it has none of them.
  std::vector<BusColumn> take(std::span<const Bus> buses, bool may_lack) {
    std::vector<BusColumn> columns;
    std::string missing;
    for (const Bus& bus : buses) {
      std::optional<std::size_t> whole = take(bus.name);
      if (!whole) whole = take(bus.name + bus.range());
      if (whole) columns.emplace_back(*whole, bus.name, bus.width);
      for (std::uint32_t bit = 0; bit < bus.width && !whole; ++bit) {
        if (const auto own = take(bus.bit_name(bit))) {
          columns.emplace_back(*own, bus.bit_name(bit), 1);
        } else if (missing.empty()) {
          missing = bit == 0 ? bus.name : bus.bit_name(bit);
        }
      }
    }
    if (missing.empty() || (may_lack && columns.empty())) return columns;
    throw InputError("{} has no column {}. Its first row must name these, or start with #: {}",
                     source_, in_quotes(missing), format_buses(buses, netlist::buses_in_a_message));
  }

  void note_the_rest() {
    std::erase(names_, "");
    if (!names_.empty())
      note(fmt::format("{}: leaving out {}, which the circuit does not take.", source_,
                       in_quotes(fmt::format("{}", fmt::join(names_, ", ")))));
  }

 private:
  std::vector<std::string> names_;
  std::string source_;
};

netlist::Traces read_named_columns(InputStream& file, std::span<const Bus> inputs,
                                   std::span<const Bus> labels) {
  netlist::Traces traces;
  std::optional<Headings> headings;
  std::vector<BusColumn> input_columns;
  std::vector<BusColumn> label_columns;
  std::optional<std::size_t> trace_column;
  std::string trace;
  read_table(file, [&](std::uint64_t line, std::span<const std::string_view> cells) {
    if (!headings) {
      input_columns = headings.emplace(cells, file.name()).take(inputs, /*may_lack=*/false);
      label_columns = headings->take(labels, /*may_lack=*/true);
      trace_column = headings->take("trace");
      return headings->note_the_rest();
    }
    netlist::Vectors& rows = traces.rows;
    if (trace_column && std::exchange(trace, cells[*trace_column]) != cells[*trace_column] &&
        !rows.inputs.empty())
      traces.starts.push_back(rows.inputs.size());
    const std::string place = fmt::format("{}, line {}", file.name(), line);
    rows.inputs.emplace_back();
    for (BusColumn& column : input_columns) column.append(cells, place, rows.inputs.back());
    if (!label_columns.empty()) rows.labels.emplace_back();
    for (BusColumn& column : label_columns) column.append(cells, place, rows.labels.back());
  });
  if (traces.rows.inputs.empty())
    throw InputError("{} has no rows of data. Check the file.", file.name());
  return traces;
}

}  // namespace

netlist::Traces load_traces(const std::string& path, std::span<const Bus> inputs,
                            std::span<const Bus> labels) {
  InputStream file(path);
  const std::string_view text = file.peek_all(max_text_bytes);
  return starts_with_heading(text) ? read_named_columns(file, inputs, labels)
                                   : parse_traces(text, file.name(), inputs, labels);
}

}  // namespace polycirc::host::cli
