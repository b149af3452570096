#include <stdexcept>

#include "transport/physics/muon_scattering.hpp"
#include "transport/physics/tabulate.hpp"

namespace fluence::transport {
namespace {

/// As in Geant4, the range at 100 eV is that of a loss which grows as the root of the energy.
double range_at_foot(Material const& material, Species species, double cut) {
  constexpr double start = 100 * units::ev;
  auto const inverse_loss = [&](double e) {
    return 1 / ionisation_loss(material, species, e, cut);
  };
  return 2 * start * inverse_loss(start) + integrate(inverse_loss, start, ChargedGrid::edge(0), 1);
}

void fill_ranges(std::vector<ChargedRow>& rows, double range) {
  rows[0].slowing.range = range;
  for (std::uint32_t i = 1; i < rows.size(); ++i) {
    range += 0.5 * (rows[i - 1].slowing.inverse_loss + rows[i].slowing.inverse_loss) /
             ChargedGrid::inverse_width(i - 1);
    rows[i].slowing.range = range;
  }
}

void fill_majorants(std::vector<ChargedRow>& rows) {
  ChargedTable const table{InPlace{}(rows)};
  for (std::uint32_t i = 0; i < rows.size(); ++i) {
    float const lowest = 0.8F * ChargedGrid::edge(i);
    float majorant = table.cross_sections(lowest).total();
    for (std::uint32_t j = ChargedGrid::bin(lowest) + 1; j <= i; ++j) {
      majorant = max(majorant, rows[j].cross_sections.total());
    }
    rows[i].slowing.majorant = majorant;
  }
}

/// Fills in the loss at each edge of the grid, and returns the cross sections there.
template <class List>
std::vector<CrossSections<List, float>> tabulate_rates(SlowingProblem const& problem,
                                                       PhysicsOptions const& options,
                                                       std::vector<ChargedRow>& rows) {
  std::vector<RateFunction> processes;
  List::for_each([&]<class Type>(Type) {
    bool const acts = contains(Type::acts_on, problem.species) && is_enabled<Type>(options);
    processes.push_back(with_model<Type>(options.list, [&]<class Model>(Model) {
      return acts ? Model::rates(problem) : RateFunction{};
    }));
  });

  std::vector<CrossSections<List, float>> sigmas(rows.size());
  for (std::uint32_t i = 0; i < rows.size(); ++i) {
    double loss = 0;
    for (std::size_t j = 0; j < processes.size(); ++j) {
      Rates const rates = processes[j] ? processes[j](ChargedGrid::edge(i)) : Rates{};
      sigmas[i].values[j] = rates.cross_section;
      loss += rates.loss;
    }
    float const inverse_loss = rows[i].slowing.inverse_loss = 1 / loss;
    if (!(inverse_loss > 0 && inverse_loss < 1e28)) {
      throw std::invalid_argument("it has no stopping power");
    }
  }
  return sigmas;
}

}  // namespace

double transport_mfp(Material const& material, Species species, double energy) {
  double per_cm = 0;
  for (Constituent const& part : material.constituents) {
    per_cm += material.atom_density(part) * transport_cross_section(part.z, species, energy);
  }
  return 1 / per_cm;
}

std::vector<ChargedRow> tabulate_charged(MatterView const& matter, Medium const& medium,
                                         Material const& material, Species species,
                                         PhysicsOptions const& options) {
  std::vector<ChargedRow> rows(ChargedGrid::bins + 1);
  std::vector const sigmas =
      tabulate_rates<ChargedProcesses>({matter, medium, material, species}, options, rows);
  for (std::uint32_t i = 0; i < rows.size(); ++i) {
    rows[i].cross_sections = sigmas[i];
    rows[i].slowing.transport_mfp =
        min(transport_mfp(material, species, ChargedGrid::edge(i)), 1e36);
  }
  fill_ranges(rows, range_at_foot(material, species, medium.electron_cut));
  fill_majorants(rows);
  return rows;
}

MuonRows tabulate_muons(MatterView const& matter, Medium const& medium, Material const& material,
                        Species species, PhysicsOptions const& options) {
  std::vector<ChargedRow> rows(ChargedGrid::bins + 1);
  std::vector const sigmas =
      tabulate_rates<MuonProcesses>({matter, medium, material, species}, options, rows);
  for (std::uint32_t i = 0; i < rows.size(); ++i) {
    rows[i].cross_sections.values[0] = sigmas[i].total();
    rows[i].slowing.transport_mfp =
        min(MuonScattering(matter, medium, ChargedGrid::edge(i)).transport_mfp(), 1e36);
  }
  // Below the grid, the loss goes as the root of the energy.
  fill_ranges(rows, 2.0 * ChargedGrid::edge(0) * rows[0].slowing.inverse_loss);
  fill_majorants(rows);
  return {rows, sigmas};
}

std::vector<std::uint16_t> index_ranges(std::vector<ChargedRow> const& rows) {
  std::vector<std::uint16_t> first_rows{0};
  for (std::uint32_t bin = 1; bin < RangeGrid::bins; ++bin) {
    first_rows.push_back(last_not_above(RangeGrid::edge(bin), ChargedGrid::bins,
                                        [&](std::uint32_t i) { return rows[i].slowing.range; }));
  }
  return first_rows;
}

}  // namespace fluence::transport
