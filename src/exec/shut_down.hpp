#pragma once

namespace fluence::exec {

/// Ends Kokkos, if a Device started it. It can start only once, so it outlives each Device, until
/// this call or the end of the process.
void shut_down();

}  // namespace fluence::exec
