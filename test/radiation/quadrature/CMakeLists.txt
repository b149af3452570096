fluence_test(quadrature SOURCES quadrature_test.cpp USES fluence_quadrature)
