#include "exec/kernels.hpp"

#include "exec/reduce.hpp"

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

struct Append {
  Span<std::uint32_t> sizes;
  Span<std::uint32_t> even;
  Span<std::uint32_t> odd;

  FLUENCE_FUNCTION void operator()(std::uint32_t index) const {
    exec::append(index % 2 == 0 ? even : odd, &sizes[index % 2]) = index;
  }
};

void append_indices(std::uint32_t count, Span<std::uint32_t> sizes, Span<std::uint32_t> even,
                    Span<std::uint32_t> odd) {
  exec::launch("append", count, Append{sizes, even, odd});
}

template <bool Largest>
struct Fold {
  Span<double> values;

  FLUENCE_FUNCTION void operator()(std::uint32_t index, double* result) const {
    *result = Largest ? max(*result, values[index]) : *result + values[index];
  }
};

std::pair<double, double> sum_and_largest(Span<double> values, Span<double> scratch) {
  return {exec::sum<1>("sum", values.size, Fold<false>{values}, scratch)[0],
          exec::largest<1>("largest", values.size, Fold<true>{values}, scratch)[0]};
}

}  // namespace fluence::test
