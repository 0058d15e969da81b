# The program with two more kinds of stage, added as docs/architecture.md says. Each has a file in
# core/, a folder in host/ and a line in the list. Only the files that read the list are compiled again.
set(list_file "${PROJECT_SOURCE_DIR}/core/src/stages/list.hpp")
set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS "${list_file}")
file(READ "${list_file}" list)
string(REPLACE [[STAGE(encoder,]] [[STAGE(average, "MEAN", features) STAGE(encoder,]] list "${list}")
string(REPLACE [[STAGE(alarm,]] [[STAGE(quorum, "QUOR", head) STAGE(alarm,]] list "${list}")
set(listing "${CMAKE_CURRENT_BINARY_DIR}/listing")
file(CONFIGURE OUTPUT "${listing}/core/src/stages/list.hpp" CONTENT "@list@" @ONLY)

file(GLOB_RECURSE sources CONFIGURE_DEPENDS *.cpp)
add_executable(polycirc_with_more_stages ${sources}
  "${PROJECT_SOURCE_DIR}/core/src/stages/stage_list.cpp"
  "${PROJECT_SOURCE_DIR}/host/cli/main.cpp"
  "${PROJECT_SOURCE_DIR}/host/stages/src/stage_list.cpp")
target_compile_options(polycirc_with_more_stages PRIVATE -O0)
target_include_directories(polycirc_with_more_stages PRIVATE
  "${listing}/core/src" "${PROJECT_SOURCE_DIR}" "${PROJECT_SOURCE_DIR}/core/src")
target_link_libraries(polycirc_with_more_stages PRIVATE polycirc_cli polycirc_deploy)

set(POLYCIRC_OVERLAY "${CMAKE_CURRENT_SOURCE_DIR}" "${listing}")
polycirc_embed(polycirc_with_more_stages stages host/stages/*.in host/stages/*.v)
polycirc_embed(polycirc_with_more_stages deploy boards/* core/* firmware/* sim/* toolchains/*)
