#pragma once

#include <map>
#include <set>
#include <span>
#include <string>
#include <string_view>

#include "text/source_text.hpp"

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

/// The text, with `name` for "polycirc" wherever that begins a longer name.
std::string with_prefix(std::string text, std::string_view name);

/// A folder of Mustache templates, and what to fill them in with.
///
/// `{{KEY}}` stands for a value, which goes in as it is, and must have been set. `{{#flag}}` and
/// `{{^flag}}` keep lines if a flag, in lower case, is on or off. `{{>name}}` includes name.in.
/// `{{?KEY}}`, on a line of its own, stands for whatever has been added to it, which may be
/// nothing.
class Templates {
 public:
  Templates() = default;
  /// `folder` ends in a slash. `files` must outlive this.
  Templates(const EmbeddedFiles& files, std::string folder)
      : files_(&files), folder_(std::move(folder)) {}

  /// The same values, for another folder.
  [[nodiscard]] Templates in(const EmbeddedFiles& files, std::string folder) const;

  /// Leaves out a final line ending, since the template has its own.
  template <class T>
  Templates& set(const std::string& key, const T& value) {
    std::string& text = values_[key] = fmt::format("{}", value);
    if (text.ends_with('\n')) text.pop_back();
    return *this;
  }

  template <class T>
  [[nodiscard]] Templates with(const std::string& key, const T& value) const {
    return Templates(*this).set(key, value);
  }

  Templates& flag(const std::string& name, bool on = true) {
    if (on) flags_.insert(name);
    return *this;
  }

  /// Adds whole lines to `{{?key}}`.
  void add(const std::string& key, const std::string& lines);

  /// Fills in name.in, whose name may lead to another folder.
  [[nodiscard]] std::string fill(std::string_view name) const;

 private:
  class Context;

  const EmbeddedFiles* files_ = nullptr;
  std::string folder_;
  std::map<std::string, std::string> values_;
  std::set<std::string> flags_;
};

}  // namespace polycirc::text
