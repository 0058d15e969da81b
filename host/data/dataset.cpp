#include "host/data/dataset.hpp"

#include "host/data/csv.hpp"
#include "host/data/idx.hpp"
#include "host/support/error.hpp"

namespace polycirc::host {

std::string Dataset::place(std::size_t row) const {
  if (lines.empty()) return fmt::format("{}, row {}", source, row + 1);
  return fmt::format("{}, line {}", source, lines[row]);
}

std::string positional_name(std::size_t index) {
  return fmt::format("column {}", index + 1);
}

Dataset load_dataset(const DataRequest& request, const DataUse& use) {
  InputStream in(request.path);
  Dataset data = is_idx(in) ? read_idx(in, request, use) : read_csv(in, request, use);
  if (data.rows == 0) throw InputError("{} has no rows of data. Check the file.", data.source);
  return data;
}

}  // namespace polycirc::host
