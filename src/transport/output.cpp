#include "transport/output.hpp"

#include <fmt/format.h>

#include "transport/light_output.hpp"
#include "transport/named_output.hpp"
#include "transport/pulse_height_output.hpp"
#include "transport/report.hpp"
#include "transport/tally/logical_volumes.hpp"

namespace fluence::transport {
namespace {

/// Volumes that are reported together.
struct Group {
  std::string name;
  std::vector<std::uint32_t> volumes;
};

class Writer {
 public:
  Writer(io::ResultFile& file, Tallies const& tallies, EdgeTable edges)
      : file_(file), tallies_(tallies), edges_(edges) {}

  void write(std::string const& path, Estimate estimate, char const* units) {
    write_estimate(file_, path, estimate, units);
  }

  void write(std::string const& path, std::vector<Tallies::Indices> const& rows,
             char const* units) {
    Estimates estimates;
    for (Tallies::Indices const& row : rows) estimates.add(tallies_.per_primary(row));
    write_estimates(file_, path, estimates, {rows.size()}, units);
  }

  void write_groups(std::string const& path, std::vector<Group> const& groups) {
    std::vector<std::string> names;
    std::vector<Tallies::Indices> deposits(groups.size());
    std::vector<Tallies::Indices> lengths(groups.size());
    std::vector<Tallies::Indices> visible(groups.size());
    for (std::size_t i = 0; i < groups.size(); ++i) {
      names.push_back(groups[i].name);
      for (std::uint32_t const volume : groups[i].volumes) {
        deposits[i].push_back(TallyLayout::deposit(volume));
        lengths[i].push_back(TallyLayout::length(volume));
        visible[i].push_back(tallies_.layout().visible(volume));
      }
    }
    file_.write(path + "/name", names);
    write(path + "/energy_deposit", deposits, "MeV");
    write(path + "/track_length", lengths, "cm");
    if (tallies_.layout().quenched) write(path + "/visible_energy", visible, "MeV");
  }

  void write_profile(std::string const& path, Axis const& axis, std::uint32_t first,
                     double lowest) {
    if (axis.bins == 0) return;
    std::vector<double> edges = edges_of(axis, units::cm, infinity);
    edges.front() = lowest;
    file_.write(path + "/edges", edges, "cm");
    write(path + "/energy_deposit", bins_of(axis, first), "MeV");
  }

  void write_exit(std::string const& path) {
    using Sum = TallyLayout;
    Axis const axis = tallies_.layout().scoring.exit_angle;
    if (axis.bins == 0) return;
    file_.write(path + "/edges", edges_of(axis, units::degree, max(axis.end, pi)), "deg");
    write(path + "/fraction", bins_of(axis, tallies_.layout().first_angle()), "1");
    auto const [angle, error] =
        tallies_.ratio({Sum::exit_angle_sum}, {Sum::transmitted, Sum::backscattered});
    write(path + "/mean", {angle / units::degree, error / units::degree}, "deg");
    write(path + "/transmitted", tallies_.per_primary({Sum::transmitted}), "1");
    write(path + "/backscattered", tallies_.per_primary({Sum::backscattered}), "1");
    write(path + "/transmitted_energy",
          tallies_.ratio({Sum::transmitted_energy}, {Sum::transmitted}), "MeV");
    write(path + "/backscattered_energy",
          tallies_.ratio({Sum::backscattered_energy}, {Sum::backscattered}), "MeV");
  }

 private:
  std::vector<double> edges_of(Axis const& axis, double unit, double last) const {
    std::vector<double> edges;
    bool const equal = axis.spacing.first_edge == MeshAxis::equal;
    for (int i = 0; i <= axis.spacing.count(); ++i) {
      edges.push_back(equal ? axis.end / unit * i / axis.bins
                            : axis.spacing.edge(i, edges_) / unit);
    }
    edges.push_back(last / unit);
    return edges;
  }

  static std::vector<Tallies::Indices> bins_of(Axis const& axis, std::uint32_t first) {
    std::vector<Tallies::Indices> rows(axis.size());
    for (std::uint32_t i = 0; i < axis.size(); ++i) rows[i] = {first + i};
    return rows;
  }

  io::ResultFile& file_;
  Tallies const& tallies_;
  EdgeTable edges_;
};

void write_totals(io::ResultFile& file, Problem const& problem, Results const& results) {
  Tallies const& tallies = results.tallies;
  EnergyBalance const energy = results.balance();
  std::uint64_t const primaries = problem.counted_primaries(results.counters.primaries);
  file.write("/tallies/energy/source", energy.source, "MeV");
  file.write("/tallies/energy/deposited", energy.deposited, "MeV");
  file.write("/tallies/energy/escaped", energy.escaped, "MeV");
  file.write("/tallies/energy/killed", energy.killed, "MeV");
  if (tallies.layout().has_muons) {
    file.write("/tallies/energy/neutrinos", energy.neutrinos, "MeV");
    file.write("/tallies/energy/nuclear", energy.nuclear, "MeV");
  }
  if (tallies.layout().has_roulette) file.write("/tallies/energy/roulette", energy.roulette, "MeV");
  file.write("/tallies/energy/deposited_error",
             tallies.per_primary(tallies.deposits()).error * primaries, "MeV");

  file.write("/ranks/primaries", results.rank_primaries, "1");
  file.write("/counters/events", problem.event_range().count, "1");
  file.write("/counters/primaries", primaries, "1");
  file.write("/counters/weighted_primaries",
             tallies.weighted_primaries() * problem.sources.events.weight_unit, "1");
  file.write("/counters/tracks", results.counters.tracks, "1");
  file.write("/counters/steps", results.counters.steps, "1");
  for (auto const& [fate, index] : killing_fates) {
    file.write(fmt::format("/counters/{}_tracks", fate),
               static_cast<std::uint64_t>(tallies.total({index})), "1");
    file.write(fmt::format("/tallies/energy/{}", fate), tallies.weighted_total({index + 1}), "MeV");
  }
}

void write_source(io::ResultFile& file, Problem const& problem, Results const& results) {
  std::vector<std::string> reasons;
  std::vector<std::int64_t> codes;
  std::vector<std::int64_t> counts;
  std::vector<double> energies;
  for (auto const& [key, skipped] : results.skipped(problem.sources)) {
    reasons.emplace_back(name_of(key.first));
    codes.push_back(key.second);
    counts.push_back(skipped.count);
    energies.push_back(skipped.energy);
  }
  file.write("/source/skipped/reason", reasons);
  file.write("/source/skipped/pdg", codes, "1");
  file.write("/source/skipped/count", counts, "1");
  file.write("/source/skipped/energy", energies, "MeV");

  if (std::optional const flux = problem.sources.cosmic_flux) {
    file.write("/source/cosmic_flux", *flux, "1/(cm^2 s)");
  }

  EventList const& events = problem.sources.events;
  if (events.is_phase_space) {
    return file.write("/counters/phase_space_particles", results.counters.primaries, "1");
  }
  if (events.empty()) return;
  auto const of_run = [range = problem.event_range()](auto const& all) {
    return std::vector(all.data() + range.first, all.data() + range.first + range.count);
  };
  file.write("/source/event_number", of_run(events.numbers), "1");
  file.write("/source/event_weight", of_run(events.weights), "1");
}

void write_failures(io::ResultFile& file, Problem const& problem, Results const& results) {
  std::map<std::string, std::vector<std::string>> texts{
      {"fate", {}}, {"particle", {}}, {"volume", {}}, {"replay", {}}};
  std::vector<std::int64_t> primaries;
  std::vector<std::int64_t> events;
  std::vector<double> energies;
  std::vector<double> positions;
  std::vector<double> directions;
  for (FailedTrack const& track : results.failures) {
    auto const& [direction, energy, species] = track.particle;
    texts["fate"].emplace_back(track.lost ? "lost" : "stuck");
    texts["particle"].emplace_back(name_of(species));
    texts["volume"].push_back(problem.detector.volumes[track.volume].name);
    texts["replay"].push_back(replay_option(track.primary));
    primaries.push_back(track.primary);
    events.push_back(problem.sources.view().event_of(track.primary));
    energies.push_back(energy);
    positions.insert(positions.end(), {track.position.x, track.position.y, track.position.z});
    directions.insert(directions.end(), {direction.x, direction.y, direction.z});
  }
  for (auto const& [name, column] : texts) file.write("/failures/" + name, column);
  file.write("/failures/primary", primaries, "1");
  file.write("/failures/event", events, "1");
  file.write("/failures/energy", energies, "MeV");
  file.write_rows("/failures/position", positions, 3, "cm");
  file.write_rows("/failures/direction", directions, 3, "1");
}

void write_physics(io::ResultFile& file, PhysicsChoice const& choice,
                   LogicalVolumes const& logical) {
  std::vector<std::string> lists;
  std::vector<double> photon_cuts;
  std::vector<double> electron_cuts;
  for (std::vector<std::uint32_t> const& entries : logical.entries) {
    MediumSettings const& settings = choice.volumes[entries.front()];
    lists.emplace_back(name_of(settings.options.list));
    photon_cuts.push_back(settings.photon_cut);
    electron_cuts.push_back(settings.electron_cut);
  }
  file.write("/physics/reason", choice.reason);
  file.write("/physics/list", lists);
  file.write("/physics/photon_cut", photon_cuts, "MeV");
  file.write("/physics/electron_cut", electron_cuts, "MeV");
}

}  // namespace

void write_results(io::ResultFile& file, Model const& model, Results const& results) {
  Problem const& problem = model.problem();
  std::vector<Group> volumes;
  std::vector<Group> materials;
  std::vector<std::string> volume_materials;
  materials.reserve(problem.detector.materials.size());
  for (Material const& material : problem.detector.materials) {
    materials.push_back({material.name, {}});
  }
  LogicalVolumes const logical(problem.detector);
  for (std::vector<std::uint32_t> const& entries : logical.entries) {
    Volume const& volume = problem.detector.volumes[entries.front()];
    Group& material = materials[volume.material.value()];
    volumes.push_back({volume.name, entries});
    material.volumes.insert(material.volumes.end(), entries.begin(), entries.end());
    volume_materials.push_back(material.name);
  }

  Writer writer(file, results.tallies, model.named_tallies().view().edges);
  TallyLayout const& layout = results.tallies.layout();
  writer.write_groups("/tallies/volumes", volumes);
  file.write("/tallies/volumes/material", volume_materials);
  writer.write_groups("/tallies/materials", materials);
  writer.write_profile("/tallies/depth", layout.scoring.depth, layout.first_depth(), -infinity);
  writer.write_profile("/tallies/radius", layout.scoring.radius, layout.first_radius(), 0);
  writer.write_exit("/tallies/exit_angle");
  write_named_tallies(file, model, results.tallies);
  write_pulse_heights(file, model, results.tallies);
  write_light(file, model, results.tallies);
  write_totals(file, problem, results);
  write_physics(file, model.physics_choice(), logical);
  write_source(file, problem, results);
  write_failures(file, problem, results);
}

}  // namespace fluence::transport
