# Named circuits over Z2 on a machine with a heap: BLIF, drawings, training, Verilog and C.
polycirc_library(netlist)
add_library(polycirc::netlist ALIAS polycirc_netlist)
polycirc_embed(polycirc_netlist netlist netlist/templates/*.in
  hw/rtl/polycirc_circuit_link.v hw/rtl/polycirc_framer.v hw/rtl/polycirc_serial.v hw/rtl/polycirc_uart.v)
target_link_libraries(polycirc_netlist PUBLIC polycirc::core PRIVATE polycirc_text)
# GCC vectorises the lanes of a mini-batch only at -O3.
set_source_files_properties(src/relaxation.cpp PROPERTIES SKIP_UNITY_BUILD_INCLUSION ON
  COMPILE_OPTIONS "$<$<NOT:$<CONFIG:Debug>>:-O3>")

set_target_properties(polycirc_netlist PROPERTIES EXPORT_NAME netlist)
install(TARGETS polycirc_netlist polycirc_text EXPORT polycirc-netlist
  INCLUDES DESTINATION "${CMAKE_INSTALL_INCLUDEDIR}")
install(DIRECTORY include/ TYPE INCLUDE)
install(EXPORT polycirc-netlist NAMESPACE polycirc::
  DESTINATION "${CMAKE_INSTALL_LIBDIR}/cmake/polycirc")
