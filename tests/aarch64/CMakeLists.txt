# Core and checks of the NEON kernels, as a cross build of its own. run.sh builds and emulates it.
cmake_minimum_required(VERSION 3.22)
project(polycirc_kernel_check LANGUAGES CXX)

add_compile_options(-O1 -Wall -Wextra -Wpedantic -Wconversion -Wshadow -Werror)
add_subdirectory(../../core core)
add_executable(kernel_check kernel_check.cpp)
target_link_libraries(kernel_check PRIVATE polycirc::core)
add_executable(products_check products_check.cpp ../../host/train/src/layers/products.cpp)
target_link_libraries(products_check PRIVATE polycirc::core)

enable_testing()
add_test(NAME neon COMMAND kernel_check neon)
add_test(NAME planted_fault COMMAND kernel_check neon fault)
add_test(NAME products COMMAND products_check)
add_test(NAME planted_product COMMAND products_check fault)
set_tests_properties(planted_fault planted_product PROPERTIES PASS_REGULAR_EXPRESSION "differs")
