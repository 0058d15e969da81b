# polycirc_embed(TARGET NAME PATTERN...) compiles files into TARGET, so that the installed program
# needs no data folder. "embedded/NAME.hpp" declares them as polycirc::embedded::NAME. A test may set
# POLYCIRC_OVERLAY to a folder whose files add to the project's, or take their places.
function(polycirc_embed target name)
  set(files "")
  set(paths "")
  foreach(root IN ITEMS "${PROJECT_SOURCE_DIR}" ${POLYCIRC_OVERLAY})
    list(TRANSFORM ARGN PREPEND "${root}/" OUTPUT_VARIABLE patterns)
    file(GLOB_RECURSE found CONFIGURE_DEPENDS RELATIVE "${root}" ${patterns})
    list(APPEND files ${found})
    list(TRANSFORM found PREPEND "${root}/")
    list(APPEND paths ${found})
  endforeach()
  set(source "${CMAKE_CURRENT_BINARY_DIR}/embedded_${name}.cpp")
  file(CONFIGURE OUTPUT "${PROJECT_BINARY_DIR}/generated/embedded/${name}.hpp" CONTENT [[#pragma once
#include "text/templates.hpp"
namespace polycirc::embedded {
extern const text::EmbeddedFiles @name@;
}
]])
  add_custom_command(OUTPUT "${source}"
    COMMAND "${CMAKE_COMMAND}" "-DNAME=${name}" "-DFILES=${files}" "-DPATHS=${paths}" "-DOUTPUT=${source}"
            -P "${CMAKE_CURRENT_FUNCTION_LIST_DIR}/embed_files.cmake"
    DEPENDS ${paths} "${CMAKE_CURRENT_FUNCTION_LIST_DIR}/embed_files.cmake"
    COMMENT "Embedding files in ${target}"
    VERBATIM)
  target_sources(${target} PRIVATE "${source}")
  target_include_directories(${target} PRIVATE "${PROJECT_BINARY_DIR}/generated")
  set_source_files_properties("${source}" PROPERTIES
    COMPILE_OPTIONS -Wno-overlength-strings SKIP_UNITY_BUILD_INCLUSION ON)
endfunction()
