# find_package(waitscope), then target_link_libraries(app PRIVATE waitscope::waitscope).
if(NOT TARGET waitscope::waitscope)
  get_filename_component(_waitscope_prefix "${CMAKE_CURRENT_LIST_DIR}/../../.." REALPATH)
  set(_waitscope_lib "${_waitscope_prefix}/lib")
  add_library(waitscope::waitscope INTERFACE IMPORTED)
  # As options, the libraries come ahead of MPI's in whatever order the project lists its targets.
  # waitscope.pc explains --no-as-needed.
  set_target_properties(waitscope::waitscope PROPERTIES
    INTERFACE_INCLUDE_DIRECTORIES "${_waitscope_prefix}/include"
    INTERFACE_LINK_OPTIONS
      "LINKER:--no-as-needed,${_waitscope_lib}/libwaitscope.so,${_waitscope_lib}/libwaitscope-start.so,-rpath,${_waitscope_lib}")
  unset(_waitscope_prefix)
  unset(_waitscope_lib)
endif()
