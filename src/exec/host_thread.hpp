#pragma once

/// For a host thread that drives the device while others compute. Only one thread may use the
/// device at a time, though others may copy in streams of their own.
namespace fluence::exec {

/// Makes the Device's GPU current on this thread, as cudaSetDevice does. Any thread but the one
/// that made the Device must call it first.
void adopt_device();

/// Like `synchronize`, but blocks and does not spin. It frees the core, and returns a little later.
void synchronize_asleep();

}  // namespace fluence::exec
