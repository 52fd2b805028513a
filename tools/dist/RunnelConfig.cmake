# Defines Runnel::runnel, for the C and C++ APIs.
if(NOT TARGET Runnel::runnel)
  get_filename_component(_runnel_prefix "${CMAKE_CURRENT_LIST_DIR}/../../.." ABSOLUTE)
  add_library(Runnel::runnel SHARED IMPORTED)
  set_target_properties(Runnel::runnel PROPERTIES
    IMPORTED_LOCATION "${_runnel_prefix}/lib/libtensorflow.so.2"
    IMPORTED_SONAME libtensorflow.so.2
    INTERFACE_INCLUDE_DIRECTORIES "${_runnel_prefix}/include")
  unset(_runnel_prefix)
endif()
