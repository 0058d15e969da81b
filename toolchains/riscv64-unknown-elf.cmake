# 32-bit RISC-V, despite the name. Debian: gcc-riscv64-unknown-elf.
include("${CMAKE_CURRENT_LIST_DIR}/bare-metal.cmake")
set(CMAKE_SYSTEM_PROCESSOR riscv32)
set(CMAKE_C_COMPILER riscv64-unknown-elf-gcc)
set(CMAKE_CXX_COMPILER riscv64-unknown-elf-g++)
set(CMAKE_ASM_COMPILER riscv64-unknown-elf-gcc)

# Debian's compiler has no C++ headers. Those of libstdc++-arm-none-eabi-dev serve, since they are
# for the same GCC and a 32-bit machine, and nothing of their library is linked.
execute_process(COMMAND ${CMAKE_CXX_COMPILER} -x c++ -E -include cstddef /dev/null
  RESULT_VARIABLE lacks_headers OUTPUT_QUIET ERROR_QUIET)
file(GLOB borrowed /usr/include/newlib/c++/*)
if(lacks_headers AND borrowed)
  list(GET borrowed -1 borrowed)
  string(APPEND CMAKE_CXX_FLAGS_INIT " -isystem ${borrowed}"
    " -isystem ${borrowed}/arm-none-eabi/thumb/v7-m/nofp -idirafter /usr/include/newlib")
endif()
