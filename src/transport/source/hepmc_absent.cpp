#include "core/error.hpp"
#include "transport/source/hepmc.hpp"

namespace fluence::transport {

void read_hepmc(std::filesystem::path const& file,
                std::function<bool(GeneratorEvent const&)> const& /*take*/) {
  throw InputError({file.string()}, "this build of Fluence cannot read event files",
                   "install HepMC3, and configure it again");
}

}  // namespace fluence::transport
