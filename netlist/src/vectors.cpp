#include "polycirc/netlist/vectors.hpp"

#include <algorithm>
#include <charconv>

#include "support.hpp"

namespace polycirc::netlist {
namespace {

class VectorParser {
 public:
  VectorParser(std::string_view text, std::string_view file_name, Buses columns)
      : lines_(text), file_name_(file_name), columns_(std::move(columns)) {}

  /// The next line that is not blank, as some whole number of buses. It is empty at the end.
  Bits next() {
    std::vector<std::string_view> fields;
    after_empty_line_ = false;
    while (fields.empty() && !lines_.done()) {
      split(lines_.next(), " \t,", fields);
      after_empty_line_ = after_empty_line_ || (fields.empty() && !lines_.had_comment());
    }
    bits_.clear();
    column_ = 0;
    for (const std::string_view field : fields) {
      std::string digits(field);
      std::erase(digits, '_');
      if (digits.starts_with("0x") || digits.starts_with("0X")) {
        add_hexadecimal(digits);
      } else {
        add_binary(digits);
      }
    }
    return bits_;
  }

  [[nodiscard]] bool after_empty_line() const { return after_empty_line_; }

  [[noreturn]] void fail(std::string_view problem) const {
    fail_at(file_name_, lines_.number(), "{}. The columns are: {}", problem,
            format_buses(columns_, buses_in_a_message));
  }

 private:
  const Bus& next_bus(std::string_view field) {
    if (column_ == columns_.size())
      fail(fmt::format("{} is past the last column", in_quotes(field)));
    return columns_[column_++];
  }

  /// Several buses may run together.
  void add_binary(std::string_view field) {
    if (field.empty() || field.find_first_not_of("01") != std::string_view::npos) {
      fail(fmt::format("{} is neither binary nor hexadecimal after 0x. Put # before a heading",
                       in_quotes(field)));
    }
    for (std::string_view rest = field; !rest.empty();) {
      const Bus& bus = next_bus(rest);
      if (rest.size() < bus.width) {
        fail(fmt::format("{} needs {} binary digits, and has {}", in_quotes(bus.name), bus.width,
                         rest.size()));
      }
      for (std::size_t i = bus.width; i-- > 0;) bits_.push_back(rest[i] == '1' ? 1 : 0);
      rest.remove_prefix(bus.width);
    }
  }

  void add_hexadecimal(std::string_view field) {
    const Bus& bus = next_bus(field);
    Bits number;
    for (std::size_t i = field.size(); i-- > 2;) {
      unsigned digit = 0;
      if (std::from_chars(&field[i], &field[i] + 1, digit, 16).ec != std::errc{}) {
        number.clear();
        break;
      }
      for (int bit = 0; bit < 4; ++bit)
        number.push_back(static_cast<Z2::Value>((digit >> bit) & 1U));
    }
    if (number.empty()) fail(fmt::format("{} is not hexadecimal", in_quotes(field)));
    while (number.size() > bus.width && number.back() == 0) number.pop_back();
    if (number.size() > bus.width) {
      fail(fmt::format("{} does not fit in {}", in_quotes(field), in_quotes(bus.name)));
    }
    number.resize(bus.width);
    bits_.insert(bits_.end(), number.begin(), number.end());
  }

  LineReader lines_;
  std::string_view file_name_;
  Buses columns_;
  Bits bits_;
  std::size_t column_ = 0;
  bool after_empty_line_ = false;
};

}  // namespace

Vectors parse_vectors(std::string_view text, std::string_view file_name,
                      std::span<const Bus> inputs, std::span<const Bus> labels) {
  return parse_traces(text, file_name, inputs, labels).rows;
}

Traces parse_traces(std::string_view text, std::string_view file_name, std::span<const Bus> inputs,
                    std::span<const Bus> labels) {
  VectorParser parser(text, file_name, joined(inputs, labels));
  const std::size_t input_width = total_width(inputs);
  std::size_t width = input_width + total_width(labels);
  Traces traces;
  Vectors& examples = traces.rows;
  for (Bits row; !(row = parser.next()).empty();) {
    if (examples.inputs.empty() && row.size() == input_width) width = input_width;
    if (row.size() != width) {
      parser.fail(fmt::format("there are {} bits where {} are needed", row.size(), width));
    }
    if (parser.after_empty_line() && !examples.inputs.empty())
      traces.starts.push_back(examples.inputs.size());
    const auto label = row.begin() + static_cast<std::ptrdiff_t>(input_width);
    examples.inputs.emplace_back(row.begin(), label);
    if (width > input_width) examples.labels.emplace_back(label, row.end());
  }
  if (examples.inputs.empty()) {
    throw Error(fmt::format("{} has no vectors. Give one a line: {}", file_name,
                            format_buses(joined(inputs, labels), buses_in_a_message)));
  }
  return traces;
}

std::string format_vector(const Bits& bits, std::span<const Bus> buses) {
  check_width(bits, buses, "a vector");
  std::string line;
  std::size_t first = 0;
  for (const Bus& bus : buses) {
    if (first > 0) line += ' ';
    for (std::size_t i = bus.width; i-- > 0;) line += bits[first + i] == 0 ? '0' : '1';
    first += bus.width;
  }
  return line;
}

std::string format_buses(std::span<const Bus> buses, std::size_t most_shown) {
  std::string text;
  for (const Bus& bus : buses.first(std::min(buses.size(), most_shown))) {
    const std::string safe = text::comment_text(bus.name);
    text += fmt::format("{}{}{}", text.empty() ? "" : " ", safe.substr(1, safe.size() - 2),
                        bus.range());
  }
  if (buses.size() > most_shown) text += fmt::format(" and {} more", buses.size() - most_shown);
  return text;
}

std::vector<std::uint8_t> pack(const Bits& bits) {
  std::vector<std::uint8_t> bytes((bits.size() + 7) / 8);
  for (std::size_t i = 0; i < bits.size(); ++i) {
    bytes[i / 8] |= static_cast<std::uint8_t>(bits[i] << (i % 8));
  }
  return bytes;
}

Bits unpack(std::span<const std::uint8_t> bytes, std::size_t width) {
  if (bytes.size() * 8 < width) refuse(Status::size_mismatch);
  Bits bits(width);
  for (std::size_t i = 0; i < width; ++i) {
    bits[i] = static_cast<Z2::Value>((bytes[i / 8] >> (i % 8)) & 1);
  }
  return bits;
}

}  // namespace polycirc::netlist
