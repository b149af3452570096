#include "transport/source/beam_input.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <numeric>

#include "transport/geometry/across.hpp"
#include "transport/source/cosmic_muons.hpp"

namespace fluence::transport {
namespace {

constexpr char const* cosmic_name = "cosmic_muons";

void read_beam_energy(io::Section const& input, Beam& beam, Sources& sources) {
  EnergyRange const range = EnergyRange::of(beam);
  if (input.has("wavelength")) {
    if (!beam.is_optical)
      input.refuse("wavelength", "is only for optical photons", "give an energy");
    refuse_several(input, {"energy", "spectrum", "wavelength"});
    beam.particle.energy =
        2 * pi * hbar_c / input.positive_quantity("wavelength", io::Dimension::length);
    if (!range.holds(beam.particle.energy)) {
      input.refuse("wavelength", "is not that of light", "use 1.24 nm to 1.2 mm");
    }
  } else if (input.has("spectrum")) {
    if (input.has("energy")) input.refuse("energy", "is given beside a spectrum", "remove one");
    std::vector<SpectrumPiece> const pieces =
        read_spectrum(input.section("spectrum"), range, sources.files);
    beam.spectrum = append(sources.spectra, pieces);
    beam.particle.energy = mean_of(pieces, [](SpectrumPiece const& piece) { return piece.mean(); });
  } else {
    beam.particle.energy = input.quantity("energy", io::Dimension::energy);
    bool const is_slow_muon =
        is_muon(beam.particle.species) && is_within(beam.particle.energy, 0, range.least);
    if (!range.holds(beam.particle.energy) && !is_slow_muon) {
      input.refuse("energy", "is outside the range of the physics", range.remedy);
    }
  }
  if (!input.has("energy_spread")) return;
  beam.energy_spread = input.quantity("energy_spread", io::Dimension::energy);
  if (beam.energy_spread < 0 || beam.energy_spread > beam.particle.energy) {
    input.refuse("energy_spread", "is out of range", "use from zero to the beam's mean energy");
  }
}

void read_particle(io::Section const& input, Beam& beam, Sources& sources) {
  beam.particle.species = input.choice<Species>("particle", {{"e-", Species::electron},
                                                             {"e+", Species::positron},
                                                             {"gamma", Species::photon},
                                                             {"mu-", Species::negative_muon},
                                                             {"mu+", Species::positive_muon},
                                                             {"electron", Species::electron},
                                                             {"positron", Species::positron},
                                                             {"photon", Species::photon},
                                                             {"opticalphoton", Species::photon}});
  beam.is_optical = input.is("particle", "opticalphoton");
  read_beam_energy(input, beam, sources);
}

void read_beam_direction(io::Section const& input, Beam& beam) {
  beam.isotropic = input.is("direction", "isotropic");
  if (input.is("direction", "outward")) beam.along_normal = 1;
  if (input.is("direction", "inward")) beam.along_normal = -1;
  if (beam.along_normal != 0 && !beam.shape.is_surface) {
    input.refuse("direction", "needs a surface", "give one, or use three numbers or \"isotropic\"");
  }
  bool const is_fixed = !beam.isotropic && beam.along_normal == 0;
  char const* const words =
      beam.shape.is_surface ? R"("isotropic", "inward" or "outward")" : R"("isotropic")";
  beam.particle.direction = is_fixed ? input.direction("direction", words) : Vec3{0, 0, 1};
  beam.across = read_across(input, beam.particle.direction);

  bool const cosine_law = input.has("cosine_law") && input.flag("cosine_law", false);
  char const* const cone_key = cosine_law ? "cosine_law" : "cone";
  for (char const* key : {cone_key, "divergence"}) {
    if (beam.isotropic && input.has(key)) {
      input.refuse(key, "is given for an isotropic source", "remove it, or give a direction");
    }
  }
  refuse_several(input, {cone_key, "divergence"});
  if (input.has(cone_key)) beam.cone = read_cone(input, cosine_law);
  if (!input.has("divergence")) return;
  if (!is_fixed) input.refuse("divergence", "needs a fixed direction", "use cone instead");
  beam.divergence = read_widths(input, "divergence", io::Dimension::angle);
  if (max(beam.divergence.first, beam.divergence.second) > pi) {
    input.refuse("divergence", "is over 180 degrees", "check its unit");
  }
}

void read_polarisation(io::Section const& input, Beam& beam) {
  if (!input.has("polarisation")) return;
  if (!beam.is_optical) input.refuse("polarisation", "is only for optical photons", "remove it");
  beam.polarisation = input.direction("polarisation", "leave it out");
  bool const is_fixed = !beam.isotropic && beam.along_normal == 0;
  if (is_fixed && norm(cross(beam.polarisation, beam.particle.direction)) < 1e-5) {
    input.refuse("polarisation", "lies along the direction", "point it sideways");
  }
}

/// A copy of `source` for each particle of its decay.
std::vector<Beam> read_emissions(io::Section const& input, Beam const& source, Sources& sources) {
  constexpr std::size_t most = 1000;
  for (char const* key : {"particle", "energy", "wavelength", "spectrum", "energy_spread"}) {
    if (input.has(key)) input.refuse(key, "is given beside emissions", "give it in each of them");
  }
  std::vector<io::Section> const entries = input.sections("emissions");
  if (entries.size() > most) {
    input.refuse("emissions", fmt::format("has over {} particles", most),
                 "gather weak lines into one emission with a spectrum");
  }
  std::vector<Beam> beams;
  for (io::Section const& entry : entries) {
    entry.allow({"particle", "energy", "wavelength", "spectrum", "energy_spread", "probability"});
    Beam& beam = beams.emplace_back(source);
    read_particle(entry, beam, sources);
    beam.probability = entry.number("probability", 0, 1, 1);
  }
  if (std::ranges::none_of(beams, [](Beam const& beam) { return beam.probability > 0; })) {
    input.refuse("emissions", "emits nothing", "give some particle a probability above zero");
  }
  beams[0].emissions = beams.size();
  return beams;
}

/// Adds one Beam, or one for each particle of a decay, or those of cosmic muons. Returns how often
/// each is picked, relative to the others.
std::vector<double> add_beams(io::Section const& input, Detector const& detector,
                              Sources& sources) {
  input.allow({"particle",      "energy", "position",   "direction", "spectrum",
               "energy_spread", "spot",   "divergence", "across",    "cone",
               "cosine_law",    "volume", "surface",    "confine",   "emissions",
               "energy_range",  "time",   "weight",     "file",      "wavelength",
               "polarisation"});
  Beam beam;
  bool const is_decay = input.has("emissions");
  bool const is_cosmic = !is_decay && input.is("particle", cosmic_name);
  if (!is_cosmic && input.has("energy_range")) {
    input.refuse("energy_range", "is only for cosmic muons", "give an energy or a spectrum");
  }
  if (is_decay) input.set_default("direction", "isotropic");
  if (!is_decay && !is_cosmic) read_particle(input, beam, sources);
  read_beam_position(input, detector, beam, sources);
  read_beam_direction(input, beam);
  read_polarisation(input, beam);
  beam.time = read_start_time(input);
  if (is_cosmic) return add_cosmic_muons(input, beam, sources);

  std::uint32_t const emissions =
      append(sources.beams, is_decay ? read_emissions(input, beam, sources) : std::vector{beam})
          .count;
  sources.indices_per_decay = max(sources.indices_per_decay, emissions);
  sources.has_decays = sources.has_decays || is_decay;
  std::vector<double> shares{1};
  shares.resize(emissions);  // a decay's later particles are never picked
  return shares;
}

}  // namespace

DirectionCone read_cone(io::Section const& input, bool cosine_law) {
  std::vector<double> angles{pi / 2};
  if (input.has("cone")) angles = input.quantities("cone", io::Dimension::angle, {});
  if (angles.size() == 1) angles.insert(angles.begin(), 0);
  if (angles.size() != 2 || angles[0] < 0 || angles[0] > angles[1]) {
    input.refuse("cone", "is not a range of angles",
                 "give the half-angle, or an inner one and then an outer one");
  }
  if (angles[1] > (cosine_law ? pi / 2 : pi) * (1 + 1e-12)) {
    input.refuse(
        "cone",
        cosine_law ? "is over 90 degrees, where the cosine law ends" : "is over 180 degrees",
        "give the angle from the axis, and check its unit");
  }
  auto const measure = [&](double angle) {
    return cosine_law ? square(std::sin(angle)) : 2 * square(std::sin(angle / 2));
  };
  return {measure(angles[0]), measure(angles[1]), cosine_law};
}

Widths read_widths(io::Section const& input, std::string_view key, io::Dimension dimension) {
  std::vector<double> const values = input.quantities(key, dimension, {});
  if (values.empty() || values.size() > 2) {
    input.refuse(key, "has the wrong number of values", "give one, or one for each of two axes");
  }
  if (min(values.front(), values.back()) < 0) input.refuse(key, "is negative", "use zero or more");
  return {values.front(), values.back()};
}

double read_start_time(io::Section const& input) {
  return input.has("time") ? input.quantity("time", io::Dimension::time) : 0;
}

void refuse_several(io::Section const& input, std::vector<std::string> const& keys) {
  std::string first;
  for (std::string const& key : keys) {
    if (!input.has(key)) continue;
    if (!first.empty()) input.refuse(key, "is given beside " + first, "remove one");
    first = key;
  }
}

void read_beams(std::vector<io::Section> const& entries, Detector const& detector,
                Sources& sources) {
  std::vector<double> weights;
  for (io::Section const& entry : entries) {
    std::vector<double> const shares = add_beams(entry, detector, sources);
    double const total = std::accumulate(shares.begin(), shares.end(), 0.0);
    double const weight = entry.number("weight", 0, most_weight, 1);
    for (double const share : shares) weights.push_back(weight * (share / total));
    if (entries.size() == 1 && entry.is("particle", cosmic_name)) sources.cosmic_flux = total;
  }
  if (!entries.empty() && !share_out(sources.beams, weights)) {
    entries.back().refuse("weight", "leaves no beam with any weight", "use a value above zero");
  }
}

}  // namespace fluence::transport
