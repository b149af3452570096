#include "transport/gdml/solid_reader.hpp"

namespace fluence::transport::gdml {

SolidReaders faceted_readers() { return {}; }

}  // namespace fluence::transport::gdml
