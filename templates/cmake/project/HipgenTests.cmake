# hipgen_add_test(NAME name TARGET target BACKEND cpu|cuda|rocm [WORKING_DIRECTORY folder] [ARGS argument...])
#
#   Adds a test, labelled with its backend. Where there is no GPU to run it on, CTest reports a GPU test
#   as skipped. HIPGEN_REQUIRE_GPU, as an option or in CTest's environment, makes that a failure.
#
#   CMAKE_TEST_LAUNCHER, a list such as "srun;--gpus=1", stands before every test, and before the check
#   for a GPU. CMake knows that variable since 3.29; here it also works with the versions before.

include_guard(GLOBAL)
cmake_policy(VERSION 3.24)

include("${CMAKE_CURRENT_LIST_DIR}/../toolchains/HipgenDeviceCheck.cmake")

set(CMAKE_TEST_LAUNCHER "$ENV{CMAKE_TEST_LAUNCHER}" CACHE STRING "A command that runs each test, such as srun")
option(HIPGEN_REQUIRE_GPU "Fail GPU tests where there is no GPU, instead of skipping them" OFF)

function(hipgen_add_test)
  cmake_parse_arguments(PARSE_ARGV 0 arg "" "NAME;TARGET;BACKEND;WORKING_DIRECTORY" "ARGS")
  if(NOT arg_WORKING_DIRECTORY)
    set(arg_WORKING_DIRECTORY "${CMAKE_CURRENT_BINARY_DIR}")
  endif()

  if(arg_BACKEND STREQUAL "cpu")
    _hipgen_test_command(command ${arg_TARGET})
    add_test(NAME "${arg_NAME}" COMMAND ${command} ${arg_ARGS} WORKING_DIRECTORY "${arg_WORKING_DIRECTORY}")
  else()
    set(check hipgen_device_check_${arg_BACKEND})
    if(NOT TARGET ${check})
      _hipgen_add_device_check(${check} ${arg_BACKEND})
    endif()
    add_dependencies(${arg_TARGET} ${check})
    _hipgen_test_command(command ${check})
    add_test(NAME "${arg_NAME}" COMMAND ${command} "$<TARGET_FILE:${arg_TARGET}>" ${arg_ARGS}
      WORKING_DIRECTORY "${arg_WORKING_DIRECTORY}")
    set_property(TEST "${arg_NAME}" PROPERTY SKIP_RETURN_CODE 77)
    if(HIPGEN_REQUIRE_GPU)
      set_property(TEST "${arg_NAME}" PROPERTY ENVIRONMENT_MODIFICATION HIPGEN_REQUIRE_GPU=set:1)
    endif()
  endif()
  set_property(TEST "${arg_NAME}" PROPERTY LABELS ${arg_BACKEND})
endfunction()

function(_hipgen_test_command variable target)
  set(command ${target})
  if(CMAKE_TEST_LAUNCHER AND CMAKE_VERSION VERSION_LESS 3.29)
    set(command ${CMAKE_TEST_LAUNCHER} ${CMAKE_CROSSCOMPILING_EMULATOR} "$<TARGET_FILE:${target}>")
  endif()
  set(${variable} "${command}" PARENT_SCOPE)
endfunction()
