#pragma once

#include <filesystem>

#include "tests/support/sandbox.hpp"

namespace polycirc::test {

/// Copies what a folder of tests/released holds, so that no test can change it.
inline void copy_released(const std::string& folder, const Sandbox& sandbox) {
  std::filesystem::copy(project_file("tests/released/" + folder), sandbox.path(),
                        std::filesystem::copy_options::recursive);
}

}  // namespace polycirc::test
