#pragma once

#include "stages/design.hpp"

namespace polycirc::hw {

/// It refuses a model or options that Verilog cannot have, with the remedy.
Design generate(const Model& model, const DesignOptions& options);

}  // namespace polycirc::hw
