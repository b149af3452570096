#include "transport/source/cosmic_muons.hpp"

#include <numeric>

#include "transport/physics/quadrature.hpp"
#include "transport/source/beam_input.hpp"

namespace fluence::transport {
namespace {

/// Positive muons for each negative one (CMS, Phys. Lett. B 692 (2010) 83).
constexpr double charge_ratio = 1.2766;

/// The cosine of the zenith angle where the muons were made, which the Earth's curve keeps above 0.
double cosine_aloft(double cosine) {
  constexpr double p[] = {0.102573, -0.068287, 0.958633, 0.0407253, 0.817285};
  return std::sqrt((square(cosine) + square(p[0]) + p[1] * std::pow(cosine, p[2]) +
                    p[3] * std::pow(cosine, p[4])) /
                   (1 + square(p[0]) + p[1] + p[3]));
}

void check_cosmic_site(io::Section const& input, Beam const& site) {
  for (char const* key : {"energy", "spectrum", "energy_spread", "divergence", "cosine_law",
                          "volume", "confine", "wavelength"}) {
    if (input.has(key)) {
      input.refuse(key, "is given for cosmic muons",
                   "remove it; they take energy_range, cone, and a disc or a rectangle as surface");
    }
  }
  if (site.isotropic || site.along_normal != 0) {
    input.refuse("direction", "is not fixed", "give the way down, as three numbers");
  }
  if (!input.has("surface")) return;
  SourceShape const& shape = site.shape;
  bool const is_flat =
      shape.kind == SourceShape::Kind::box || shape.kind == SourceShape::Kind::cylinder;
  if (!is_flat || norm(cross(shape.z_axis, site.particle.direction)) > 1e-6) {
    input.refuse("surface", "is not horizontal",
                 "use a disc or a rectangle whose axis is along the source's direction");
  }
}

/// Edges that rise by a twentieth or less.
std::vector<double> read_energy_edges(io::Section const& input) {
  input.set_default("energy_range", "1 100000000 MeV");
  std::vector<double> const ends = input.quantities("energy_range", io::Dimension::energy, {});
  if (ends.size() != 2 || ends[0] >= ends[1]) {
    input.refuse("energy_range", "is not a range", "give the lowest energy, and then the highest");
  }
  if (!is_transportable(ends[0]) || !is_transportable(ends[1])) {
    input.refuse("energy_range", "is outside the range of the physics", "use 1 keV to 100 TeV");
  }
  double const range = std::log(ends[1] / ends[0]);
  int const pieces = 1 + static_cast<int>(20 * range);
  std::vector<double> edges(pieces + 1, ends[1]);
  for (int i = 0; i < pieces; ++i) edges[i] = ends[0] * std::exp(range * i / pieces);
  return edges;
}

}  // namespace

double cosmic_muon_intensity(double energy, double cosine) {
  double const total = (energy + muon_mass) / units::gev;
  double const aloft = cosine_aloft(cosine);
  double const from_pions = 1 / (1 + 1.1 * total * aloft / 115);
  double const from_kaons = 0.054 / (1 + 1.1 * total * aloft / 850);
  return 0.14 / units::gev * std::pow(total + 3.64 / std::pow(aloft, 1.29), -2.7) *
         (from_pions + from_kaons);
}

std::vector<double> add_cosmic_muons(io::Section const& input, Beam const& site, Sources& sources) {
  constexpr int bands = 64;
  check_cosmic_site(input, site);
  std::vector<double> const edges = read_energy_edges(input);
  DirectionCone const all = read_cone(input, true);
  if (all.inner == all.outer) input.refuse("cone", "has no width", "give a range of zenith angles");

  std::vector<double> fluxes;
  auto const edge_of = [&](int band) {  // a cosine
    return interpolate(std::sqrt(1 - all.inner), std::sqrt(1 - all.outer), 1.0 * band / bands);
  };
  for (int band = 0; band < bands; ++band) {
    double const high = edge_of(band);
    double const low = edge_of(band + 1);
    auto const intensity = [&](double energy) {
      return cosmic_muon_intensity(energy, 0.5 * (low + high));
    };
    std::vector<SpectrumPiece> pieces;
    std::vector<double> weights;
    for (std::size_t i = 0; i + 1 < edges.size(); ++i) {
      double const first = intensity(edges[i]);
      double const last = intensity(edges[i + 1]);
      pieces.push_back({edges[i], edges[i + 1], (last - first) / (last + first)});
      weights.push_back(integrate(intensity, edges[i], edges[i + 1], 1));
    }
    share_out(pieces, weights);

    Beam beam = site;
    beam.cone = {max(1 - square(high), 0.0), min(1 - square(low), 1.0), true};
    beam.spectrum = append(sources.spectra, pieces);
    beam.particle.energy = mean_of(pieces, [](SpectrumPiece const& piece) { return piece.mean(); });
    double const flux =
        pi * (square(high) - square(low)) * std::accumulate(weights.begin(), weights.end(), 0.0);
    for (auto const& [species, share] :
         {std::pair{Species::negative_muon, 1.0}, {Species::positive_muon, charge_ratio}}) {
      beam.particle.species = species;
      sources.beams.push_back(beam);
      fluxes.push_back(flux * share / (1 + charge_ratio));
    }
  }
  return fluxes;
}

}  // namespace fluence::transport
