find_package(Catch2 2.13 REQUIRED)
include(Catch)

add_executable(polycirc_tests
  core/algebra_test.cpp
  core/bits_test.cpp
  core/blocks_test.cpp
  core/circuit_test.cpp
  core/derivative_test.cpp
  core/diagram_test.cpp
  core/freestanding_templates.cpp
  core/layers_test.cpp
  core/learners_test.cpp
  core/lenses_test.cpp
  core/model_file_test.cpp
  core/table_network_test.cpp
  core/training_test.cpp
  firmware/compatibility_test.cpp
  firmware/device_test.cpp
  firmware/emulated_test.cpp
  firmware/simulated_board.cpp
  firmware/store_test.cpp
  fuzz/parsers.cpp
  fuzz/parsers_test.cpp
  host/arrays_test.cpp
  host/c_export_test.cpp
  host/circuits_test.cpp
  host/cli_test.cpp
  host/columns_test.cpp
  host/docs_test.cpp
  host/examples_test.cpp
  host/explain_test.cpp
  host/faults_test.cpp
  host/features_test.cpp
  host/install_test.cpp
  host/readers_test.cpp
  host/report_test.cpp
  host/reproduce_test.cpp
  host/train_test.cpp
  hw/bitstream_test.cpp
  hw/generator_test.cpp
  hw/simulation_test.cpp
  hw/verilog_test.cpp
  netlist/netlist_test.cpp
  support/models.cpp
  support/sandbox.cpp
  support/targets.cpp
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
target_precompile_headers(polycirc_tests PRIVATE <catch2/catch.hpp> <filesystem> <fmt/format.h>)
target_link_libraries(polycirc_tests PRIVATE
  polycirc_host Catch2::Catch2WithMain nlohmann_json::nlohmann_json Threads::Threads ZLIB::ZLIB)
polycirc_compile_by_folder(polycirc_tests)
add_dependencies(polycirc_tests polycirc)

# A name that CTest split in two would otherwise run nothing, and pass.
catch_discover_tests(polycirc_tests TEST_SPEC "~[slow]" EXTRA_ARGS --warn NoTests
  PROPERTIES LABELS quick)
catch_discover_tests(polycirc_tests TEST_SPEC "[slow]" EXTRA_ARGS --warn NoTests)

add_test(NAME "core links with no heap, C library, floating point or mutable global"
  COMMAND "${CMAKE_CURRENT_SOURCE_DIR}/core/freestanding.sh")
add_test(NAME "the NEON kernels agree with the portable ones, on an emulated AArch64"
  COMMAND "${CMAKE_CURRENT_SOURCE_DIR}/aarch64/run.sh")
add_test(NAME "pip installs the Python package, and its tests pass"
  COMMAND "${CMAKE_CURRENT_SOURCE_DIR}/python/run.sh" "$<TARGET_FILE:polycirc>")
