#pragma once

#include <string>

/// Which device a rank has, among those of its node.
namespace fluence::exec {

/// Creates a context on the GPU that Device(local_rank) will take, because a GPU-aware MPI looks
/// for one when it is initialised. Any failure is left for Device to report.
void choose_device(int local_rank) noexcept;

/// Identifies the device among a node's ranks, whatever CUDA_VISIBLE_DEVICES each has: the UUID of
/// the GPU or of its MIG instance. Needs a Device.
std::string device_identity();

}  // namespace fluence::exec
