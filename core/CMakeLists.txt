# The freestanding library. It builds for any target, with no dependency.
file(GLOB stages CONFIGURE_DEPENDS src/stages/*.cpp)
add_library(polycirc_core STATIC
  src/status.cpp
  src/bits/crc32.cpp
  src/image/container.cpp
  src/learn/class_rule.cpp
  src/learn/vote_losses.cpp
  src/link/frame.cpp
  src/models/counter_optimiser.cpp
  src/models/plane_encoder.cpp
  src/models/sliding.cpp
  src/models/table_network.cpp
  src/signal/frames.cpp
  src/signal/measures.cpp
  src/signal/spectrogram.cpp
  ${stages})
# Our firmware is built anew for each model, and would spend most of that time on these.
if(NOT POLYCIRC_FIRMWARE)
  target_sources(polycirc_core PRIVATE
    src/bits/operations.cpp
    src/diagram/bundles.cpp
    src/image/description_sections.cpp
    src/image/model.cpp
    src/image/model_writer.cpp
    src/kernels/avx2.cpp
    src/kernels/avx512.cpp
    src/kernels/choice.cpp
    src/kernels/counting_avx512.cpp
    src/kernels/neon.cpp
    src/kernels/portable.cpp
    src/models/batch_classifier.cpp
    src/models/layer_circuit.cpp
    src/models/pseudo_linear.cpp
    src/models/sliding_optimiser.cpp
    src/models/table_circuits.cpp
    src/models/table_lens.cpp
    src/models/wiring_optimiser.cpp
    src/signal/camera.cpp)
endif()
add_library(polycirc::core ALIAS polycirc_core)

target_compile_features(polycirc_core PUBLIC cxx_std_20)
target_include_directories(polycirc_core
  PUBLIC "$<BUILD_INTERFACE:${CMAKE_CURRENT_SOURCE_DIR}/include>"
  PRIVATE src)
target_compile_options(polycirc_core PRIVATE -fno-exceptions -fno-rtti)
if(MINGW AND CMAKE_CXX_COMPILER_ID STREQUAL GNU)
  # There GCC spills wide vectors to a stack that it has not aligned for them (its bug 54412).
  target_compile_options(polycirc_core PRIVATE -Wa,-muse-unaligned-vector-move)
endif()
# GCC vectorises the kernels' plain loops only at -O3, and training is five times slower without.
if(NOT CMAKE_SYSTEM_NAME STREQUAL "Generic")
  set_source_files_properties(src/kernels/avx2.cpp src/kernels/avx512.cpp
    src/kernels/counting_avx512.cpp src/kernels/neon.cpp src/kernels/portable.cpp
    src/models/batch_classifier.cpp src/models/plane_encoder.cpp src/models/sliding.cpp
    src/models/sliding_optimiser.cpp src/models/wiring_optimiser.cpp src/signal/measures.cpp
    src/signal/frames.cpp src/signal/spectrogram.cpp src/stages/layer.cpp PROPERTIES
    COMPILE_OPTIONS "$<$<NOT:$<CONFIG:Debug>>:-O3>")
endif()

# Most of a file's time goes on the standard headers. A test links its own list of stages.
if(POLYCIRC_UNITY OR POLYCIRC_FIRMWARE)
  set_target_properties(polycirc_core PROPERTIES UNITY_BUILD ON UNITY_BUILD_BATCH_SIZE 0)
  set_source_files_properties(src/stages/stage_list.cpp PROPERTIES SKIP_UNITY_BUILD_INCLUSION ON)
endif()

include(GNUInstallDirs)
set_target_properties(polycirc_core PROPERTIES EXPORT_NAME core)
install(TARGETS polycirc_core EXPORT polycirc INCLUDES DESTINATION "${CMAKE_INSTALL_INCLUDEDIR}")
install(DIRECTORY include/ TYPE INCLUDE)
install(EXPORT polycirc NAMESPACE polycirc:: FILE polycirc-core.cmake
  DESTINATION "${CMAKE_INSTALL_LIBDIR}/cmake/polycirc")
install(FILES polycirc-config.cmake DESTINATION "${CMAKE_INSTALL_LIBDIR}/cmake/polycirc")
