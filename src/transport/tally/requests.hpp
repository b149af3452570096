#pragma once

#include <optional>

#include "io/input.hpp"
#include "transport/geometry/detector.hpp"
#include "transport/tally/broadening.hpp"
#include "transport/tally/layout.hpp"
#include "transport/tally/mesh.hpp"
#include "transport/tally/named_view.hpp"
#include "transport/tally/time_window.hpp"

/// The named tallies that an input asks for. Volumes are indices in Detector::volumes.
namespace fluence::transport {

struct TallyName {
  std::string text;
  Location where;
};

/// The deposits in `sensitive` volumes that lie within a copy of one of `volumes`, or are one.
struct DepositRequest {
  TallyName name;
  std::vector<std::uint32_t> volumes;
  std::vector<std::uint32_t> sensitive;
  bool omit_empty = false;  ///< of cells, from the results
  bool per_event = false;   ///< of cells: whether each event's deposits are stored
  TimeWindow window = {};
};

struct MeshRequest {
  TallyName name;
  Mesh mesh;
  bool per_event = false;
  TimeWindow window = {};
};

struct SpectrumRequest {
  TallyName name;
  std::vector<std::uint32_t> entering;  ///< none, for what leaves the world
  std::vector<double> edges;            ///< from 0 to infinity
  TimeWindow window = {};
};

struct FluenceRequest {
  TallyName name;
  std::optional<std::uint32_t> mesh = {};   ///< an index in TallyRequests::meshes
  std::vector<std::uint32_t> volumes = {};  ///< without one
  std::vector<double> edges{0, infinity};
  TimeWindow window = {};
};

struct TimeRequest : DepositRequest {
  std::vector<double> edges;  ///< from -infinity to infinity
};

struct PhaseSpaceRequest {
  TallyName name;
  PhaseSpaceTally::Surface surface = PhaseSpaceTally::Surface::to;
  std::vector<std::uint32_t> to = {};  ///< or the volumes that are entered
  std::vector<std::uint32_t> from = {};
};

struct PulseHeightRequest : DepositRequest {
  std::vector<double> edges;  ///< from 0 to infinity
  bool per_cell = false;      ///< a spectrum for each copy of the volumes; or else one of their sum
  bool visible = false;       ///< whether Birks' law applies
  Broadening broadening;
};

/// The optical photons that `sensitive` volumes detect, by the cell that holds them.
struct SensorRequest : DepositRequest {
  std::vector<double> time_edges;        ///< from -infinity to infinity; or none
  std::vector<double> wavelength_edges;  ///< from 0 to infinity; or none
  bool per_cell = false;                 ///< whether each cell has those spectra; or else their sum
};

struct TallyRequests {
  std::vector<DepositRequest> cells;
  std::vector<DepositRequest> events;
  std::vector<MeshRequest> meshes;
  std::vector<SpectrumRequest> spectra;
  std::vector<FluenceRequest> fluences;
  std::vector<TimeRequest> times;
  std::vector<PhaseSpaceRequest> phase_spaces;
  std::vector<PulseHeightRequest> pulse_heights;
  std::vector<SensorRequest> sensors;
  bool light = false;         ///< whether the run has light, and so the tallies that come with it
  std::vector<double> birks;  ///< the constant of each volume, if any has one
  std::vector<double> edges;  ///< the EdgeTable of the meshes and profiles
};

/// Reads [tallies]. Throws InputError.
std::pair<Scoring, TallyRequests> read_tallies(io::Section const& input, Detector const& detector);

/// A tally of each event's own deposit means nothing once its tracks have different weights. This
/// throws InputError, with the `reason` why they do, if there is one.
void refuse_analogue_tallies(TallyRequests const& tallies, std::string_view reason);

}  // namespace fluence::transport
