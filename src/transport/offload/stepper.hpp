#pragma once

#include <optional>
#include <span>

#include "transport/model.hpp"
#include "transport/offload/launcher.hpp"
#include "transport/offload/log_store.hpp"
#include "transport/offload/settings.hpp"
#include "transport/stepping/track_pool.hpp"

namespace fluence::transport::offload {

/// The offload on one device: it feeds the host's tracks to a TrackPool, and owns what comes back
/// for each sub-event. One thread at a time may use it.
class OffloadStepper {
 public:
  /// `settings` have been completed, and must outlive it.
  OffloadStepper(Model const& model, Settings const& settings, std::uint32_t subevents);
  OffloadStepper(OffloadStepper const&) = delete;
  OffloadStepper& operator=(OffloadStepper const&) = delete;

  /// The energy that the next batch should take in, to keep the slots busy and the stack short.
  double energy_per_batch() const;

  /// Where the tracks for the next batch are to be put.
  std::span<IncomingTrack> inbox() const {
    return {inbox_.data<IncomingTrack>(), incoming_.size()};
  }

  /// Takes in the first `count` of them, runs a batch of steps and waits for it.
  void run_batch(std::uint32_t count, bool may_spin);

  /// Moves what the batch recorded to the logs; or if there are none, hands it over, a piece at a
  /// time. Returns the number of records. It must follow each `run_batch`.
  std::uint32_t take_records(std::function<void(std::span<StagedRecord const>)> const& take);

  /// These three empty a sub-event whose tracks have all ended, and must be called in this order. A
  /// cell may have several entries.
  SortedLog take_log(std::uint32_t subevent, std::uint32_t submitted);
  EventEnergyBalance take_balance(std::uint32_t subevent);
  std::vector<CellEntry> take_cells(std::uint32_t subevent);

  bool has_tracks(std::uint32_t subevent) const { return balances()[subevent].alive != 0; }
  bool is_empty() const { return pool_.counters().alive() == 0; }
  QueueCounters totals() const { return pool_.totals(); }

 private:
  EventEnergyBalance* balances() const { return host_balances_.data<EventEnergyBalance>(); }

  void admit_muons();
  void make_room_for_records(std::uint32_t records);

  Settings const& settings_;
  Tuning tuning_;
  CellTables cell_tables_;
  TrackPool pool_;
  exec::Uploader memory_;
  Launcher launcher_;
  exec::Array<IncomingTrack> incoming_;
  exec::Array<StagedRecord> records_;
  exec::Array<EventEnergyBalance> summed_balances_;
  exec::Array<CellEntry> cells_;
  exec::Array<CellEntry> gathered_;
  exec::Array<std::uint32_t> gathered_count_{1};
  std::optional<LogStore> logs_;
  exec::PinnedBuffer inbox_;
  exec::PinnedBuffer outbox_;
  exec::PinnedBuffer host_balances_;  ///< as of the last batch
};

}  // namespace fluence::transport::offload
