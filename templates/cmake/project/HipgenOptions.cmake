# hipgen_option(name ON|OFF doc [DEFINES define...] [ROCM_DEFINES define...])
#
#   An option for the project's users. While it is on, every target gets the defines. ROCM_DEFINES are
#   the same ones translated, where that changes them.

include_guard(GLOBAL)
cmake_policy(VERSION 3.24)

function(hipgen_option name default doc)
  cmake_parse_arguments(PARSE_ARGV 3 arg "" "" "DEFINES;ROCM_DEFINES")
  option(${name} "${doc}" ${default})
  if(NOT arg_ROCM_DEFINES)
    set(arg_ROCM_DEFINES ${arg_DEFINES})
  endif()
  if(${name})
    _hipgen_append(DEFINES_cpu ${arg_DEFINES})
    _hipgen_append(DEFINES_cuda ${arg_DEFINES})
    _hipgen_append(DEFINES_rocm ${arg_ROCM_DEFINES})
  endif()
endfunction()
