#include "transport/output.hpp"

namespace fluence::transport {
namespace {

/// Volumes that are reported together.
struct Group {
  std::string name;
  std::vector<std::uint32_t> volumes;
};

class Writer {
 public:
  Writer(io::ResultFile& file, Tallies const& tallies) : file_(file), tallies_(tallies) {}

  void write(std::string const& path, Estimate estimate, char const* units) {
    file_.write(path, estimate.mean, units);
    file_.write(path + "_error", estimate.error, units);
  }

  void write(std::string const& path, std::vector<Tallies::Indices> const& rows,
             char const* units) {
    std::vector<double> means;
    std::vector<double> errors;
    for (Tallies::Indices const& row : rows) {
      auto const [mean, error] = tallies_.per_primary(row);
      means.push_back(mean);
      errors.push_back(error);
    }
    file_.write(path, means, units);
    file_.write(path + "_error", errors, units);
  }

  void write_groups(std::string const& path, std::vector<Group> const& groups) {
    std::vector<std::string> names;
    std::vector<Tallies::Indices> deposits(groups.size());
    std::vector<Tallies::Indices> lengths(groups.size());
    for (std::size_t i = 0; i < groups.size(); ++i) {
      names.push_back(groups[i].name);
      for (std::uint32_t const volume : groups[i].volumes) {
        deposits[i].push_back(TallyLayout::deposit(volume));
        lengths[i].push_back(TallyLayout::length(volume));
      }
    }
    file_.write(path + "/name", names);
    write(path + "/energy_deposit", deposits, "MeV");
    write(path + "/track_length", lengths, "cm");
  }

  void write_profile(std::string const& path, Axis axis, std::uint32_t first, double lowest) {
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
  static std::vector<double> edges_of(Axis axis, double unit, double last) {
    std::vector<double> edges;
    for (std::uint32_t i = 0; i <= axis.bins; ++i) edges.push_back(axis.end / unit * i / axis.bins);
    edges.push_back(last / unit);
    return edges;
  }

  static std::vector<Tallies::Indices> bins_of(Axis axis, std::uint32_t first) {
    std::vector<Tallies::Indices> rows;
    for (std::uint32_t i = 0; i < axis.size(); ++i) rows.push_back({first + i});
    return rows;
  }

  io::ResultFile& file_;
  Tallies const& tallies_;
};

void write_totals(io::ResultFile& file, Problem const& problem, Results const& results) {
  EnergyBalance const energy = results.balance();
  file.write("/tallies/energy/source", energy.source, "MeV");
  file.write("/tallies/energy/deposited", energy.deposited, "MeV");
  file.write("/tallies/energy/escaped", energy.escaped, "MeV");
  file.write("/tallies/energy/killed", energy.killed, "MeV");
  file.write("/tallies/energy/deposited_error",
             results.tallies.per_primary(results.tallies.deposits()).error * problem.primaries,
             "MeV");

  auto const count = [&](std::uint32_t index) {
    return static_cast<std::uint64_t>(results.tallies.total({index}));
  };
  file.write("/counters/primaries", results.counters.primaries, "1");
  file.write("/counters/tracks", results.counters.tracks, "1");
  file.write("/counters/steps", results.counters.steps, "1");
  file.write("/counters/looping_tracks", count(TallyLayout::looping_tracks), "1");
  file.write("/counters/stuck_tracks", count(TallyLayout::stuck_tracks), "1");
}

}  // namespace

void write_results(io::ResultFile& file, Problem const& problem, Results const& results) {
  std::vector<Group> volumes;
  std::vector<Group> materials;
  std::vector<std::string> volume_materials;
  for (Material const& material : problem.detector.materials)
    materials.push_back({material.name, {}});
  for (Volume const& volume : problem.detector.volumes) {
    std::uint32_t const index = volumes.size();
    Group& material = materials[volume.material.value()];
    volumes.push_back({volume.name, {index}});
    material.volumes.push_back(index);
    volume_materials.push_back(material.name);
  }

  Writer writer(file, results.tallies);
  TallyLayout const& layout = results.tallies.layout();
  writer.write_groups("/tallies/volumes", volumes);
  file.write("/tallies/volumes/material", volume_materials);
  writer.write_groups("/tallies/materials", materials);
  writer.write_profile("/tallies/depth", layout.scoring.depth, layout.first_depth(), -infinity);
  writer.write_profile("/tallies/radius", layout.scoring.radius, layout.first_radius(), 0);
  writer.write_exit("/tallies/exit_angle");
  write_totals(file, problem, results);
}

}  // namespace fluence::transport
