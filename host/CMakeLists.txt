# Everything that needs an operating system.
add_library(polycirc_host STATIC
  boards/board.cpp
  c_export/arrays.cpp
  c_export/c_export.cpp
  circuits/circuit_target.cpp
  circuits/model_netlist.cpp
  data/column.cpp
  data/column_plan.cpp
  data/csv.cpp
  data/csv_records.cpp
  data/dataset.cpp
  data/idx.cpp
  data/input_stream.cpp
  explain/explain.cpp
  explain/flip_search.cpp
  explain/probe.cpp
  features/classes.cpp
  features/fit.cpp
  features/pixels.cpp
  features/rows.cpp
  features/telling_cuts.cpp
  features/thresholds.cpp
  flows/bitstream.cpp
  flows/firmware.cpp
  flows/simulator.cpp
  flows/stack_bound.cpp
  flows/synthesis.cpp
  flows/verilog.cpp
  model/examples.cpp
  model/stored_model.cpp
  reproduce/ascent.cpp
  reproduce/networks.cpp
  reproduce/semirings.cpp
  reproduce/sources.cpp
  support/channel.cpp
  support/files.cpp
  support/interrupt.cpp
  support/process.cpp
  support/progress.cpp
  support/serial_port.cpp
  support/sources.cpp
  support/team.cpp
  support/text.cpp
  targets/board_target.cpp
  targets/connection.cpp
  targets/core_target.cpp
  targets/device_client.cpp
  targets/host_target.cpp
  targets/lockstep.cpp
  targets/requester.cpp
  targets/target.cpp
  train/assemble.cpp
  train/batches.cpp
  train/fit_board.cpp
  train/image_examples.cpp
  train/plan.cpp
  train/sampler.cpp
  train/table_examples.cpp
  train/train.cpp)
polycirc_embed(polycirc_host polycirc::host::embedded_files
  boards/* core/* examples/data/iris.csv firmware/* host/c_export/templates/* sim/* toolchains/*)
target_link_libraries(polycirc_host
  PUBLIC polycirc_hw polycirc::netlist
  PRIVATE nlohmann_json::nlohmann_json Threads::Threads ZLIB::ZLIB)
# A fused multiply-add would round differently from one machine to another.
target_compile_options(polycirc_host PRIVATE -ffp-contract=off)

add_executable(polycirc
  cli/bench_command.cpp
  cli/circuit_commands.cpp
  cli/command_line.cpp
  cli/delivery.cpp
  cli/device_command.cpp
  cli/explain_command.cpp
  cli/export_commands.cpp
  cli/info_command.cpp
  cli/main.cpp
  cli/output.cpp
  cli/reproduce_command.cpp
  cli/run_commands.cpp
  cli/train_command.cpp)
target_compile_definitions(polycirc PRIVATE "POLYCIRC_VERSION=\"${PROJECT_VERSION}\"")
target_link_libraries(polycirc PRIVATE polycirc_host CLI11::CLI11 nlohmann_json::nlohmann_json)
set_target_properties(polycirc PROPERTIES RUNTIME_OUTPUT_DIRECTORY "${PROJECT_BINARY_DIR}/bin")
install(TARGETS polycirc)
