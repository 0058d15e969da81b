# What the toolchains for microcontrollers share. The project adds the flags of its own processor.
set(CMAKE_SYSTEM_NAME Generic)
# There is no C library or start-up code for CMake's test program to link with.
set(CMAKE_TRY_COMPILE_TARGET_TYPE STATIC_LIBRARY)
string(JOIN " " CMAKE_CXX_FLAGS_INIT
  -ffreestanding -fno-exceptions -fno-rtti -fno-threadsafe-statics
  -ffunction-sections -fdata-sections)
# Division, and on the smallest processors multiplication, are calls into the compiler's own library.
set(CMAKE_CXX_STANDARD_LIBRARIES_INIT -lgcc)
