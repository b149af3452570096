#include "radiation/state/vectors.hpp"

#include "exec/reduce.hpp"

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

struct ChangeScalarFlux {
  StateView state;
  FluxChange change;

  FLUENCE_FUNCTION void operator()(std::uint32_t i) const {
    std::uint32_t const c = i / state.groups;
    std::uint32_t const at = state.domain.corners[c].zone * state.groups + i % state.groups;
    state.flux[i] = change.factor(c, at) * state.flux[i] + change.addition(at);
  }
};

void change_scalar_flux(StateView const& state, FluxChange const& change) {
  exec::launch("change_flux", state.first_lagged(), ChangeScalarFlux{state, change});
}

struct SumZoneSource {
  StateView state;

  FLUENCE_FUNCTION void operator()(std::uint32_t c, double* sums) const {
    Corner const corner = state.domain.corners[c];
    for (double const part : state.zone_source.subspan(corner.zone * state.groups, state.groups)) {
      sums[0] += corner.volume * part;
    }
  }
};

double zone_source_power(StateView const& state) {
  if (state.zone_source.size == 0) return 0;
  return exec::sum<1>("source_power", state.domain.corner_count, SumZoneSource{state},
                      state.scratch)[0];
}

}  // namespace fluence::radiation
