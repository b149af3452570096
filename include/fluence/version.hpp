#pragma once

#include <string>

namespace fluence {

char const* version();

/// What runs the kernels in this build, such as "cuda", "hip" or "kokkos-openmp".
std::string backend();

}  // namespace fluence
