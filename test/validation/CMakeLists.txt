function(add_validation name script)
  add_python_test(${name} ${PROJECT_SOURCE_DIR}/analysis/${script} ${ARGN}
    --reference=${FLUENCE_REFERENCE_DIR})
  set_tests_properties(${name} PROPERTIES LABELS long)
endfunction()

# Geant4's showers and foils, with a tenth of its primaries.
foreach(cases a- b- c- d- e- f- g- h- al- au-)
  add_validation(geant4.${cases}cases validate.py --only=${cases} --scale=0.1)
endforeach()

foreach(case relaxation su-olson marshak reed diffusion-limit convergence-slab homogeneous-sphere
    kobayashi convergence-3d radiating-sphere)
  add_validation(benchmark.${case} validate_radiation.py --only=${case} --quick)
endforeach()

# The speed benchmark fails if a run does, or if the results lack what it reads.
add_python_test(benchmark.speed ${PROJECT_SOURCE_DIR}/analysis/benchmark_radiation.py
  --scale=0.0003 --only phases streaming)
