#pragma once

#include <cstddef>
#include <type_traits>

#include "core/math.hpp"
#include "exec/hints.hpp"

#if defined(__FMA__) && !defined(FLUENCE_GPU_COMPILER)
#include <immintrin.h>
#endif

namespace fluence::radiation {

/// `Width` numbers in one of a CPU's vector registers.
template <int Width>
struct Register {
  using Type [[gnu::vector_size(Width * sizeof(double))]] = double;
  static_assert(sizeof(Type) == Width * sizeof(double));

  /// Any `Width` numbers in an array. GCC would do a memcpy by halves of registers.
  struct [[gnu::packed, gnu::may_alias]] InArray {
    Type value;
  };
};
template <>
struct Register<1> {
  using Type = double;
};

#ifdef __AVX__
inline constexpr int widest_register = 4;
#else
inline constexpr int widest_register = 2;
#endif

/// The values of N neighbouring groups, with arithmetic on all at once. A GPU thread takes one
/// group. A CPU takes several, which share the work on the geometry and fill its vector units.
template <int N>
class Lanes {
  static constexpr int width = N < widest_register ? N : widest_register;
  static constexpr int parts = N / width;
  using Part = typename Register<width>::Type;

 public:
  Lanes() = default;
  FLUENCE_FUNCTION Lanes(double value) {
    for (Part& part : parts_) part = value - Part{};
  }

#ifndef FLUENCE_GPU_COMPILER
  // GCC's own copies go by halves of registers, and slow the sweep by up to a fifth.
  Lanes(Lanes const& other) { *this = other; }
  Lanes& operator=(Lanes const& other) {  // NOLINT(bugprone-unhandled-self-assignment)
    for (int p = 0; p < parts; ++p) parts_[p] = other.parts_[p];
    return *this;
  }
#endif

  /// From a function of the lane's number.
  template <class Function>
  FLUENCE_FUNCTION static Lanes of(Function const& function) {
    Lanes values = 0;
    for (int i = 0; i < N; ++i) {
      if constexpr (N == 1) {
        values.parts_[0] = function(0);
      } else {
        values.parts_[i / width][i % width] = function(i);
      }
    }
    return values;
  }

  FLUENCE_FUNCTION double operator[](int i) const {
    if constexpr (N == 1) {
      return parts_[0];
    } else {
      return parts_[i / width][i % width];
    }
  }

  template <class T>
  FLUENCE_FUNCTION static Lanes load(T const* from) {
    if constexpr (N > 1 && std::is_same_v<T, double>) {
      Lanes values;
      auto const* const in = reinterpret_cast<typename Register<width>::InArray const*>(from);
      for (int p = 0; p < parts; ++p) values.parts_[p] = in[p].value;
      return values;
    } else {
      return of([&](int i) { return from[i]; });
    }
  }

  template <class T>
  FLUENCE_FUNCTION void store(T* to) const {
    if constexpr (N > 1 && std::is_same_v<T, double>) {
      auto* const out = reinterpret_cast<typename Register<width>::InArray*>(to);
      for (int p = 0; p < parts; ++p) out[p].value = parts_[p];
    } else {
      for (int i = 0; i < N; ++i) to[i] = static_cast<T>((*this)[i]);
    }
  }

  FLUENCE_FUNCTION friend Lanes multiply_add(Lanes const& a, Lanes const& b, Lanes const& c) {
    if constexpr (N == 1) {
      return fluence::multiply_add(a[0], b[0], c[0]);
    } else {
#if defined(__FMA__) && !defined(FLUENCE_GPU_COMPILER)
      if constexpr (width == 4) {
        Lanes sum;
        for (int p = 0; p < parts; ++p) {
          sum.parts_[p] = _mm256_fmadd_pd(a.parts_[p], b.parts_[p], c.parts_[p]);
        }
        return sum;
      }
#endif
      return a * b + c;
    }
  }

  /// `value` in the lanes where `a` exceeds `b`, and 0 in the others.
  FLUENCE_FUNCTION friend Lanes where_above(Lanes const& a, double b, Lanes value) {
    for (int p = 0; p < parts; ++p) value.parts_[p] = a.parts_[p] > b ? value.parts_[p] : Part{};
    return value;
  }

  FLUENCE_FUNCTION friend Lanes operator-(Lanes a) {
    for (int p = 0; p < parts; ++p) a.parts_[p] = -a.parts_[p];
    return a;
  }

  FLUENCE_FUNCTION friend Lanes operator+(Lanes a, Lanes const& b) {
    for (int p = 0; p < parts; ++p) a.parts_[p] += b.parts_[p];
    return a;
  }
  FLUENCE_FUNCTION friend Lanes operator-(Lanes a, Lanes const& b) {
    for (int p = 0; p < parts; ++p) a.parts_[p] -= b.parts_[p];
    return a;
  }
  FLUENCE_FUNCTION friend Lanes operator*(Lanes a, Lanes const& b) {
    for (int p = 0; p < parts; ++p) a.parts_[p] *= b.parts_[p];
    return a;
  }
  // NOLINTNEXTLINE(performance-unnecessary-value-param): several lanes divide in place
  FLUENCE_FUNCTION friend Lanes operator/(Lanes a, Lanes const& b) {
    if constexpr (N == 1) {
      return exec::quotient(a[0], b[0]);
    } else {
      for (int p = 0; p < parts; ++p) a.parts_[p] /= b.parts_[p];
      return a;
    }
  }

 private:
  Part parts_[parts];
};

}  // namespace fluence::radiation
