# The firmware for one board and one model, as a cross build of its own. `polycirc build` runs it.
cmake_minimum_required(VERSION 3.22)
include(image.cmake)
project(polycirc_firmware LANGUAGES CXX ASM)

set(POLYCIRC_MODEL "" CACHE FILEPATH "The .pcirc file to build in")
option(POLYCIRC_LEARNER "Include the code that learns" OFF)
option(POLYCIRC_SAMPLES "Include the front end, for models that take samples" OFF)
option(POLYCIRC_WITH_HEADS "Include the heads, for answers other than a plain class" OFF)
option(POLYCIRC_WITH_SLIDING "Include sliding tables" OFF)
if(NOT POLYCIRC_WITH_SLIDING)
  add_compile_definitions(POLYCIRC_NO_SLIDING)
endif()
if(NOT POLYCIRC_WITH_HEADS)
  add_compile_definitions(POLYCIRC_NO_HEADS)
endif()
if(NOT POLYCIRC_LEARNER)
  add_compile_definitions(POLYCIRC_NEVER_LEARNS)
endif()
if(NOT POLYCIRC_SAMPLES)
  add_compile_definitions(POLYCIRC_ROWS_ONLY)
endif()

# The call graph lets the host bound the stack.
add_compile_options("$<$<COMPILE_LANGUAGE:CXX>:-fcallgraph-info=su>")
set(POLYCIRC_FIRMWARE ON)
add_subdirectory("${polycirc_root}/core" core)

configure_file("${POLYCIRC_MODEL}" model.pcirc COPYONLY)
set_source_files_properties(model.S PROPERTIES
  OBJECT_DEPENDS "${CMAKE_CURRENT_BINARY_DIR}/model.pcirc")

polycirc_add_image(firmware device.cpp device_store.cpp main.cpp model.S store.cpp)
target_compile_definitions(firmware PRIVATE "POLYCIRC_LEARNER=$<BOOL:${POLYCIRC_LEARNER}>")
set_source_files_properties(device.cpp device_store.cpp main.cpp store.cpp PROPERTIES UNITY_GROUP device)
set_target_properties(firmware PROPERTIES UNITY_BUILD ON UNITY_BUILD_MODE GROUP)
target_link_libraries(firmware PRIVATE polycirc::core)
