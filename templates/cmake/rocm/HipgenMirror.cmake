# The translated tree that ROCm targets are compiled from, and the one step that keeps it up to date.
#
#   HIPGEN_COMMAND             how to run hipgen, as a list; found by itself unless set
#   HIPGEN_USE_SHIPPED_MIRROR  use the translated tree that the project ships, even where hipgen is found

include_guard(GLOBAL)
cmake_policy(VERSION 3.24)

function(_hipgen_mirror_folder variable)
  _hipgen_get(MIRROR folder)
  if(NOT folder)
    _hipgen_find_command(command)
    if(_hipgen_project_SHIPPED_MIRROR AND (HIPGEN_USE_SHIPPED_MIRROR OR NOT command))
      get_filename_component(folder "${_hipgen_project_SHIPPED_MIRROR}" ABSOLUTE BASE_DIR "${HIPGEN_ROOT}")
      _hipgen_check_shipped_mirror("${folder}")
    elseif(command)
      set(folder "${CMAKE_CURRENT_BINARY_DIR}/hipified/${HIPGEN_PROJECT}")
      _hipgen_append(COMMAND ${command})
    else()
      message(FATAL_ERROR "The ROCm targets are translated by hipgen, which was not found.\n"
        "  Remedy: install hipgen and put it on PATH, set HIPGEN_COMMAND, or configure with -DUSE_ROCM=OFF\n")
    endif()
    _hipgen_append(MIRROR "${folder}")
  endif()
  set(${variable} "${folder}" PARENT_SCOPE)
endfunction()

function(_hipgen_find_command variable)
  set(command ${HIPGEN_COMMAND})
  set(note "${HIPGEN_ROOT}/build/.hipgen/python")  # left by the last `hipgen configure`
  if(NOT command AND EXISTS "${note}")
    # Otherwise a build folder would go on translating with an older installation.
    set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS "${note}")
    file(READ "${note}" python)
    execute_process(COMMAND "${python}" -m hipgen --version RESULT_VARIABLE failed OUTPUT_QUIET ERROR_QUIET)
    if(NOT failed)
      set(command "${python}" -m hipgen)
    endif()
  endif()
  if(NOT command)
    unset(_hipgen_program)
    find_program(_hipgen_program hipgen NO_CACHE)
    if(_hipgen_program)
      set(command "${_hipgen_program}")
    endif()
  endif()
  set(${variable} "${command}" PARENT_SCOPE)
endfunction()

function(_hipgen_check_shipped_mirror folder)
  file(STRINGS "${folder}/.hipgen-mirror/originals.txt" lines REGEX "^[0-9a-f]" ENCODING UTF-8)
  foreach(line IN LISTS lines)
    string(SUBSTRING "${line}" 65 -1 path)
    if(EXISTS "${HIPGEN_ROOT}/${path}")
      set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS "${HIPGEN_ROOT}/${path}")
      file(READ "${HIPGEN_ROOT}/${path}" text)  # which also turns CRLF into LF
      string(SHA256 checksum "${text}")
      if(NOT line MATCHES "^${checksum}")
        message(WARNING "${path} has changed since it was translated, and ROCm targets get the old text.\n"
          "  Remedy: install hipgen and run `hipgen configure`\n")
      endif()
    endif()
  endforeach()
endfunction()

function(_hipgen_set_up_translated_target name)
  _hipgen_mirror_folder(mirror)
  _hipgen_get(COMMAND command)
  if(command)
    add_dependencies(${name} ${HIPGEN_PROJECT}.hipify)
  endif()
  target_include_directories(${name} SYSTEM PRIVATE "${mirror}/.hipgen-mirror/include")
  target_compile_definitions(${name} PRIVATE ${_hipgen_project_TRANSLATION_DEFINES})
  if(HIPGEN_HIP_PLATFORM STREQUAL "amd")
    # CMake passes the architectures to the link step too, where Clang has no use for them.
    target_link_options(${name} PRIVATE "$<$<LINK_LANGUAGE:HIP>:-Wno-unused-command-line-argument>")
    set(flags ${_hipgen_project_HIP_AMD_FLAGS})
    if(CMAKE_HIP_COMPILER_VERSION VERSION_LESS 17)
      list(TRANSFORM flags REPLACE "^-Xclang=" "SHELL:-Xclang ")
    endif()
    _hipgen_follow_per_thread_macro(${name})
  else()
    set(flags ${_hipgen_project_HIP_NVIDIA_FLAGS})
  endif()
  target_compile_options(${name} PRIVATE "$<$<COMPILE_LANGUAGE:HIP>:${flags}>")
endfunction()

# A target that defines CUDA's macro for a default stream in each thread gets HIP's macro and flag too.
function(_hipgen_follow_per_thread_macro name)
  set(flags ${_hipgen_project_PER_THREAD_STREAM})
  list(POP_FRONT flags macro)
  set(is_defined "$<BOOL:$<FILTER:$<TARGET_PROPERTY:COMPILE_DEFINITIONS>,INCLUDE,^${macro}(=.*)?$>>")
  foreach(flag IN LISTS flags)
    if(NOT flag MATCHES "^-D")
      set(flag "$<$<COMPILE_LANGUAGE:HIP>:${flag}>")
    endif()
    target_compile_options(${name} PRIVATE "$<${is_defined}:${flag}>")
  endforeach()
endfunction()

# Asks for these sources to be translated. Each gets the compatibility headers that it needs, and no others.
function(_hipgen_translate compiler)
  _hipgen_mirror_folder(mirror)
  foreach(path IN LISTS ARGN)
    _hipgen_append(MIRROR_REQUEST "${compiler}\t${path}")
    set_property(SOURCE "${mirror}/${path}"
      PROPERTY COMPILE_OPTIONS -include "${mirror}/.hipgen-mirror/sources/${path}.h")
  endforeach()
endfunction()

function(_hipgen_add_translate_step)
  _hipgen_get(COMMAND command)
  if(NOT command)
    return()
  endif()
  _hipgen_mirror_folder(mirror)
  set(support "${mirror}/.hipgen-mirror")
  _hipgen_get(MIRROR_REQUEST lines)
  list(JOIN lines "\n" request)
  file(CONFIGURE OUTPUT "${support}/request.txt" CONTENT "format\t1\n@request@\n" @ONLY)

  # It runs now as well, because only hipgen knows which headers the sources reach.
  list(APPEND command mirror "${HIPGEN_ROOT}" "${mirror}" "--build-folder=${CMAKE_BINARY_DIR}")
  execute_process(COMMAND ${command} RESULT_VARIABLE failed OUTPUT_QUIET
    WORKING_DIRECTORY "${CMAKE_CURRENT_BINARY_DIR}")
  if(failed)
    message(FATAL_ERROR "hipgen could not translate the sources (${failed}).")
  endif()
  set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS "${support}/files.txt")
  file(STRINGS "${support}/files.txt" files ENCODING UTF-8)
  list(TRANSFORM files PREPEND "${mirror}/")

  # hipgen rewrites only what differs, so only what depends on that is compiled again.
  add_custom_command(
    OUTPUT "${support}/translated"
    BYPRODUCTS ${files}
    COMMAND ${command}
    COMMAND "${CMAKE_COMMAND}" -E touch "${support}/translated"
    DEPENDS "${support}/request.txt"
    DEPFILE "${support}/translated.d"
    COMMENT "Hipifying ${HIPGEN_PROJECT}"
    VERBATIM)
  add_custom_target(${HIPGEN_PROJECT}.hipify DEPENDS "${support}/translated")
endfunction()
