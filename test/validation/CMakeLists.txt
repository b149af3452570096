# The first Python on PATH may not be the one that has the system's packages, so each is tried.
find_package(Python3 3.10 QUIET COMPONENTS Interpreter)
set(python)
foreach(candidate ${Python3_EXECUTABLE} /usr/bin/python3)
  execute_process(COMMAND ${candidate} -c "import h5py" RESULT_VARIABLE missing OUTPUT_QUIET ERROR_QUIET)
  if(NOT python AND NOT missing)
    set(python ${candidate})
  endif()
endforeach()

if(NOT python)
  message(WARNING "No Python has h5py, so the validation tests are disabled")
endif()

function(add_validation name script)
  add_test(NAME ${name} COMMAND ${python} -B ${PROJECT_SOURCE_DIR}/analysis/${script} ${ARGN}
    --fluence=$<TARGET_FILE:fluence> --reference=${FLUENCE_REFERENCE_DIR})
  set_tests_properties(${name} PROPERTIES SKIP_RETURN_CODE 77)
  if(NOT python)
    set_tests_properties(${name} PROPERTIES DISABLED ON)
  endif()
endfunction()

# Geant4's showers and foils, with a tenth of its primaries.
foreach(cases a- b- c- d- e- f- al- au-)
  add_validation(geant4.${cases}cases validate.py --only=${cases} --scale=0.1)
endforeach()

foreach(case relaxation su-olson marshak reed diffusion-limit convergence-slab homogeneous-sphere
    kobayashi convergence-3d radiating-sphere)
  add_validation(benchmark.${case} validate_radiation.py --only=${case} --quick)
endforeach()
