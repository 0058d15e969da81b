#pragma once

#include "array_file.hpp"
#include "data/dataset.hpp"

namespace polycirc::host {

/// An IDX or NumPy file, with its labels from another. Three dimensions are images.
Dataset read_array(InputStream& in, const DataRequest& request, const DataUse& use);

/// train-images-idx3-ubyte.gz has its labels in train-labels-idx1-ubyte, gzipped or not.
std::string find_labels(const DataRequest& request, const std::string& source);
/// The labels of the first `rows` of the `examples` in `source`.
Labels read_labels(InputStream& in, const ArrayFile& examples, const std::string& source,
                   std::size_t rows);

}  // namespace polycirc::host
