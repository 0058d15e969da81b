# The firmware for one board and one model, as a cross build of its own. `polycirc build` runs it.
cmake_minimum_required(VERSION 3.22)

set(POLYCIRC_BOARD "" CACHE STRING "A folder of boards/")
set(POLYCIRC_MODEL "" CACHE FILEPATH "The .pcirc file to build in")
option(POLYCIRC_LEARNER "Include the code that learns" OFF)
set(POLYCIRC_STACK_BYTES 1024 CACHE STRING "A multiple of 16")
set(POLYCIRC_WORKSPACE_BYTES 0 CACHE STRING "RAM that the link must find for the model")
option(POLYCIRC_MEASURE "Link as if memory were ample, to see how much is needed" OFF)

get_filename_component(root "${CMAKE_CURRENT_SOURCE_DIR}" DIRECTORY)
file(READ "${root}/boards/${POLYCIRC_BOARD}/board.json" manifest)
foreach(key toolchain processor compiler_flags flash_origin flash_bytes ram_origin ram_bytes)
  string(JSON ${key} GET "${manifest}" ${key})
endforeach()
if(POLYCIRC_MEASURE)
  set(flash_bytes 0x4000000)
  set(ram_bytes 0x4000000)
endif()

set(CMAKE_TOOLCHAIN_FILE "${root}/toolchains/${toolchain}.cmake")
project(polycirc_firmware LANGUAGES CXX ASM)

separate_arguments(compiler_flags)
add_compile_options(${compiler_flags} -Os -g "-ffile-prefix-map=${root}/=")
# The call graph lets the host bound the stack.
add_compile_options("$<$<COMPILE_LANGUAGE:CXX>:-Wall;-Wextra;-Wconversion;-fcallgraph-info=su>")
add_subdirectory("${root}/core" core)

configure_file("${POLYCIRC_MODEL}" model.pcirc COPYONLY)
configure_file(memory.ld.in memory.ld @ONLY)

add_executable(firmware
  "${root}/boards/${POLYCIRC_BOARD}/board.cpp"
  ${processor}/start.cpp
  device.cpp
  main.cpp
  memory_functions.cpp
  model.S)
set_source_files_properties(memory_functions.cpp PROPERTIES
  COMPILE_OPTIONS -fno-tree-loop-distribute-patterns)
set_source_files_properties(model.S PROPERTIES
  OBJECT_DEPENDS "${CMAKE_CURRENT_BINARY_DIR}/model.pcirc")
set_target_properties(firmware PROPERTIES SUFFIX .elf
  LINK_DEPENDS "${CMAKE_CURRENT_SOURCE_DIR}/sections.ld;${CMAKE_CURRENT_BINARY_DIR}/memory.ld")
target_include_directories(firmware PRIVATE "${root}")
target_compile_definitions(firmware PRIVATE "POLYCIRC_LEARNER=$<BOOL:${POLYCIRC_LEARNER}>")
target_link_libraries(firmware PRIVATE polycirc::core gcc)
target_link_options(firmware PRIVATE ${compiler_flags} -nostdlib -Wl,--gc-sections
  "-T${CMAKE_CURRENT_SOURCE_DIR}/sections.ld")

add_custom_command(TARGET firmware POST_BUILD
  COMMAND "${CMAKE_OBJCOPY}" -O ihex firmware.elf firmware.hex
  COMMAND "${CMAKE_OBJCOPY}" -O binary firmware.elf firmware.bin
  VERBATIM)
