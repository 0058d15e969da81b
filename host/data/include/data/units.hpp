#pragma once

#include <string>
#include <string_view>

// The units that files state. They are compared, and never converted.

namespace polycirc::host {

/// A unit as a header writes it, less its brackets. It is empty for "-", "N/A" and the like.
std::string stated_unit(std::string_view text);

/// Refuses `name` in `source` if it has another unit than in `owner`. An empty unit suits any.
void check_unit(const std::string& source, std::string_view name, const std::string& unit,
                const std::string& owner, const std::string& wanted);

}  // namespace polycirc::host
