#include "radiation/diagnostics/recorder.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <numeric>
#include <set>

#include "radiation/diagnostics/ray_tracer.hpp"

namespace fluence::radiation {
namespace {

/// A mesh's names may be no names for groups, and two of them may then become alike.
std::string distinct_name(std::string const& given, std::set<std::string>& taken) {
  std::string name = as_group_name(given);
  while (!taken.insert(name).second) name += '_';
  return name;
}

std::string checkpoint_name(std::size_t series) { return fmt::format("series/{}", series); }

}  // namespace

Recorder::Recorder(parallel::World const& world, Model const& model)
    : world_(world), model_(model), flows_(model) {
  add_boundaries();
  first_region_ = series_.size();
  add_regions();
  add_probes();
  first_detector_ = series_.size();
  add_detectors();
}

void Recorder::add_boundaries() {
  Problem const& problem = model_.problem;
  char const* const units = problem.time ? "GJ" : "GJ/ns";
  std::set<std::string> names;
  for (NamedSet const& set : problem.mesh.boundaries) {
    std::string const group = "/history/boundaries/" + distinct_name(set.name, names);
    for (char const* flow : {"/inflow", "/outflow"}) {
      series_.push_back({group + flow, units});
      if (!problem.output.boundary_spectra) continue;
      series_.push_back({group + flow + "_spectrum", units, {problem.groups()}});
    }
  }
}

/// A material's name takes the place of a region of the mesh that has it too.
void Recorder::add_regions() {
  Problem const& problem = model_.problem;
  std::vector<std::uint32_t> const& mesh_zones = model_.domain.mesh_zones;
  std::map<std::string, Zones> regions;
  for (Material const& material : problem.materials) {
    if (!material.name.empty()) regions.try_emplace(material.name);
  }
  for (std::uint32_t z = 0; z < mesh_zones.size() && !regions.empty(); ++z) {
    std::string const& name = problem.materials[problem.zone_material[mesh_zones[z]]].name;
    if (!name.empty()) regions[name].push_back(z);
  }
  for (NamedSet const& set : problem.mesh.regions) {
    auto const [region, is_new] = regions.try_emplace(set.name);
    for (std::uint32_t const member : set.members) {
      if (is_new && problem.share.owns(member))
        region->second.push_back(model_.domain.place_of(member));
    }
  }
  std::set<std::string> names;
  for (auto& [name, zones] : regions) {
    std::string const group = "/history/regions/" + distinct_name(name, names);
    series_.push_back({group + "/material_energy", "GJ"});
    series_.push_back({group + "/radiation_energy", "GJ"});
    regions_.push_back(std::move(zones));
  }
  if (!regions_.empty()) volumes_ = model_.domain.zone_volumes();
}

void Recorder::add_probes() {
  Share const& share = model_.problem.share;
  for (Probe const& probe : model_.problem.probes) {
    std::string const group = "/history/probes/" + probe.name;
    series_.push_back({group + "/temperature", "keV"});
    series_.push_back({group + "/radiation_energy", "GJ/cm^3"});
    series_.push_back({group + "/radiation_temperature", "keV"});
    Zones& zone = probes_.emplace_back();
    if (share.owns_number(probe.zone)) zone = {model_.domain.place_of(share.place_of(probe.zone))};
  }
}

void Recorder::add_detectors() {
  for (Detector const& detector : model_.problem.detectors) {
    std::string const group = "/detectors/" + detector.name;
    series_.push_back({group + "/time", "ns"});
    series_.push_back(
        {group + "/image", "GJ/cm^2/ns/sr", {detector.rows.count, detector.columns.count}});
    series_.push_back({group + "/spectrum", "GJ/ns/sr", {model_.problem.groups()}});
  }
}

void Recorder::add_step(std::size_t row, StepRecord const& step, Stepper const& stepper) {
  std::vector<double> powers = flows_.powers(stepper.conditions().incoming(), stepper.leakage());
  powers.push_back(std::accumulate(stepper.leakage().begin(), stepper.leakage().end(), 0.0));
  world_.sum(powers);

  // The limiter may have taken back some of the outflow.
  double const duration = step.step > 0 ? step.step : 1;
  double const outflow_per_power =
      powers.back() != 0 ? step.outflow_energy / powers.back() : duration;
  auto series = series_.begin();
  for (std::size_t flow = 0; series != series_.begin() + first_region_; ++flow) {
    double const scale = flow % 2 == 0 ? duration : outflow_per_power;
    for (int part = 0; part < (model_.problem.output.boundary_spectra ? 2 : 1); ++part, ++series) {
      std::size_t const width = series->width();
      series->values.resize((row + 1) * width);
      for (std::size_t g = 0; g < flows_.width(); ++g) {
        series->values[row * width + g % width] += scale * powers[flow * flows_.width() + g];
      }
    }
  }
}

void Recorder::end_row(std::vector<ZoneMeans> const& zones) {
  std::vector<double> values;
  for (Zones const& region : regions_) {
    Energies sum;
    for (std::uint32_t const z : region) {
      sum.material_energy += volumes_[z] * zones[z].material_energy;
      sum.radiation_energy += volumes_[z] * zones[z].radiation_energy;
    }
    values.insert(values.end(), {sum.material_energy, sum.radiation_energy});
  }
  for (Zones const& probe : probes_) {
    ZoneMeans const zone = probe.empty() ? ZoneMeans{} : zones[probe[0]];
    values.insert(values.end(), {zone.temperature, zone.radiation_energy,
                                 radiation_temperature(zone.radiation_energy)});
  }
  if (values.empty()) return;
  world_.sum(values);
  for (std::size_t i = 0; i < values.size(); ++i)
    series_[first_region_ + i].values.push_back(values[i]);
}

void Recorder::add_views(double time, Stepper& stepper) {
  if (model_.problem.detectors.empty()) return;
  std::vector<double> const& times = series_[first_detector_].values;
  if (!times.empty() && times.back() == time) return;
  Emitters const emitters = find_emitters(model_, stepper, time);
  auto series = series_.begin() + first_detector_;
  for (Detector const& detector : model_.problem.detectors) {
    DetectorView const view = trace_rays(detector, emitters, model_, world_);
    for (std::vector<double> const& values : {std::vector{time}, view.image, view.spectrum}) {
      series->values.insert(series->values.end(), values.begin(), values.end());
      ++series;
    }
  }
}

void Recorder::save(io::CheckpointWriter& checkpoint) const {
  for (std::size_t i = 0; i < series_.size(); ++i)
    checkpoint.write(checkpoint_name(i), series_[i].values);
}

void Recorder::restore(io::CheckpointReader const& checkpoint, std::size_t ended_rows,
                       std::size_t begun_rows) {
  for (std::size_t i = 0; i < series_.size(); ++i) {
    series_[i].values = checkpoint.has(checkpoint_name(i))
                            ? checkpoint.read<double>(checkpoint_name(i))
                            : std::vector<double>(i < first_region_ ? begun_rows : ended_rows, NAN);
  }
}

}  // namespace fluence::radiation
