#include "transport/physics/muon_pair_production.hpp"

#include <map>
#include <tuple>

namespace fluence::transport {
namespace {

/// The spectrum may change quickly as the asymmetry nears 1. So integrals and searches go over the
/// logarithm of what it lacks of 1, from this to 0.
double widest_logarithm(MuonPairSpectrum const& spectrum) { return std::log1p(-spectrum.widest()); }

/// For each atom. The double integrals are slow, and most media ask for the same ones.
Rates pair_rates(Atom const& atom, double energy, double cut) {
  thread_local std::map<std::tuple<double, double, double>, Rates> known;
  cut = max(cut, MuonPairSpectrum::least_transfer);
  auto const [entry, is_new] = known.try_emplace({atom.z, energy, cut});
  if (!is_new) return entry->second;

  auto const intensity = [&](double transfer) {
    MuonPairSpectrum const spectrum(atom, energy, transfer);
    auto const integrand = [&](double x) { return std::exp(x) * spectrum(-std::expm1(x)); };
    return integrate(integrand, widest_logarithm(spectrum), 0, 1);
  };
  return entry->second = radiative_rates(intensity, MuonPairSpectrum::least_transfer, cut,
                                         MuonPairSpectrum::greatest_transfer(atom, energy));
}

/// The greatest value on a coarse grid of transfers and asymmetries.
double highest_density(Atom const& atom, double energy) {
  constexpr int transfers = 48;
  constexpr int asymmetries = 8;
  constexpr double least = MuonPairSpectrum::least_transfer;
  double const range = std::log(MuonPairSpectrum::greatest_transfer(atom, energy) / least);
  double highest = 0;
  for (int i = 1; i < transfers; ++i) {
    MuonPairSpectrum const spectrum(atom, energy, least * std::exp(range * i / transfers));
    for (int j = 0; j <= asymmetries; ++j) {
      double const x = widest_logarithm(spectrum) * square(1.0 * j / asymmetries);
      highest = max(highest, spectrum.widest() * spectrum(-std::expm1(x)));
    }
  }
  return highest;
}

}  // namespace

std::vector<double> MuonPairProduction::tabulate_element(int z) {
  constexpr double margin = 1.1;  // for peaks between the points that are searched
  std::vector<double> bounds(Grid::bins);
  for (std::uint32_t bin = 0; bin < Grid::bins; ++bin) {
    bounds[bin] = margin * highest_density(make_atom(z), Grid::edge(bin + 1));
  }
  return bounds;
}

RateFunction MuonPairProduction::rates(SlowingProblem const& problem) {
  return [elements = problem.medium.radiators.of(problem.matter.radiators),
          cut = problem.medium.electron_cut](double energy) {
    Rates sum;
    if (energy <= Grid::edge(0)) return sum;
    for (Radiator const& element : elements) {
      Rates const own = pair_rates(element.atom, energy, cut);
      sum.cross_section += element.density * own.cross_section;
      sum.loss += element.density * own.loss;
    }
    return sum;
  };
}

}  // namespace fluence::transport
