# Boards, the tools that build for them, and the targets that run a model or a circuit.
polycirc_library(deploy)
polycirc_embed(polycirc_deploy deploy boards/* core/* firmware/*
  host/engine/include/engine/microphone.hpp host/engine/include/engine/words.hpp sim/* toolchains/*)
# For the headers that it shares with the programs in firmware/ and sim/.
target_include_directories(polycirc_deploy PRIVATE "${PROJECT_SOURCE_DIR}")
target_compile_definitions(polycirc_deploy PRIVATE "POLYCIRC_VERSION=\"${PROJECT_VERSION}\"")
target_link_libraries(polycirc_deploy
  PUBLIC polycirc_emit polycirc_hw PRIVATE nlohmann_json::nlohmann_json)
