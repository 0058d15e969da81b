# Builds bare-metal images for the board named by POLYCIRC_BOARD, from its manifest. Include this
# before project(), since it chooses the toolchain.
set(POLYCIRC_BOARD "" CACHE STRING "A folder of boards/, or the full path of your own")
set(POLYCIRC_STACK_BYTES 2048 CACHE STRING "A multiple of 16")
set(POLYCIRC_SCRATCH_BYTES 80 CACHE STRING "RAM below the stack; a multiple of 16")
set(POLYCIRC_COUNTER_BYTES 0 CACHE STRING "Free RAM that the link must find")
option(POLYCIRC_MEASURE "Link as if memory were ample, to see how much is needed" OFF)

get_filename_component(polycirc_root "${CMAKE_CURRENT_LIST_DIR}" DIRECTORY)
cmake_path(ABSOLUTE_PATH POLYCIRC_BOARD BASE_DIRECTORY "${polycirc_root}/boards"
  OUTPUT_VARIABLE board_folder)
file(READ "${board_folder}/board.json" manifest)
foreach(key toolchain processor compiler_flags flash_origin flash_bytes store_bytes ram_origin ram_bytes)
  string(JSON board_${key} GET "${manifest}" ${key})
endforeach()
if(POLYCIRC_MEASURE)
  set(board_flash_bytes 0x4000000)
  set(board_ram_bytes 0x4000000)
endif()

set(CMAKE_TOOLCHAIN_FILE "${polycirc_root}/toolchains/${board_toolchain}.cmake")
separate_arguments(board_compiler_flags)
add_compile_options(${board_compiler_flags} -Os -g "-ffile-prefix-map=${polycirc_root}/=")
add_compile_options("$<$<COMPILE_LANGUAGE:CXX>:-Wall;-Wextra;-Wconversion>")

# Makes TARGET.elf, .hex and .bin from sources that define polycirc::firmware::run.
function(polycirc_add_image target)
  set(firmware "${polycirc_root}/firmware")
  add_executable(${target} ${ARGN}
    "${board_folder}/board.cpp"
    "${firmware}/${board_processor}/start.cpp"
    "${firmware}/memory_functions.cpp"
    "${firmware}/runtime.cpp")
  set_source_files_properties("${firmware}/memory_functions.cpp" PROPERTIES
    COMPILE_OPTIONS -fno-tree-loop-distribute-patterns)
  configure_file("${firmware}/memory.ld.in" memory.ld @ONLY)
  set_target_properties(${target} PROPERTIES SUFFIX .elf
    LINK_DEPENDS "${firmware}/sections.ld;${CMAKE_CURRENT_BINARY_DIR}/memory.ld")
  target_compile_features(${target} PRIVATE cxx_std_20)
  target_include_directories(${target} PRIVATE "${polycirc_root}")
  target_link_options(${target} PRIVATE ${board_compiler_flags} -nostdlib
    -Wl,--gc-sections "-T${firmware}/sections.ld")
  # Code may run from RAM. binutils 2.39 began to warn of that, and older ones refuse the remedy.
  set(allow_code_in_ram -Wl,--no-warn-rwx-segments)
  execute_process(COMMAND "${CMAKE_CXX_COMPILER}" -nostdlib ${allow_code_in_ram} -Wl,--version
    RESULT_VARIABLE refused OUTPUT_QUIET ERROR_QUIET)
  if(NOT refused)
    target_link_options(${target} PRIVATE ${allow_code_in_ram})
  endif()
  add_custom_command(TARGET ${target} POST_BUILD
    COMMAND "${CMAKE_OBJCOPY}" -O ihex ${target}.elf ${target}.hex
    COMMAND "${CMAKE_COMMAND}" -DHEX=${target}.hex -P "${firmware}/linear_hex.cmake"
    COMMAND "${CMAKE_OBJCOPY}" -O binary ${target}.elf ${target}.bin
    VERBATIM)
endfunction()
