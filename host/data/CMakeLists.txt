# From users' files to columns.
polycirc_library(data)
target_link_libraries(polycirc_data PUBLIC polycirc_support PRIVATE polycirc_text ZLIB::ZLIB)
if(POLYCIRC_BUILD_CLI)
  add_subdirectory(recording_files)
endif()
