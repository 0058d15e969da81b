add_executable(fuzzer
  fuzzer.cpp
  parsers.cpp
  ../firmware/simulated_board.cpp
  ../support/models.cpp
  ../support/layer_models.cpp
  ../support/signal_models.cpp
  "${PROJECT_SOURCE_DIR}/firmware/device.cpp"
  "${PROJECT_SOURCE_DIR}/firmware/device_store.cpp"
  "${PROJECT_SOURCE_DIR}/firmware/store.cpp")
target_compile_definitions(fuzzer PRIVATE POLYCIRC_LEARNER=1)
target_include_directories(fuzzer PRIVATE "${PROJECT_SOURCE_DIR}")
target_link_libraries(fuzzer PRIVATE polycirc_deploy polycirc_train polycirc_recording_files
  -fsanitize=fuzzer)
