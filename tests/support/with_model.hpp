#pragma once

#include "tests/support/sandbox.hpp"

namespace polycirc::test {

inline const std::string iris = project_file("examples/data/iris.csv");
inline const host::Command quick_iris = {"train", iris, "--tables", "30", "--epochs", "20"};

/// A sandbox with m.pcirc, trained on Iris.
struct WithModel : Sandbox {
  WithModel() { run(cli(quick_iris + host::Command{"-o", "m.pcirc"})); }

  [[nodiscard]] std::size_t file_count() const {
    return static_cast<std::size_t>(std::distance(std::filesystem::directory_iterator(path()), {}));
  }
};

}  // namespace polycirc::test
