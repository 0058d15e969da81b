# The build step of polycirc_embed: writes OUTPUT from NAME, the names FILES and their PATHS.
set(text "#include \"embedded/${NAME}.hpp\"\n\nnamespace polycirc {\n\n")
string(APPEND text "constexpr text::EmbeddedFiles::File files[] = {\n")
foreach(file path IN ZIP_LISTS FILES PATHS)
  file(READ "${path}" contents)
  string(LENGTH "${contents}" size)
  string(APPEND text "{\"${file}\", {R\"embedded(${contents})embedded\", ${size}}},\n")
endforeach()
file(WRITE "${OUTPUT}" "${text}};\nconst text::EmbeddedFiles embedded::${NAME}{files};\n\n}\n")
