# From data and a budget to a model. It knows no board and runs no tool.
polycirc_library(train)
target_link_libraries(polycirc_train PUBLIC polycirc_model)

# GCC vectorises the plain loops of training layers only at -O3.
set(layer_loops src/events/noise.cpp src/events/pieces.cpp src/events/event_course.cpp
  src/layers/frame_changes.cpp src/layers/frame_examples.cpp src/layers/layer_pass.cpp src/layers/parameters.cpp
  src/layers/fast_stack.cpp src/layers/products.cpp src/layers/stack.cpp)
set_source_files_properties(${layer_loops} PROPERTIES COMPILE_OPTIONS "$<$<NOT:$<CONFIG:Debug>>:-O3>")
if(MINGW AND CMAKE_CXX_COMPILER_ID STREQUAL GNU)
  # As for core's kernels.
  target_compile_options(polycirc_train PRIVATE -Wa,-muse-unaligned-vector-move)
endif()
