#include <rocprim/device/device_radix_sort.hpp>
#include <rocprim/device/device_scan.hpp>
#include <rocprim/device/device_select.hpp>
#include <rocprim/iterator/counting_iterator.hpp>

#include "exec/algorithms.hpp"
#include "exec/gpu.hpp"
#include "exec/runtime.hpp"

namespace fluence::exec {

std::size_t PairSorter::run(void* scratch, std::size_t bytes) const {
  gpu::check(
      rocprim::radix_sort_pairs(scratch, bytes, keys_.data(), sorted_keys_.data(), values_.data(),
                                sorted_values_.data(), keys().size, 0, key_bits_, gpu::stream()),
      "a sort");
  ++runtime::submissions;
  return bytes;
}

std::size_t Scanner::run(void* scratch, std::size_t bytes, std::uint32_t size) const {
  gpu::check(
      rocprim::exclusive_scan(scratch, bytes, counts_.data(), offsets_.data(), std::uint32_t{0},
                              size, rocprim::plus<std::uint32_t>(), gpu::stream()),
      "a scan");
  ++runtime::submissions;
  return bytes;
}

std::size_t Selector::run(void* scratch, std::size_t bytes) const {
  gpu::check(
      rocprim::select(scratch, bytes, rocprim::counting_iterator<std::uint32_t>(0), flags_.data(),
                      selected_.data(), count_.data(), flags_.size(), gpu::stream()),
      "a selection");
  ++runtime::submissions;
  return bytes;
}

}  // namespace fluence::exec
