# The project that `hipgen report --compile` configures. It looks for libraries and runs probes as the
# generated CMake does, and leaves the answers in facts/.
#
#   MODULES        the folder of the modules
#   ROOT           the top folder of the user's project
#   ARCHITECTURES  the GPUs to compile for
#   LIBRARIES      the keys of the libraries that calls.cmake in the build folder looks for

cmake_minimum_required(VERSION 3.24)
project(surroundings LANGUAGES NONE)
include("${MODULES}/Hipgen.cmake")

hipgen_project(surroundings)
set(HIPGEN_ROOT "${ROOT}")
hipgen_enable_backends(ROCM_ARCHITECTURES ${ARCHITECTURES})
include("${CMAKE_BINARY_DIR}/calls.cmake")

function(record name value)
  file(GENERATE OUTPUT "${CMAKE_BINARY_DIR}/facts/${name}" CONTENT "${value}" CONDITION "$<COMPILE_LANGUAGE:CXX>")
endfunction()

set(found "")
list(REMOVE_DUPLICATES LIBRARIES)
foreach(key IN LISTS LIBRARIES)
  if(HIPGEN_${key}_FOUND)
    list(APPEND found ${key})
    record(${key}.folders "$<TARGET_PROPERTY:hipgen::${key},INTERFACE_INCLUDE_DIRECTORIES>")
    record(${key}.defines "$<TARGET_PROPERTY:hipgen::${key},INTERFACE_COMPILE_DEFINITIONS>")
  endif()
endforeach()
record(found "${found}")

foreach(backend IN ITEMS cpu rocm)
  _hipgen_get(DEFINES_${backend} defines)
  record(defines-${backend} "${defines}")
endforeach()
