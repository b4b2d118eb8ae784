# Finds the GPU toolchains and enables CMake's CUDA and HIP languages. `hipgen doctor` runs this module too.
#
# hipgen_enable_backends([CUDA_ARCHITECTURES name...] [ROCM_ARCHITECTURES name...]
#                        [CUDA_STANDARD year] [ROCM_STANDARD year])
#
#   Call it at file scope, after project(). The lists apply unless CMAKE_CUDA_ARCHITECTURES or
#   CMAKE_HIP_ARCHITECTURES is set. A standard is the highest that the backend's device code needs.
#
#   USE_CUDA and USE_ROCM are AUTO (on if the toolchain works), ON (stop if it does not) or OFF.
#   With <B> for CUDA and ROCM, it sets:
#
#     HIPGEN_WITH_<B>                       whether the backend is built
#     HIPGEN_<B>_REASON, HIPGEN_<B>_REMEDY  why it is not built, and how to fix that
#     HIPGEN_<B>_VERSION                    the toolkit's version
#     HIPGEN_<B>_PREFIXES                   where its libraries are to be looked for
#     HIPGEN_HIP_PLATFORM                   amd or nvidia
#
#   and defines hipgen::cudart and hipgen::hip, the runtimes as the host compiler needs them.
#
# hipgen_find_runtime(cuda|rocm)
#
#   Gives the runtime's target, version and prefixes without enabling a language, for the users of an
#   installed package. Where it fails there is no target, and HIPGEN_<B>_REASON says why.

include_guard(GLOBAL)
cmake_policy(VERSION 3.24)

include("${CMAKE_CURRENT_LIST_DIR}/HipgenDiscovery.cmake")
include("${CMAKE_CURRENT_LIST_DIR}/HipgenArchitectures.cmake")
include("${CMAKE_CURRENT_LIST_DIR}/../cuda/HipgenCuda.cmake")
include("${CMAKE_CURRENT_LIST_DIR}/../cuda/HipgenCudaRuntime.cmake")
include("${CMAKE_CURRENT_LIST_DIR}/../cuda/HipgenNvcc.cmake")
include("${CMAKE_CURRENT_LIST_DIR}/../cuda/HipgenNvccSettings.cmake")
include("${CMAKE_CURRENT_LIST_DIR}/../rocm/HipgenRocm.cmake")
include("${CMAKE_CURRENT_LIST_DIR}/../rocm/HipgenClang.cmake")
include("${CMAKE_CURRENT_LIST_DIR}/../rocm/HipgenHipNvidia.cmake")
include("${CMAKE_CURRENT_LIST_DIR}/../rocm/HipgenHipRdc.cmake")

# A macro, because enable_language() must run at file scope.
macro(hipgen_enable_backends)
  cmake_parse_arguments(_hipgen_default "" "CUDA_STANDARD;ROCM_STANDARD"
    "CUDA_ARCHITECTURES;ROCM_ARCHITECTURES" ${ARGN})
  _hipgen_try_backends()
  # GNU ld lists its inputs without quoting, so with these in a path every build would link again.
  if(CMAKE_BINARY_DIR MATCHES "[ #$]" AND NOT DEFINED CMAKE_LINK_DEPENDS_USE_LINKER)
    set(CMAKE_LINK_DEPENDS_USE_LINKER OFF)
  endif()
  if(HIPGEN_WITH_CUDA)
    _hipgen_enable_language(CUDA CUDA)
    _hipgen_add_cudart()
  endif()
  if(HIPGEN_WITH_ROCM)
    set(CMAKE_HIP_PLATFORM "${HIPGEN_HIP_PLATFORM}" CACHE STRING "HIP platform: amd or nvidia")
    set(ROCM_PATH "${HIPGEN_ROCM_ROOT}" CACHE PATH "The ROCm installation")
    _hipgen_point_cmake_at_rocm()
    _hipgen_enable_language(ROCM HIP)
    _hipgen_add_hip()
  endif()
endmacro()

macro(hipgen_find_runtime backend)
  _hipgen_choose_hip_platform()
  if("${backend}" MATCHES "^cuda$")
    _hipgen_find_runtime(CUDA cudart _hipgen_find_nvcc _hipgen_find_cuda_runtime)
  elseif(HIPGEN_HIP_PLATFORM STREQUAL "nvidia")
    _hipgen_find_runtime(ROCM hip _hipgen_find_hip_headers _hipgen_find_nvcc _hipgen_find_cuda_runtime)
  else()
    _hipgen_find_runtime(ROCM hip _hipgen_find_rocm)
  endif()
endmacro()

macro(_hipgen_find_runtime backend target)
  if(TARGET hipgen::${target})
    _hipgen_publish_facts(${backend})
  else()
    _hipgen_discover(${backend} ${ARGN})
    if(NOT HIPGEN_${backend}_PROBLEM)
      cmake_language(CALL _hipgen_add_${target})
    endif()
  endif()
endmacro()

# CMake would ask hipconfig, which answers "nvidia" wherever nvcc is installed.
function(_hipgen_choose_hip_platform)
  if(NOT CMAKE_HIP_PLATFORM)
    set(CMAKE_HIP_PLATFORM amd)
  elseif(NOT CMAKE_HIP_PLATFORM MATCHES "^(amd|nvidia)$")
    message(FATAL_ERROR "CMAKE_HIP_PLATFORM is '${CMAKE_HIP_PLATFORM}'; it must be amd or nvidia.")
  endif()
  set(HIPGEN_HIP_PLATFORM "${CMAKE_HIP_PLATFORM}" PARENT_SCOPE)
endfunction()

macro(_hipgen_try_backends)
  _hipgen_choose_hip_platform()
  _hipgen_try_backend(CUDA _hipgen_find_nvcc _hipgen_find_cuda_runtime _hipgen_check_nvcc
    _hipgen_check_nvcc_settings)
  if(HIPGEN_HIP_PLATFORM STREQUAL "nvidia")
    _hipgen_try_backend(ROCM
      _hipgen_find_hip_headers _hipgen_find_nvcc _hipgen_find_cuda_runtime _hipgen_check_hip_nvidia
      _hipgen_check_nvcc_settings)
  else()
    _hipgen_try_backend(ROCM _hipgen_find_rocm _hipgen_find_clang _hipgen_check_clang)
  endif()
endmacro()

# Runs the steps of discovery that follow `backend`, unless USE_<backend> is off.
macro(_hipgen_try_backend backend)
  if(NOT DEFINED USE_${backend})
    set(USE_${backend} AUTO CACHE STRING "Build the ${backend} backend: AUTO, ON or OFF")
    set_property(CACHE USE_${backend} PROPERTY STRINGS AUTO ON OFF)
  endif()
  set(HIPGEN_WITH_${backend} FALSE)
  if(USE_${backend})
    _hipgen_discover(${backend} ${ARGN})
    _hipgen_decide(${backend})
  else()
    set(HIPGEN_${backend}_REASON "USE_${backend} is off")
  endif()
endmacro()

function(_hipgen_decide backend)
  string(TOUPPER "${USE_${backend}}" wanted)
  if(NOT HIPGEN_${backend}_PROBLEM)
    set(HIPGEN_WITH_${backend} TRUE PARENT_SCOPE)
    return()
  endif()

  # Indented lines keep CMake from wrapping the commands in them.
  set(text "  ${HIPGEN_${backend}_REASON}\n  Remedy: ${HIPGEN_${backend}_REMEDY}\n")
  if(HIPGEN_${backend}_PROBLEM STREQUAL "no-compiler")
    list(JOIN HIPGEN_${backend}_SEARCHED ", " searched)
    string(APPEND text "  Looked in: ${searched}\n")
  endif()
  if(NOT wanted STREQUAL "AUTO")
    message(FATAL_ERROR "USE_${backend} is on, but that backend cannot be built:\n${text}")
  elseif(NOT HIPGEN_${backend}_PROBLEM MATCHES "^(no-compiler|runtime-only)$")
    message(WARNING "The ${backend} backend is left out (-DUSE_${backend}=OFF silences this):\n${text}")
  endif()
endfunction()

# Only the compilers are cached. Flags and architectures are worked out on every run, so that they follow
# the project's settings and do not replace the user's.
macro(_hipgen_enable_language backend language)
  if(NOT CMAKE_${language}_COMPILER)
    unset(CMAKE_${language}_COMPILER CACHE)
    set(CMAKE_${language}_COMPILER "${HIPGEN_${backend}_COMPILER}" CACHE FILEPATH "${language} compiler")
  endif()
  if(HIPGEN_${backend}_HOST_COMPILER AND NOT CMAKE_${language}_HOST_COMPILER)
    set(CMAKE_${language}_HOST_COMPILER "${HIPGEN_${backend}_HOST_COMPILER}"
      CACHE FILEPATH "nvcc's host compiler" FORCE)
  endif()
  if(HIPGEN_${backend}_FLAGS)
    set(CMAKE_${language}_FLAGS "$ENV{${language}FLAGS} ${CMAKE_${language}_FLAGS_INIT}"
      CACHE STRING "Flags of the ${language} compiler")
    _hipgen_prepend_flags(CMAKE_${language}_FLAGS HIPGEN_${backend}_FLAGS)
  endif()
  set(CMAKE_${language}_ARCHITECTURES "${HIPGEN_${backend}_ARCHITECTURES}")
  if(HIPGEN_${backend}_CUDART_KIND)
    set(CMAKE_${language}_RUNTIME_LIBRARY "${HIPGEN_${backend}_CUDART_KIND}")
  endif()
  if(HIPGEN_${backend}_LINK_FOLDER)
    # nvcc adds LIBRARIES to its link line, and CMake remembers the folders that it sees there.
    set(_hipgen_libraries "$ENV{LIBRARIES}")
    set(ENV{LIBRARIES} "\"-L${HIPGEN_${backend}_LINK_FOLDER}\"")
    enable_language(${language})
    set(ENV{LIBRARIES} "${_hipgen_libraries}")
  else()
    enable_language(${language})
  endif()
endmacro()

# Puts the list named `flags` before the command-line text in the variable named `variable`.
function(_hipgen_prepend_flags variable flags)
  set(text "")
  foreach(flag IN LISTS ${flags})
    if(flag MATCHES "[^-+=/.:,_A-Za-z0-9]")
      set(flag "\"${flag}\"")
    endif()
    string(APPEND text "${flag} ")
  endforeach()
  string(STRIP "${text}${${variable}}" text)
  set(${variable} "${text}" PARENT_SCOPE)
endfunction()
