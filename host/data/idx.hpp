#pragma once

#include "host/data/dataset.hpp"
#include "host/data/input_stream.hpp"

// IDX, the format of MNIST: two zero bytes, a type, the number of dimensions, each dimension, and
// then the values, all big-endian.

namespace polycirc::host {

bool is_idx(InputStream& in);
Dataset read_idx(InputStream& in, const DataRequest& request, const DataUse& use);

}  // namespace polycirc::host
