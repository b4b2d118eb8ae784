# What holds for single sources of a target.
#
# hipgen_search_first(name SOURCE file INCLUDE_DIRS folder...)
#
#   For a source that would find another header of the same name through its target's folders.
#
# hipgen_add_source_flags(name SOURCES file... FLAGS command-line [NVIDIA_FLAGS command-line])
#
#   The flags come after the target's. Other targets with the same source do not get them.

include_guard(GLOBAL)
cmake_policy(VERSION 3.24)

function(hipgen_search_first name)
  cmake_parse_arguments(PARSE_ARGV 1 arg "" "SOURCE" "INCLUDE_DIRS")
  _hipgen_paths(${name} source "${arg_SOURCE}")
  _hipgen_paths(${name} folders ${arg_INCLUDE_DIRS})
  set_property(SOURCE "${source}" PROPERTY INCLUDE_DIRECTORIES ${folders})
endfunction()

function(hipgen_add_source_flags name)
  cmake_parse_arguments(PARSE_ARGV 1 arg "" "FLAGS;NVIDIA_FLAGS" "SOURCES")
  if(arg_NVIDIA_FLAGS AND HIPGEN_HIP_PLATFORM STREQUAL "nvidia")
    set(arg_FLAGS "${arg_NVIDIA_FLAGS}")
  endif()
  _hipgen_paths(${name} sources ${arg_SOURCES})
  string(REPLACE "\\\\" "\\" flags "${arg_FLAGS}")  # doubled for CMake's own parser, which this property skips
  _hipgen_escape_generator_expressions(flags)
  set_property(SOURCE ${sources} APPEND_STRING
    PROPERTY COMPILE_FLAGS " $<$<STREQUAL:$<TARGET_PROPERTY:HIPGEN_NAME>,${name}>:${flags}>")
endfunction()
