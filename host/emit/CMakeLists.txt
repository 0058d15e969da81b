# A model as C, an Arduino library, a folder of Verilog or BLIF, and the report.
polycirc_library(emit)
polycirc_embed(polycirc_emit emit host/emit/templates/*.in sim/polycirc_tlm.hpp)
target_link_libraries(polycirc_emit PUBLIC polycirc_model polycirc_hw polycirc::netlist)
