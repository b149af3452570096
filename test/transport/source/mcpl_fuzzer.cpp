// Seeds: test/transport/source/*.mcpl*
#include <cmath>
#include <stdexcept>

#include "support/files.hpp"
#include "support/fuzz.hpp"
#include "transport/source/mcpl.hpp"

void fluence::test::fuzz(std::string_view bytes) {
  static Scratch const scratch;
  transport::McplReader reader(scratch.write("particles", bytes));
  while (std::optional const particle = reader.next()) {
    double const sum = particle->energy + particle->time + particle->weight +
                       norm(particle->position) + norm(unit(particle->direction));
    if (!std::isfinite(sum)) throw std::logic_error("a value is not finite");
  }
}
