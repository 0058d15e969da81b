# find_package(polycirc) gives polycirc::core, which depends on nothing.
# The component `netlist` adds polycirc::netlist, which needs fmt.
include("${CMAKE_CURRENT_LIST_DIR}/polycirc-core.cmake")

foreach(component IN LISTS polycirc_FIND_COMPONENTS)
  if(component STREQUAL "netlist" AND EXISTS "${CMAKE_CURRENT_LIST_DIR}/polycirc-netlist.cmake")
    include(CMakeFindDependencyMacro)
    find_dependency(fmt 9)
    include("${CMAKE_CURRENT_LIST_DIR}/polycirc-netlist.cmake")
  elseif(NOT component STREQUAL "core" AND polycirc_FIND_REQUIRED_${component})
    set(polycirc_FOUND FALSE)
    set(polycirc_NOT_FOUND_MESSAGE "This installation has no component ${component}.")
  endif()
endforeach()
