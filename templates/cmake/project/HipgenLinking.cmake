# hipgen_name_file(name file-name)
#
#   Builds a library as libFILE-NAME.a or .so. With both GPU backends in one folder, each keeps its suffix.
#   A program is copied to that name, which is one that CMake keeps for itself, such as `test`.
#
# hipgen_link_files(name item...)
#
#   Links what a compiler's command line would: -lNAME, -LFOLDER, or a file, whose path may be relative.

include_guard(GLOBAL)
cmake_policy(VERSION 3.24)

function(hipgen_name_file name file)
  if(HIPGEN_WITH_CUDA AND HIPGEN_WITH_ROCM AND name MATCHES "(_cuda|_hip)$")
    set(suffix ${CMAKE_MATCH_1})
    if(NOT file MATCHES "${suffix}$")
      string(APPEND file ${suffix})
    endif()
  endif()
  get_target_property(type ${name} TYPE)
  if(type STREQUAL "EXECUTABLE")
    add_custom_command(TARGET ${name} POST_BUILD VERBATIM COMMAND "${CMAKE_COMMAND}" -E copy
      "$<TARGET_FILE:${name}>" "$<TARGET_FILE_DIR:${name}>/${file}${CMAKE_EXECUTABLE_SUFFIX}")
  else()
    set_target_properties(${name} PROPERTIES OUTPUT_NAME "${file}")
  endif()
endfunction()

function(hipgen_link_files name)
  foreach(item IN LISTS ARGN)
    if(item MATCHES "^-L(.*)")
      get_filename_component(folder "${CMAKE_MATCH_1}" ABSOLUTE BASE_DIR "${HIPGEN_ROOT}")
      target_link_libraries(${name} PRIVATE "-L${folder}" "-Wl,-rpath,${folder}")
    elseif(item MATCHES "^-")
      target_link_libraries(${name} PRIVATE "${item}")
    else()
      get_filename_component(file "${item}" ABSOLUTE BASE_DIR "${HIPGEN_ROOT}")
      target_link_libraries(${name} PRIVATE "${file}")
    endif()
  endforeach()
endfunction()

# The linker takes from these archives only the objects that are needed, whatever their order.
function(_hipgen_link_as_needed name scope)
  list(TRANSFORM ARGN REPLACE "(.+)" "$<TARGET_NAME:\\1>" OUTPUT_VARIABLE archives)
  list(LENGTH archives count)
  if(count GREATER 1 AND CMAKE_LINK_GROUP_USING_RESCAN_SUPPORTED AND scope STREQUAL "PRIVATE")
    list(JOIN ARGN "," archives)
    set(archives "$<LINK_GROUP:RESCAN,${archives}>")
  endif()
  target_link_libraries(${name} ${scope} ${archives})
endfunction()
