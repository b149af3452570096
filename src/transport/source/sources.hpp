#pragma once

#include <map>
#include <optional>

#include "io/input.hpp"
#include "transport/geometry/geometry.hpp"
#include "transport/source/source_view.hpp"

namespace fluence::transport {

/// Particles that a source gave and Fluence did not transport.
struct Skipped {
  enum class Reason { species, position, energy };

  std::uint64_t count = 0;
  double energy = 0;  ///< kinetic, and weighted as the tallies' totals are
};

/// By reason and PDG code.
using SkippedParticles = std::map<std::pair<Skipped::Reason, std::int32_t>, Skipped>;

std::int32_t pdg_code(Species species);
std::optional<Species> species_of(std::int32_t code, bool skips_muons = false);
char const* name_of(Species species);
char const* name_of(Skipped::Reason reason);

/// Every rank holds all the primaries of a run that has files of them.
inline constexpr std::int64_t most_listed = 1 << 28;

/// What event files hold. Where there are several, an event is made of one from each.
struct EventList {
  std::uint64_t count = 0;
  /// Then the events have no `numbers` or `weights`, and each counts as one primary. It is the
  /// primaries' own weights that are in `weight_unit`.
  bool is_phase_space = false;
  std::vector<Primary> primaries;
  std::vector<std::uint32_t> primary_events;
  std::vector<std::int64_t> numbers;  ///< of each event, in the first file
  std::vector<double> weights;        ///< as in the files
  /// Those over `weight_unit`, which keeps the tallies' sums in range; none if they are all 1.
  std::vector<double> relative_weights;
  double weight_unit = 1;
  SkippedParticles skipped;

  bool empty() const { return count == 0; }
};

/// All that a problem's primaries come from.
struct Sources {
  std::vector<Beam> beams;
  std::vector<SpectrumPiece> spectra;
  std::uint64_t primaries_per_event = 1;  ///< these two are as in SourceView
  std::uint32_t indices_per_decay = 1;
  bool has_decays = false;
  bool has_weights = false;          ///< as in SourceView
  std::optional<Geometry> geometry;  ///< these three are for SourceVolumes, if a beam needs that
  std::vector<VolumeBranch> branches;
  std::vector<std::uint32_t> confining;
  EventList events;
  std::vector<std::filesystem::path> files;
  std::vector<std::string> warnings;
  bool skips_muons = false;           ///< those in files, with physics.muons = false
  bool files_may_have_muons = false;  ///< in any event, whether or not this run reads that far
  std::optional<double> cosmic_flux;  ///< 1/(cm^2 s), if cosmic muons are the only beam

  template <class Place = InPlace>
  SourceView view(Place&& place = {}) const {
    return {place(beams),
            place(spectra),
            primaries_per_event,
            place(events.primaries),
            place(events.primary_events),
            place(events.relative_weights),
            has_weights,
            indices_per_decay,
            {geometry ? geometry->view(place) : Navigator{}, place(branches), place(confining)}};
  }

  /// Whether any beam is of optical photons.
  bool has_light() const;

  /// Whether any primary is a muon; and whether one could be, if the run had more events.
  bool has_muons() const;
  bool may_have_muons() const { return files_may_have_muons || has_muons(); }

  /// The one point from which all primaries start, if there is one.
  std::optional<Vec3> only_position() const;

  /// What every primary can deposit, if that is the same for all and none is skipped.
  std::optional<double> only_energy() const;

  /// What a primary can deposit, on average over the indices.
  double mean_energy() const;
};

/// Reads [source] or [[source]], and the keys of [run] that count events. Returns the sources and
/// the number of primaries. Throws InputError.
std::pair<Sources, std::uint64_t> read_sources(io::Section const& input, Detector const& detector);

}  // namespace fluence::transport
