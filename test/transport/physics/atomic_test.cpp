// The precise list's models of atoms.

#include <algorithm>

#include "support/files.hpp"
#include "transport/physics/fixture.hpp"

namespace fluence::test {
namespace {

using units::kev;

/// By default, with the lowest cuts.
struct PreciseSample : Sample {
  explicit PreciseSample(std::string const& name, double range_cut = 1 * units::nm)
      : Sample(name, range_cut, {PhysicsList::precise, true}) {}

  Span<Shell const> shells() const { return physics.atoms.of(physics.radiators[0]); }
};

double count_in(Outcome const& outcome, Species species, double low, double high) {
  return std::ranges::count_if(outcome.particles, [&](Particle const& particle) {
    return particle.species == species && particle.energy > low && particle.energy < high;
  });
}

/// Whether a mean is a value, but for statistics and a relative `error` of that value.
bool agrees(Moments const& sampled, double value, double error = 0) {
  UNSCOPED_INFO(sampled.mean << " +- " << sampled.error << ", against " << value);
  return std::fabs(sampled.mean - value) <= most_sigmas * sampled.error + error * value;
}

/// Tries a model from 1 keV to 100 TeV, and mostly where shells matter.
template <class Which>
void check_balance(Sample& target, Species species) {
  Rng rng({});
  for (int i = 0; i < 600; ++i) {
    double const top = i < 200 ? highest_energy : 0.5;
    double const energy = lowest_energy * std::pow(top / lowest_energy, i < 2 ? i : rng.uniform());
    Outcome const outcome = target.hit<Which>(species, energy);
    double total = outcome.deposited;
    bool is_sound = outcome.deposited >= 0 &&
                    outcome.particles.size() <= Which::most_products + (Which::absorbs ? 0 : 1);
    for (Particle const& particle : outcome.particles) {
      is_sound &= particle.energy >= 0 && std::fabs(norm(particle.direction) - 1) < 1e-12;
      total += particle.energy;
    }
    CAPTURE(target.material.name, Which::name, species, energy);
    REQUIRE(is_sound);
    REQUIRE_THAT(total, WithinRel(energy, 1e-14));
  }
}

}  // namespace

TEST_CASE("Every element's shells hold its electrons, and their transitions are possible") {
  for (int z = 1; z <= max_atomic_number; ++z) {
    std::vector<AtomicShell> const& shells = atomic_shells(z);
    double electrons = 0;
    for (std::size_t i = 0; i < shells.size(); ++i) {
      CAPTURE(z, i);
      electrons += shells[i].electrons;
      REQUIRE(std::ranges::is_sorted(shells[i].momenta, std::greater{}));
      REQUIRE(shells[i].momenta.front() < 1);
      REQUIRE((shells[i].transitions.empty() || shells[i].impact.scale > 0));
      double probability = 0;
      for (Transition const& transition : shells[i].transitions) {
        probability += transition.probability;
        double energy = transition.energy;
        for (std::uint8_t const left : transition.vacancies) {
          REQUIRE((left > i && left <= outer_shell));
          if (left != outer_shell) energy += shells.at(left).binding;
        }
        REQUIRE(energy < shells[i].binding * (1 + 1e-5));
      }
      REQUIRE(probability < 1 + 1e-4);
    }
    CHECK_THAT(electrons, WithinRel(z, 1e-5));
  }
}

TEST_CASE("The precise models conserve energy") {
  PreciseSample target(GENERATE("G4_H", "G4_WATER", "G4_Si", "G4_Cu", "G4_SODIUM_IODIDE", "G4_Eu",
                                "G4_PbWO4", "G4_Cf"));
  check_balance<ShellPhotoelectric>(target, Species::photon);
  check_balance<BoundCompton>(target, Species::photon);
  for (Species const species : {Species::electron, Species::positron}) {
    check_balance<ImpactIonisation>(target, species);
    check_balance<KochMotzBremsstrahlung>(target, species);
  }
}

TEST_CASE("A K vacancy gives the compiled yield and lines, or else an Auger electron") {
  auto const [name, edge, yield, alpha1, alpha1_share] =
      GENERATE(table<char const*, double, double, double, double>(
          {{"G4_Cu", 8.9789 * kev, 0.4538, 8.0478 * kev, 0.5828},
           {"G4_I", 33.1694 * kev, 0.8819, 28.6123 * kev, 0.5287},
           {"G4_W", 69.525 * kev, 0.9538, 59.3182 * kev, 0.5024}}));
  PreciseSample const element(name);
  Rng rng({});
  auto const mean_count = [&](Species species, double low, double high) {
    return moments_of([&] {
      Outcome outcome;
      relax({element.physics, element.medium, {}, &element.physics.radiators[0]}, 0, rng, outcome);
      return count_in(outcome, species, low, high);
    });
  };
  CHECK(agrees(mean_count(Species::photon, edge / 2, edge), yield));
  CHECK(agrees(mean_count(Species::electron, edge / 2, edge), 1 - yield));
  CHECK(
      agrees(mean_count(Species::photon, 0.9999 * alpha1, 1.0001 * alpha1), yield * alpha1_share));
}

TEST_CASE("Absorption in lead gives the K and L X-rays of xraylib's own cascades") {
  // CS_FluorShell_Kissel_Cascade over CS_Photo_Total. That leaves out the 3% of Auger transitions
  // for which it has no rates.
  auto const [energy, k, l] = GENERATE(table<double, double, double>(
      {{100 * kev, 0.7653, 0.3070}, {20 * kev, 0, 0.2895}, {14 * kev, 0, 0.2163}}));
  PreciseSample lead("G4_Pb");
  auto const mean_count = [&, e = energy](double low, double high) {
    return moments_of([&] {
      return count_in(lead.hit<ShellPhotoelectric>(Species::photon, e), Species::photon, low, high);
    });
  };
  CHECK(agrees(mean_count(70 * kev, 89 * kev), k));
  CHECK(agrees(mean_count(9 * kev, 16 * kev), l, 0.02));
}

TEST_CASE("Relaxation emits nothing below the cuts") {
  PreciseSample lead("G4_Pb", 0.1 * units::mm);
  REQUIRE((lead.medium.photon_cut > 16 * kev && lead.medium.photon_cut < 70 * kev));
  REQUIRE(lead.medium.electron_cut > 88 * kev);
  auto const relaxation_products = [&] {
    return lead.hit<ShellPhotoelectric>(Species::photon, 100 * kev).particles.size() - 1.0;
  };
  CHECK(agrees(moments_of(relaxation_products), 0.7653));  // only the K X-rays
}

TEST_CASE("The bound Compton cross section agrees with XCOM") {
  // XCOM adds small radiative and double Compton corrections.
  int rows = 0;
  for (Row const& row : read_csv(source_path("validation/reference/nist/xcom-attenuation.csv"))) {
    Material const material = nist_material(row.text("material")).value();
    double const energy = row.number("energy_MeV");
    double per_cm = 0;
    for (Constituent const& part : material.constituents) {
      per_cm += material.atom_density(part) * BoundCompton::cross_section(material, part, energy);
    }
    CAPTURE(material.name, energy);
    CHECK_THAT(per_cm / material.density, WithinRel(row.number("incoherent_cm2_g"), 0.01));
    ++rows;
  }
  CHECK(rows > 100);
}

TEST_CASE("Bound Compton angles follow Klein and Nishina's with the incoherent function") {
  PreciseSample target(GENERATE("G4_C", "G4_Pb"));
  int const z = target.material.constituents[0].z;
  for (double const energy : {0.001, 0.03, 2.0}) {
    auto const density = [&](double v) {
      double const kept = 1 / (1 + v * energy / electron_mass);
      double const transfer = energy * std::sqrt(1 + square(kept) - 2 * kept * (1 - v));
      return square(kept) * (kept + 1 / kept - v * (2 - v)) * incoherent_function(z, transfer);
    };
    auto const sample = [&] {
      return versine_of(target.hit<BoundCompton>(Species::photon, energy).particles.front());
    };
    std::vector<double> edges = log_edges(1e-4, 2, 50);
    edges.front() = 0;
    CAPTURE(z, energy);
    CHECK(chi_square_sigmas(sample, density, edges, 50000) < most_sigmas);
  }
}

TEST_CASE("The Doppler broadening in copper is that of Biggs's whole-atom profile") {
  // The integral of the profile up to some momenta, in atomic units. The table of quantiles is
  // linear between its points, which costs up to 1%.
  auto const [limit, share] =
      GENERATE(table<double, double>({{0.5, 0.1782}, {2, 0.5407}, {5, 0.8075}, {10, 0.9271}}));
  PreciseSample const copper("G4_Cu");
  constexpr double energy = 0.662;
  constexpr double versine = 1.5;
  Rng rng({});
  auto const is_within = [&, most = limit * fine_structure] {
    double const scattered = sample_doppler(copper.shells(), energy, versine, rng).energy;
    double const transfer =
        std::sqrt(square(energy - scattered) + 2 * energy * scattered * versine);
    double const momentum =
        (energy * scattered * versine / electron_mass - (energy - scattered)) / transfer;
    return std::fabs(momentum) < most ? 1.0 : 0.0;
  };
  CHECK(agrees(moments_of(is_within), share, 0.01));
}

TEST_CASE("Inner shells are ionised as in Bote and Salvat's own program") {
  // From NIST's checks of its listing, whose coefficients have three digits. The program has its
  // own binding energies.
  auto const [z, index, binding, energy, expected] = GENERATE(
      table<int, int, double, double, double>({{12, 3, 56.2345e-6, 1.29569e-2, 1.24124e-18},
                                               {23, 1, 623.769e-6, 290.068, 5.64142e-21},
                                               {67, 0, 55707e-6, 0.163117, 1.36404e-23},
                                               {78, 8, 2128.65e-6, 2.98538e-3, 2.02808e-20}}));
  Shell shell;
  shell.binding = binding;
  shell.impact = atomic_shells(z).at(index).impact;
  CHECK_THAT(shell_ionisation_cross_section(shell, energy, 0), WithinRel(expected, 0.01));
}

TEST_CASE("Electrons of 100 keV give tungsten's K and L X-rays, and lose no more for it") {
  constexpr double energy = 100 * kev;
  PreciseSample tungsten("G4_W", 10 * units::um);
  tungsten.medium.photon_cut = 1 * kev;
  SlowingProblem const problem{tungsten.physics, tungsten.medium, tungsten.material,
                               Species::electron};
  Rates const plain = ElectronIonisation::rates(problem)(energy);
  Rates const rates = ImpactIonisation::rates(problem)(energy);
  auto const per_cm = [&](auto score) {
    return moments_of([&] {
      return rates.cross_section * score(tungsten.hit<ImpactIonisation>(Species::electron, energy));
    });
  };
  auto const vacancies = [&](std::uint32_t shell) {
    return tungsten.physics.radiators[0].density *
           shell_ionisation_cross_section(tungsten.shells()[shell], energy, 0);
  };
  auto const photons = [&](double low, double high) {
    return per_cm([&](Outcome const& o) { return count_in(o, Species::photon, low, high); });
  };
  CHECK(agrees(photons(57 * kev, 70 * kev), 0.9538 * vacancies(0)));
  // Krause's yields and Coster-Kronig probabilities. K vacancies add under 1%.
  double const l2 = vacancies(2) + 0.109 * vacancies(1);
  double const l3 = vacancies(3) + 0.36 * vacancies(1) + 0.137 * l2;
  CHECK(agrees(photons(7 * kev, 13 * kev), 0.13 * vacancies(1) + 0.295 * l2 + 0.255 * l3, 0.01));

  auto const radiated = [](Outcome const& outcome) {
    Particle const& last = outcome.particles.back();
    return last.species == Species::photon ? last.energy : 0;
  };
  auto const delta_rays = [](Outcome const& outcome) {
    return count_in(outcome, Species::electron, 0, infinity) - 1;
  };
  CHECK(agrees(per_cm(radiated), plain.loss - rates.loss));
  CHECK(agrees(per_cm(delta_rays), plain.cross_section));
}

TEST_CASE("Bremsstrahlung angles follow Koch and Motz's formula 2BS") {
  double const energy = GENERATE(0.03, 15.0, 1e4);
  double const share = GENERATE(0.01, 0.5, 0.999);
  double const before = 1 + energy / electron_mass;
  double const after = before - share * energy / electron_mass;
  double const beta = std::sqrt(1 - 1 / square(before));
  double const scale = beta * (1 + beta) * square(before);
  static PreciseSample const lead("G4_Pb");
  double const screening = koch_motz_screening(lead.physics.radiators);
  auto const density = [&](double y) {
    double const d = square(1 + y);
    double const inverse_m =
        square((before - after) / (2 * before * after)) + square(std::cbrt(82) / 111) / d;
    return 16 * y * after / (d * d * before) - square(before + after) / (d * square(before)) -
           ((square(before) + square(after)) / (d * square(before)) -
            4 * y * after / (d * d * before)) *
               std::log(inverse_m);
  };
  Rng rng({});
  auto const sample = [&] {
    return scale * sample_koch_motz_versine(energy, share * energy, screening, rng);
  };
  std::vector<double> edges = log_edges(1e-2, 2 * scale, 60);
  edges.front() = 0;
  CAPTURE(energy, share);
  CHECK(chi_square_sigmas(sample, density, edges, 50000) < most_sigmas);
}

}  // namespace fluence::test
