# hipgen_add_part(name LIBRARY library [SOURCES file...] [DEVICE_SOURCES file...] [LIBRARIES key...])
#
#   Adds sources to a library, and lets a program link just these by naming the part in its DEPENDS. Such a
#   program does not wait for the library's other sources, and gets none of their definitions. A second call
#   adds to the part. Where the library is shared, the part stands for all of it.

include_guard(GLOBAL)
cmake_policy(VERSION 3.24)

# A part gets these arguments of its library. The variable is cached, so that every project in a build has it.
set(_hipgen_keywords_of_parts BACKEND FOR_TESTS ASSERTS STANDARD RELOCATABLE GENERATED INCLUDE_DIRS DEFINES
  HOST_FLAGS DEVICE_FLAGS NVIDIA_FLAGS LIBRARIES IF_FOUND CACHE INTERNAL "")

function(hipgen_add_part name)
  cmake_parse_arguments(PARSE_ARGV 1 part "" "LIBRARY" "SOURCES;DEVICE_SOURCES;LIBRARIES")
  get_target_property(type ${part_LIBRARY} TYPE)
  set(holder ${name})
  if(NOT type STREQUAL "STATIC_LIBRARY")
    set(holder ${part_LIBRARY})
  endif()

  if(NOT TARGET ${name} AND holder STREQUAL name)
    _hipgen_start_part(${name} ${part_LIBRARY})
  elseif(NOT TARGET ${name})
    add_library(${name} ALIAS ${part_LIBRARY})
  endif()
  hipgen_add_sources(${holder} SOURCES ${part_SOURCES} DEVICE_SOURCES ${part_DEVICE_SOURCES})
  if(part_LIBRARIES AND holder STREQUAL name)
    hipgen_add_libraries(${name} ${part_LIBRARIES})
  endif()
endfunction()

# Each source is compiled once: the library's archive takes the objects of its parts.
function(_hipgen_start_part name library)
  foreach(keyword IN LISTS _hipgen_keywords_of_parts)
    get_property(arg_${keyword} TARGET ${library} PROPERTY _HIPGEN_GIVEN_${keyword})
  endforeach()
  add_library(${name} STATIC)
  _hipgen_set_up_target(${name})
  set_target_properties(${name} PROPERTIES HIPGEN_NAME ${library} POSITION_INDEPENDENT_CODE ON
    ARCHIVE_OUTPUT_DIRECTORY "${CMAKE_CURRENT_BINARY_DIR}/CMakeFiles/hipgen-parts")
  _hipgen_keep_buildable(${name} "${part_SOURCES}${part_DEVICE_SOURCES}")
  target_sources(${library} PRIVATE "$<TARGET_OBJECTS:${name}>")
  add_dependencies(${library} ${name})
endfunction()
