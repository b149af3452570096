#pragma once

#include "exec/device.hpp"

namespace fluence::test {

/// Takes the device, until the tests end.
void use_device();

}  // namespace fluence::test
