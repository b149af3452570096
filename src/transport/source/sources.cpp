#include "transport/source/sources.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <span>

#include "transport/solid/host_solid.hpp"
#include "transport/source/beam_input.hpp"
#include "transport/source/hepmc.hpp"
#include "transport/source/mcpl.hpp"
#include "transport/source/phase_space.hpp"

namespace fluence::transport {
namespace {

/// Weights count in units of the first, so that equal ones change nothing, and so that more events
/// leave the unit as it is. It grows only if some weight is over a million times as great.
void scale_weights(EventList& events) {
  constexpr double widest = 0x1p20;
  double unit = 0;
  for (std::uint32_t const event : events.primary_events) {
    double const weight = std::fabs(events.weights[event]);
    if (unit == 0) unit = weight;
    while (weight > widest * unit) unit *= widest;
  }
  if (std::ranges::all_of(events.weights, [&](double weight) { return weight == unit; })) {
    events.weight_unit = unit > 0 ? unit : 1;  // a writer that has no weights may leave them zero
    return;
  }
  events.weight_unit = unit;
  for (double const weight : events.weights) events.relative_weights.push_back(weight / unit);
}

/// Of the relative weights, over all primaries.
double mean_weight(EventList const& events) {
  if (events.relative_weights.empty()) return 1;
  double sum = 0;
  for (std::uint32_t const event : events.primary_events) sum += events.relative_weights[event];
  return sum / events.primary_events.size();
}

/// The events of the files, as they are read.
class EventGatherer {
 public:
  EventGatherer(Solid const& world, bool skips_muons) : world_(world), skips_muons_(skips_muons) {}

  std::size_t size() const { return primaries_.size(); }

  /// Adds up to `most` events of a file to those so far, and returns how many it had.
  std::size_t add(std::filesystem::path const& file, SpaceTime shift, std::size_t most,
                  std::vector<std::string>& warnings) {
    std::size_t index = 0;
    std::vector const found = read_hepmc(file, [&](GeneratorEvent const& event) {
      if (index == size()) {
        primaries_.emplace_back();
        list_.numbers.push_back(event.number);
        list_.weights.push_back(1);
      }
      list_.weights[index] *= event.weight;
      SkippedParticles skipped;
      for (GeneratorParticle const& particle : event.particles) {
        admit(particle, shift, primaries_[index], skipped);
      }
      for (auto const& [kind, particles] : skipped) {
        list_.skipped[kind].count += particles.count;
        skipped_.push_back({kind, index, particles.energy});
      }
      return ++index < most;
    });
    warnings.insert(warnings.end(), found.begin(), found.end());
    return index;
  }

  std::uint64_t primaries() const {
    std::uint64_t count = 0;
    for (std::vector<Primary> const& event : primaries_) count += event.size();
    return count;
  }

  /// Leaves room in each event for the primaries of the beams. `entry` is for messages.
  EventList finish(std::uint64_t from_beams, io::Section const& entry) && {
    list_.count = size();
    list_.primaries.reserve(primaries() + from_beams * size());
    for (std::uint32_t i = 0; i < size(); ++i) {
      list_.primaries.insert(list_.primaries.end(), primaries_[i].begin(), primaries_[i].end());
      list_.primaries.resize(list_.primaries.size() + from_beams);
      list_.primary_events.resize(list_.primaries.size(), i);
    }
    if (list_.primaries.empty()) {
      entry.refuse("file", "has no particle that Fluence can transport",
                   "it needs a final-state e-, e+, gamma or muon of 1 keV to 100 TeV in the world");
    }
    scale_weights(list_);
    std::vector<double> const& weights = list_.relative_weights;
    double const mean = mean_weight(list_);
    if (!std::isnormal(mean)) {
      entry.refuse("file", "has events whose weights cancel, so that they have no mean",
                   "run more events, or check the weights");
    }
    for (auto const& [kind, event, energy] : skipped_) {
      list_.skipped[kind].energy += weights.empty() ? energy : energy * weights[event] / mean;
    }
    return std::move(list_);
  }

 private:
  /// An event's weight is not known until all the files are read.
  struct SkippedEnergy {
    SkippedParticles::key_type kind;
    std::size_t event;
    double energy;
  };

  /// The energy follows from the momentum, as in Geant4: a file's own loses digits to the mass.
  void admit(GeneratorParticle const& given, SpaceTime shift, std::vector<Primary>& primaries,
             SkippedParticles& all_skipped) const {
    std::optional const species = species_of(given.code, skips_muons_);
    double mass = max(given.mass, 0.0);
    if (species) mass = properties_of(*species).mass;
    double const momentum = norm(given.momentum);
    double const energy =
        mass > 0 ? square(momentum) / (std::hypot(momentum, mass) + mass) : momentum;
    Vec3 const position = given.position + shift.position;

    auto const skip = [&](Skipped::Reason reason) {
      Skipped& skipped = all_skipped[{reason, given.code}];
      ++skipped.count;
      skipped.energy += energy;
    };
    if (!species) return skip(Skipped::Reason::species);
    if (!(world_.height(position) <= 0)) return skip(Skipped::Reason::position);
    if (!is_transportable(energy, *species)) return skip(Skipped::Reason::energy);
    primaries.push_back({{energy > 0 ? unit(given.momentum) : Vec3{0, 0, 1}, energy, *species},
                         position,
                         given.time + shift.time});
  }

  HostSolid world_;
  bool skips_muons_;
  std::vector<std::vector<Primary>> primaries_;  ///< by event
  std::vector<SkippedEnergy> skipped_;
  EventList list_;
};

/// The first file, or run.events, says how many events there are.
void read_event_file(io::Section const& entry, io::Section const& run, EventGatherer& gatherer,
                     Sources& sources) {
  entry.allow({"file", "position", "time"});
  entry.set_default("position", "0 0 0 cm");
  SpaceTime const shift{entry.vector("position", io::Dimension::length), read_start_time(entry)};
  bool const counted = run.has("events");
  std::int64_t const wanted = counted ? run.integer("events", 1, most_listed) : most_listed;
  std::int64_t const found =
      gatherer.add(sources.files.emplace_back(entry.file("file")), shift, wanted, sources.warnings);
  if (found == 0) entry.refuse("file", "holds no events", "name another file");
  if (found < run.integer("events", 1, most_listed, found)) {
    entry.refuse("file", fmt::format("holds {} events, and the run has {}", found, wanted),
                 fmt::format("set run.events to {} or fewer", found));
  }
}

void read_event_files(std::vector<io::Section> const& entries, io::Section const& run,
                      Solid const& world, Sources& sources) {
  for (io::Section const& entry : entries) {
    if (!is_mcpl(entry.file("file"))) continue;
    if (entries.size() == 1 && sources.beams.empty())
      return read_phase_space(entry, run, world, sources);
    entry.refuse("file", "is a phase-space file, which must be the only source",
                 "run the sources apart, or join MCPL files with mcpltool --merge");
  }
  sources.files_may_have_muons = !sources.skips_muons;
  sources.cosmic_flux.reset();
  EventGatherer gatherer(world, sources.skips_muons);
  for (io::Section const& entry : entries) read_event_file(entry, run, gatherer, sources);

  std::int64_t const room = most_listed - static_cast<std::int64_t>(gatherer.primaries());
  if (room < 0) entries[0].refuse("file", "has over 2^28 primaries", "lower run.events");
  sources.primaries_per_event = 0;
  if (!sources.beams.empty()) {
    sources.primaries_per_event =
        run.integer("primaries_per_event", 1, room / static_cast<std::int64_t>(gatherer.size()), 1);
  } else if (run.has("primaries_per_event")) {
    run.refuse("primaries_per_event", "counts the primaries of beams, and there are none",
               "remove it, since the file says what each event holds");
  }
  sources.events = std::move(gatherer).finish(sources.primaries_per_event, entries[0]);
}

/// Only a stored input with files has the key, so that those of beams stay as they were.
bool read_skips_muons(io::Section const& physics, bool has_files, Sources const& sources) {
  if (has_files) physics.set_default("muons", "auto");
  if (!physics.has("muons") || physics.is("muons", "auto") || physics.flag("muons", true))
    return false;
  if (sources.has_muons()) physics.refuse("muons", "is given beside a beam of muons", "remove it");
  return true;
}

/// These tallies would need SourceView::axis.
void check_profiles(io::Section const& input, Sources const& sources) {
  if (!sources.geometry || !input.has("tallies")) return;
  io::Section const tallies = input.section("tallies");
  for (char const* key : {"depth", "radius", "exit_angle"}) {
    if (!tallies.has(key)) continue;
    tallies.refuse(key, "cannot be scored for a source in named volumes",
                   "use a mesh, or give the source as a shape with no `confine`");
  }
}

}  // namespace

std::int32_t pdg_code(Species species) { return properties_of(species).pdg_code; }

std::optional<Species> species_of(std::int32_t code, bool skips_muons) {
  for (std::uint32_t i = 0; i < (skips_muons ? shower_species_count : species_count); ++i) {
    auto const species = static_cast<Species>(i);
    if (pdg_code(species) == code) return species;
  }
  return std::nullopt;
}

char const* name_of(Species species) {
  return std::array{"e-", "e+", "gamma", "mu-", "mu+"}.at(static_cast<std::size_t>(species));
}

char const* name_of(Skipped::Reason reason) {
  return std::array{"other species", "outside the world", "outside the energy range"}.at(
      static_cast<std::size_t>(reason));
}

bool Sources::has_light() const { return std::ranges::any_of(beams, &Beam::is_optical); }

bool Sources::has_muons() const {
  auto const gives_muon = [](auto const& source) { return is_muon(source.particle.species); };
  return std::ranges::any_of(beams, gives_muon) ||
         std::ranges::any_of(events.primaries, gives_muon);
}

std::optional<Vec3> Sources::only_position() const {
  if (!events.empty() || beams.empty()) return std::nullopt;
  for (Beam const& beam : beams) {
    if (!beam.is_point() || norm(beam.position - beams[0].position) > 0) return std::nullopt;
  }
  return beams[0].position;
}

std::optional<double> Sources::only_energy() const {
  if (!only_position() || beams.size() > 1 || has_decays || beams[0].spectrum.count > 0 ||
      beams[0].energy_spread > 0 || beams[0].is_optical) {
    return std::nullopt;
  }
  return beams[0].particle.available_energy();
}

double Sources::mean_energy() const {
  double const of_beams = mean_of(beams, [](Beam const& first) {
    double sum = 0;
    for (Beam const& beam : std::span(&first, first.emissions)) {
      sum += beam.probability * beam.particle.available_energy();
    }
    return sum;
  });
  if (events.empty()) return of_beams / indices_per_decay;
  double sum = of_beams * primaries_per_event * events.count;
  for (Primary const& primary : events.primaries) sum += primary.particle.available_energy();
  return sum / events.primaries.size();
}

std::pair<Sources, std::uint64_t> read_sources(io::Section const& input, Detector const& detector) {
  std::vector<io::Section> beams;
  std::vector<io::Section> files;
  if (!input.has("source")) input.section("source");  // so that its keys are asked for
  for (io::Section const& entry : input.sections("source")) {
    (entry.has("file") ? files : beams).push_back(entry);
  }

  Sources sources;
  read_beams(beams, detector, sources);
  check_profiles(input, sources);
  sources.skips_muons = read_skips_muons(input.section("physics"), !files.empty(), sources);
  io::Section const run = input.section("run");
  std::uint64_t primaries = 0;
  if (files.empty()) {
    std::int64_t const most = (primary_limit - 1) / sources.indices_per_decay;
    std::int64_t const events = run.integer("events", 1, most, 100);
    sources.primaries_per_event =
        run.integer("primaries_per_event", 1, most / events, 1) * sources.indices_per_decay;
    primaries = events * sources.primaries_per_event;
  } else {
    if (sources.has_decays) {
      files[0].refuse("file", "is given beside a source with emissions",
                      "run them apart, or put the decays into an event file");
    }
    read_event_files(files, run, detector.volumes.back().solid, sources);
    primaries = sources.events.primaries.size();
  }
  return {std::move(sources), primaries};
}

}  // namespace fluence::transport
