# The entry to hipgen's modules. A project has only the modules that it needs.
#
# hipgen_project(name [VERSION version] [SHIPPED_MIRROR folder] [TRANSLATION_DEFINES define...]
#                [HIP_AMD_FLAGS flag...] [HIP_NVIDIA_FLAGS flag...] [PER_THREAD_STREAM macro flag...]
#                [EXCLUDED regex...])
#
#   Starts a project whose top folder is two levels above the calling file's folder.
#
# hipgen_disable_backends()
#
#   Takes the place of hipgen_enable_backends() in a project without GPU code.
#
# hipgen_finish_project()
#
#   Call it after the last target. It adds the translate step and the package, and prints a summary.

include_guard(GLOBAL)
cmake_policy(VERSION 3.24)

include("${CMAKE_CURRENT_LIST_DIR}/toolchains/HipgenToolchains.cmake")
include("${CMAKE_CURRENT_LIST_DIR}/libraries/HipgenLibraries.cmake")
include("${CMAKE_CURRENT_LIST_DIR}/libraries/HipgenProbes.cmake")
include("${CMAKE_CURRENT_LIST_DIR}/project/HipgenTargets.cmake")
include("${CMAKE_CURRENT_LIST_DIR}/project/HipgenGenerate.cmake")
include("${CMAKE_CURRENT_LIST_DIR}/project/HipgenKeepGoing.cmake")
include("${CMAKE_CURRENT_LIST_DIR}/project/HipgenKernels.cmake")
include("${CMAKE_CURRENT_LIST_DIR}/project/HipgenLinking.cmake")
include("${CMAKE_CURRENT_LIST_DIR}/project/HipgenOptions.cmake")
include("${CMAKE_CURRENT_LIST_DIR}/project/HipgenParts.cmake")
include("${CMAKE_CURRENT_LIST_DIR}/project/HipgenSourceOptions.cmake")
include("${CMAKE_CURRENT_LIST_DIR}/project/HipgenTests.cmake")
include("${CMAKE_CURRENT_LIST_DIR}/rocm/HipgenMirror.cmake")
include("${CMAKE_CURRENT_LIST_DIR}/project/HipgenInstall.cmake")
include("${CMAKE_CURRENT_LIST_DIR}/project/HipgenPackage.cmake")
include("${CMAKE_CURRENT_LIST_DIR}/project/HipgenLauncher.cmake")
include("${CMAKE_CURRENT_LIST_DIR}/project/HipgenNewSources.cmake")

option(HIPGEN_KEEP_GOING "Build what can be built when a library is missing" OFF)

# A macro, because enable_language() and enable_testing() must run at file scope.
macro(hipgen_project name)
  enable_language(CXX)
  include(GNUInstallDirs)
  option(BUILD_SHARED_LIBS "Build shared libraries instead of static ones" OFF)
  if(CMAKE_CURRENT_SOURCE_DIR STREQUAL CMAKE_SOURCE_DIR AND NOT SKBUILD)
    option(BUILD_TESTING "Build the tests" ON)
  endif()
  if(BUILD_TESTING)
    enable_testing()
  endif()
  _hipgen_start_project(${name} ${ARGN})
  if(COMMAND _hipgen_read_skip_list)
    _hipgen_read_skip_list()
  endif()
endmacro()

function(_hipgen_start_project name)
  set(lists TRANSLATION_DEFINES HIP_AMD_FLAGS HIP_NVIDIA_FLAGS PER_THREAD_STREAM EXCLUDED)
  cmake_parse_arguments(PARSE_ARGV 1 arg "" "VERSION;SHIPPED_MIRROR" "${lists}")
  get_filename_component(root "${CMAKE_CURRENT_LIST_DIR}/../.." ABSOLUTE)
  set(HIPGEN_PROJECT "${name}" PARENT_SCOPE)
  set(HIPGEN_ROOT "${root}" PARENT_SCOPE)
  foreach(keyword IN LISTS lists ITEMS VERSION SHIPPED_MIRROR)
    set(_hipgen_project_${keyword} "${arg_${keyword}}" PARENT_SCOPE)
  endforeach()
endfunction()

# The lists that a project's calls add to. They are global properties, so that every function can reach them.
function(_hipgen_append list)
  set_property(GLOBAL APPEND PROPERTY _HIPGEN_${HIPGEN_PROJECT}_${list} ${ARGN})
endfunction()

function(_hipgen_get list variable)
  get_property(values GLOBAL PROPERTY _HIPGEN_${HIPGEN_PROJECT}_${list})
  set(${variable} "${values}" PARENT_SCOPE)
endfunction()

function(hipgen_disable_backends)
  foreach(backend IN ITEMS CUDA ROCM)
    set(HIPGEN_WITH_${backend} FALSE PARENT_SCOPE)
    set(HIPGEN_${backend}_REASON "the project has no GPU code" PARENT_SCOPE)
    if(USE_${backend} AND NOT USE_${backend} MATCHES "^[Aa]" AND CMAKE_CURRENT_SOURCE_DIR STREQUAL CMAKE_SOURCE_DIR)
      message(WARNING "USE_${backend} is on, but the project has no GPU code, so only CPU targets are built.")
    endif()
  endforeach()
endfunction()

function(hipgen_finish_project)
  _hipgen_use_launcher()
  foreach(step IN ITEMS
      _hipgen_report_missing_libraries _hipgen_finish_modules _hipgen_add_translate_step
      _hipgen_finish_generators _hipgen_install_package)
    if(COMMAND ${step})
      cmake_language(CALL ${step})
    endif()
  endforeach()
  _hipgen_watch_for_new_sources()
  _hipgen_print_summary()
endfunction()

function(_hipgen_print_summary)
  set(about_cpu "${CMAKE_CXX_COMPILER_ID} ${CMAKE_CXX_COMPILER_VERSION}")
  list(JOIN CMAKE_CUDA_ARCHITECTURES " " architectures)
  set(about_cuda "CUDA ${HIPGEN_CUDA_VERSION} for ${architectures}")
  list(JOIN CMAKE_HIP_ARCHITECTURES " " architectures)
  set(about_rocm "HIP ${HIPGEN_ROCM_VERSION} for ${architectures}")

  message(STATUS "${HIPGEN_PROJECT}:")
  foreach(backend IN ITEMS cpu cuda rocm)
    string(TOUPPER ${backend} upper)
    if(NOT backend STREQUAL "cpu" AND NOT HIPGEN_WITH_${upper})
      message(STATUS "  ${backend}: off (${HIPGEN_${upper}_REASON})")
      continue()
    endif()
    _hipgen_get(TARGETS_${backend} targets)
    list(LENGTH targets count)
    message(STATUS "  ${backend}: ${about_${backend}}, ${count} target(s)")
    _hipgen_get(SUMMARY_${backend} lines)
    foreach(line IN LISTS lines)
      message(STATUS "    ${line}")
    endforeach()
  endforeach()
endfunction()
