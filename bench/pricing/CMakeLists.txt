add_executable(polycirc_pricing main.cpp)
target_compile_options(polycirc_pricing PRIVATE -O0)
target_link_libraries(polycirc_pricing PRIVATE polycirc_deploy nlohmann_json::nlohmann_json)
set_target_properties(polycirc_pricing PROPERTIES RUNTIME_OUTPUT_DIRECTORY "${PROJECT_BINARY_DIR}/bin")
