#pragma once

#include "host/data/array_file.hpp"
#include "host/data/dataset.hpp"

namespace polycirc::host {

/// An IDX or NumPy file, with its labels from another. Three dimensions are images.
Dataset read_array(InputStream& in, const DataRequest& request, const DataUse& use);

}  // namespace polycirc::host
