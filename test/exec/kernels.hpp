#pragma once

#include "core/span.hpp"

namespace fluence::test {

/// Appends each index below `*count` to one of two lists, the even and the odd.
void deal_indices(std::uint32_t const* count, std::uint32_t limit, Span<std::uint32_t> sizes,
                  Span<std::uint32_t> lists);

}  // namespace fluence::test
