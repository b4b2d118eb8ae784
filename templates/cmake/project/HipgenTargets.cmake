# Libraries and programs. Everything is set on the target, so nothing of a GPU reaches a CPU target.
#
# hipgen_add_library(name <common> [FOR_TESTS])
# hipgen_add_program(name <common> OUTPUT path [TEST] [ARGS command-line])
#
#   <common> is:
#     BACKEND cpu|cuda|rocm
#     SOURCES file...           for the host compiler; on ROCm all paths lead into the translated tree
#     DEVICE_SOURCES file...    for nvcc or the HIP compiler
#     INCLUDE_DIRS folder...  DEFINES define...  STANDARD year  RELOCATABLE
#     HOST_FLAGS, DEVICE_FLAGS, LINK_FLAGS command-line
#     DEPENDS target...         every library or part of one that it needs, users first
#     LIBRARIES key...          from hipgen_find_library(); IF_FOUND for those that may be missing
#
# hipgen_add_sources(name [SOURCES file...] [DEVICE_SOURCES file...])

include_guard(GLOBAL)
cmake_policy(VERSION 3.24)

macro(_hipgen_parse_target)
  cmake_parse_arguments(PARSE_ARGV 1 arg
    "RELOCATABLE;TEST;FOR_TESTS"
    "BACKEND;STANDARD;OUTPUT;HOST_FLAGS;DEVICE_FLAGS;LINK_FLAGS;ARGS"
    "SOURCES;DEVICE_SOURCES;INCLUDE_DIRS;DEFINES;DEPENDS;LIBRARIES;IF_FOUND")
endmacro()

function(hipgen_add_library name)
  _hipgen_parse_target()
  if(arg_FOR_TESTS)
    add_library(${name} STATIC)
  else()
    add_library(${name})
  endif()
  set_target_properties(${name} PROPERTIES POSITION_INDEPENDENT_CODE ON WINDOWS_EXPORT_ALL_SYMBOLS ON)
  _hipgen_set_up_target(${name})
  _hipgen_keep_buildable(${name} "${arg_SOURCES}${arg_DEVICE_SOURCES}")
  foreach(keyword IN ITEMS  # for its parts
      BACKEND FOR_TESTS STANDARD RELOCATABLE INCLUDE_DIRS DEFINES HOST_FLAGS DEVICE_FLAGS LIBRARIES IF_FOUND)
    set_property(TARGET ${name} PROPERTY _HIPGEN_GIVEN_${keyword} "${arg_${keyword}}")
  endforeach()
endfunction()

# A library may have headers alone, or only sources that are skipped or depend on what is installed.
function(_hipgen_keep_buildable name sources)
  _hipgen_get(SKIPPED skipped)
  if(skipped OR sources STREQUAL "")
    set(empty "${CMAKE_CURRENT_BINARY_DIR}/CMakeFiles/hipgen-empty.cpp")
    file(CONFIGURE OUTPUT "${empty}" CONTENT "")
    target_sources(${name} PRIVATE "${empty}")
  endif()
endfunction()

function(hipgen_add_program name)
  _hipgen_parse_target()
  add_executable(${name})
  _hipgen_set_up_target(${name})

  # With both GPU backends in one folder, their programs need names of their own.
  if(HIPGEN_WITH_CUDA AND HIPGEN_WITH_ROCM AND name MATCHES "(_cuda|_hip)$")
    set(suffix ${CMAKE_MATCH_1})
    string(REGEX REPLACE "${suffix}$" "" plain_name ${name})
    if(NOT arg_BACKEND STREQUAL "cpu" AND NOT TARGET ${plain_name})
      string(APPEND arg_OUTPUT ${suffix})
    endif()
  endif()
  cmake_path(GET arg_OUTPUT PARENT_PATH folder)
  cmake_path(GET arg_OUTPUT FILENAME file)
  set(bin "${CMAKE_CURRENT_BINARY_DIR}/bin")
  if(CMAKE_RUNTIME_OUTPUT_DIRECTORY)
    set(bin "${CMAKE_RUNTIME_OUTPUT_DIRECTORY}")
  endif()
  set_target_properties(${name} PROPERTIES OUTPUT_NAME "${file}" RUNTIME_OUTPUT_DIRECTORY "${bin}/${folder}")

  if(arg_TEST)
    _hipgen_escape_generator_expressions(arg_ARGS)
    separate_arguments(arguments UNIX_COMMAND "${arg_ARGS}")
    list(TRANSFORM arguments REPLACE "^[A-Z_]+$" "$<1:\\0>")  # or CMake would take NAME for its keyword
    hipgen_add_test(NAME ${name} TARGET ${name} BACKEND ${arg_BACKEND} ARGS ${arguments})
  else()
    _hipgen_install_program(${name} "${file}" "${folder}")
  endif()
endfunction()

# Reads the caller's parsed arguments.
function(_hipgen_set_up_target name)
  _hipgen_append(TARGETS_${arg_BACKEND} ${name})
  set_target_properties(${name} PROPERTIES HIPGEN_NAME ${name}
    HIPGEN_BACKEND ${arg_BACKEND} HIPGEN_DEPENDS "${arg_DEPENDS}" HIPGEN_RELOCATABLE ${arg_RELOCATABLE})
  foreach(language IN ITEMS CXX CUDA HIP)
    set_target_properties(${name} PROPERTIES ${language}_STANDARD ${arg_STANDARD} ${language}_STANDARD_REQUIRED ON)
  endforeach()

  if(arg_BACKEND STREQUAL "rocm")
    _hipgen_set_up_translated_target(${name})
  endif()
  hipgen_add_sources(${name} SOURCES ${arg_SOURCES} DEVICE_SOURCES ${arg_DEVICE_SOURCES})
  _hipgen_paths(${name} folders ${arg_INCLUDE_DIRS})
  target_include_directories(${name} PRIVATE ${folders})

  _hipgen_get(DEFINES_${arg_BACKEND} found_defines)
  set_property(TARGET ${name} PROPERTY HIPGEN_DEFINES ${arg_DEFINES} ${found_defines})
  target_compile_definitions(${name} PRIVATE ${arg_DEFINES} ${found_defines})
  _hipgen_add_flags(${name} C,CXX "${arg_HOST_FLAGS}")
  _hipgen_add_flags(${name} CUDA,HIP "${arg_DEVICE_FLAGS}")
  if(arg_TEST OR arg_FOR_TESTS)  # with the NDEBUG of a release build, assert() would check nothing
    target_compile_options(${name} PRIVATE -UNDEBUG)
  endif()
  if(arg_LINK_FLAGS)
    _hipgen_escape_generator_expressions(arg_LINK_FLAGS)
    target_link_options(${name} PRIVATE "$<HOST_LINK:SHELL:${arg_LINK_FLAGS}>")
  endif()

  # A static library links nothing: its users link every archive, once each and whole.
  get_target_property(type ${name} TYPE)
  if(NOT type STREQUAL "STATIC_LIBRARY")
    _hipgen_link_whole(${name} PRIVATE ${arg_DEPENDS})
  endif()
  if(arg_LIBRARIES OR arg_IF_FOUND OR NOT arg_BACKEND STREQUAL "cpu")
    _hipgen_link_libraries(${name} ${arg_BACKEND} REQUIRED ${arg_LIBRARIES} IF_FOUND ${arg_IF_FOUND})
  endif()
  if(UNIX AND CMAKE_C_COMPILER_LOADED)  # unlike the C++ compiler, the C one does not link it by itself
    target_link_libraries(${name} PRIVATE m)
  endif()

  if(arg_BACKEND STREQUAL "cuda")
    set_target_properties(${name} PROPERTIES CUDA_SEPARABLE_COMPILATION ${arg_RELOCATABLE})
    target_compile_options(${name} PRIVATE "$<$<COMPILE_LANGUAGE:CUDA>:--extended-lambda;--expt-relaxed-constexpr>")
  elseif(arg_BACKEND STREQUAL "rocm" AND arg_RELOCATABLE)
    hipgen_enable_hip_rdc(${name})
  endif()
endfunction()

function(hipgen_add_sources name)
  cmake_parse_arguments(PARSE_ARGV 1 arg "" "" "SOURCES;DEVICE_SOURCES")
  _hipgen_paths(${name} host ${arg_SOURCES})
  _hipgen_paths(${name} device ${arg_DEVICE_SOURCES})
  target_sources(${name} PRIVATE ${host} ${device})

  get_target_property(backend ${name} HIPGEN_BACKEND)
  if(backend STREQUAL "rocm")
    set_source_files_properties(${device} PROPERTIES LANGUAGE HIP)
    _hipgen_translate(host ${arg_SOURCES})
    _hipgen_translate(device ${arg_DEVICE_SOURCES})
  elseif(backend STREQUAL "cuda")
    set_source_files_properties(${device} PROPERTIES LANGUAGE CUDA)
  endif()
  _hipgen_skip_sources(${name} ${arg_SOURCES} ${arg_DEVICE_SOURCES})
  # The settings can give a .cu or .hip file to the host compiler.
  list(FILTER host INCLUDE REGEX "\\.(cu|hip)$")
  set_source_files_properties(${host} PROPERTIES LANGUAGE CXX)
endfunction()

# After a source of a library has failed, `hipgen build --keep-going` lists it here with its callers, builds
# again and empties the list.
function(_hipgen_read_skip_list)
  if(HIPGEN_KEEP_GOING)
    set(file "${CMAKE_BINARY_DIR}/CMakeFiles/hipgen-skip-${HIPGEN_PROJECT}.txt")
    if(NOT EXISTS "${file}")
      file(TOUCH "${file}")
    endif()
    set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS "${file}")
    file(STRINGS "${file}" paths ENCODING UTF-8)
    _hipgen_append(SKIPPED ${paths})
  endif()
endfunction()

# A library does without such a source, and a program that has one is not built.
function(_hipgen_skip_sources name)
  _hipgen_get(SKIPPED skipped)
  get_target_property(type ${name} TYPE)
  foreach(path IN LISTS skipped)
    if(path IN_LIST ARGN AND type MATCHES "^(STATIC|SHARED)_LIBRARY$")
      _hipgen_paths(${name} source "${path}")
      set_property(SOURCE "${source}" PROPERTY HEADER_FILE_ONLY ON)
    elseif(path IN_LIST ARGN)
      set_property(TARGET ${name} PROPERTY EXCLUDE_FROM_ALL ON)
    endif()
  endforeach()
endfunction()

# Makes paths absolute: in the translated tree for a ROCm target, unless they lead out of the project.
function(_hipgen_paths target variable)
  get_target_property(backend ${target} HIPGEN_BACKEND)
  set(tree "${HIPGEN_ROOT}")
  if(backend STREQUAL "rocm")
    _hipgen_mirror_folder(tree)
  endif()
  set(paths "")
  foreach(path IN LISTS ARGN)
    if(path MATCHES "^\\.\\.(/|$)")
      get_filename_component(path "${path}" ABSOLUTE BASE_DIR "${HIPGEN_ROOT}")
    else()
      get_filename_component(path "${path}" ABSOLUTE BASE_DIR "${tree}")
    endif()
    list(APPEND paths "${path}")
  endforeach()
  set(${variable} "${paths}" PARENT_SCOPE)
endfunction()

# Keeps every object of these libraries: one that registers itself has nothing that refers to it.
function(_hipgen_link_whole name scope)
  foreach(library IN LISTS ARGN)
    get_target_property(type ${library} TYPE)
    if(type STREQUAL "STATIC_LIBRARY")
      target_link_libraries(${name} ${scope} "$<LINK_LIBRARY:WHOLE_ARCHIVE,$<TARGET_NAME:${library}>>")
    else()
      target_link_libraries(${name} ${scope} ${library})
      target_link_options(${name} ${scope} "$<$<PLATFORM_ID:Linux>:$<HOST_LINK:LINKER:--no-as-needed>>")
    endif()
  endforeach()
endfunction()

function(_hipgen_add_flags name languages flags)
  if(NOT flags STREQUAL "")
    _hipgen_escape_generator_expressions(flags)
    target_compile_options(${name} PRIVATE "$<$<COMPILE_LANGUAGE:${languages}>:SHELL:${flags}>")
  endif()
endfunction()

function(_hipgen_escape_generator_expressions variable)
  string(REPLACE ">" "$<ANGLE-R>" text "${${variable}}")
  string(REPLACE "," "$<COMMA>" text "${text}")
  set(${variable} "${text}" PARENT_SCOPE)
endfunction()
