#pragma once

#include <future>
#include <memory>
#include <optional>

#include "io/checkpoint.hpp"
#include "parallel/ranks.hpp"
#include "transport/events/crossing_buffer.hpp"
#include "transport/events/crossing_writer.hpp"
#include "transport/events/event_table.hpp"
#include "transport/events/event_writer.hpp"
#include "transport/source/primary_queue.hpp"

namespace fluence::transport {

class Stepper;

/// What a rank tells the others about its events, in each round.
struct EventStatus {
  std::uint64_t first_unfinished = 0;  ///< it will add nothing to the events before this
  bool is_full = false;                ///< whether its table has so much that no event should start
  bool is_writing = false;             ///< whether it is the root, and busy with earlier events
};

/// Brings the deposits of each event from all the ranks' devices to the root's EventWriter, in the
/// order of the events. They stay in each rank's EventTable until no rank has a track of that event
/// or of an earlier one. Then all ranks together drain some events, and the root writes those on
/// other threads while the steps go on. The particles of the phase-space tallies go the same way,
/// from each rank's CrossingBuffer to the root's CrossingWriter.
class EventCollector {
 public:
  /// `bins` has the number of each tally's. `source` is in host memory. Only the root has a
  /// `writer`.
  EventCollector(parallel::World const& world, std::vector<std::uint32_t> const& bins,
                 PhaseSpaceLists const& phase_spaces, SourceView const& source, EventRange events,
                 EventTableSizes sizes, std::unique_ptr<EventWriter> writer,
                 std::filesystem::path const& results);

  EventBins bins() const;

  /// Must follow every batch of steps.
  void make_room();

  /// Must come before any other kernel adds up to so many `entries` to the table.
  void make_room_for(std::uint64_t entries) { table_.make_room(entries); }

  /// `unassigned` are the primaries that no rank has yet.
  EventStatus status(Stepper const& stepper, PrimaryQueue const& unassigned);

  /// The rest are called on all ranks together. This drains events if that is due.
  void collect(std::vector<EventStatus> const& ranks);

  /// Drains every event that has ended, and waits until they are written.
  void flush(Stepper const& stepper, PrimaryQueue const& unassigned);

  /// Follows `flush`.
  void save(io::CheckpointWriter& checkpoint);
  void restore(io::CheckpointReader const& checkpoint);

  /// Only the root is given the result, which has so many `events`.
  void extend(io::ResultReader const* result, std::uint64_t events);

  /// On the root, after a `flush`.
  void write(io::ResultFile& file) const;
  void remove_files(bool also_inherited);
  bool lists_deposits() const { return writer_->has_lists(); }
  PulseHeights const& pulse_heights() const { return writer_->pulse_heights(); }

 private:
  std::uint64_t first_unfinished(Stepper const& stepper, PrimaryQueue const& unassigned) const;
  void drain_towards(std::uint64_t end);
  double measure_drain(std::uint32_t events);
  std::vector<CrossingRecord> gather_crossings(std::uint64_t end);
  void send_to_writer(EventRange events, std::span<EventDeposit const> own);
  void wait_for_writer();

  parallel::World const& world_;
  SourceView source_;
  std::uint64_t end_event_;
  std::uint64_t next_event_;  ///< the first that has not been drained
  std::uint64_t known_unfinished_ = 0;
  std::uint64_t statuses_ = 0;      ///< that this rank has given since it last looked
  std::uint32_t drain_events_ = 1;  ///< how many events make a good drain, to judge by the last
  std::uint32_t drain_entries_;
  std::uint64_t full_entries_;
  std::uint64_t taken_entries_ = 0;  ///< by this rank, in all the drains
  std::uint64_t taken_events_ = 0;   ///< by all ranks
  EventTable table_;
  CrossingBuffer crossings_;
  std::optional<CrossingWriter> crossing_writer_;
  std::unique_ptr<EventWriter> writer_;
  std::vector<std::vector<EventDeposit>> received_;  ///< by rank
  std::future<void> writing_;                        // last, since it uses the others
};

}  // namespace fluence::transport
