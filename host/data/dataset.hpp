#pragma once

#include <cstddef>
#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "host/data/column.hpp"
#include "polycirc/image/model.hpp"

namespace polycirc::host {

/// The label of each row, as the user spelt it.
struct Labels {
  std::string column_name;
  Dictionary names;
  /// For each row, an index into `names`.
  std::vector<std::uint32_t> rows;
};

struct Dataset {
  std::string source;
  std::size_t rows = 0;
  std::vector<Column> features;
  std::optional<Labels> labels;
  ImageShape image_shape;
  /// The line on which each row starts, if the file has lines.
  std::vector<std::uint64_t> lines;

  /// "data.csv, line 12", for messages.
  [[nodiscard]] std::string place(std::size_t row) const;
};

/// Which file to read, and the flags that say how.
struct DataRequest {
  std::string path;
  /// A column, by name or by number from 1.
  std::string label = {};
  std::vector<std::string> ignore = {};
  /// The labels of an IDX file, if they are not beside it under the usual name.
  std::string labels_path = {};
  std::optional<bool> has_header = {};
  std::optional<std::size_t> max_rows = {};
};

/// What the data is for. With a model, the features are that model's, in its order.
struct DataUse {
  const Model* model = nullptr;
  bool needs_labels = true;
};

/// Reads CSV, TSV or IDX. The result has at least one row and one feature.
Dataset load_dataset(const DataRequest& request, const DataUse& use = {});

/// The name of a column that has none, from its index. Such columns are matched by position.
std::string positional_name(std::size_t index);

}  // namespace polycirc::host
