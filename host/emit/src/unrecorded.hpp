#pragma once

#include <cstdint>
#include <string>

#include "support/files.hpp"

namespace polycirc::host {

/// A file's text as polycirc wrote it, before Git or an editor gave it Windows's line endings.
std::string with_plain_lines(std::string text);
std::uint32_t checksum_of_text(const std::string& text);

/// Whether polycirc wrote a file that no record lists, judged by its form. The releases of 0.1.0
/// kept no record, and an export may be copied without its own.
bool looks_exported(const Path& path);

}  // namespace polycirc::host
