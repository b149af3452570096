#include "radiation/sweep/storage/angular_flux.hpp"

namespace fluence::radiation {

AngularFlux::AngularFlux(std::vector<SweepPlan::Slice> const& slices, BatchPlan const& plan,
                         std::byte* buffers, std::size_t buffer_bytes,
                         std::filesystem::path const& scratch, exec::Profile& profile)
    : slices_(slices),
      profile_(profile),
      buffers_(buffers),
      buffer_bytes_(buffer_bytes),
      on_device_(plan.resident_bytes),
      signals_(plan.buffers) {
  choose_homes(plan, scratch);
  pinned_ = exec::PinnedBuffer(shares_[pinned]);
}

/// Each place gets an even share of every part of the pass, so that the slower ones never rest.
void AngularFlux::choose_homes(BatchPlan const& plan, std::filesystem::path const& scratch) {
  std::size_t total = 0;
  for (SweepPlan::Slice const& slice : slices_) total += slice.bytes;
  std::size_t passed = 0;
  std::vector<std::size_t> pieces;
  for (SweepPlan::Slice const& slice : slices_) {
    passed += slice.bytes;
    auto const has_room = [&](Place place, std::size_t room) {
      return Uint128{shares_[place] + slice.bytes} * total <= Uint128{room} * passed;
    };
    Place const place = has_room(resident, plan.resident_bytes)               ? resident
                        : !plan.spills || has_room(pinned, plan.pinned_bytes) ? pinned
                                                                              : spilled;
    if (place != resident) streamed_.push_back(homes_.size());
    homes_.push_back({place, place == spilled ? pieces.size() : shares_[place]});
    if (place == spilled) pieces.push_back(slice.bytes);
    shares_[place] += slice.bytes;
  }
  if (!pieces.empty()) spill_.emplace(scratch, pieces);
}

void AngularFlux::pass(Access access, Work const& work) {
  if ((access.reads || access.stores) && !streamed_.empty()) return stream(access, work);
  for (std::size_t i = 0; i < slices_.size(); ++i) {
    work(slices_[i], homes_[i].place == resident ? on_device_.data() + homes_[i].at : nullptr);
  }
}

void AngularFlux::reach(std::size_t slice, std::size_t offset, std::size_t bytes, Access access,
                        std::function<void(std::byte*)> const& work) {
  if (bytes == 0) return;
  Home const home = homes_[slice];
  if (home.place == resident) return work(on_device_.data() + home.at + offset);
  auto const through_buffer = [&](std::byte* values) {
    if (access.reads) exec::copy_bytes(buffers_, values, bytes);
    work(buffers_);
    if (access.stores) exec::copy_bytes(values, buffers_, bytes);
  };
  if (home.place == pinned) return through_buffer(pinned_.data() + home.at + offset);
  spill_->reach(home.at, offset, bytes, access.stores, through_buffer);
}

std::byte* AngularFlux::buffer(std::size_t turn) const {
  return buffers_ + turn % signals_.size() * buffer_bytes_;
}

std::byte* AngularFlux::on_host(std::size_t turn) {
  Home const home = homes_[streamed_[turn]];
  return home.place == pinned ? pinned_.data() + home.at : spill_->open(home.at);
}

void AngularFlux::upload(std::size_t turn, Access access) {
  Signals const& signals = signals_of(turn);
  uploads_.wait_for(signals.vacant);
  if (access.reads) uploads_.copy(buffer(turn), on_host(turn), slices_[streamed_[turn]].bytes);
  uploads_.record(signals.uploaded);
}

void AngularFlux::download(std::size_t turn, Access access) {
  Signals const& signals = signals_of(turn);
  exec::Stream().record(signals.swept);
  downloads_.wait_for(signals.swept);
  if (access.stores) downloads_.copy(on_host(turn), buffer(turn), slices_[streamed_[turn]].bytes);
  downloads_.record(signals.vacant);

  // A disk is so much slower than the bus that this wait costs nothing: its other buffers are busy.
  if (Home const home = homes_[streamed_[turn]]; home.place == spilled) {
    signals.vacant.wait();
    spill_->close(home.at, access.stores);
  }
}

/// Each slice is uploaded into a buffer, swept in place and downloaded, on three streams. Uploads
/// run ahead by no more turns than the spill has buffers, so none finds its buffer still open.
void AngularFlux::stream(Access access, Work const& work) {
  static_assert(most_buffers <= Spill::buffers);
  ++streamed_passes_;
  exec::Stream const kernels;
  kernels.record(started_);  // earlier kernels may still be using the buffers
  uploads_.wait_for(started_);
  {
    exec::DeviceRange const range(profile_, "exposed_h2d");
    upload(0, access);
    if (streamed_[0] == 0) kernels.wait_for(signals_of(0).uploaded);
  }
  {
    exec::DeviceRange const range(profile_, "total_compute");
    std::size_t uploaded = 1;
    std::size_t turn = 0;
    for (std::size_t i = 0; i < slices_.size(); ++i) {
      bool const is_resident = homes_[i].place == resident;
      {
        exec::DeviceRange const stalled(profile_, "stalled");
        while (uploaded < min(streamed_.size(), turn + signals_.size())) upload(uploaded++, access);
        if (!is_resident) kernels.wait_for(signals_of(turn).uploaded);
      }
      {
        std::optional<exec::DeviceRange> ramp;
        if (i == 0 || i + 1 == slices_.size()) {
          ramp.emplace(profile_, i == 0 ? "ramp_up" : "ramp_down");
        }
        work(slices_[i], is_resident ? on_device_.data() + homes_[i].at : buffer(turn));
      }
      if (!is_resident) download(turn++, access);
    }
  }
  exec::DeviceRange const range(profile_, "exposed_d2h");
  kernels.wait_for(signals_of(streamed_.size() - 1).vacant);
}

}  // namespace fluence::radiation
