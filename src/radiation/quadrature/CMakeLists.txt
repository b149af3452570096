fluence_module(quadrature SOURCES interpolation.cpp mirror_fit.cpp quadrature.cpp
  USES fluence_core)
