# HIP's NVIDIA platform: nvcc compiles the hipified sources through headers that turn HIP back into CUDA.

include_guard(GLOBAL)

function(_hipgen_hip_nvidia_problem code reason)
  string(CONCAT remedy "use HIP 5.7's headers (Debian 13's libamdhip64-dev, or set ROCM_PATH) with nvcc 12.9: "
    "conda install -c conda-forge cuda-nvcc=12.9 cuda-profiler-api")
  _hipgen_problem(ROCM ${code} "${reason}" "${remedy}")
endfunction()

# Step: finds ROOT, and HEADER_PREFIX, which holds its include/hip alone: with all of /usr/include
# before its own folders, GCC would lose the C library's headers.
function(_hipgen_find_hip_headers backend)
  _hipgen_rocm_places(places)
  _hipgen_fact(ROCM SEARCHED "${places}")
  foreach(place IN LISTS places)
    if(EXISTS "${place}/include/hip/nvidia_detail" AND EXISTS "${place}/include/hip/hip_version.h")
      _hipgen_record_rocm("${place}")
      set(prefix "${CMAKE_BINARY_DIR}/CMakeFiles/hipgen-hip-headers")
      file(MAKE_DIRECTORY "${prefix}/include")
      file(CREATE_LINK "${place}/include/hip" "${prefix}/include/hip" SYMBOLIC RESULT error)
      if(error)  # Windows lets few users make links
        file(COPY "${place}/include/hip" DESTINATION "${prefix}/include")
      endif()
      _hipgen_write_hipcub("${prefix}/include/hipcub")
      _hipgen_fact(ROCM HEADER_PREFIX "${prefix}")
      get_property(version GLOBAL PROPERTY HIPGEN_ROCM_VERSION)
      if(version VERSION_LESS 7)
        _hipgen_fact(ROCM PREFER_BELOW 13)
      endif()
      return()
    endif()
  endforeach()
  _hipgen_hip_nvidia_problem(no-compiler "no HIP with headers for NVIDIA (include/hip/nvidia_detail) was found")
endfunction()

# CUB under hipCUB's names. The hipCUB that goes with HIP 5.7 includes files that CUDA 12 no longer has.
function(_hipgen_write_hipcub folder)
  file(CONFIGURE OUTPUT "${folder}/hipcub_version.hpp" CONTENT [[
#pragma once
#include <cub/version.cuh>
#define HIPCUB_VERSION CUB_VERSION
]])
  set(renames "")
  foreach(name IN ITEMS IS_INT128_ENABLED MAX MIN QUOTIENT_CEILING QUOTIENT_FLOOR ROUND_DOWN_NEAREST
      ROUND_UP_NEAREST RUNTIME_FUNCTION)
    string(APPEND renames "#define HIPCUB_${name} CUB_${name}\n")
  endforeach()
  file(CONFIGURE OUTPUT "${folder}/hipcub.hpp" @ONLY CONTENT [[
#pragma once
#include <hip/hip_runtime.h>
#include <cub/cub.cuh>
#include "hipcub_version.hpp"
@renames@#define BEGIN_HIPCUB_NAMESPACE CUB_NAMESPACE_BEGIN
#define END_HIPCUB_NAMESPACE CUB_NAMESPACE_END
inline cudaError_t hipgen_cuda_status(cudaError_t status) { return status; }
inline cudaError_t hipgen_cuda_status(hipError_t status) { return hipErrorToCudaError(status); }
#define HipcubDebug(status) hipCUDAErrorTohipError(CubDebug(hipgen_cuda_status(status)))
#define _HipcubLog _CubLog
#define hipcub cub
]])
endfunction()

# Step: tries nvcc, and then the pair.
function(_hipgen_check_hip_nvidia backend)
  if(CMAKE_VERSION VERSION_LESS 3.28)
    _hipgen_problem(ROCM cmake-too-old "HIP's NVIDIA platform needs CMake 3.28, and this is ${CMAKE_VERSION}"
      "pip install --upgrade cmake")
    return()
  endif()
  _hipgen_check_nvcc(ROCM)
  _hipgen_publish_facts(ROCM)
  if(HIPGEN_ROCM_PROBLEM)
    return()
  endif()

  _hipgen_user_flags(user_flags HIP)
  _hipgen_trial(trial "#include <hip/hip_runtime.h>\n" "${HIPGEN_ROCM_COMPILER}"
    -forward-unknown-to-host-compiler "-ccbin=${HIPGEN_ROCM_HOST_COMPILER}" ${user_flags}
    -D__HIP_PLATFORM_NVIDIA__ "-I${HIPGEN_ROCM_HEADER_PREFIX}/include")
  # Where the pair is known not to work, adding the missing header would not help.
  set(is_too_new FALSE)
  if(HIPGEN_ROCM_PREFER_BELOW AND HIPGEN_ROCM_COMPILER_VERSION VERSION_GREATER_EQUAL HIPGEN_ROCM_PREFER_BELOW)
    set(is_too_new TRUE)
  endif()
  if(trial_ERROR MATCHES "cuda_profiler_api\\.h" AND NOT is_too_new)
    _hipgen_problem(ROCM no-runtime "HIP's headers include cuda_profiler_api.h, which this CUDA lacks"
      "conda install -c conda-forge cuda-profiler-api, or pip install \"cuda-toolkit[profiler]\"")
  elseif(trial_ERROR)
    string(REGEX REPLACE "^.*error: " "" error "${trial_ERROR}")
    if(is_too_new)
      set(error "CUDA 13 removed what these headers use")
    endif()
    set(pair "HIP ${HIPGEN_ROCM_VERSION} in ${HIPGEN_ROCM_ROOT} and nvcc ${HIPGEN_ROCM_COMPILER_VERSION}")
    _hipgen_hip_nvidia_problem(incompatible-pair "${pair} do not work together: ${error}")
  endif()
  set(prefixes ${HIPGEN_ROCM_PREFIXES} ${HIPGEN_ROCM_CUDA_PREFIXES})
  _hipgen_fact(ROCM PREFIXES "${prefixes}")
endfunction()

function(_hipgen_link_hip_nvidia target)
  target_compile_definitions(${target} INTERFACE __HIP_PLATFORM_NVIDIA__=1)
  target_include_directories(${target} INTERFACE "${HIPGEN_ROCM_HEADER_PREFIX}/include")
  _hipgen_link_cudart(${target} ROCM)
  foreach(library IN ITEMS hipcub rocthrust)  # CUDA's own CUB and Thrust serve as these
    if(NOT TARGET hipgen::${library})
      add_library(hipgen::${library} INTERFACE IMPORTED GLOBAL)
    endif()
  endforeach()
  # HIP's module and context functions call the driver API. Other programs must start without a driver.
  _hipgen_find_in_prefixes(driver "${HIPGEN_ROCM_CUDA_PREFIXES};/usr" stubs/libcuda.so libcuda.so)
  if(driver)
    target_link_libraries(${target} INTERFACE "-Wl,--push-state,--as-needed,\"${driver}\",--pop-state")
  endif()
endfunction()
