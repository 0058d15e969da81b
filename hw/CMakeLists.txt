# The Verilog generator.
add_library(polycirc_hw STATIC
  description.cpp
  design.cpp
  encoders.cpp
  fixed_network.cpp
  generator.cpp
  learning_network.cpp
  logic.cpp
  pipeline.cpp
  testbench.cpp
  text.cpp
  vectors.cpp)
polycirc_embed(polycirc_hw polycirc::hw::embedded_files hw/rtl/*.v hw/templates/*.in)
polycirc_compile_by_folder(polycirc_hw)
target_include_directories(polycirc_hw PUBLIC "$<BUILD_INTERFACE:${PROJECT_SOURCE_DIR}>")
target_link_libraries(polycirc_hw PUBLIC polycirc::core fmt::fmt)
