#include <algorithm>
#include <numeric>
#include <thread>

#include "exec/algorithms.hpp"
#include "exec/kernels.hpp"
#include "exec/profile.hpp"
#include "exec/thread_team.hpp"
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

namespace {

/// Whether a list has, in any order, each number from `first` in steps of two.
bool has_every_other(Words list, std::uint32_t first) {
  std::sort(list.begin(), list.end());
  for (std::uint32_t i = 0; i < list.size(); ++i) {
    if (list[i] != first + 2 * i) return false;
  }
  return true;
}

}  // namespace

TEST_CASE("Appended items are all in their lists when the launch ends") {
  use_device();
  std::uint32_t const half = GENERATE(1, 33, 1024, 100001);
  exec::Array<std::uint32_t> const sizes(2);
  exec::Array<std::uint32_t> const even(half);
  exec::Array<std::uint32_t> const odd(half);
  append_indices(2 * half, sizes.span(), even.span(), odd.span());
  CHECK(sizes.download() == Words{half, half});
  CHECK(has_every_other(even.download(), 0));
  CHECK(has_every_other(odd.download(), 1));
}

TEST_CASE("Threads hand in all the items that they hold, whatever the back end") {
  constexpr std::uint32_t each = 5000;
  constexpr std::uint32_t threads = 4;
  Words sizes(2);
  std::vector<Words> lists(2, Words(threads * each / 2));
  std::vector<std::jthread> thread_team;
  for (std::uint32_t first = 0; first < threads * each; first += each) {
    thread_team.emplace_back([&, first] {
      for (std::uint32_t i = first; i < first + each; ++i) {
        void* const place =
            exec::thread_team::buffered_item(lists[i % 2].data(), &sizes[i % 2], sizeof(i));
        *static_cast<std::uint32_t*>(place) = i;
      }
      exec::thread_team::flush();
    });
  }
  thread_team.clear();
  CHECK(sizes == Words(2, threads * each / 2));
  CHECK(has_every_other(lists[0], 0));
  CHECK(has_every_other(lists[1], 1));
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
