#pragma once

#include <optional>
#include <span>

#include "exec/transfer.hpp"
#include "transport/model.hpp"
#include "transport/offload/actions.hpp"
#include "transport/offload/settings.hpp"
#include "transport/stepping/schedule.hpp"
#include "transport/stepping/sorter.hpp"
#include "transport/stepping/tuner.hpp"

namespace fluence::transport::offload {

/// The tracks on the device, and their accounts. One thread at a time may use it.
class Pool {
 public:
  /// `settings` have been completed.
  Pool(Model const& model, Settings const& settings, std::uint32_t accounts);
  Pool(Pool const&) = delete;
  Pool& operator=(Pool const&) = delete;

  /// The energy that the next batch should take in, to keep the slots busy and the stack short.
  double appetite() const;

  /// Where the tracks for the next batch are to be put.
  std::span<Arrival> inbox() const { return {inbox_.data<Arrival>(), arrivals_.size()}; }

  /// Takes in the first `arrivals`, runs a batch of steps and waits for it.
  void run_batch(std::uint32_t arrivals, bool may_spin);

  /// Hands over what the batch recorded, a piece at a time. It must follow each `run_batch`.
  void take_records(std::function<void(std::span<Record const>)> const& take);

  /// These two empty an account whose tracks have all ended. A cell may have several entries.
  Account take_sums(std::uint32_t account);
  std::vector<CellEntry> take_cells(std::uint32_t account);

  bool has_tracks(std::uint32_t account) const { return totals()[account].alive != 0; }
  bool is_empty() const { return books().ledger.alive() == 0; }

  /// With the last step added to its totals.
  Ledger closed_ledger() const;

 private:
  Books& books() const { return *books_.data<Books>(); }
  Account* totals() const { return totals_.data<Account>(); }

  void lay_out_tracks();
  void lay_out_outputs(Detector const& detector, Settings const& settings);
  void make_schedules(bool rayleigh);
  void add_schedule(std::vector<Action> const& actions, std::uint32_t steps);
  void resize_stack(std::uint32_t capacity);
  void make_room(std::uint32_t arrivals);
  void run_and_wait(Schedule const& schedule, bool may_spin);

  Tuning tuning_;
  exec::Profile profile_;
  exec::Uploader memory_;
  Launcher launcher_;
  exec::Array<StoredTrack> stack_;
  exec::Array<double> stack_times_;
  exec::Array<Arrival> arrivals_;
  exec::Array<Account> audited_;
  exec::Array<CellEntry> cells_;
  exec::Array<CellEntry> gathered_;
  exec::Array<std::uint32_t> gathered_count_{1};
  exec::PinnedBuffer inbox_;
  exec::PinnedBuffer outbox_;
  exec::PinnedBuffer books_;  ///< these two are the host's latest copies
  exec::PinnedBuffer totals_;
  std::optional<Sorter> sorter_;
  std::vector<Schedule> schedules_;  ///< fused, split, and then perhaps sorted
  Tuner tuner_{2};                   ///< between the last two
};

}  // namespace fluence::transport::offload
