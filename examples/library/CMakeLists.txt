# Uses an installed polycirc, or with -DPOLYCIRC_URL=... fetches it from git.
cmake_minimum_required(VERSION 3.22)
project(classify LANGUAGES CXX)

if(POLYCIRC_URL)
  include(FetchContent)
  FetchContent_Declare(polycirc GIT_REPOSITORY "${POLYCIRC_URL}" GIT_TAG main)
  FetchContent_MakeAvailable(polycirc)
else()
  find_package(polycirc 0.1 REQUIRED)
endif()

add_executable(classify main.cpp)
target_link_libraries(classify PRIVATE polycirc::core)
