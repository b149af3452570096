# A script, for `cmake -DOUTPUT=HEADER -P`. It defines FLUENCE_COMMIT there, and touches the header
# only if that has changed.

# In an archive that git made, this is the commit; see .gitattributes.
set(commit "$Format:%H$")
if(NOT commit MATCHES "^[0-9a-f]+$")
  set(commit unknown)
endif()

# Sources that were unpacked within another project's repository must not take its commit.
get_filename_component(root ${CMAKE_CURRENT_LIST_DIR} DIRECTORY)
if(EXISTS ${root}/.git)
  execute_process(COMMAND git rev-parse HEAD WORKING_DIRECTORY ${root}
    OUTPUT_VARIABLE head RESULT_VARIABLE failed OUTPUT_STRIP_TRAILING_WHITESPACE ERROR_QUIET)
  execute_process(COMMAND git --no-optional-locks status --porcelain --untracked-files=no
    WORKING_DIRECTORY ${root} OUTPUT_VARIABLE changes ERROR_QUIET)
  if(NOT failed)
    set(commit ${head})
    if(NOT changes STREQUAL "")
      string(APPEND commit -modified)
    endif()
  endif()
endif()

file(CONFIGURE OUTPUT ${OUTPUT} CONTENT "#define FLUENCE_COMMIT \"${commit}\"\n")
