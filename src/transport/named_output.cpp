#include "transport/named_output.hpp"

#include <array>

#include "transport/tally/cells.hpp"
#include "transport/tally/cubic_volume.hpp"
#include "transport/tally/logical_volumes.hpp"

namespace fluence::transport {
namespace {

/// By Score.
constexpr std::array energy_names{"energy_deposit", "visible_energy"};

constexpr std::array<char const*, species_count> species_names{"electrons", "positrons", "photons",
                                                               "negative_muons", "positive_muons"};

void keep_marked(std::vector<double>& values, std::vector<bool> const& kept) {
  std::size_t size = 0;
  for (std::size_t i = 0; i < kept.size(); ++i) {
    if (kept[i]) values[size++] = values[i];
  }
  values.resize(size);
}

/// Each volume has equally many consecutive `lengths`. One that its daughters fill has no fluence.
Estimates per_volume(Estimates lengths, std::vector<double> const& volumes) {
  std::size_t const each = lengths.means.size() / volumes.size();
  for (std::size_t i = 0; i < lengths.means.size(); ++i) {
    double const inverse = volumes[i / each] > 0 ? 1 / volumes[i / each] : 0;
    lengths.means[i] *= inverse;
    lengths.errors[i] *= inverse;
  }
  return lengths;
}

struct NamedWriter {
  io::ResultFile& file;
  Tallies const& tallies;
  EdgeTable edge_table;

  void write_batches(std::string const& path, Block const& block) const {
    file.write(path + "batches", std::uint64_t{block.batches}, "1");
  }

  void write_cells(DepositRequest const& request, Block const& block,
                   Detector const& detector) const {
    std::string const path = "/tallies/cells/" + request.name.text + "/";
    std::vector<bool> kept(block.bins, true);
    for (std::uint32_t score = 0; score < block.scores; ++score) {
      Estimates energies = tallies.per_primary(block, score);
      if (request.omit_empty && score == deposit_score) {
        for (std::uint32_t i = 0; i < block.bins; ++i) kept[i] = energies.means[i] != 0;
      }
      keep_marked(energies.means, kept);
      keep_marked(energies.errors, kept);
      write_estimates(file, path + energy_names.at(score), energies, {energies.means.size()},
                      "MeV");
    }
    write_cell_labels(file, path, Cells(detector, request.volumes), kept);
    write_batches(path, block);
  }

  void write_events(DepositRequest const& request, Block const& block) const {
    std::string const path = "/tallies/events/" + request.name.text + "/";
    for (std::uint32_t score = 0; score < block.scores; ++score) {
      std::vector<double> const energies = tallies.totals(block, score);
      file.write(path + energy_names.at(score), energies, "MeV");
      auto const [mean, rms, resolution] = spread_of(energies, tallies.trials().weights);
      std::string const stem = score == visible_score ? path + "visible_" : path;
      write_estimate(file, stem + "mean", mean, "MeV");
      write_estimate(file, stem + "rms", rms, "MeV");
      write_estimate(file, stem + "resolution", resolution, "1");
    }
  }

  void write_mesh(MeshRequest const& request, Block const& block,
                  std::vector<double> const& masses) const {
    constexpr double gray = 1 / 1.602176634e-10;  // in MeV/g
    constexpr double vacuum = 1e-10;              // g/cm^3; the sums do not resolve a dose in less
    std::string const path = "/tallies/meshes/" + request.name.text + "/";
    Mesh const& mesh = request.mesh;
    std::vector<std::size_t> const shape{mesh.axes[0].bins, mesh.axes[1].bins, mesh.axes[2].bins};
    write_edges(path + (mesh.cylindrical ? "r_edges" : "x_edges"), mesh.axes[0], false);
    write_edges(path + (mesh.cylindrical ? "phi_edges" : "y_edges"), mesh.axes[1],
                mesh.cylindrical);
    write_edges(path + "z_edges", mesh.axes[2], false);
    Estimates estimates = tallies.per_primary(block, deposit_score);
    write_estimates(file, path + "energy_deposit", estimates, shape, "MeV");
    file.write_array(path + "mass", masses, shape, "g");
    for (std::uint32_t i = 0; i < block.bins; ++i) {
      double const per_mev =
          masses[i] < vacuum * mesh.volume_of(i, edge_table) ? 0 : 1 / (masses[i] * gray);
      estimates.means[i] *= per_mev;
      estimates.errors[i] *= per_mev;
    }
    write_estimates(file, path + "dose", estimates, shape, "Gy");
    write_batches(path, block);
  }

  void write_edges(std::string const& path, MeshAxis const& axis, bool angular) const {
    std::vector<double> edges;
    for (int i = 0; i <= axis.count(); ++i) {
      edges.push_back(axis.edge(i, edge_table) / (angular ? units::degree : units::cm));
    }
    file.write(path, edges, angular ? "deg" : "cm");
  }

  void write_spectrum(SpectrumRequest const& request, Block const& block) const {
    std::string const path = "/tallies/spectra/" + request.name.text + "/";
    file.write(path + "edges", request.edges, "MeV");
    for (std::uint32_t i = 0; i < tallies.layout().species(); ++i) {
      write_estimates(file, path + species_names.at(i), tallies.per_primary(block, i), {block.bins},
                      "1");
    }
    write_batches(path, block);
  }

  void write_fluence(FluenceRequest const& request, FluenceTally const& tally,
                     Problem const& problem) const {
    std::string const path = "/tallies/fluences/" + request.name.text + "/";
    std::vector<double> volumes;
    std::vector<std::size_t> shape;
    if (request.mesh) {
      MeshRequest const& owner = problem.tallies.meshes[*request.mesh];
      file.write(path + "mesh", owner.name.text);
      for (MeshAxis const& axis : owner.mesh.axes) shape.push_back(axis.bins);
      volumes.resize(tally.block.bins / tally.energy_bins);
      for (std::uint32_t i = 0; i < volumes.size(); ++i) {
        volumes[i] = owner.mesh.volume_of(i, edge_table);
      }
    } else {
      std::vector<std::string> names;
      auto const rows = LogicalVolumes(problem.detector).among(request.volumes);
      names.reserve(rows.size());
      for (auto const& entries : rows) names.push_back(problem.detector.volumes[entries[0]].name);
      file.write(path + "name", names);
      volumes = cubic_volumes(problem.detector, rows);
      shape = {volumes.size()};
    }
    file.write_array(path + "volume", volumes, shape, "cm^3");
    file.write(path + "edges", request.edges, "MeV");

    std::vector<std::size_t> by_energy = shape;
    by_energy.push_back(tally.energy_bins);
    for (std::uint32_t i = 0; i < tallies.layout().species(); ++i) {
      std::string const name = path + species_names.at(i);
      write_estimates(file, name, per_volume(tallies.per_primary(tally.block, i), volumes),
                      by_energy, "1/cm^2");
      write_estimates(file, name + "_total",
                      per_volume(tallies.per_primary(tally.block, i, tally.energy_bins), volumes),
                      shape, "1/cm^2");
    }
    write_batches(path, tally.block);
  }

  void write_times(TimeRequest const& request, Block const& block) const {
    std::string const path = "/tallies/times/" + request.name.text + "/";
    file.write(path + "edges", request.edges, "ns");
    for (std::uint32_t score = 0; score < block.scores; ++score) {
      write_estimates(file, path + energy_names.at(score), tallies.per_primary(block, score),
                      {block.bins}, "MeV");
    }
    write_batches(path, block);
  }
};

}  // namespace

void write_estimate(io::ResultFile& file, std::string const& path, Estimate estimate,
                    char const* units) {
  file.write(path, estimate.mean, units);
  file.write(path + "_error", estimate.error, units);
}

void write_estimates(io::ResultFile& file, std::string const& path, Estimates const& estimates,
                     std::vector<std::size_t> const& shape, char const* units) {
  file.write_array(path, estimates.means, shape, units);
  file.write_array(path + "_error", estimates.errors, shape, units);
}

void write_cell_labels(io::ResultFile& file, std::string const& path, Cells const& cells,
                       std::vector<bool> const& kept) {
  CellLabels const labels = cells.labels(kept);
  std::size_t const count = labels.volumes.size();
  file.write_array(path + "volume", labels.volumes, {count}, "1");
  file.write_array(path + "centre", labels.centres, {count, 3}, "cm");
  file.write_array(path + "copy_numbers", labels.copy_numbers, {count, labels.depth}, "1");
}

void write_named_tallies(io::ResultFile& file, Model const& model, Tallies const& tallies) {
  NamedView const named = model.named_tallies().view();
  TallyRequests const& requests = model.problem().tallies;
  NamedWriter const writer{file, tallies, named.edges};
  for (std::uint32_t i = 0; i < named.cells.size; ++i) {
    writer.write_cells(requests.cells[i], named.cells[i].block, model.problem().detector);
  }
  for (std::uint32_t i = 0; i < named.events.size; ++i) {
    writer.write_events(requests.events[i], named.events[i].block);
  }
  for (std::uint32_t i = 0; i < named.meshes.size; ++i) {
    writer.write_mesh(requests.meshes[i], named.meshes[i].block, model.voxel_masses()[i]);
  }
  for (std::uint32_t i = 0; i < named.spectra.size; ++i) {
    writer.write_spectrum(requests.spectra[i], named.spectra[i].block);
  }
  for (std::uint32_t i = 0; i < named.fluences.size; ++i) {
    writer.write_fluence(requests.fluences[i], named.fluences[i], model.problem());
  }
  for (std::uint32_t i = 0; i < named.times.size; ++i) {
    writer.write_times(requests.times[i], named.times[i].block);
  }
}

}  // namespace fluence::transport
