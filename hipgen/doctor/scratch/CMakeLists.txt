# The project that `hipgen doctor` configures, once for each preset. It runs the modules that generated
# projects use, and leaves what they find in facts/, a file for each fact.
#
#   MODULES        the folder of the modules
#   BACKEND        CPU, CUDA or ROCM
#   ARCHITECTURES  the architectures that the project's settings would give
#   THOROUGH       also enable the language
#   LIBRARIES      the keys of the libraries to look for, which libraries.cmake in the build folder declares

cmake_minimum_required(VERSION 3.24)
project(doctor LANGUAGES NONE)
include("${MODULES}/toolchains/HipgenToolchains.cmake")

# CMake would wait for ever on a C++ compiler that hangs.
separate_arguments(cxx NATIVE_COMMAND "$ENV{CXX}")
if(NOT cxx)
  set(cxx c++)
endif()
_hipgen_run(query ${cxx} --version)
if(query_ERROR MATCHES "^no answer")
  message(FATAL_ERROR "${cxx} gives ${query_ERROR}")
endif()
enable_language(CXX)

function(record name value)
  file(WRITE "${CMAKE_BINARY_DIR}/facts/${name}" "${value}")
endfunction()

record(CXX_COMPILER "${CMAKE_CXX_COMPILER}")
record(CXX_VERSION "${CMAKE_CXX_COMPILER_ID} ${CMAKE_CXX_COMPILER_VERSION}")

# The facts are taken before the language is enabled, since a failure there ends the run.
set(_hipgen_default_${BACKEND}_ARCHITECTURES "${ARCHITECTURES}")
_hipgen_try_backends()
get_property(names GLOBAL PROPERTY HIPGEN_${BACKEND}_FACTS)
foreach(name IN LISTS names)
  record(${name} "${HIPGEN_${BACKEND}_${name}}")
endforeach()
_hipgen_nvidia_wheel_folders(folders)
record(WHEEL_FOLDERS "${folders}")

if(THOROUGH AND HIPGEN_WITH_${BACKEND})
  hipgen_enable_backends(${BACKEND}_ARCHITECTURES ${ARCHITECTURES})
endif()

if(LIBRARIES AND (BACKEND STREQUAL "CPU" OR HIPGEN_${BACKEND}_PREFIXES))
  include("${MODULES}/libraries/HipgenLibraries.cmake")
  include("${CMAKE_BINARY_DIR}/libraries.cmake")
  foreach(key IN LISTS LIBRARIES)
    if(TARGET hipgen::${key})
      record(FOUND_${key} yes)
      get_property(links TARGET hipgen::${key} PROPERTY INTERFACE_LINK_LIBRARIES)
      _hipgen_first_existing(path ${links} ${HIPGEN_${key}_INCLUDE_DIR})
      record(PATH_${key} "${path}")
    else()
      record(FOUND_${key} "")
    endif()
  endforeach()
endif()
