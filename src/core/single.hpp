#pragma once

#include "core/math.hpp"

/// Elementary functions in single precision, good to about 1e-6. A GPU has hardware for them, and
/// takes a few instructions where double precision takes fifty.
namespace fluence::single {

/// Near x = 1 only the absolute error is small, so use `log1p` there.
FLUENCE_FUNCTION float log(float x) {
#ifdef FLUENCE_ON_GPU
  return __logf(x);
#else
  return std::log(x);
#endif
}

FLUENCE_FUNCTION float exp(float x) {
#ifdef FLUENCE_ON_GPU
  return __expf(x);
#else
  return std::exp(x);
#endif
}

FLUENCE_FUNCTION float log1p(float x) {
  float const series = x * polynomial(x, 1, -1 / 2., 1 / 3., -1 / 4., 1 / 5., -1 / 6., 1 / 7.);
  return std::fabs(x) < 0.125F ? series : log(1 + x);
}

FLUENCE_FUNCTION float expm1(float x) {
  float const series = x * polynomial(x, 1, 1 / 2., 1 / 6., 1 / 24., 1 / 120., 1 / 720.);
  return std::fabs(x) < 0.25F ? series : exp(x) - 1;
}

/// These two are for angles within a turn of zero.
FLUENCE_FUNCTION float sin(float angle) {
#ifdef FLUENCE_ON_GPU
  return __sinf(angle);
#else
  return std::sin(angle);
#endif
}

FLUENCE_FUNCTION float cos(float angle) {
#ifdef FLUENCE_ON_GPU
  return __cosf(angle);
#else
  return std::cos(angle);
#endif
}

}  // namespace fluence::single
