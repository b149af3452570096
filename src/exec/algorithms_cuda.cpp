#include <thrust/iterator/counting_iterator.h>

#include <cub/device/device_radix_sort.cuh>
#include <cub/device/device_scan.cuh>
#include <cub/device/device_select.cuh>

#include "exec/algorithms.hpp"
#include "exec/gpu.hpp"
#include "exec/runtime.hpp"

namespace fluence::exec {

std::size_t PairSorter::run(void* scratch, std::size_t bytes) const {
  gpu::check(cub::DeviceRadixSort::SortPairs(scratch, bytes, keys_.data(), sorted_keys_.data(),
                                             values_.data(), sorted_values_.data(), keys().size, 0,
                                             key_bits_, gpu::stream()),
             "a sort");
  ++runtime::submissions;
  return bytes;
}

std::size_t Scanner::run(void* scratch, std::size_t bytes, std::uint32_t size) const {
  gpu::check(cub::DeviceScan::ExclusiveSum(scratch, bytes, counts_.data(), offsets_.data(),
                                           static_cast<int>(size), gpu::stream()),
             "a scan");
  ++runtime::submissions;
  return bytes;
}

std::size_t Selector::run(void* scratch, std::size_t bytes) const {
  gpu::check(cub::DeviceSelect::Flagged(scratch, bytes, thrust::counting_iterator<std::uint32_t>(0),
                                        flags_.data(), selected_.data(), count_.data(),
                                        static_cast<int>(flags_.size()), gpu::stream()),
             "a selection");
  ++runtime::submissions;
  return bytes;
}

}  // namespace fluence::exec
