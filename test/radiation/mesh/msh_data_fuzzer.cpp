// Seeds: test/radiation/mesh/data/view*.msh

#include "radiation/mesh/msh_data.hpp"
#include "support/files.hpp"
#include "support/fuzz.hpp"

namespace fluence::test {

void fuzz(std::string_view bytes) {
  static Scratch const scratch;
  radiation::read_element_data(scratch.write("m.msh", bytes), "mass density", {16},
                               parallel::World::alone());
}

}  // namespace fluence::test
