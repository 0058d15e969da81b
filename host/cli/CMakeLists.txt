# The program: a file for each command, with its own options.
find_package(CLI11 2 REQUIRED)
polycirc_library(cli)
polycirc_embed(polycirc_cli cli examples/data/iris.csv)
target_compile_definitions(polycirc_cli PRIVATE "POLYCIRC_VERSION=\"${PROJECT_VERSION}\"")
target_link_libraries(polycirc_cli
  PRIVATE polycirc_deploy polycirc_recording_files polycirc_train CLI11::CLI11 nlohmann_json::nlohmann_json)

add_executable(polycirc main.cpp)
target_link_libraries(polycirc PRIVATE polycirc_cli)
set_target_properties(polycirc PROPERTIES RUNTIME_OUTPUT_DIRECTORY "${PROJECT_BINARY_DIR}/bin")
install(TARGETS polycirc)
