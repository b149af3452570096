#include "radiation/state/vectors.hpp"

#include "exec/launch.hpp"

namespace fluence::radiation {

struct AddScaled {
  double* to;
  double const* from;
  double factor;

  FLUENCE_FUNCTION void operator()(std::uint32_t i) const { to[i] += factor * from[i]; }
};

void add_scaled(char const* name, Span<double> to, Span<double> from, double factor) {
  exec::launch(name, to.size, AddScaled{to.data, from.data, factor});
}

struct Scale {
  double* values;
  double factor;

  FLUENCE_FUNCTION void operator()(std::uint32_t i) const { values[i] *= factor; }
};

void scale(char const* name, Span<double> values, double factor) {
  exec::launch(name, values.size, Scale{values.data, factor});
}

}  // namespace fluence::radiation
