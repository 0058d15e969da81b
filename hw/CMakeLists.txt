# The top levels, buses and test bench around a model's Verilog.
polycirc_library(hw)
polycirc_embed(polycirc_hw hw hw/engine/*.v hw/rtl/*.v hw/templates/*.in)
target_link_libraries(polycirc_hw PUBLIC polycirc_stages)
