#include "data/input_stream.hpp"

#include "csv_records.hpp"
#include "support/error.hpp"
#include "support/interrupt.hpp"
#include "support/text.hpp"

namespace polycirc::host {

void read_table(
    InputStream& in,
    const std::function<void(std::uint64_t, std::span<const std::string_view>)>& visit) {
  RecordReader reader(in, std::nullopt, 0);
  std::vector<std::string_view> cells;
  for (Record record; reader.next(record);) {
    throw_if_interrupted();
    if (record.is_comment(cells.size())) continue;
    if (cells.empty()) cells.resize(record.size());
    if (record.size() != cells.size()) {
      throw InputError("{}, line {}: the row has {}, and the first has {}. Correct it.", in.name(),
                       record.line, counted(record.size(), "cell"), cells.size());
    }
    for (std::size_t i = 0; i < cells.size(); ++i) cells[i] = record[i];
    visit(record.line, cells);
  }
}

}  // namespace polycirc::host
