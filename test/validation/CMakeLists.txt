# add_validation(NAME SOLVER ARGUMENT...) runs the package validation.SOLVER.
function(add_validation name solver)
  add_python_test(${name} -m validation.${solver} ${ARGN})
  set_tests_properties(${name} PROPERTIES LABELS long ENVIRONMENT PYTHONPATH=${PROJECT_SOURCE_DIR})
endfunction()

# Geant4's showers in calorimeters, with a tenth of its primaries.
foreach(cases a- b- c- g- h-)
  add_validation(geant4.${cases}cases transport --only=${cases} --scale=0.1
    --reference=${FLUENCE_REFERENCE_DIR})
endforeach()

# The other showers and the foils are quick enough for all of them.
foreach(cases d- e- f- al- au-)
  add_validation(geant4.${cases}cases transport --only=${cases})
endforeach()

# The bar takes too long on a CPU, and the other surfaces are much like these.
add_validation(geant4.optical optical --scale=0.03 --only tank-electron argon unified-ground
  unified-groundbackpainted unified-ground-metal glisur-ground)
add_validation(geant4.back-paint optical --scale=4 --only glisur-groundbackpainted)  # to 0.3%

foreach(case relaxation su-olson marshak reed diffusion-limit convergence-slab homogeneous-sphere
    kobayashi convergence-3d radiating-sphere curvilinear)
  add_validation(benchmark.${case} radiation --only=${case} --quick)
endforeach()

add_python_test(validation.limits ${CMAKE_CURRENT_SOURCE_DIR}/limits_test.py)
add_python_test(validation.dosimetry ${CMAKE_CURRENT_SOURCE_DIR}/dosimetry_test.py)
set_tests_properties(validation.limits validation.dosimetry PROPERTIES LABELS long
  ENVIRONMENT PYTHONPATH=${PROJECT_SOURCE_DIR})

add_subdirectory(${PROJECT_SOURCE_DIR}/examples/hydro hydro)
fluence_configure(hydro)
not_in_quick_build(hydro)
add_test(NAME benchmark.radiative-shocks
  COMMAND ${python} -B -m validation.hydro --quick --hydro=$<TARGET_FILE:hydro>)
set_tests_properties(benchmark.radiative-shocks PROPERTIES LABELS long
  ENVIRONMENT PYTHONPATH=${PROJECT_SOURCE_DIR})
own_mpi_folder(benchmark.radiative-shocks)
if(NOT python)
  set_tests_properties(benchmark.radiative-shocks PROPERTIES DISABLED ON)
endif()
