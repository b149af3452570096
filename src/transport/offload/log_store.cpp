#include "transport/offload/log_store.hpp"

#include <stdexcept>

#include "exec/launch.hpp"

namespace fluence::transport::offload {
namespace {

std::uint32_t with_room(std::uint32_t size) {
  if (size > 1U << 30) throw std::runtime_error("an offloaded track has taken too many steps");
  return size + size / 2;
}

struct AppendRecords {
  StagedRecord const* records;
  StagedRecord* const* logs;

  FLUENCE_FUNCTION void operator()(std::uint32_t index) const {
    StagedRecord const staged = records[index];
    logs[staged.subevent][staged.index] = staged;
  }
};

/// Finds each record's place in the sorted log, from the sizes of the families, with no
/// comparisons. Each stage is a kernel over the unsorted records. A track is known by the index of
/// its birth.
struct SortView {
  static constexpr std::uint32_t submitted = StagedRecord::submitted;

  StagedRecord const* unsorted;
  Record* sorted;
  std::uint32_t submitted_tracks;

  // By track.
  std::uint32_t* own_records;
  std::uint32_t const* own_offsets;  ///< the prefix sum of those
  std::uint32_t* family_sizes;
  std::uint32_t* family_starts;

  // By `grouped` record: the size of the family that it starts, if any, and the prefix sum of that.
  // The sum may wrap, since only differences are used.
  std::uint32_t* grouped_sizes;
  std::uint32_t const* grouped_offsets;

  /// A record's place if the submitted tracks' births come first, and then each track's own
  /// records.
  FLUENCE_FUNCTION std::uint32_t grouped(std::uint32_t track, std::uint32_t rank) const {
    return track == submitted ? rank : submitted_tracks + own_offsets[track] + rank;
  }

  FLUENCE_FUNCTION void clear(std::uint32_t index) const {
    own_records[index] = family_sizes[index] = 0;
  }

  FLUENCE_FUNCTION void count_own(std::uint32_t index) const {
    std::uint32_t const track = unsorted[index].track;
    if (track != submitted) exec::fetch_add(own_records + track, std::uint32_t{1});
  }

  FLUENCE_FUNCTION void count_families(std::uint32_t index) const {
    std::uint32_t const own = own_records[index];
    for (; own > 0 && index != submitted; index = unsorted[index].track) {
      exec::fetch_add(family_sizes + index, own);
    }
  }

  FLUENCE_FUNCTION void group(std::uint32_t index) const {
    grouped_sizes[grouped(unsorted[index].track, unsorted[index].rank)] = family_sizes[index];
  }

  /// A family ends where that of its parent does, less the families of its elder siblings.
  FLUENCE_FUNCTION void find_start(std::uint32_t index) const {
    if (family_sizes[index] == 0) return;
    std::uint32_t after = family_sizes[index];
    std::uint32_t track = index;
    for (std::uint32_t parent; (parent = unsorted[track].track) != submitted; track = parent) {
      after += grouped_offsets[grouped(parent, unsorted[track].rank)] -
               grouped_offsets[grouped(parent, 0)];
    }
    family_starts[index] =
        place_of_submitted(unsorted[track].rank) + 1 + family_sizes[track] - after;
  }

  FLUENCE_FUNCTION void place(std::uint32_t index) const {
    StagedRecord staged = unsorted[index];
    if (staged.record.starts_track()) staged.record.number = family_sizes[index];
    sorted[staged.track == submitted ? place_of_submitted(staged.rank)
                                     : family_starts[staged.track] + staged.rank] = staged.record;
  }

  FLUENCE_FUNCTION std::uint32_t place_of_submitted(std::uint32_t rank) const {
    return grouped_offsets[rank] + rank;
  }
};

enum class Stage { clear, count_own, count_families, group, find_start, place };

struct SortLog : SortView {
  Stage stage;

  FLUENCE_FUNCTION void operator()(std::uint32_t index) const {
    if (stage == Stage::clear) clear(index);
    if (stage == Stage::count_own) count_own(index);
    if (stage == Stage::count_families) count_families(index);
    if (stage == Stage::group) group(index);
    if (stage == Stage::find_start) find_start(index);
    if (stage == Stage::place) place(index);
  }
};

}  // namespace

LogStore::LogStore(std::uint32_t subevents, std::uint32_t usual_size)
    : logs_(subevents), addresses_(subevents), scratch_(with_room(usual_size)) {
  for (Log& log : logs_) {
    log.unsorted.grow(with_room(usual_size));
    log.sorted.grow(with_room(usual_size));
  }
  upload_addresses();
}

void LogStore::upload_addresses() {
  std::vector<StagedRecord*> addresses;
  addresses.reserve(logs_.size());
  for (Log const& log : logs_) addresses.push_back(log.unsorted.data());
  exec::upload(addresses_.span(), addresses);
}

void LogStore::append(Span<StagedRecord> records, EventEnergyBalance const* balances) {
  for (std::size_t subevent = 0; subevent < logs_.size(); ++subevent) {
    std::uint32_t const size = balances[subevent].logged;
    if (size <= logs_[subevent].unsorted.size()) continue;
    logs_[subevent].unsorted.grow(with_room(size));
    upload_addresses();
  }
  exec::launch("append_records", records.size, AppendRecords{records.data, addresses_.data()});
}

SortedLog LogStore::sort(std::uint32_t subevent, std::uint32_t size, std::uint32_t submitted) {
  if (size == 0) return {};
  Log& log = logs_[subevent];
  if (size > log.sorted.size()) log.sorted = exec::Array<Record>(log.unsorted.size());
  if (size > scratch_->family_sizes.size()) scratch_.emplace(log.unsorted.size());

  Scratch& scratch = *scratch_;
  SortView const view{log.unsorted.data(),
                      log.sorted.data(),
                      submitted,
                      scratch.own.counts().data,
                      scratch.own.offsets().data,
                      scratch.family_sizes.data(),
                      scratch.family_starts.data(),
                      scratch.families.counts().data,
                      scratch.families.offsets().data};
  auto const run = [&](Stage stage) { exec::launch("sort_log", size, SortLog{view, stage}); };
  run(Stage::clear);
  run(Stage::count_own);
  run(Stage::count_families);
  scratch.own.scan_first(size);
  run(Stage::group);
  scratch.families.scan_first(size);
  run(Stage::find_start);
  run(Stage::place);
  exec::Stream().record(log.ready);
  return {log.sorted.data(), size, &log.ready};
}

}  // namespace fluence::transport::offload
