#include "text/templates.hpp"

#include <cctype>
#include <deque>
#include <filesystem>
#include <mustache.hpp>
#include <stdexcept>

namespace polycirc::text {

using kainjow::mustache::data;

/// Unlike the library's own context, it does not take a misspelt key for an empty value.
class Templates::Context : public kainjow::mustache::basic_context<std::string> {
 public:
  explicit Context(const Templates& templates) : templates_(templates) {}

  void push(const data* /*section*/) override {}
  void pop() override {}

  const data* get(const std::string& name) const override {
    if (std::isupper(name.at(0)) == 0) return &lent_.emplace_back(templates_.flags_.contains(name));
    const auto found = templates_.values_.find(name);
    if (found == templates_.values_.end()) throw std::logic_error("no value for " + name);
    return &lent_.emplace_back(found->second);
  }

  const data* get_partial(const std::string& name) const override {
    std::string text = source(name);
    text.pop_back();
    return &lent_.emplace_back(text);
  }

  /// The library leaves an empty line where it skips a section, unless another follows on the line.
  [[nodiscard]] std::string source(std::string_view name) const {
    const std::filesystem::path path = fmt::format("{}{}.in", templates_.folder_, name);
    std::string text(templates_.files_->at(path.lexically_normal().generic_string()));
    for (std::size_t at = 0; (at = text.find("{{?")) != std::string::npos;) {
      const std::string key = text.substr(at + 3, text.find("}}", at) - at - 3);
      text.replace(at, key.size() + 5,
                   fmt::format("{{{{#?{0}}}}}\n{{{{{0}}}}}\n{{{{/?{0}}}}}", key));
    }
    constexpr std::string_view empty_section = "{{^_}}{{/_}}";
    for (std::size_t at = 0; (at = text.find("{{/", at)) != std::string::npos;
         at += empty_section.size()) {
      at = text.find("}}", at) + 2;
      text.insert(at, empty_section);
    }
    return text;
  }

 private:
  const Templates& templates_;
  mutable std::deque<data> lent_;
};

Templates Templates::in(const EmbeddedFiles& files, std::string folder) const {
  Templates moved = *this;
  moved.files_ = &files;
  moved.folder_ = std::move(folder);
  return moved;
}

void Templates::add(const std::string& key, const std::string& lines) {
  if (!lines.empty())
    set(key, flags_.insert('?' + key).second ? lines : values_[key] + '\n' + lines);
}

std::string Templates::fill(std::string_view name) const {
  Context context(*this);
  kainjow::mustache::mustache source(context.source(name));
  source.set_custom_escape([](const std::string& value) { return value; });
  std::string filled = source.render(context);
  if (!source.is_valid()) throw std::logic_error(source.error_message());
  return filled;
}

}  // namespace polycirc::text
