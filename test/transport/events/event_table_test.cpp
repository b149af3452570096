#include "transport/events/event_table.hpp"

#include <map>
#include <random>

#include "support/catch.hpp"
#include "support/device.hpp"

namespace fluence::transport {

TEST_CASE("A table of deposits grows, and gives each event's sums in order") {
  test::use_device();
  constexpr std::uint32_t bins = (1 << 30) - 1;
  EventTable table({0, bins}, {.reserve = 4, .capacity = 8, .drain = 4});
  std::map<std::pair<std::uint64_t, std::uint32_t>, std::uint64_t> expected;
  std::mt19937_64 random(3);

  // The events pass the number at which keys begin again.
  std::uint64_t first = 3 * EventDeposit::event_limit - 100;
  for (int round = 0; round < 60; ++round) {
    std::vector<EventDeposit> deposits(random() % 1000);
    for (EventDeposit& deposit : deposits) {
      std::uint64_t const event = first + random() % 20;
      std::uint32_t const bin = random() % 50 * (bins / 50);
      deposit = {EventDeposit::key_of(event, bin), 1 + random() % 1000};
      expected[{event, bin}] += deposit.energy;
    }
    table.insert(deposits);
    table.make_room();

    std::uint32_t const events = round < 59 ? random() % 8 : 20;
    table.find(first, events);
    std::vector<std::pair<std::pair<std::uint64_t, std::uint32_t>, std::uint64_t>> sums;
    for (EventDeposit const& deposit : table.take()) {
      std::pair const key{first + deposit.event_after(first), deposit.bin()};
      if (sums.empty() || sums.back().first != key) sums.emplace_back(key, 0);
      sums.back().second += deposit.energy;
    }
    first += events;
    auto const end = expected.lower_bound({first, 0});
    REQUIRE((sums == decltype(sums)(expected.begin(), end)));
    expected.erase(expected.begin(), end);
    REQUIRE(table.copy_entries().size() == table.used());
  }
  CHECK(table.used() == 0);
}

TEST_CASE("An event's deposit that is too large for its sum fails the run") {
  test::use_device();
  EventTable table({0, 1}, {.reserve = 4, .capacity = 8, .drain = 4});
  EventDeposit const half{EventDeposit::key_of(0, 0), std::uint64_t{1} << 63};
  table.insert({half, half});
  CHECK_THROWS_WITH(table.make_room(), test::mentions("over 4 PeV"));
}

}  // namespace fluence::transport
