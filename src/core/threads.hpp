#pragma once

#include <cstddef>
#include <functional>

namespace fluence {

/// Calls `work` for each index below `count`, on as many host threads as this rank has CPUs.
/// Rethrows what a call throws.
void on_host_threads(std::size_t count, std::function<void(std::size_t)> const& work);

}  // namespace fluence
