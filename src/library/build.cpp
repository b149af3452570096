#include "library/build.hpp"

#include "exec/device.hpp"
#include "fluence/version.hpp"
#include "fluence_commit.hpp"

namespace fluence {

char const* version() { return FLUENCE_VERSION; }

std::string backend() { return exec::backend_name(); }

char const* commit() { return FLUENCE_COMMIT; }

char const* compiler() { return FLUENCE_COMPILER; }

}  // namespace fluence
