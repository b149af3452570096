#pragma once

namespace fluence::transport {

/// The integral of a function, by eight-point Gauss-Legendre rules on equal panels.
template <class Function>
double integrate(Function const& function, double low, double high, int panels) {
  constexpr double nodes[] = {0.1834346424956498, 0.5255324099163290, 0.7966664774136267,
                              0.9602898564975363};
  constexpr double weights[] = {0.3626837833783620, 0.3137066458778873, 0.2223810344533745,
                                0.1012285362903763};
  double const half_width = (high - low) / (2 * panels);
  double sum = 0;
  for (int panel = 0; panel < panels; ++panel) {
    double const centre = low + (2 * panel + 1) * half_width;
    for (int i = 0; i < 4; ++i) {
      double const offset = nodes[i] * half_width;
      sum += weights[i] * (function(centre - offset) + function(centre + offset));
    }
  }
  return sum * half_width;
}

}  // namespace fluence::transport
