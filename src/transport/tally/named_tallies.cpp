#include "transport/tally/named_tallies.hpp"

#include <fmt/format.h>

#include "transport/tally/cells.hpp"
#include "transport/tally/logical_volumes.hpp"

namespace fluence::transport {

NamedTallies::NamedTallies(TallyRequests const& requests, Detector const& detector,
                           Hierarchy const& hierarchy, TallyLayout const& layout, EventRange events)
    : edges_(requests.edges),
      birks_(requests.birks),
      volumes_(layout.volumes),
      first_event_(events.first),
      end_(layout.size()) {
  std::uint32_t const energies = layout.quenched ? 2 : 1;
  std::uint32_t per_event = 0;
  for (DepositRequest const& request : requests.cells) {
    Cells const cells(detector, request.volumes);
    cells_.push_back({add_block(request.name, cells.count(), energies, layout.batches),
                      add_roles(detector, request.volumes, request.sensitive),
                      add_offsets(cells.offsets(hierarchy)),
                      request.per_event ? per_event++ : EventBins::no_tally, use(request.window)});
  }
  for (DepositRequest const& request : requests.events) {
    events_.push_back({add_block(request.name, events.count, energies, 1),
                       add_roles(detector, request.volumes, request.sensitive),
                       use(request.window)});
  }
  for (auto const& [name, mesh, keeps_events, window] : requests.meshes) {
    meshes_.push_back({add_block(name, mesh.size(), 1, layout.batches, 32e6), mesh,
                       keeps_events ? per_event++ : EventBins::no_tally, use(window)});
  }
  for (auto const& [name, entering, edges, window] : requests.spectra) {
    spectra_.push_back({add_block(name, edges.size() - 1, layout.species(), layout.batches),
                        entering.empty(), add_roles(detector, entering, {}), add_edges(edges),
                        use(window)});
  }
  for (FluenceRequest const& request : requests.fluences) {
    add_fluence(request, detector, layout);
  }
  for (TimeRequest const& request : requests.times) {
    times_.push_back({add_block(request.name, request.edges.size() - 1, energies, layout.batches),
                      add_roles(detector, request.volumes, request.sensitive),
                      add_edges(request.edges)});
    needs_time_ = true;
  }
  for (auto const& [name, surface, to, from] : requests.phase_spaces) {
    std::uint32_t const first_role = add_roles(detector, to, {});
    for (std::uint32_t const volume : from) roles_[first_role + volume].sensitive = true;
    phase_spaces_.push_back({surface, first_role});
    needs_time_ = true;
  }
  if (requests.light) add_light(requests.sensors, detector, hierarchy, layout.batches, per_event);
  needs_time_ = needs_time_ || requests.light;  // light starts at the time of its step
  per_event += light_.listed_sensors;
  for (PulseHeightRequest const& request : requests.pulse_heights) {
    Cells const cells(detector, request.volumes);
    double const count = request.per_cell ? cells.count() : 1;
    pulse_heights_.push_back({add_block(request.name, count * (request.edges.size() - 1),
                                        PulseHeightTally::score_count, 1),
                              add_roles(detector, request.volumes, request.sensitive),
                              request.per_cell ? add_offsets(cells.offsets(hierarchy)) : 0,
                              per_event++, static_cast<std::uint32_t>(count), request.visible,
                              use(request.window)});
  }
  add_scattered_blocks();
}

void NamedTallies::add_fluence(FluenceRequest const& request, Detector const& detector,
                               TallyLayout const& layout) {
  std::uint32_t const first_row = rows_.size();
  double rows = 0;
  if (request.mesh) {
    rows = meshes_[*request.mesh].mesh.size();
  } else {
    rows_.resize(first_row + volumes_, FluenceTally::none);
    for (auto const& entries : LogicalVolumes(detector).among(request.volumes)) {
      for (std::uint32_t const volume : entries) rows_[first_row + volume] = rows;
      ++rows;
    }
  }
  std::uint32_t const energy_bins = request.edges.size() - 1;
  fluences_.push_back(
      {add_block(request.name, rows * energy_bins, layout.species(), layout.batches),
       request.mesh.value_or(FluenceTally::none), first_row, add_edges(request.edges), energy_bins,
       use(request.window)});
}

void NamedTallies::add_light(std::vector<SensorRequest> const& requests, Detector const& detector,
                             Hierarchy const& hierarchy, std::uint32_t batches,
                             std::uint32_t first_per_event) {
  LogicalVolumes const logical(detector);
  TallyName const name{"optical", detector.volumes.back().where};
  light_.fates = add_block(name, LightTallies::fate_count, 1, batches);
  light_.volumes = add_block(name, logical.entries.size(), 1, batches);
  light_.first_row = rows_.size();
  rows_.insert(rows_.end(), logical.numbers.begin(), logical.numbers.end());
  for (SensorRequest const& request : requests) {
    Cells const cells(detector, request.volumes);
    auto const add_spectrum = [&](std::vector<double> const& edges) {
      std::uint32_t const bins = edges.empty() ? 0 : edges.size() - 1;
      double const spectra = request.per_cell ? cells.count() : 1;
      return SensorTally::Spectrum{add_block(request.name, spectra * bins, 1, batches),
                                   add_edges(edges), bins};
    };
    sensors_.push_back(
        {add_block(request.name, cells.count(), 1, batches),
         add_roles(detector, request.volumes, request.sensitive),
         add_offsets(cells.offsets(hierarchy)),
         request.per_event ? first_per_event + light_.listed_sensors++ : EventBins::no_tally,
         request.window, request.per_cell, add_spectrum(request.time_edges),
         add_spectrum(request.wavelength_edges)});
  }
  light_.sums = end_ - light_.fates.first;
}

std::uint32_t NamedTallies::add_offsets(std::vector<CellOffset> const& offsets) {
  offsets_.insert(offsets_.end(), offsets.begin(), offsets.end());
  return offsets_.size() - offsets.size();
}

std::uint32_t NamedTallies::add_edges(std::vector<double> const& edges) {
  edges_.insert(edges_.end(), edges.begin(), edges.end());
  return edges_.size() - edges.size();
}

TimeWindow NamedTallies::use(TimeWindow window) {
  needs_time_ = needs_time_ || window.is_limited();
  return window;
}

void NamedTallies::add_scattered_blocks() {
  stored_end_ = end_;
  for (EventTally& tally : events_) {
    std::uint32_t const groups = (tally.block.bins + EventTally::group - 1) / EventTally::group;
    tally.scattered = {end_, 1, groups * EventTally::group, tally.block.scores};
    end_ += tally.scattered.size();
  }
}

std::vector<Uint128> NamedTallies::gather(std::vector<Uint128> sums) const {
  for (EventTally const& tally : events_) {
    for (std::uint32_t bin = 0; bin < tally.block.bins; ++bin) {
      for (std::uint32_t score = 0; score < tally.block.scores; ++score) {
        sums[tally.block.index(0, bin, score)] +=
            sums[tally.scattered.index(0, EventTally::scattered_bin(bin), score)];
      }
    }
  }
  sums.resize(stored_end_);
  return sums;
}

/// A tally of over `large` bytes takes fewer than `batches`, which makes its errors rougher but no
/// larger.
Block NamedTallies::add_block(TallyName const& name, double bins, std::uint32_t scores,
                              std::uint32_t batches, double large) {
  double const vast = large * 1000 / 64;
  constexpr double most = 8e9;
  auto const bytes = [&] { return bins * scores * batches * sizeof(FixedSum); };
  while (batches > 32 && bytes() > large) batches /= 2;
  while (batches > 8 && bytes() > vast) batches /= 2;
  if (double const all = bytes() + 1.0 * end_ * sizeof(FixedSum); all > most) {
    throw InputError(name.where,
                     fmt::format("tally '{}' has {:.3g} bins, so that the tallies would take "
                                 "{:.3g} GB on each rank, and the limit is {:g} GB",
                                 name.text, bins, 1e-9 * all, 1e-9 * most),
                     "use fewer bins, voxels or events, or larger volumes as cells");
  }
  Block const block{end_, batches, static_cast<std::uint32_t>(bins), scores};
  end_ += block.size();
  return block;
}

std::uint32_t NamedTallies::add_roles(Detector const& detector,
                                      std::vector<std::uint32_t> const& chosen,
                                      std::vector<std::uint32_t> const& sensitive) {
  std::uint32_t const first = roles_.size();
  roles_.resize(first + volumes_);
  for (std::uint32_t const volume : chosen) roles_[first + volume].chosen = true;

  // Whether a volume has any copy within a chosen one, and any outside them. Mothers come later.
  std::vector<bool> within(volumes_);
  std::vector<bool> outside(volumes_);
  outside.back() = true;
  for (std::uint32_t i = volumes_; i-- > 0;) {
    within[i] = within[i] || roles_[first + i].chosen;
    outside[i] = outside[i] && !roles_[first + i].chosen;
    roles_[first + i].enclosed = !outside[i];
    for (Daughter const& daughter : detector.volumes[i].daughters) {
      within[daughter.volume] = within[daughter.volume] || within[i];
      outside[daughter.volume] = outside[daughter.volume] || outside[i];
    }
  }
  for (std::uint32_t const volume : sensitive) roles_[first + volume].sensitive = within[volume];
  return first;
}

}  // namespace fluence::transport
