# `hipgen exec` gives CMake this file where a project fixes the place of CUDA, as in
# set(CMAKE_CUDA_COMPILER /usr/local/cuda/bin/nvcc). No -D option can override such a line.

include_guard(GLOBAL)
set_property(GLOBAL PROPERTY HIPGEN_TOOLKIT "${CMAKE_CURRENT_LIST_DIR}")

function(_hipgen_keep_in_toolkit variable access value)
  get_property(toolkit GLOBAL PROPERTY HIPGEN_TOOLKIT)
  if(variable MATCHES "COMPILER|EXECUTABLE")
    string(APPEND toolkit "/bin/nvcc")
  endif()
  if(access STREQUAL "READ_ACCESS" AND IS_ABSOLUTE "${value}" AND NOT value STREQUAL toolkit)
    set(${variable} "${toolkit}" PARENT_SCOPE)
  endif()
endfunction()

foreach(_hipgen_variable CMAKE_CUDA_COMPILER CUDA_NVCC_EXECUTABLE CUDA_TOOLKIT_ROOT_DIR CUDAToolkit_ROOT)
  variable_watch(${_hipgen_variable} _hipgen_keep_in_toolkit)
endforeach()
