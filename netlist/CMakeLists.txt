# Named circuits over Z2 on a machine with a heap: BLIF, drawings, training, Verilog and C.
add_library(polycirc_netlist STATIC
  src/blif_model.cpp
  src/blif_reader.cpp
  src/blif_writer.cpp
  src/c_source.cpp
  src/cover.cpp
  src/drawing.cpp
  src/expressions.cpp
  src/netlist.cpp
  src/support.cpp
  src/trainable.cpp
  src/vectors.cpp
  src/verilog.cpp)
add_library(polycirc::netlist ALIAS polycirc_netlist)
polycirc_embed(polycirc_netlist polycirc::netlist::embedded_files netlist/templates/*.in)
polycirc_compile_by_folder(polycirc_netlist)
target_include_directories(polycirc_netlist
  PUBLIC "$<BUILD_INTERFACE:${CMAKE_CURRENT_SOURCE_DIR}/include>")
target_link_libraries(polycirc_netlist PUBLIC polycirc::core PRIVATE polycirc_hw)

set_target_properties(polycirc_netlist PROPERTIES EXPORT_NAME netlist)
install(TARGETS polycirc_netlist polycirc_hw EXPORT polycirc-netlist
  INCLUDES DESTINATION "${CMAKE_INSTALL_INCLUDEDIR}")
install(DIRECTORY include/ TYPE INCLUDE)
install(EXPORT polycirc-netlist NAMESPACE polycirc::
  DESTINATION "${CMAKE_INSTALL_LIBDIR}/cmake/polycirc")
