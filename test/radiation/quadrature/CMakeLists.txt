fluence_test(quadrature SOURCES mirrors_test.cpp quadrature_test.cpp USES fluence_quadrature)
