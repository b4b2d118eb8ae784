# Device code in a file of its own, which a program loads while it runs.
#
# hipgen_add_kernels(name <common> OUTPUT path)
#
#   <common> is as in HipgenTargets.cmake, with one source. The path is below bin/, and ends with .ptx, .cubin or
#   .fatbin. On AMD the file holds AMD code under that same name.

# As a script, this writes a bundle of AMD code as text, since programs treat PTX as a string.
if(CMAKE_SCRIPT_MODE_FILE STREQUAL CMAKE_CURRENT_LIST_FILE)
  file(SIZE "${BUNDLE}" size)
  file(READ "${BUNDLE}" digits HEX)
  file(WRITE "${TEXT}" "// hipgen module 1, bytes: ${size}\n${digits}\n")
  return()
endif()

include_guard(GLOBAL)
cmake_policy(VERSION 3.24)

function(hipgen_add_kernels name)
  _hipgen_parse_target()
  set(object ${name}.object)
  add_library(${object} OBJECT)
  list(APPEND arg_DEVICE_SOURCES ${arg_SOURCES})
  set(arg_SOURCES "")
  _hipgen_set_up_target(${object})

  set(bin "${CMAKE_CURRENT_BINARY_DIR}/bin")
  if(CMAKE_RUNTIME_OUTPUT_DIRECTORY)
    set(bin "${CMAKE_RUNTIME_OUTPUT_DIRECTORY}")
  endif()
  # With both GPU backends in one folder, the file can only be one of them.
  if(HIPGEN_WITH_CUDA AND HIPGEN_WITH_ROCM)
    string(APPEND bin "/${arg_BACKEND}")
  endif()
  cmake_path(SET output NORMALIZE "${bin}/${arg_OUTPUT}")
  cmake_path(GET output PARENT_PATH folder)
  set(command -E copy "$<TARGET_OBJECTS:${object}>" "${output}")

  if(arg_BACKEND STREQUAL "rocm" AND HIPGEN_HIP_PLATFORM STREQUAL "amd")
    target_compile_options(${object} PRIVATE --cuda-device-only -Wno-unused-command-line-argument)
    if(output MATCHES "\\.ptx$")
      set(command "-DBUNDLE=$<TARGET_OBJECTS:${object}>" "-DTEXT=${output}" -P "${CMAKE_CURRENT_FUNCTION_LIST_FILE}")
    endif()
  elseif(output MATCHES "\\.ptx$")
    # nvcc writes PTX for one architecture, and that of its default runs on every GPU that it knows.
    get_target_property(architectures ${object} CUDA_ARCHITECTURES)
    set(oldest OFF)
    if(architectures MATCHES "^[0-9]")
      list(SORT architectures COMPARE NATURAL)
      string(REGEX MATCH "^[0-9]+[a-z]?" oldest "${architectures}")
      string(APPEND oldest -virtual)
    endif()
    set_target_properties(${object} PROPERTIES CUDA_ARCHITECTURES ${oldest})
    target_compile_options(${object} PRIVATE -ptx)
  else()
    # The driver takes a fatbin wherever it takes a cubin, which could serve only one architecture.
    target_compile_options(${object} PRIVATE -fatbin)
  endif()

  add_custom_command(OUTPUT "${output}"
    COMMAND "${CMAKE_COMMAND}" -E make_directory "${folder}"
    COMMAND "${CMAKE_COMMAND}" ${command}
    DEPENDS ${object} "$<TARGET_OBJECTS:${object}>"
    VERBATIM)
  add_custom_target(${name} ALL DEPENDS "${output}")
  if(HIPGEN_INSTALL AND NOT (HIPGEN_WITH_CUDA AND HIPGEN_WITH_ROCM))
    install(FILES "${output}" DESTINATION "${CMAKE_INSTALL_BINDIR}")
  endif()
endfunction()
