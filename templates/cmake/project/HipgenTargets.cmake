# Libraries and programs. Everything is set on the target, so nothing of a GPU reaches a CPU target.
#
# hipgen_add_library(name <common> [FOR_TESTS] [SHARED | STATIC] [AS_NEEDED])
# hipgen_add_program(name <common> OUTPUT path [TEST] [ARGS command-line])
#
#   <common> is:
#     BACKEND cpu|cuda|rocm
#     SOURCES file...           for the host compiler; on ROCm all paths lead into the translated tree
#     DEVICE_SOURCES file...    for nvcc or the HIP compiler
#     INCLUDE_DIRS folder...  DEFINES define...  STANDARD year  RELOCATABLE  ASSERTS  GENERATED file...
#     HOST_FLAGS, DEVICE_FLAGS, LINK_FLAGS command-line; NVIDIA_FLAGS replace DEVICE_FLAGS where nvcc compiles HIP
#     DEPENDS target...         every library or part of one that it needs, users first
#     LIBRARIES key...          from hipgen_find_library(); IF_FOUND for those that may be missing
#
# hipgen_add_sources(name [SOURCES file...] [DEVICE_SOURCES file...])

include_guard(GLOBAL)
cmake_policy(VERSION 3.24)

macro(_hipgen_parse_target)
  cmake_parse_arguments(PARSE_ARGV 1 arg
    "RELOCATABLE;TEST;FOR_TESTS;SHARED;STATIC;AS_NEEDED;ASSERTS"
    "BACKEND;STANDARD;OUTPUT;HOST_FLAGS;DEVICE_FLAGS;NVIDIA_FLAGS;LINK_FLAGS;ARGS"
    "SOURCES;DEVICE_SOURCES;GENERATED;INCLUDE_DIRS;DEFINES;DEPENDS;LIBRARIES;IF_FOUND")
endmacro()

function(hipgen_add_library name)
  _hipgen_parse_target()
  if(arg_FOR_TESTS OR arg_STATIC OR arg_SHARED)
    set(BUILD_SHARED_LIBS ${arg_SHARED})
  endif()
  add_library(${name})
  set_target_properties(${name} PROPERTIES POSITION_INDEPENDENT_CODE ON WINDOWS_EXPORT_ALL_SYMBOLS ON
    HIPGEN_AS_NEEDED ${arg_AS_NEEDED})
  _hipgen_set_up_target(${name})
  _hipgen_keep_buildable(${name} "${arg_SOURCES}${arg_DEVICE_SOURCES}")
  foreach(keyword IN LISTS _hipgen_keywords_of_parts)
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
  if(arg_GENERATED)
    _hipgen_use_generated(${name} FILES ${arg_GENERATED} FOLDERS ${arg_INCLUDE_DIRS})
  endif()

  _hipgen_get(DEFINES_${arg_BACKEND} found_defines)
  string(REPLACE "{root}" "${HIPGEN_ROOT}" arg_DEFINES "${arg_DEFINES}")
  set_property(TARGET ${name} PROPERTY HIPGEN_DEFINES ${arg_DEFINES} ${found_defines})
  target_compile_definitions(${name} PRIVATE ${arg_DEFINES} ${found_defines})
  _hipgen_add_flags(${name} C,CXX "${arg_HOST_FLAGS}")
  if(arg_NVIDIA_FLAGS AND HIPGEN_HIP_PLATFORM STREQUAL "nvidia")
    set(arg_DEVICE_FLAGS "${arg_NVIDIA_FLAGS}")
  endif()
  _hipgen_add_flags(${name} CUDA,HIP "${arg_DEVICE_FLAGS}")
  if(arg_TEST OR arg_FOR_TESTS OR arg_ASSERTS)  # with the NDEBUG of a release build, assert() would check nothing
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
  if(COMMAND _hipgen_skip_sources)
    _hipgen_skip_sources(${name} ${arg_SOURCES} ${arg_DEVICE_SOURCES})
  endif()
  # The settings can give a .cu or .hip file to the host compiler.
  list(FILTER host INCLUDE REGEX "\\.(cu|hip)$")
  set_source_files_properties(${host} PROPERTIES LANGUAGE CXX)
endfunction()

# Makes paths absolute: in the translated tree for a ROCm target, unless they lead out of the project.
function(_hipgen_paths target variable)
  get_target_property(backend ${target} HIPGEN_BACKEND)
  set(tree "${HIPGEN_ROOT}")
  if(backend STREQUAL "rocm")
    _hipgen_mirror_folder(tree)
  endif()
  _hipgen_get(GENERATED generated)
  set(paths "")
  foreach(path IN LISTS ARGN)
    if(path IN_LIST generated AND NOT backend STREQUAL "rocm")
      _hipgen_generated_folder(folder)
      set(path "${folder}/${path}")
    elseif(path MATCHES "^\\.\\.(/|$)")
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
  set(as_needed "")
  foreach(library IN LISTS ARGN)
    get_target_property(type ${library} TYPE)
    get_target_property(is_as_needed ${library} HIPGEN_AS_NEEDED)
    if(type STREQUAL "STATIC_LIBRARY" AND is_as_needed)
      list(APPEND as_needed ${library})
    elseif(type STREQUAL "STATIC_LIBRARY")
      target_link_libraries(${name} ${scope} "$<LINK_LIBRARY:WHOLE_ARCHIVE,$<TARGET_NAME:${library}>>")
    else()
      target_link_libraries(${name} ${scope} ${library})
      target_link_options(${name} ${scope} "$<$<PLATFORM_ID:Linux>:$<HOST_LINK:LINKER:--no-as-needed>>")
    endif()
  endforeach()
  if(as_needed)
    _hipgen_link_as_needed(${name} ${scope} ${as_needed})
  endif()
endfunction()

function(_hipgen_add_flags name languages flags)
  if(NOT flags STREQUAL "")
    _hipgen_escape_generator_expressions(flags)
    target_compile_options(${name} PRIVATE "$<$<COMPILE_LANGUAGE:${languages}>:SHELL:${flags}>")
  endif()
endfunction()

function(_hipgen_escape_generator_expressions variable)
  string(REPLACE "{root}" "${HIPGEN_ROOT}" text "${${variable}}")
  string(REPLACE ">" "$<ANGLE-R>" text "${text}")
  string(REPLACE "," "$<COMMA>" text "${text}")
  set(${variable} "${text}" PARENT_SCOPE)
endfunction()
