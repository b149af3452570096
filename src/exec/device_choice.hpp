#pragma once

#include <string>

/// Which device a rank has, among those of its node.
namespace fluence::exec {

/// Starts the GPU's runtime on the device that Device(local_rank) will take, so that MPI finds it
/// chosen when it starts. Any failure is left for Device to report.
void choose_device(int local_rank) noexcept;

/// The same text for all ranks of a node that use the same memory, whatever numbers they know their
/// devices by: the UUID of a GPU or of its MIG instance. Needs a Device.
std::string device_identity();

}  // namespace fluence::exec
