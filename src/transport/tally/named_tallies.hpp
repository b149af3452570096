#pragma once

#include "transport/tally/named_view.hpp"
#include "transport/tally/requests.hpp"

namespace fluence::transport {

/// The events that a run transports.
struct EventRange {
  std::uint64_t first = 0;
  std::uint64_t count = 0;
};

/// The tables of the named tallies, and where their sums lie. Each kind is in the order requested.
class NamedTallies {
 public:
  /// Throws InputError if the sums would take too much memory.
  NamedTallies(TallyRequests const& requests, Detector const& detector, Hierarchy const& hierarchy,
               TallyLayout const& layout, EventRange events);

  template <class Place = InPlace>
  NamedView view(Place&& place = {}) const {
    LightTallies light = light_;
    light.sensors = place(sensors_);
    return {place(cells_),
            place(events_),
            place(meshes_),
            place(spectra_),
            place(fluences_),
            place(times_),
            place(pulse_heights_),
            place(rows_),
            place(roles_),
            place(offsets_),
            place(edges_),
            place(birks_),
            first_event_,
            end_,
            needs_time_,
            place(phase_spaces_),
            light};
  }

  /// Turns the device's sums into those that are stored: it adds each EventTally::scattered to its
  /// block, and drops it. Stored sums, filled out with zeros, are valid on the device as they are.
  std::vector<Uint128> gather(std::vector<Uint128> sums) const;

 private:
  void add_fluence(FluenceRequest const& request, Detector const& detector,
                   TallyLayout const& layout);
  void add_light(std::vector<SensorRequest> const& requests, Detector const& detector,
                 Hierarchy const& hierarchy, std::uint32_t batches, std::uint32_t first_per_event);
  void add_scattered_blocks();
  std::uint32_t add_offsets(std::vector<CellOffset> const& offsets);
  std::uint32_t add_edges(std::vector<double> const& edges);
  TimeWindow use(TimeWindow window);
  Block add_block(TallyName const& name, double bins, std::uint32_t scores, std::uint32_t batches,
                  double large = 64e6);
  std::uint32_t add_roles(Detector const& detector, std::vector<std::uint32_t> const& chosen,
                          std::vector<std::uint32_t> const& sensitive);

  std::vector<CellTally> cells_;
  std::vector<EventTally> events_;
  std::vector<MeshTally> meshes_;
  std::vector<SpectrumTally> spectra_;
  std::vector<FluenceTally> fluences_;
  std::vector<TimeTally> times_;
  std::vector<PulseHeightTally> pulse_heights_;
  std::vector<std::uint32_t> rows_;
  std::vector<PhaseSpaceTally> phase_spaces_;
  std::vector<SensorTally> sensors_;
  LightTallies light_;  ///< without its sensors
  std::vector<Role> roles_;
  std::vector<CellOffset> offsets_;
  std::vector<double> edges_;
  std::vector<double> birks_;
  std::uint32_t volumes_;
  std::uint64_t first_event_;
  std::uint32_t end_;
  std::uint32_t stored_end_ = 0;
  bool needs_time_ = false;
};

}  // namespace fluence::transport
