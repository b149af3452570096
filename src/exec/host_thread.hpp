#pragma once

/// For a host thread that drives the device while others compute. Only one may use it at a time.
namespace fluence::exec {

/// A thread other than the one that made the Device calls this before it uses that.
void adopt_device();

/// Waits as `synchronize` does, but leaves the core to other threads, and so returns a little
/// later.
void synchronize_asleep();

}  // namespace fluence::exec
