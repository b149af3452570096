#include "transport/source/hepmc.hpp"

#include <HepMC3/GenEvent.h>
#include <HepMC3/GenParticle.h>
#include <HepMC3/GenVertex.h>
#include <HepMC3/ReaderAscii.h>
#include <HepMC3/Setup.h>

#include <sstream>

#include "core/units.hpp"
#include "transport/source/hepmc_text.hpp"

namespace fluence::transport {
namespace {

[[noreturn]] void refuse_event(EventText const& text) {
  refuse_damaged(text.where, "the particles and vertices of this event do not fit together");
}

Vec3 spatial_part(HepMC3::FourVector const& vector) { return {vector.x(), vector.y(), vector.z()}; }

/// A vertex with no position lies where its ancestors do, or else at the event's.
/// GenVertex::position would find that too, but never returns if they form a loop.
Vec3 origin_of(HepMC3::ConstGenParticlePtr particle, HepMC3::GenEvent const& event,
               EventText const& text) {
  for (std::size_t i = 0; i <= event.vertices().size(); ++i) {
    HepMC3::ConstGenVertexPtr const vertex = particle->production_vertex();
    if (vertex && vertex->has_set_position()) {
      return spatial_part(vertex->data().position);
    }
    if (!vertex || vertex->particles_in().empty()) return spatial_part(event.event_pos());
    particle = vertex->particles_in().front();
  }
  refuse_event(text);
}

GeneratorEvent parse_event(EventText const& text) {
  std::istringstream stream(text.text);
  HepMC3::GenEvent given;
  if (!HepMC3::ReaderAscii(stream).read_event(given)) refuse_event(text);

  double const energy = given.momentum_unit() == HepMC3::Units::GEV ? units::gev : units::mev;
  double const length = given.length_unit() == HepMC3::Units::MM ? units::mm : units::cm;
  GeneratorEvent event{text.number, text.weight, {}};
  for (HepMC3::GenParticlePtr const& particle : given.particles()) {
    if (particle->status() != 1) continue;
    event.particles.push_back({particle->pid(), energy * spatial_part(particle->momentum()),
                               energy * particle->generated_mass(),
                               length * origin_of(particle, given, text)});
  }
  if (event.particles.size() != text.final_particles) refuse_event(text);
  return event;
}

}  // namespace

void read_hepmc(std::filesystem::path const& file,
                std::function<bool(GeneratorEvent const&)> const& take) {
  HepMC3::Setup::set_print_errors(false);
  HepMC3::Setup::set_print_warnings(false);
  HepMC3::Setup::set_debug_level(0);
  HepmcText text(file);
  while (std::optional const event = text.next_event()) {
    if (!take(parse_event(*event))) return;
  }
}

}  // namespace fluence::transport
