# Installs a build and moves it. Then runs its program, and builds and runs its example.

set(scratch ${BUILD}/test/cluster/install)
set(prefix "${scratch}/moved here")
set(share ${prefix}/share/fluence)
file(REMOVE_RECURSE ${scratch})
file(MAKE_DIRECTORY ${scratch})

# expect(PATTERN COMMAND...): the command must succeed, and print something that matches.
function(expect pattern)
  execute_process(COMMAND ${ARGN} WORKING_DIRECTORY ${scratch}
    RESULT_VARIABLE status OUTPUT_VARIABLE output ERROR_VARIABLE output)
  if(NOT status EQUAL 0 OR NOT output MATCHES "${pattern}")
    message(FATAL_ERROR "${ARGN} gave status ${status}. Wanted 0, and '${pattern}' in:\n${output}")
  endif()
endfunction()

expect("jobscripts/submit" ${CMAKE_COMMAND} --install ${BUILD} --prefix ${scratch}/first)
file(RENAME ${scratch}/first ${prefix})

set(input ${share}/inputs/transport/testem3.toml)
expect("source +10000\n.*Results are in testem3.h5"
  ${prefix}/bin/fluence run ${input} --set run.events=2)
expect("Results are in sphere.h5" ${prefix}/bin/fluence run ${share}/inputs/radiation/sphere.toml
  --set mesh.sphere.zones=10 --set angles.order=2)
expect("requeues itself" ${share}/jobscripts/submit --help)

if(HAS_LIBRARY)
  expect("Generating done" ${CMAKE_COMMAND} -S ${share}/examples/shower -B example
    -DCMAKE_PREFIX_PATH=${prefix} -DCMAKE_CXX_COMPILER=${COMPILER} -DCMAKE_CXX_FLAGS=${FLAGS})
  expect("shower" ${CMAKE_COMMAND} --build example)
  expect("source +250\n.*Results are in shower.h5" ${scratch}/example/shower ${input} "250 MeV")
  expect("400 MeV deposits 3[0-9][0-9] MeV\n.*at 0[.][5-9]. keV" ${scratch}/example/both_solvers ${input})
endif()
file(REMOVE_RECURSE ${scratch})
