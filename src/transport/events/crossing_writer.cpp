#include "transport/events/crossing_writer.hpp"

#include <algorithm>

#include "transport/source/sources.hpp"

namespace fluence::transport {
namespace {

constexpr std::size_t crossing_columns = 7;  // of each tally

std::vector<io::Column> crossing_columns_of(std::vector<std::string> const& names) {
  std::vector<io::Column> columns;
  io::Element const real = io::Element::of<double>();
  for (std::string const& name : names) {
    std::string const group = "/tallies/phase_space/" + name + "/events/";
    columns.insert(columns.end(), {{group + "offsets", io::Element::of<std::int64_t>(), "1"},
                                   {group + "particle", io::Element::of<std::int32_t>(), "1"},
                                   {group + "energy", real, "MeV"},
                                   {group + "position", real, "cm", 3},
                                   {group + "direction", real, "1", 3},
                                   {group + "time", real, "ns"},
                                   {group + "weight", real, "1"}});
  }
  return columns;
}

/// Ties go by the records' bytes, so that the order depends on nothing but their contents.
bool is_listed_before(CrossingRecord const& a, CrossingRecord const& b) {
  if (a.tally != b.tally) return a.tally < b.tally;
  if (a.event != b.event) return a.event < b.event;
  if (a.time != b.time) return a.time < b.time;
  return std::ranges::lexicographical_compare(as_bytes(std::span(&a, 1)),
                                              as_bytes(std::span(&b, 1)));
}

static_assert(sizeof(CrossingRecord) == 88, "padding would spoil that order");

}  // namespace

CrossingWriter::CrossingWriter(PhaseSpaceLists const& lists, std::filesystem::path const& results)
    : tallies_(lists.names.size()),
      weight_unit_(lists.weight_unit),
      lists_(crossing_columns_of(lists.names), crossing_columns, results, "crossings/") {}

void CrossingWriter::add(EventRange events, std::vector<CrossingRecord> records) {
  std::ranges::sort(records, is_listed_before);
  auto first = records.begin();
  for (std::uint32_t tally = 0; tally < tallies_; ++tally) {
    auto const end = std::ranges::upper_bound(records, tally, {}, &CrossingRecord::tally);
    add_to_tally(tally, events, {first, end});
    first = end;
  }
  lists_.spool_full_chunks();
}

void CrossingWriter::add_to_tally(std::size_t tally, EventRange events,
                                  std::span<CrossingRecord const> records) {
  std::size_t column = tally * crossing_columns;
  std::uint64_t const earlier = lists_.buffers().columns()[column + 1].rows;
  std::vector<std::int64_t> offsets(events.count);
  std::size_t end = 0;
  for (std::uint64_t i = 0; i < events.count; ++i) {
    while (end < records.size() && records[end].event == events.first + i) ++end;
    offsets[i] = static_cast<std::int64_t>(earlier + end);
  }
  lists_.buffers().append(column, offsets);

  auto const append_next = [&](auto value_of) {
    std::vector<std::decay_t<std::invoke_result_t<decltype(value_of), CrossingRecord>>> values(
        records.size());
    std::ranges::transform(records, values.begin(), value_of);
    lists_.buffers().append(++column, values);
  };
  append_next(
      [](CrossingRecord const& record) { return pdg_code(static_cast<Species>(record.species)); });
  append_next(&CrossingRecord::energy);
  append_next(&CrossingRecord::position);
  append_next(&CrossingRecord::direction);
  append_next(&CrossingRecord::time);
  append_next([&](CrossingRecord const& record) { return record.weight * weight_unit_; });
}

}  // namespace fluence::transport
