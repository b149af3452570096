// Seeds: test/transport/source/events.* inputs/transport/*.hepmc3
#include <cmath>
#include <stdexcept>

#include "support/files.hpp"
#include "support/fuzz.hpp"
#include "transport/source/hepmc.hpp"

void fluence::test::fuzz(std::string_view bytes) {
  static Scratch const scratch;
  transport::read_hepmc(scratch.write("events", bytes), [](transport::GeneratorEvent const& event) {
    double sum = event.weight;
    for (transport::GeneratorParticle const& particle : event.particles) {
      sum += norm(particle.momentum) + particle.mass + norm(particle.position) + particle.time;
    }
    if (!std::isfinite(sum)) throw std::logic_error("a value is not finite");
    return true;
  });
}
