#include "transport/gdml/solid_reader.hpp"

namespace fluence::transport::gdml {

SolidReaders curved_readers() { return {}; }

}  // namespace fluence::transport::gdml
