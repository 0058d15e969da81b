#pragma once

#include <map>
#include <span>
#include <string>
#include <string_view>

namespace polycirc::text {

/// Files that polycirc_embed has compiled into the program, by their path in the project.
struct EmbeddedFiles {
  struct File {
    std::string_view path;
    std::string_view contents;
  };
  std::span<const File> files;

  [[nodiscard]] std::string_view at(std::string_view path) const;
  /// The Verilog of polycircSUFFIX.v, in any folder, with `name` for "polycirc" in its modules'
  /// names.
  [[nodiscard]] std::string module(std::string_view name, std::string_view suffix) const;
  /// Those whose path starts with `prefix`. The keys are without it. The later of two wins.
  [[nodiscard]] std::map<std::string, std::string> under(std::string_view prefix) const;
};

}  // namespace polycirc::text
