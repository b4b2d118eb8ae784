# Lets `hipgen build --keep-going` link programs without the sources of a library that failed.

include_guard(GLOBAL)
cmake_policy(VERSION 3.24)

# After a source of a library has failed, `hipgen build --keep-going` lists it here with its callers, builds
# again and empties the list.
function(_hipgen_read_skip_list)
  if(HIPGEN_KEEP_GOING)
    set(file "${CMAKE_BINARY_DIR}/CMakeFiles/hipgen-skip-${HIPGEN_PROJECT}.txt")
    if(NOT EXISTS "${file}")
      file(TOUCH "${file}")
    endif()
    set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS "${file}")
    file(STRINGS "${file}" paths ENCODING UTF-8)
    _hipgen_append(SKIPPED ${paths})
  endif()
endfunction()

# A library does without such a source, and a program that has one is not built.
function(_hipgen_skip_sources name)
  _hipgen_get(SKIPPED skipped)
  get_target_property(type ${name} TYPE)
  foreach(path IN LISTS skipped)
    if(path IN_LIST ARGN AND type MATCHES "^(STATIC|SHARED)_LIBRARY$")
      _hipgen_paths(${name} source "${path}")
      set_property(SOURCE "${source}" PROPERTY HEADER_FILE_ONLY ON)
    elseif(path IN_LIST ARGN)
      set_property(TARGET ${name} PROPERTY EXCLUDE_FROM_ALL ON)
    endif()
  endforeach()
endfunction()
