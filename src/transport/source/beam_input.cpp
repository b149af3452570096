#include "transport/source/beam_input.hpp"

#include <fmt/format.h>

#include "transport/geometry/across.hpp"
#include "transport/solid/host_solid.hpp"

namespace fluence::transport {
namespace {

/// One size for both axes, or one for each.
Widths read_widths(io::Section const& input, std::string_view key, io::Dimension dimension) {
  std::vector<double> const values = input.quantities(key, dimension, {});
  if (values.empty() || values.size() > 2) {
    input.refuse(key, "has the wrong number of values", "give one, or one for each of two axes");
  }
  if (min(values.front(), values.back()) < 0) input.refuse(key, "is negative", "use zero or more");
  return {values.front(), values.back()};
}

void read_beam_energy(io::Section const& input, Beam& beam, Sources& sources) {
  if (input.has("spectrum")) {
    if (input.has("energy")) input.refuse("energy", "is given beside a spectrum", "remove one");
    std::vector<SpectrumPiece> const pieces =
        read_spectrum(input.section("spectrum"), sources.files);
    beam.first_piece = sources.spectra.size();
    beam.pieces = pieces.size();
    sources.spectra.insert(sources.spectra.end(), pieces.begin(), pieces.end());
    beam.particle.energy = mean_of(pieces, [](SpectrumPiece const& piece) { return piece.mean(); });
  } else {
    beam.particle.energy = input.quantity("energy", io::Dimension::energy);
    if (!is_transportable(beam.particle.energy)) {
      input.refuse("energy", "is outside the range of the physics", "use 1 keV to 100 TeV");
    }
  }
  if (!input.has("energy_spread")) return;
  beam.energy_spread = input.quantity("energy_spread", io::Dimension::energy);
  if (beam.energy_spread < 0 || beam.energy_spread > beam.particle.energy) {
    input.refuse("energy_spread", "is out of range", "use from zero to the beam's mean energy");
  }
}

void read_beam_position(io::Section const& input, Volume const& world, Beam& beam) {
  beam.position = input.vector("position", io::Dimension::length);
  if (!(HostSolid(world.solid).height(beam.position) <= 0)) {
    Vec3 const reach = world.solid.extent().high;
    input.refuse("position", "is outside the world",
                 fmt::format("put it inside volume '{}', which reaches {:g}, {:g} and {:g} cm from "
                             "the origin along x, y and z",
                             world.name, reach.x, reach.y, reach.z));
  }
  if (!input.has("spot")) return;
  io::Section const spot = input.section("spot");
  spot.allow({"sigma", "radius"});
  if (spot.keys().size() != 1) {
    input.refuse("spot", "needs one size", "give sigma for a Gaussian, or radius for a flat disc");
  }
  beam.flat = spot.has("radius");
  beam.spot = read_widths(spot, beam.flat ? "radius" : "sigma", io::Dimension::length);
}

void read_beam_direction(io::Section const& input, Beam& beam) {
  beam.isotropic = input.is("direction", "isotropic");
  beam.particle.direction =
      beam.isotropic ? Vec3{0, 0, 1} : input.direction("direction", "\"isotropic\"");
  beam.across = read_across(input, beam.particle.direction);
  if (!input.has("divergence")) return;
  if (beam.isotropic) input.refuse("divergence", "is given for an isotropic source", "remove it");
  beam.divergence = read_widths(input, "divergence", io::Dimension::angle);
  if (max(beam.divergence.first, beam.divergence.second) > pi) {
    input.refuse("divergence", "is over 180 degrees", "check its unit");
  }
}

Beam read_beam(io::Section const& input, Volume const& world, Sources& sources) {
  input.allow({"particle", "energy", "position", "direction", "spectrum", "energy_spread", "spot",
               "divergence", "across", "weight", "file"});
  Beam beam;
  beam.particle.species = input.choice<Species>("particle", {{"e-", Species::electron},
                                                             {"e+", Species::positron},
                                                             {"gamma", Species::photon},
                                                             {"electron", Species::electron},
                                                             {"positron", Species::positron},
                                                             {"photon", Species::photon}});
  read_beam_energy(input, beam, sources);
  read_beam_position(input, world, beam);
  read_beam_direction(input, beam);
  return beam;
}

}  // namespace

void read_beams(std::vector<io::Section> const& entries, Volume const& world, Sources& sources) {
  std::vector<double> weights;
  for (io::Section const& entry : entries) {
    sources.beams.push_back(read_beam(entry, world, sources));
    weights.push_back(entry.number("weight", 0, most_weight, 1));
  }
  if (!entries.empty() && !share_out(sources.beams, weights)) {
    entries.back().refuse("weight", "leaves no beam with any weight", "use a value above zero");
  }
}

}  // namespace fluence::transport
