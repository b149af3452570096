fluence_module(quadrature SOURCES folding.cpp interpolation.cpp mirror_fit.cpp quadrature.cpp
  USES fluence_core)
