#pragma once

#include <array>
#include <functional>
#include <optional>
#include <vector>

#include "exec/memory.hpp"
#include "exec/profile.hpp"
#include "radiation/sweep/schedule/sweep_plan.hpp"
#include "radiation/sweep/storage/spill.hpp"

namespace fluence::radiation {

/// Holds the slices of a rank's angular flux, each on the device, in pinned host memory or in a
/// file, and brings them to the device in turn.
class AngularFlux {
 public:
  /// One slice uploads, one is swept and one downloads. The fourth evens out their sizes.
  static constexpr std::uint32_t most_buffers = 4;

  /// The parts of a streamed pass that are timed.
  static constexpr std::array phases{"exposed_h2d", "total_compute", "ramp_up",
                                     "stalled",     "ramp_down",     "exposed_d2h"};

  enum Place : std::uint8_t { resident, pinned, spilled };
  using Shares = std::array<std::size_t, 3>;  ///< the bytes in each place

  struct Access {
    bool reads = false;
    bool stores = false;
  };

  /// Queues the kernels for a slice, whose flux is at `values` in device memory.
  using Work = std::function<void(SweepPlan::Slice const& slice, std::byte* values)>;

  /// `buffers` is device memory for the plan's buffers, each of `buffer_bytes`. It is free for
  /// other uses between passes. It and the slices must outlive this.
  AngularFlux(std::vector<SweepPlan::Slice> const& slices, BatchPlan const& plan,
              std::byte* buffers, std::size_t buffer_bytes, std::filesystem::path const& scratch,
              exec::Profile& profile);

  Shares const& shares() const { return shares_; }
  std::uint64_t streamed_passes() const { return streamed_passes_; }

  /// Calls `work` for each slice in order. The first pass must store, and not read.
  void pass(Access access, Work const& work);

  /// Between passes: brings some bytes of a slice to the device, where `work` queues kernels that
  /// either read them or store them all. Such calls may take the place of the first pass.
  void reach(std::size_t slice, std::size_t offset, std::size_t bytes, Access access,
             std::function<void(std::byte* values)> const& work);

 private:
  struct Home {
    Place place = resident;
    std::size_t at = 0;  ///< an offset, or a piece of the spill
  };

  /// The signals of one buffer.
  struct Signals {
    exec::Event uploaded;
    exec::Event swept;
    exec::Event vacant;
  };

  void choose_homes(BatchPlan const& plan, std::filesystem::path const& scratch);
  void stream(Access access, Work const& work);
  void upload(std::size_t turn, Access access);
  void download(std::size_t turn, Access access);
  std::byte* buffer(std::size_t turn) const;
  Signals const& signals_of(std::size_t turn) const { return signals_[turn % signals_.size()]; }
  std::byte* on_host(std::size_t turn);

  std::vector<SweepPlan::Slice> const& slices_;
  exec::Profile& profile_;
  std::byte* buffers_;
  std::size_t buffer_bytes_;
  std::vector<Home> homes_;
  std::vector<std::size_t> streamed_;  ///< the slices that are not resident; a *turn* counts these
  Shares shares_{};
  std::uint64_t streamed_passes_ = 0;
  exec::Array<std::byte> on_device_;
  exec::PinnedBuffer pinned_;
  std::optional<Spill> spill_;
  exec::Stream uploads_ = exec::Stream::create();
  exec::Stream downloads_ = exec::Stream::create();
  exec::Event started_;
  std::vector<Signals> signals_;
};

}  // namespace fluence::radiation
