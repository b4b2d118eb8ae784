# One switch for a compiler cache, in every language.
#
#   HIPGEN_COMPILER_LAUNCHER  ccache, sccache or another program that stands before each compiler, with its
#                             arguments as a list. Where it is not set, the environment variable counts.
#
# ccache is also told where the checkout is, so that checkouts at different paths share its results.

include_guard(GLOBAL)
cmake_policy(VERSION 3.24)

set(HIPGEN_COMPILER_LAUNCHER "$ENV{HIPGEN_COMPILER_LAUNCHER}"
  CACHE STRING "A compiler cache for C, C++, CUDA and HIP, such as ccache or sccache")

function(_hipgen_use_launcher)
  if(NOT HIPGEN_COMPILER_LAUNCHER)
    return()
  endif()
  set(arguments ${HIPGEN_COMPILER_LAUNCHER})
  list(POP_FRONT arguments wanted)
  unset(_hipgen_launcher)
  find_program(_hipgen_launcher "${wanted}" NO_CACHE NO_CMAKE_FIND_ROOT_PATH)
  if(NOT _hipgen_launcher)
    message(FATAL_ERROR "The compiler launcher '${wanted}' was not found.\n"
      "  Remedy: install it, or configure with -DHIPGEN_COMPILER_LAUNCHER=OFF\n")
  endif()
  set(launcher "${_hipgen_launcher}" ${arguments})

  set(flags "")
  cmake_path(GET _hipgen_launcher STEM name)
  if(name STREQUAL "ccache")
    _hipgen_checkout_folder(checkout)
    list(PREPEND launcher "${CMAKE_COMMAND}" -E env "CCACHE_BASEDIR=${checkout}")
    # Debug information names the folder of the build, which no other checkout could use.
    if(NOT MSVC AND NOT checkout MATCHES "=")
      set(flags "-fdebug-prefix-map=${checkout}=.")
    endif()
  endif()

  foreach(backend IN ITEMS cpu cuda rocm)
    _hipgen_get(TARGETS_${backend} targets)
    foreach(target IN LISTS targets)
      foreach(language IN ITEMS C CXX CUDA HIP)
        set_property(TARGET ${target} PROPERTY ${language}_COMPILER_LAUNCHER ${launcher})
      endforeach()
      target_compile_options(${target} PRIVATE ${flags})
    endforeach()
  endforeach()
  message(STATUS "Compiling through ${_hipgen_launcher}")
endfunction()

# The folder around both the sources and the build, or the sources alone where only the root has both.
function(_hipgen_checkout_folder variable)
  set(folder "${HIPGEN_ROOT}")
  cmake_path(IS_PREFIX folder "${CMAKE_BINARY_DIR}" has_build)
  cmake_path(HAS_RELATIVE_PART folder is_below_root)
  while(is_below_root AND NOT has_build)
    cmake_path(GET folder PARENT_PATH folder)
    cmake_path(IS_PREFIX folder "${CMAKE_BINARY_DIR}" has_build)
    cmake_path(HAS_RELATIVE_PART folder is_below_root)
  endwhile()
  if(NOT is_below_root)
    set(folder "${HIPGEN_ROOT}")
  endif()
  set(${variable} "${folder}" PARENT_SCOPE)
endfunction()
