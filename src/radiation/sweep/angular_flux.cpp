#include "radiation/sweep/angular_flux.hpp"

#include <algorithm>
#include <optional>

namespace fluence::radiation {

AngularFlux::AngularFlux(Batch const& whole, BatchPlan const& plan, exec::Profile& profile)
    : whole_(whole),
      plan_(plan),
      profile_(profile),
      batches_(cut(plan.angles)),
      wide_batches_(cut(plan.pool_angles)),
      pool_(std::size_t{plan.pool_angles} * plan.groups * whole.corners),
      on_device_(plan.keeps_flux && !plan.streamed ? whole.size() : 0),
      on_host_(plan.keeps_flux && plan.streamed ? whole.size() : 0) {}

std::vector<Batch> AngularFlux::cut(std::uint32_t angles) const {
  std::vector<Batch> batches;
  for (std::uint32_t group = 0; group < whole_.groups; group += plan_.groups) {
    for (std::uint32_t angle = 0; angle < whole_.angles; angle += angles) {
      batches.push_back({angle, std::min(angles, whole_.angles - angle), group,
                         std::min(plan_.groups, whole_.groups - group), whole_.corners});
    }
  }
  return batches;
}

/// The flux is stored by block of groups, angle, corner and group, so that a batch is contiguous.
double* AngularFlux::home_of(Batch const& batch) const {
  return (plan_.streamed ? on_host_.data() : on_device_.data()) +
         std::size_t{batch.first_group} * whole_.angles * whole_.corners +
         batch.at(batch.first_angle, 0, 0);
}

void AngularFlux::pass(Access access, Work const& work) {
  bool const touches = access.reads || access.stores;
  if (touches && plan_.streamed) return stream(access, work);
  for (Batch batch : touches ? batches_ : wide_batches_) {
    batch.old = access.reads ? home_of(batch) : nullptr;
    batch.fresh = access.stores ? home_of(batch) : pool_.data();
    work(batch);
  }
}

/// Each batch is uploaded into a buffer, swept in place and downloaded, on three streams.
void AngularFlux::stream(Access access, Work const& work) {
  exec::Stream const kernels;
  std::size_t const count = batches_.size();
  std::uint32_t const buffers = std::min(stages, plan_.pool_angles / plan_.angles);
  auto const buffer_of = [&](std::size_t i) {
    return pool_.data() + i % buffers * batches_[0].size();
  };
  auto const upload = [&](std::size_t i) {
    Stage const& stage = stages_[i % buffers];
    uploads_.wait_for(stage.vacant);
    if (access.reads) uploads_.copy(buffer_of(i), home_of(batches_[i]), batches_[i].size());
    uploads_.mark(stage.uploaded);
  };

  kernels.mark(started_);  // earlier kernels may still be using the pool
  uploads_.wait_for(started_);
  {
    exec::DeviceRange const range(profile_, "exposed_h2d");
    upload(0);
    kernels.wait_for(stages_[0].uploaded);
  }
  {
    exec::DeviceRange const range(profile_, "total_compute");
    std::size_t uploaded = 1;
    for (std::size_t i = 0; i < count; ++i) {
      Stage const& stage = stages_[i % buffers];
      {
        exec::DeviceRange const stalled(profile_, "stalled");
        while (uploaded < std::min(count, i + buffers)) upload(uploaded++);
        kernels.wait_for(stage.uploaded);
      }
      Batch batch = batches_[i];
      batch.fresh = buffer_of(i);
      batch.old = access.reads ? batch.fresh : nullptr;
      {
        std::optional<exec::DeviceRange> ramp;
        if (i == 0 || i + 1 == count) ramp.emplace(profile_, i == 0 ? "ramp_up" : "ramp_down");
        work(batch);
      }
      kernels.mark(stage.swept);
      downloads_.wait_for(stage.swept);
      if (access.stores) downloads_.copy(home_of(batch), batch.fresh, batch.size());
      downloads_.mark(stage.vacant);
    }
  }
  exec::DeviceRange const range(profile_, "exposed_d2h");
  kernels.wait_for(stages_[(count - 1) % buffers].vacant);
}

}  // namespace fluence::radiation
