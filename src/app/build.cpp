#include "app/build.hpp"

#include "app/fluence.hpp"
#include "fluence_commit.hpp"

namespace fluence {

char const* version() { return FLUENCE_VERSION; }

char const* commit() { return FLUENCE_COMMIT; }

char const* compiler() { return FLUENCE_COMPILER; }

}  // namespace fluence
