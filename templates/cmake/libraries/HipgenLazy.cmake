# Lazy loading. In the place of a library, programs link a small archive that has a stub for each of its
# functions. A stub's first call loads the library and binds the stub to the real function.
#
# The names come from its symbol table, or from HEADER and MORE_HEADERS where only those are installed;
# PREFIXES says how they start. The linker drops the stubs that nothing calls. So whatever name a call has
# after macros and translation is served, and no list of functions can go stale.
#
# For each key in QUERIES, <hipgen/lazy/KEY.h> tells a program whether the library can be loaded.

include_guard(GLOBAL)
cmake_policy(VERSION 3.24)

# Reads the variables of _hipgen_import_library(), and replaces its `links` with the loader.
function(_hipgen_add_loader key)
  set(functions "")
  set(entries "")
  foreach(link IN LISTS links)
    _hipgen_describe_library(${key} "${link}" soname folder names)
    if(NOT names)
      set(problem "${link} is no shared library with functions to load lazily" PARENT_SCOPE)
      return()
    endif()
    list(APPEND functions ${names})
    _hipgen_c_string(soname "${soname}")
    _hipgen_c_string(folder "${folder}")
    string(APPEND entries "{${soname}, ${folder}}, ")
  endforeach()
  list(REMOVE_DUPLICATES functions)
  list(SORT functions)
  list(JOIN functions "\\n\"\n  \"hipgen_stub " stubs)

  string(TOUPPER "HIPGEN_${key}_LIBRARY" variable)
  set(toolkit_of_cuda [["CUDA_PATH", "CUDA_HOME", ]])
  set(toolkit_of_rocm [["ROCM_PATH", ]])
  set(toolkit "${toolkit_of_${arg_BACKEND}}")
  if(arg_DRIVER)
    set(arg_REMEDY "install the NVIDIA driver")
  elseif(NOT arg_REMEDY)
    set(arg_REMEDY "install it")
  endif()
  _hipgen_c_string(title "${arg_TITLE}")
  _hipgen_c_string(remedy "${arg_REMEDY}")

  # The user of an installed package may have only one of the two languages.
  set(source "${CMAKE_CURRENT_BINARY_DIR}/CMakeFiles/hipgen-lazy/${key}/loader.c")
  if(CMAKE_CXX_COMPILER_LOADED)
    string(APPEND source pp)
  endif()
  file(CONFIGURE OUTPUT "${source}" @ONLY CONTENT [[
#define HIPGEN_LAZY_ERROR hipgen_lazy_error_@key@
#define HIPGEN_LAZY_TITLE @title@
#define HIPGEN_LAZY_FILES @entries@
#define HIPGEN_LAZY_VARIABLE "@variable@"
#define HIPGEN_LAZY_TOOLKIT_VARIABLES @toolkit@NULL
#define HIPGEN_LAZY_REMEDY @remedy@
#include "lazy_loader.inc"
#include "lazy_stubs.inc"

__asm__(HIPGEN_LAZY_ASSEMBLY
  "hipgen_stub @stubs@\n");
]])

  set(loader hipgen_lazy_${key})
  if(NOT TARGET ${loader})
    add_library(${loader} STATIC EXCLUDE_FROM_ALL "${source}")
    # Link-time optimisation would hide the stubs, which are assembly, from the archive's index.
    target_compile_options(${loader} PRIVATE -fno-lto -Wno-overlength-strings)
    set_target_properties(${loader} PROPERTIES POSITION_INDEPENDENT_CODE ON INTERPROCEDURAL_OPTIMIZATION OFF
      ARCHIVE_OUTPUT_DIRECTORY "${CMAKE_CURRENT_BINARY_DIR}/CMakeFiles/hipgen-lazy" UNITY_BUILD OFF)
    target_include_directories(${loader} PRIVATE "${CMAKE_CURRENT_FUNCTION_LIST_DIR}")
    target_link_libraries(${loader} INTERFACE ${CMAKE_DL_LIBS} pthread)
    target_link_options(${loader} INTERFACE "$<HOST_LINK:LINKER:--gc-sections>")
  endif()
  set(links ${loader} PARENT_SCOPE)
endfunction()

# `link` is a package's target, a file, or the bare name of a file that is not installed.
function(_hipgen_describe_library key link soname_variable folder_variable names_variable)
  if(TARGET "${link}")
    get_target_property(type ${link} TYPE)
    if(NOT type STREQUAL "INTERFACE_LIBRARY")
      get_target_property(link ${link} LOCATION)
    endif()
  endif()
  cmake_path(GET link FILENAME soname)
  cmake_path(GET link PARENT_PATH folder)
  set(names "")

  if(IS_ABSOLUTE "${link}")
    set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS "${link}")
    execute_process(COMMAND "${CMAKE_COMMAND}" -E env LC_ALL=C "${CMAKE_READELF}" -W -d --dyn-syms "${link}"
      OUTPUT_VARIABLE table ERROR_QUIET)
    if(table MATCHES "\\(SONAME\\)[^\n]*\\[([^]\n]+)\\]")
      set(soname "${CMAKE_MATCH_1}")
    endif()
    _hipgen_exported_functions(names table)
  elseif(NOT TARGET "${link}")
    _hipgen_declared_functions(${key} names)
    if(arg_DRIVER)
      set(soname "${arg_DRIVER}")
    endif()
  endif()
  if(folder MATCHES "/stubs$")
    set(folder "")
  endif()
  set(${soname_variable} "${soname}" PARENT_SCOPE)
  set(${folder_variable} "${folder}" PARENT_SCOPE)
  set(${names_variable} "${names}" PARENT_SCOPE)
endfunction()

# Weak C++ symbols are left out: they are inline functions and templates, which every user has itself.
function(_hipgen_exported_functions variable table_variable)
  set(c_name "[A-Za-z_][A-Za-z0-9_]*")
  set(cxx_name "")
  if(arg_PREFIXES)
    list(JOIN arg_PREFIXES "|" prefix)
    set(c_name "(${prefix})[A-Za-z0-9_]*")
    set(cxx_name "|_Z[A-Z]*[0-9]+${c_name}")
  endif()
  set(defined " +(DEFAULT|PROTECTED) +[0-9]+ ")
  string(REGEX MATCHALL "FUNC +GLOBAL${defined}(${c_name}${cxx_name})" strong "${${table_variable}}")
  string(REGEX MATCHALL "FUNC +WEAK${defined}${c_name}" weak "${${table_variable}}")
  list(FILTER weak EXCLUDE REGEX " _Z[^ ]*$")
  set(names ${strong} ${weak})
  list(TRANSFORM names REPLACE "^.* " "")
  list(REMOVE_ITEM names _init _fini main)
  set(${variable} "${names}" PARENT_SCOPE)
endfunction()

function(_hipgen_declared_functions key variable)
  set(flags ${include_dirs})
  set(runtime_of_cuda cudart)
  set(runtime_of_rocm hip)
  foreach(other IN LISTS arg_REQUIRES)
    list(APPEND flags ${HIPGEN_${other}_INCLUDE_DIR})
  endforeach()
  set(defines "")
  if(TARGET hipgen::${runtime_of_${arg_BACKEND}})
    get_property(folders TARGET hipgen::${runtime_of_${arg_BACKEND}} PROPERTY INTERFACE_INCLUDE_DIRECTORIES)
    get_property(defines TARGET hipgen::${runtime_of_${arg_BACKEND}} PROPERTY INTERFACE_COMPILE_DEFINITIONS)
    list(APPEND flags ${folders})
  endif()
  list(TRANSFORM flags PREPEND -I)
  list(TRANSFORM defines PREPEND -D)
  set(preprocess "${CMAKE_C_COMPILER}" -x c)
  if(CMAKE_CXX_COMPILER_LOADED)
    set(preprocess "${CMAKE_CXX_COMPILER}" -x c++)
  endif()

  set(source "${CMAKE_CURRENT_BINARY_DIR}/CMakeFiles/hipgen-lazy/${key}/header.h")
  file(WRITE "${source}" "#include <${arg_HEADER}>\n")
  foreach(header IN LISTS arg_MORE_HEADERS)
    file(APPEND "${source}" "#if __has_include(<${header}>)\n#include <${header}>\n#endif\n")
  endforeach()
  list(JOIN arg_PREFIXES "|" prefix)
  set(names "")
  # CUDA gives its functions other names for code whose default stream is per thread.
  foreach(switch IN ITEMS -U -D)
    execute_process(COMMAND ${preprocess} -E -P ${flags} ${defines} ${switch}CUDA_API_PER_THREAD_DEFAULT_STREAM
      "${source}" OUTPUT_VARIABLE code ERROR_QUIET)
    string(REGEX MATCHALL "[ \t\n*](${prefix})[A-Za-z0-9_]* *\\(" found "${code}")
    list(APPEND names ${found})
  endforeach()
  list(TRANSFORM names REPLACE "[ \t\n*(]" "")
  set(${variable} "${names}" PARENT_SCOPE)
endfunction()

# Also for a library that is linked as usual, so that a source need not change with the setting.
function(_hipgen_add_query_headers key)
  set(folder "${CMAKE_CURRENT_BINARY_DIR}/CMakeFiles/hipgen-lazy/${key}/include")
  set(error 0)
  if(TARGET hipgen_lazy_${key})
    set(error "hipgen_lazy_error_${key}()")
  endif()
  foreach(name IN LISTS ARGN)
    file(CONFIGURE OUTPUT "${folder}/hipgen/lazy/${name}.h" @ONLY CONTENT [[
/* Generated by hipgen: whether @key@ can be used. The first question loads it, as the first call would. */
#pragma once

#ifdef __cplusplus
extern "C"
#endif
const char* hipgen_lazy_error_@key@(void);

/* Null if the library is loaded; else why not, with the places that were searched. */
static inline const char* hipgen_@name@_error(void) { return @error@; }

static inline int hipgen_@name@_available(void) { return !hipgen_@name@_error(); }
]])
  endforeach()
  target_include_directories(hipgen::${key} INTERFACE "${folder}")
endfunction()

function(_hipgen_c_string variable text)
  string(REGEX REPLACE "([\\\\\"?])" "\\\\\\1" text "${text}")
  set(${variable} "\"${text}\"" PARENT_SCOPE)
endfunction()
