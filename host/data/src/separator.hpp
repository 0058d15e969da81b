#pragma once

#include <string>
#include <vector>

namespace polycirc::host {

/// The separator that gives most of these lines one number of cells. A space stands for any run of
/// spaces and tabs.
char choose_separator(std::vector<std::string> lines);

}  // namespace polycirc::host
