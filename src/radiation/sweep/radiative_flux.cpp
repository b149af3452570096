#include "exec/launch.hpp"
#include "radiation/sweep/sweeper.hpp"

namespace fluence::radiation {

/// For each zone: adds `factor` times the mean of its corners' values, summed over the groups.
struct AddToZoneVectors {
  StateView state;
  void const* values;
  bool is_single;
  Vec3 factor;
  std::uint32_t dimensions;
  Span<double> vectors;

  FLUENCE_FUNCTION void operator()(std::uint32_t z) const {
    double volume = 0;
    double sum = 0;
    for (auto c = state.domain.zones[z].first_corner; c < state.domain.zones[z + 1].first_corner;
         ++c) {
      double all = 0;
      for (std::uint32_t i = c * state.groups; i < (c + 1) * state.groups; ++i) {
        all += is_single ? static_cast<float const*>(values)[i]
                         : static_cast<double const*>(values)[i];
      }
      volume += state.domain.corners[c].volume;
      sum += state.domain.corners[c].volume * all;
    }
    vectors[dimensions * z] += factor.x * sum / volume;
    if (dimensions > 1) vectors[dimensions * z + 1] += factor.y * sum / volume;
    if (dimensions > 2) vectors[dimensions * z + 2] += factor.z * sum / volume;
  }
};

std::vector<double> Sweeper::radiative_flux(Quadrature const& quadrature,
                                            std::uint32_t dimensions) {
  StateView const& state = state_.view();
  // Each step sets the old energies afresh, and a zone has more corners than dimensions.
  Span<double> const vectors = state.old_energy.subspan(0, dimensions * state.domain.zone_count);
  exec::clear(vectors);
  auto const add_change = [&](Vec3 factor) {
    exec::launch(
        "radiative_flux", state.domain.zone_count,
        AddToZoneVectors{state, state.change.data, is_single(), factor, dimensions, vectors});
  };
  auto const download = [&] {
    std::vector<double> const found = exec::download(vectors);
    std::vector<double> all(std::size_t{3} * state.domain.zone_count);
    for (std::size_t i = 0; i < found.size(); ++i)
      all[i / dimensions * 3 + i % dimensions] = found[i];
    return all;
  };
  if (plan_.value_bytes > 0) {
    for (std::uint32_t angle = 0; angle < quadrature.size() && has_stored(); ++angle) {
      copy_angle(angle, {state.change.data, is_single()}, {.reads = true});
      add_change(stored_unit_ * quadrature[angle].weight * quadrature[angle].direction);
    }
    return download();
  }

  // With no stored flux, a sweep whose weights have a cosine in them sums one component.
  constexpr std::array axes{Vec3{1, 0, 0}, Vec3{0, 1, 0}, Vec3{0, 0, 1}};
  for (Vec3 const axis : std::span(axes).first(dimensions)) {
    Quadrature weighted = quadrature;
    for (Ordinate& ordinate : weighted) ordinate.weight *= dot(ordinate.direction, axis);
    exec::Uploader memory;
    BatchSweep sweep = driven_sweep(false);
    sweep.state.ordinates = memory(weighted);
    exec::clear(state.change);
    pass({sweep});
    add_change(axis);
  }
  return download();
}

}  // namespace fluence::radiation
