# The FPGA engine as the host knows it: its instructions, the means of writing them, and references.
polycirc_library(engine)
target_link_libraries(polycirc_engine PUBLIC polycirc_support)
