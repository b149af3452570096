#include <algorithm>
#include <numeric>

#include "exec/algorithms.hpp"
#include "exec/kernels.hpp"
#include "exec/profile.hpp"
#include "support/catch.hpp"
#include "support/device.hpp"

namespace fluence::test {

using Words = std::vector<std::uint32_t>;

TEST_CASE("A launch visits each index below a count on the device, and tickets are unique") {
  use_device();
  std::uint32_t const count = GENERATE(0, 1, 33, 1000001);
  exec::Array<std::uint32_t> const on_device(Words{count});
  exec::Array<std::uint32_t> const sizes(2);
  exec::Array<std::uint32_t> const lists(count);
  deal_indices(on_device.data(), 1 << 21, sizes.span(), lists.span());

  CHECK(sizes.download() == Words{(count + 1) / 2, count / 2});
  Words seen = lists.download();
  std::sort(seen.begin(), seen.end());
  Words all(count);
  std::iota(all.begin(), all.end(), 0);
  CHECK((seen == all));
}

TEST_CASE("A reduction takes each item once") {
  use_device();
  std::uint32_t const count = GENERATE(0, 1, 32, 33, 1000001);
  std::vector<double> values(count);
  std::iota(values.begin(), values.end(), 1.0);
  auto const [sum, largest] =
      sum_and_largest(exec::Array<double>(values).span(), exec::Array<double>(1).span());
  CHECK(sum == 0.5 * count * (count + 1));
  CHECK(largest == count);
}

TEST_CASE("An array keeps its values as it grows, and the rest is zero") {
  use_device();
  exec::Array<std::uint32_t> array(Words{4, 5});
  array.grow(4);
  CHECK(array.download() == Words{4, 5, 0, 0});
}

TEST_CASE("A sort is stable, and allocates nothing") {
  use_device();
  exec::PairSorter sorter(5);
  std::uint64_t const allocations = exec::allocation_count();
  Words values{10, 11, 12, 13, 14};
  exec::copy_bytes(sorter.keys().data, Words{~0U, 2, 0, 2, 1}.data(), 20);
  exec::copy_bytes(sorter.values().data, values.data(), 20);
  sorter.sort();
  exec::copy_bytes(values.data(), sorter.sorted_values().data, 20);
  CHECK(values == Words{12, 14, 11, 13, 10});
  CHECK(exec::allocation_count() == allocations);
}

TEST_CASE("Nested ranges add up, over more ranges than there are events") {
  use_device();
  exec::Profile profile;
  profile.reserve_events();
  exec::Array<std::uint32_t> const word(1);
  for (int i = 0; i < 5000; ++i) {
    exec::DeviceRange const outer(profile, "outer");
    for (char const* name : {"first", "second"}) {
      exec::DeviceRange const inner(profile, name);
      static_cast<void>(word.download());
    }
  }
  std::vector<exec::PhaseTime> const& totals = profile.totals();
  REQUIRE(totals.size() == 3);
  CHECK(totals[2].name == "second");
  CHECK(totals[2].seconds > 0);
  CHECK_THAT(totals[1].seconds + totals[2].seconds, WithinRel(totals[0].seconds, 1e-3));
}

}  // namespace fluence::test
