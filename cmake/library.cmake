# polycirc_library(NAME) makes polycirc_NAME from the src/ of the current folder, and any patterns
# that follow. Those who link it see only include/, so a wrong dependency fails to compile.
#
# With POLYCIRC_UNITY its files compile as one. Most of a file's time goes on library headers, so a
# build from clean takes a third as long. A file that lists the stages stays apart, so that a test
# can link a longer list in its place.
function(polycirc_library name)
  file(GLOB_RECURSE sources CONFIGURE_DEPENDS src/*.cpp ${ARGN})
  add_library(polycirc_${name} STATIC ${sources})
  target_include_directories(polycirc_${name}
    PUBLIC "$<BUILD_INTERFACE:${CMAKE_CURRENT_SOURCE_DIR}/include>")
  # A fused multiply-add would round differently from one machine to another.
  target_compile_options(polycirc_${name} PRIVATE -ffp-contract=off)
  set_target_properties(polycirc_${name} PROPERTIES
    UNITY_BUILD ${POLYCIRC_UNITY} UNITY_BUILD_BATCH_SIZE 0)
  list(FILTER sources INCLUDE REGEX "/stage_list.cpp$")
  set_source_files_properties(${sources} PROPERTIES
    SKIP_UNITY_BUILD_INCLUSION ON INCLUDE_DIRECTORIES "${PROJECT_SOURCE_DIR}/core/src")
endfunction()
