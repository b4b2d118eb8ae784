# One switch for a compiler cache, in every language.
#
#   HIPGEN_COMPILER_LAUNCHER  ccache, sccache or another program that stands before each compiler, with its
#                             arguments as a list. Where it is not set, the environment variable counts.
#
# ccache and sccache get paths relative to the build folder, so that all checkouts share their results.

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
  _hipgen_checkout_folder(checkout)
  cmake_path(GET _hipgen_launcher STEM name)
  if(name STREQUAL "ccache")
    list(PREPEND launcher "${CMAKE_COMMAND}" -E env "CCACHE_BASEDIR=${checkout}")
    _hipgen_relative_debug_flag(flags "${checkout}")
  elseif(name STREQUAL "sccache" AND CMAKE_HOST_UNIX)
    _hipgen_relative_paths_command(command flags "${checkout}")
    list(PREPEND launcher ${command})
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

# The innermost folder that holds both the sources and the build. If that is /, it is the sources' folder.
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

# Debug information names the folder of the build, which would be of no use to another checkout.
function(_hipgen_relative_debug_flag variable checkout)
  _hipgen_compiled_by(compilers GNU,Clang)
  # nvcc hands the flag to a shell without quotes, so it needs a plain path. Checkouts with and without the
  # flag share no results, so CUDA and HIP files get it only in builds with debug information.
  if(checkout MATCHES "^[A-Za-z0-9_./+@-]+$")
    string(APPEND compilers ",$<AND:$<COMPILE_LANGUAGE:CUDA,HIP>,$<CONFIG:Debug,RelWithDebInfo>>")
  endif()
  if(NOT MSVC AND NOT checkout MATCHES "[=>]")
    set(${variable} "$<$<OR:${compilers}>:-fdebug-prefix-map=${checkout}=.>" PARENT_SCOPE)
  endif()
endfunction()

# Makes paths relative for sccache, as base_dir does for ccache. sccache's own setting for that cannot be
# used, because it belongs to the server, which all checkouts share.
function(_hipgen_relative_paths_command variable flags checkout)
  set(script "${CMAKE_BINARY_DIR}/CMakeFiles/hipgen-relative-paths.sh")
  file(CONFIGURE OUTPUT "${script}" @ONLY CONTENT [[
here=$1 checkout=$2 way_up=$3 launcher=$4
shift 4
for argument do
  shift
  path=${argument#-I}
  flag=${argument%"$path"}
  case $path in
    # Ninja knows a generated header only by its shortest path.
    "$here" | "$here"/*) path=.${path#"$here"} ;;
    "$checkout" | "$checkout"/*) path=$way_up${path#"$checkout"} ;;
  esac
  set -- "$@" "$flag$path"
done
exec "$launcher" "$@"
]])
  set(compiled_in "${CMAKE_CURRENT_BINARY_DIR}")
  if(CMAKE_GENERATOR MATCHES "Ninja")
    set(compiled_in "${CMAKE_BINARY_DIR}")
  endif()
  file(REAL_PATH "${compiled_in}" real_folder)
  file(REAL_PATH "${checkout}" way_up)
  cmake_path(RELATIVE_PATH way_up BASE_DIRECTORY "${real_folder}")
  set(${variable} /bin/sh "${script}" "${compiled_in}" "${checkout}" "${way_up}" PARENT_SCOPE)

  # sccache would give another checkout the build folder that Clang names in debug information.
  cmake_path(RELATIVE_PATH compiled_in BASE_DIRECTORY "${checkout}" OUTPUT_VARIABLE way_down)
  _hipgen_compiled_by(clang Clang)
  set(${flags} "$<$<OR:${clang}>:-fdebug-compilation-dir=${way_down}>" PARENT_SCOPE)
endfunction()

# The arguments of an $<OR> that holds for the files that one of these compilers compiles.
function(_hipgen_compiled_by variable ids)
  set(conditions C CXX CUDA HIP)
  list(TRANSFORM conditions REPLACE ".+" "$<COMPILE_LANG_AND_ID:\\0,${ids}>")
  list(JOIN conditions "," conditions)
  set(${variable} "${conditions}" PARENT_SCOPE)
endfunction()
