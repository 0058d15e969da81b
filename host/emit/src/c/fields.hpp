#pragma once

#include "polycirc/image/model.hpp"
#include "text/templates.hpp"

namespace polycirc::host {

/// Sets the structures of named readings, and the statements that make a row of them.
void set_fields(const Model& model, const std::string& name, text::Templates& values);

}  // namespace polycirc::host
