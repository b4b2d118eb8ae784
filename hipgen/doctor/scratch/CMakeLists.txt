# The project that `hipgen doctor` configures, once for each preset. It runs the modules that generated
# projects use, and leaves what they find in facts/, a file for each fact.
#
#   MODULES        the folder of the modules
#   BACKEND        CPU, CUDA or ROCM
#   ARCHITECTURES  the architectures that the project's settings would give
#   THOROUGH       also enable the language, and look for LIBRARIES

cmake_minimum_required(VERSION 3.24)
project(doctor LANGUAGES CXX)

function(record name value)
  file(WRITE "${CMAKE_BINARY_DIR}/facts/${name}" "${value}")
endfunction()

record(CXX_COMPILER "${CMAKE_CXX_COMPILER}")
record(CXX_VERSION "${CMAKE_CXX_COMPILER_ID} ${CMAKE_CXX_COMPILER_VERSION}")

include("${MODULES}/HipgenToolchains.cmake")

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
