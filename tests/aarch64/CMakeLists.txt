# Core and a check of its kernels, as a cross build of its own. run.sh builds and emulates it.
cmake_minimum_required(VERSION 3.22)
project(polycirc_kernel_check LANGUAGES CXX)

add_compile_options(-O1 -Wall -Wextra -Wpedantic -Wconversion -Wshadow -Werror)
add_subdirectory(../../core core)
add_executable(kernel_check kernel_check.cpp ../../host/train/src/layers/products.cpp)
target_link_libraries(kernel_check PRIVATE polycirc::core)

enable_testing()
add_test(NAME neon COMMAND kernel_check neon)
add_test(NAME planted_fault COMMAND kernel_check neon fault)
set_tests_properties(planted_fault PROPERTIES PASS_REGULAR_EXPRESSION "differs")
