#pragma once

#include "host/data/dataset.hpp"
#include "host/data/input_stream.hpp"

namespace polycirc::host {

Dataset read_csv(InputStream& in, const DataRequest& request, const DataUse& use);

}  // namespace polycirc::host
