# Looks for one library on behalf of hipgen_find_library(), whose <where> is one of:
#
#   [HEADER header] [FILES name...]                         a plain library; `a|b` is either file
#   PACKAGE name [COMPONENTS name...] TARGETS target...     a CMake package
#   PYTHON package HEADER header                            Python, or a package installed for it
#   UNAVAILABLE                                             this backend has none
#
# A plain library may also have:
#
#   FLAT_HEADERS      sources include its headers without their folder, as before ROCm 6
#   DRIVER file       where there is no file to link, this one is loaded lazily
#   AMD_ONLY, or NVIDIA_HEADER header [NVIDIA_FILES name...]     for HIP's NVIDIA platform
#
# HIPGEN_<key>_INCLUDE_DIR and HIPGEN_<name>_LIBRARY override the search. Vendor libraries are found by
# header and file: pip wheels have no CMake package, and those of hipCUB and rocThrust would force the
# HIP compiler on every source of a target.
#
# The searches read the caller's parsed arguments, and set its `problem`, or its `include_dirs` and `links`.

include_guard(GLOBAL)
cmake_policy(VERSION 3.24)

macro(_hipgen_search_library key)
  set(include_dirs "")
  set(links "")
  set(is_lazy FALSE)
  if(arg_LINK STREQUAL "lazy")
    _hipgen_can_load_lazily(is_lazy)
    if(NOT is_lazy)
      message(WARNING "${arg_TITLE} is linked as usual, so programs will not start without it: hipgen can "
        "load libraries lazily only on Linux for x86-64 and AArch64, with GCC or Clang and readelf.")
    endif()
  endif()

  if(arg_PACKAGE)
    _hipgen_search_package()
  elseif(arg_PYTHON)
    include("${CMAKE_CURRENT_FUNCTION_LIST_DIR}/../python/HipgenPythonSearch.cmake")
    _hipgen_search_python_library()
  elseif("${key}" STREQUAL "dl")
    set(links ${CMAKE_DL_LIBS})
  else()
    _hipgen_search_plain_library(${key})
  endif()
endmacro()

function(_hipgen_can_load_lazily variable)
  set(${variable} FALSE PARENT_SCOPE)
  if(CMAKE_SYSTEM_NAME STREQUAL "Linux" AND CMAKE_SIZEOF_VOID_P EQUAL 8 AND CMAKE_READELF
      AND CMAKE_SYSTEM_PROCESSOR MATCHES "^(x86_64|amd64|AMD64|aarch64|arm64)$"
      AND "${CMAKE_CXX_COMPILER_ID}${CMAKE_C_COMPILER_ID}" MATCHES "GNU|Clang|IntelLLVM")
    set(${variable} TRUE PARENT_SCOPE)
  endif()
endfunction()

function(_hipgen_search_package)
  set(THREADS_PREFER_PTHREAD_FLAG ON)
  set(MPI_CXX_SKIP_MPICXX ON)
  if(arg_COMPONENTS)
    list(PREPEND arg_COMPONENTS COMPONENTS)
  endif()
  string(TOUPPER "${arg_BACKEND}" backend)
  list(APPEND CMAKE_PREFIX_PATH ${HIPGEN_${backend}_PREFIXES})
  find_package(${arg_PACKAGE} QUIET ${arg_COMPONENTS})
  string(TOUPPER "${arg_PACKAGE}" upper)
  if(NOT ${arg_PACKAGE}_FOUND AND NOT ${upper}_FOUND)
    set(problem "CMake finds no package ${arg_PACKAGE}" PARENT_SCOPE)
    return()
  endif()
  foreach(target IN LISTS arg_TARGETS)
    if(NOT TARGET ${target})
      set(problem "the package ${arg_PACKAGE} has no target ${target}" PARENT_SCOPE)
    endif()
  endforeach()
  set(links ${arg_TARGETS} PARENT_SCOPE)
endfunction()

function(_hipgen_search_plain_library key)
  string(TOUPPER "${arg_BACKEND}" backend)
  set(prefixes ${HIPGEN_${backend}_PREFIXES})

  if(arg_HEADER)
    set(variable HIPGEN_${key}_INCLUDE_DIR)
    _hipgen_forget_if_gone(${variable} "/${arg_HEADER}")
    find_path(${variable} "${arg_HEADER}" HINTS ${prefixes}
      PATH_SUFFIXES include include/cccl extras/CUPTI/include)
    mark_as_advanced(${variable})
    if(NOT ${variable})
      set(problem "there is no header ${arg_HEADER}" PARENT_SCOPE)
      return()
    endif()
    set(include_dirs "${${variable}}")
    if(arg_FLAT_HEADERS AND arg_HEADER MATCHES "^(.+)/")
      list(APPEND include_dirs "${${variable}}/${CMAKE_MATCH_1}")
    endif()
    set(include_dirs "${include_dirs}" PARENT_SCOPE)
    # The library that belongs to the header comes first.
    cmake_path(GET ${variable} PARENT_PATH beside_header)
    list(PREPEND prefixes "${beside_header}")
  endif()
  if(arg_LINK STREQUAL "none")
    return()
  endif()

  foreach(file IN LISTS arg_FILES)
    string(REPLACE "|" ";" names "${file}")
    list(GET names 0 name)
    _hipgen_search_library_file(HIPGEN_${name}_LIBRARY "${names}" "${prefixes}")
    if(HIPGEN_${name}_LIBRARY)
      _hipgen_refuse_other_platform("${HIPGEN_${name}_LIBRARY}")
      list(APPEND links "${HIPGEN_${name}_LIBRARY}")
      continue()
    endif()
    if(arg_DRIVER)
      _hipgen_can_load_lazily(is_lazy)
    endif()
    if(is_lazy AND arg_HEADER AND arg_PREFIXES)  # its header is enough to build the loader from
      list(APPEND links "lib${name}.so")
    else()
      set(problem "there is no library file ${CMAKE_SHARED_LIBRARY_PREFIX}${name}")
    endif()
  endforeach()
  foreach(result IN ITEMS problem links is_lazy)
    set(${result} "${${result}}" PARENT_SCOPE)
  endforeach()
endfunction()

function(_hipgen_search_library_file variable names prefixes)
  set(suffixes lib "lib/${CMAKE_LIBRARY_ARCHITECTURE}" lib64 lib/x64 lib/stubs lib64/stubs)
  # pip wheels have only the file with the version in its name.
  set(versioned "")
  foreach(prefix IN LISTS prefixes)
    string(REGEX REPLACE "([][*?])" "[\\1]" pattern "${prefix}")
    foreach(name IN LISTS names)
      file(GLOB files RELATIVE "${prefix}/lib" "${pattern}/lib/lib${name}.so.*")
      list(APPEND versioned ${files})
    endforeach()
  endforeach()
  _hipgen_forget_if_gone(${variable} "")
  find_library(${variable} NAMES ${names} ${versioned} NAMES_PER_DIR HINTS ${prefixes} PATH_SUFFIXES ${suffixes})
  mark_as_advanced(${variable})
endfunction()

# What an earlier run found may have been uninstalled since.
function(_hipgen_forget_if_gone variable below)
  if(${variable} AND NOT EXISTS "${${variable}}${below}")
    message(STATUS "${${variable}}${below} does not exist, so ${variable} is looked for again")
    unset(${variable} CACHE)
  endif()
endfunction()

# hipBLAS and its like are built for one platform, and distributions build them for AMD's.
function(_hipgen_refuse_other_platform file)
  if(arg_BACKEND STREQUAL "rocm" AND HIPGEN_HIP_PLATFORM STREQUAL "nvidia" AND CMAKE_READELF)
    execute_process(COMMAND "${CMAKE_READELF}" -d "${file}" OUTPUT_VARIABLE dynamic ERROR_QUIET)
    if(dynamic MATCHES "\\[lib(amdhip64|roc[a-z]+)\\.so")
      set(problem "${file} is built for AMD GPUs" PARENT_SCOPE)
    endif()
  endif()
endfunction()
