# Warns, during the build, about sources that were added after hipgen last ran.
#
# The check depends on the source folders themselves, so it runs only when a file comes or goes, and
# needs no hipgen. It is also the script that the build runs. HIPGEN_CHECK_SOURCES=OFF leaves it out.

include_guard(GLOBAL)
cmake_policy(VERSION 3.24)

function(_hipgen_watch_for_new_sources)
  option(HIPGEN_CHECK_SOURCES "Warn about sources that hipgen has not seen" ON)
  if(HIPGEN_CHECK_SOURCES)
    set(stamp "${CMAKE_CURRENT_BINARY_DIR}/CMakeFiles/${HIPGEN_PROJECT}-sources")
    list(JOIN _hipgen_project_EXCLUDED "\n" excluded)
    file(CONFIGURE OUTPUT "${stamp}.excluded" CONTENT "@excluded@\n" @ONLY)
    add_custom_command(
      OUTPUT "${stamp}"
      COMMAND "${CMAKE_COMMAND}" "-DROOT=${HIPGEN_ROOT}" "-DSTAMP=${stamp}" -P "${CMAKE_CURRENT_FUNCTION_LIST_FILE}"
      DEPENDS "${HIPGEN_ROOT}/cmake/hipgen/Sources.txt" "${stamp}.excluded"
      DEPFILE "${stamp}.d"
      COMMENT "Looking for new sources of ${HIPGEN_PROJECT}"
      VERBATIM)
    add_custom_target(${HIPGEN_PROJECT}.new-sources ALL DEPENDS "${stamp}")
  endif()
endfunction()

# Adds to the caller's `folders` and `unknown` what it finds in a folder and below.
function(_hipgen_search folder)
  foreach(marker IN ITEMS CMakeCache.txt pyvenv.cfg conda-meta meson-private .hipgen-mirror)
    if(NOT folder STREQUAL "" AND EXISTS "${ROOT}/${folder}${marker}")
      return()
    endif()
  endforeach()
  list(APPEND folders "${ROOT}/${folder}")
  file(GLOB entries RELATIVE "${ROOT}" "${ROOT}/${folder}*")
  list(FILTER entries EXCLUDE REGEX "(^|/)(\\.[^/]*|node_modules|CMakeFiles|__pycache__)$|^(build|cmake/hipgen)$")
  foreach(pattern IN LISTS excluded)
    list(FILTER entries EXCLUDE REGEX "${pattern}")
  endforeach()
  foreach(entry IN LISTS entries)
    if(IS_SYMLINK "${ROOT}/${entry}")
      continue()
    elseif(IS_DIRECTORY "${ROOT}/${entry}")
      if(NOT DEFINED "ignored_${entry}/")
        _hipgen_search("${entry}/")
      endif()
    elseif(entry MATCHES "\\.(cu|hip|cc|cpp|cxx|c\\+\\+|c|C)$"
        AND NOT DEFINED "known_./${entry}" AND NOT DEFINED "ignored_${entry}")
      list(APPEND unknown "${entry}")
    endif()
  endforeach()
  set(folders "${folders}" PARENT_SCOPE)
  set(unknown "${unknown}" PARENT_SCOPE)
endfunction()

function(_hipgen_check_sources)
  file(STRINGS "${STAMP}.excluded" excluded REGEX "." ENCODING UTF-8)
  file(STRINGS "${ROOT}/cmake/hipgen/Sources.txt" sources REGEX "^\\./" ENCODING UTF-8)
  foreach(source IN LISTS sources)
    set("known_${source}" TRUE)
  endforeach()
  execute_process(
    COMMAND git -c core.quotePath=off ls-files --others --ignored --directory --exclude-per-directory=.gitignore
    WORKING_DIRECTORY "${ROOT}" OUTPUT_VARIABLE ignored ERROR_QUIET)
  string(REPLACE "\n" ";" ignored "${ignored}")
  foreach(path IN LISTS ignored)
    set("ignored_${path}" TRUE)
  endforeach()

  set(folders "")
  set(unknown "")
  _hipgen_search("")
  set(rule "${STAMP}" ${folders})
  list(TRANSFORM rule REPLACE "/$" "")
  list(TRANSFORM rule REPLACE "([ #])" "\\\\\\1")
  list(POP_FRONT rule output)
  list(JOIN rule " " inputs)
  file(WRITE "${STAMP}.d" "${output}: ${inputs}\n")

  if(unknown)
    file(REMOVE "${STAMP}")  # so that every build repeats the warning
    list(JOIN unknown "\n  " text)
    message(WARNING "These sources are new, and no target has them:\n  ${text}\nRun `hipgen configure`.")
  else()
    file(TOUCH "${STAMP}")
  endif()
endfunction()

if(CMAKE_SCRIPT_MODE_FILE)
  _hipgen_check_sources()
endif()
