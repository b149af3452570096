#include "exec/kernels.hpp"

#include "exec/launch.hpp"

namespace fluence::test {

struct Deal {
  Span<std::uint32_t> sizes;
  Span<std::uint32_t> lists;

  FLUENCE_FUNCTION void operator()(std::uint32_t index) const {
    lists[2 * exec::take_ticket(&sizes[index % 2]) + index % 2] = index;
  }
};

void deal_indices(std::uint32_t const* count, std::uint32_t limit, Span<std::uint32_t> sizes,
                  Span<std::uint32_t> lists) {
  exec::launch("deal", exec::DeviceCount{count, limit}, Deal{sizes, lists});
}

}  // namespace fluence::test
