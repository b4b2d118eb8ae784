# hipgen_enable_hip_rdc(<target>)
#
#   Lets the target's HIP code call device functions of other files, as CUDA_SEPARABLE_COMPILATION does
#   for CUDA. What links a static or object library with such code gets the link flags too.

include_guard(GLOBAL)

function(hipgen_enable_hip_rdc target)
  get_target_property(type ${target} TYPE)
  set(scope PRIVATE)
  if(type MATCHES "^(STATIC|OBJECT)_LIBRARY$")
    set(scope PUBLIC)
  endif()

  if(HIPGEN_HIP_PLATFORM STREQUAL "nvidia")
    target_compile_options(${target} PRIVATE "$<$<COMPILE_LANGUAGE:HIP>:-rdc=true>")
    cmake_language(DEFER CALL _hipgen_add_device_link_step)
    return()
  endif()

  target_compile_options(${target} PRIVATE "$<$<COMPILE_LANGUAGE:HIP>:-fgpu-rdc>")
  # With -flto the objects would be bundles of bitcode, which the host's linker cannot read. Device code is
  # optimised as a whole in any case.
  target_compile_options(${target} PRIVATE "$<$<COMPILE_LANGUAGE:HIP>:-fno-lto>")
  set(options -fgpu-rdc --hip-link)
  if(UNIX)
    # Older Clangs leave an object in the link that would ask for an executable stack.
    list(APPEND options "LINKER:-z,noexecstack")
  endif()
  if(type STREQUAL "STATIC_LIBRARY" AND CMAKE_HIP_COMPILER_VERSION VERSION_LESS 16)
    # These Clangs look for device code only in archives named with -l, and drop kernels nothing calls.
    set(archive "$<TARGET_NAME:${target}>")
    list(APPEND options "-L$<TARGET_FILE_DIR:${archive}>" "-l$<TARGET_FILE_BASE_NAME:${archive}>"
      "SHELL:-Xoffload-linker --whole-archive" -Wno-unused-command-line-argument)
  endif()
  target_link_options(${target} ${scope} "$<$<LINK_LANGUAGE:HIP>:${options}>")
endfunction()

# CMake has no device link step for HIP on NVIDIA, so this directory's link rules get one.
macro(_hipgen_add_device_link_step)
  set(_hipgen_script "${CMAKE_BINARY_DIR}/CMakeFiles/hipgen-device-link.cmake")
  file(CONFIGURE OUTPUT "${_hipgen_script}" @ONLY CONTENT [[
# Runs the nvcc command after "--" without what only the host linker understands.
math(EXPR last "${CMAKE_ARGC} - 1")
foreach(index RANGE 4 ${last})
  if(NOT CMAKE_ARGV${index} MATCHES "^-Wl,|^-l|\\.so[.0-9]*$")
    list(APPEND command "${CMAKE_ARGV${index}}")
  endif()
endforeach()
execute_process(COMMAND ${command} COMMAND_ERROR_IS_FATAL ANY)
]])
  string(CONCAT _hipgen_step "<CMAKE_COMMAND> -P \"${_hipgen_script}\" -- <CMAKE_HIP_COMPILER> "
    "-forward-unknown-to-host-compiler \"-ccbin=${HIPGEN_ROCM_HOST_COMPILER}\" <LANGUAGE_COMPILE_FLAGS> "
    "-Xcompiler=-fPIC -dlink -o <OBJECT_DIR>/device_link.o <OBJECTS> <LINK_LIBRARIES>")
  foreach(_hipgen_rule IN ITEMS LINK_EXECUTABLE CREATE_SHARED_LIBRARY CREATE_SHARED_MODULE)
    if(NOT CMAKE_HIP_${_hipgen_rule} MATCHES "device_link")
      list(TRANSFORM CMAKE_HIP_${_hipgen_rule} REPLACE "<OBJECTS>" "<OBJECTS> <OBJECT_DIR>/device_link.o")
      list(PREPEND CMAKE_HIP_${_hipgen_rule} "${_hipgen_step}")
    endif()
  endforeach()
  # The rule for programs knows the compile flags by another name.
  string(REPLACE "<LANGUAGE_COMPILE_FLAGS>" "<FLAGS>" CMAKE_HIP_LINK_EXECUTABLE "${CMAKE_HIP_LINK_EXECUTABLE}")
endmacro()
