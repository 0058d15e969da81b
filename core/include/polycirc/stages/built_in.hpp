#pragma once

#include <initializer_list>
#include <string_view>

namespace polycirc::detail {

/// A firmware image defines POLYCIRC_KINDS as the kinds of stage that its model has, in quotes, and
/// "learning" if it learns. It then has no code for the rest, and refuses a file that needs any.
consteval bool built_in([[maybe_unused]] std::string_view kind) {
#ifdef POLYCIRC_KINDS
  bool is_listed = false;
  for (const std::string_view listed : {POLYCIRC_KINDS}) is_listed = is_listed || listed == kind;
  return is_listed;
#else
  return true;
#endif
}

}  // namespace polycirc::detail
