# hipgen_option(name ON|OFF doc [DEFINES define...])
#
#   An option for the project's users. While it is on, every target gets the defines.

include_guard(GLOBAL)
cmake_policy(VERSION 3.24)

function(hipgen_option name default doc)
  cmake_parse_arguments(PARSE_ARGV 3 arg "" "" "DEFINES")
  option(${name} "${doc}" ${default})
  if(${name})
    foreach(backend IN ITEMS cpu cuda rocm)
      _hipgen_append(DEFINES_${backend} ${arg_DEFINES})
    endforeach()
  endif()
endfunction()
