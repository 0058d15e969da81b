# With POLYCIRC_UNITY, polycirc_compile_by_folder(TARGET) compiles each folder's files as one. Most
# of a file's time goes on library headers, so a build from clean takes half as long.
function(polycirc_compile_by_folder target)
  set_target_properties(${target} PROPERTIES UNITY_BUILD ${POLYCIRC_UNITY} UNITY_BUILD_MODE GROUP)
  get_target_property(sources ${target} SOURCES)
  foreach(source IN LISTS sources)
    if(NOT IS_ABSOLUTE "${source}")
      cmake_path(GET source PARENT_PATH folder)
      set_source_files_properties("${source}" PROPERTIES UNITY_GROUP "in_${folder}")
    endif()
  endforeach()
endfunction()
