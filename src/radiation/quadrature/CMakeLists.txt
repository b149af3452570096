fluence_module(quadrature SOURCES quadrature.cpp USES fluence_core)
