# The build step of polycirc_embed: writes OUTPUT from FILES and FUNCTION.
string(REGEX MATCH "^(.*)::([^:]*)$" _ "${FUNCTION}")
set(text "#include <map>\n#include <string_view>\n\nnamespace ${CMAKE_MATCH_1} {\n\n")
string(APPEND text "std::map<std::string_view, std::string_view> ${CMAKE_MATCH_2}() {\n  return {\n")
foreach(file IN LISTS FILES)
  file(READ "${file}" contents)
  string(APPEND text "{\"${file}\", R\"embedded(${contents})embedded\"},\n")
endforeach()
file(WRITE "${OUTPUT}" "${text}  };\n}\n\n}\n")
