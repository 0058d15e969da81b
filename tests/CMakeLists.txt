find_package(Catch2 REQUIRED)
# A name that CTest split in two would otherwise run nothing, and pass. From version 3, that fails.
if(Catch2_VERSION VERSION_LESS 3)
  set(fail_if_none EXTRA_ARGS --warn NoTests)
endif()
include(Catch)
find_library(FFTW_LIBRARY fftw3 REQUIRED)

# Found rather than listed, so that no test can be left out of the build.
file(GLOB sources CONFIGURE_DEPENDS RELATIVE "${CMAKE_CURRENT_SOURCE_DIR}"
  core/*.cpp firmware/*.cpp fuzz/parsers*.cpp host/*.cpp hw/*.cpp netlist/*.cpp released/*.cpp
  signals/*.cpp support/*.cpp)
add_executable(polycirc_tests ${sources}
  "${PROJECT_SOURCE_DIR}/firmware/device.cpp"
  "${PROJECT_SOURCE_DIR}/firmware/device_store.cpp"
  "${PROJECT_SOURCE_DIR}/firmware/store.cpp")
target_compile_definitions(polycirc_tests PRIVATE
  POLYCIRC_LEARNER=1
  "POLYCIRC_BINARY_DIR=\"${PROJECT_BINARY_DIR}\""
  "POLYCIRC_PROGRAM=\"$<TARGET_FILE:polycirc>\""
  "POLYCIRC_SOURCE_DIR=\"${PROJECT_SOURCE_DIR}\"")
# The tests' own code takes far longer to optimise than to run.
target_compile_options(polycirc_tests PRIVATE -O0)
target_precompile_headers(polycirc_tests PRIVATE support/catch.hpp <filesystem> <fmt/format.h>)
target_include_directories(polycirc_tests PRIVATE "${PROJECT_SOURCE_DIR}")
target_link_libraries(polycirc_tests PRIVATE polycirc_cli polycirc_deploy polycirc_train
  polycirc_recording_files Catch2::Catch2WithMain nlohmann_json::nlohmann_json Threads::Threads
  ZLIB::ZLIB "${FFTW_LIBRARY}" "${SNDFILE_LIBRARY}" "${STB_LIBRARY}")
set_target_properties(polycirc_tests PROPERTIES UNITY_BUILD ${POLYCIRC_UNITY} UNITY_BUILD_MODE GROUP)
foreach(source IN LISTS sources)
  cmake_path(GET source PARENT_PATH folder)
  set_source_files_properties("${source}" PROPERTIES UNITY_GROUP "${folder}")
endforeach()
# GCC notes that a 64-byte vector is passed in memory, which is no matter within one file.
set_source_files_properties(support/kernels.cpp PROPERTIES SKIP_UNITY_BUILD_INCLUSION ON
  SKIP_PRECOMPILE_HEADERS ON COMPILE_OPTIONS -Wno-psabi
  INCLUDE_DIRECTORIES "${PROJECT_SOURCE_DIR}/core/src")
add_subdirectory(stages)
add_dependencies(polycirc_tests polycirc polycirc_with_more_stages)

catch_discover_tests(polycirc_tests TEST_SPEC "~[slow]~[further]" ${fail_if_none} PROPERTIES LABELS quick)
catch_discover_tests(polycirc_tests TEST_SPEC "[slow]" ${fail_if_none})
catch_discover_tests(polycirc_tests TEST_SPEC "[further]" ${fail_if_none} PROPERTIES LABELS further)

add_test(NAME "core links with no heap, C library, floating point or mutable global"
  COMMAND "${CMAKE_CURRENT_SOURCE_DIR}/core/freestanding.sh")
add_test(NAME "the NEON kernels agree with the portable ones, on an emulated AArch64"
  COMMAND "${CMAKE_CURRENT_SOURCE_DIR}/aarch64/run.sh")
add_test(NAME "pip installs the Python package, and its tests pass"
  COMMAND "${CMAKE_CURRENT_SOURCE_DIR}/python/run.sh" "$<TARGET_FILE:polycirc>")

function(add_further_test name file)
  add_test(NAME "${name}" COMMAND "${PROJECT_SOURCE_DIR}/build/python/bin/python" -B -m pytest -q
    -p no:cacheprovider "${CMAKE_CURRENT_SOURCE_DIR}/further/${file}")
  set_tests_properties("${name}" PROPERTIES
    LABELS further ENVIRONMENT "POLYCIRC_PROGRAM=$<TARGET_FILE:polycirc>")
endfunction()
add_further_test("the Verilog passes under cocotbext-axi and FuseSoC" test_buses.py)
add_test(NAME "a small sample of fresh models stays within its bounds, on every chip"
  COMMAND "${PROJECT_SOURCE_DIR}/build/python/bin/python" -B "${PROJECT_SOURCE_DIR}/bench/fit_prices.py"
    "${PROJECT_BINARY_DIR}" --check --fresh-c 7 --fresh-logic 1)
set_tests_properties("a small sample of fresh models stays within its bounds, on every chip"
  PROPERTIES LABELS further)
add_further_test("the wheel stands alone" test_wheel.py)
add_further_test("under Wine, the Windows program writes what the Linux one does" test_windows.py)
