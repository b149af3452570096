#pragma once

#include <utility>

#include "core/span.hpp"

namespace fluence::test {

/// Appends each index below `*count` to one of two lists, the even and the odd.
void deal_indices(std::uint32_t const* count, std::uint32_t limit, Span<std::uint32_t> sizes,
                  Span<std::uint32_t> lists);

/// The same by `exec::append`.
void append_indices(std::uint32_t count, Span<std::uint32_t> sizes, Span<std::uint32_t> even,
                    Span<std::uint32_t> odd);

/// The sum of the values, and the largest of them.
std::pair<double, double> sum_and_largest(Span<double> values, Span<double> scratch);

}  // namespace fluence::test
