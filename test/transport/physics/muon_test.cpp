#include <set>

#include "support/files.hpp"
#include "transport/physics/fixture.hpp"
#include "transport/physics/muon_scattering.hpp"

namespace fluence::test {
namespace {

constexpr PhysicsOptions with_muons{.muons = true};

Material tabulated_material(std::string const& name) {
  if (name != "standard_rock") return nist_material(name).value();
  return make_material({name, 2.65, {{11, 22, 1}}, MatterState::solid, 293.15, 101325, 136.4e-6});
}

/// PUMAS's tables lack the shell correction, which takes 2.4% off the loss in lead at 10 MeV. Those
/// of Groom have it, as Fluence does.
std::set<std::string> const without_shells{"G4_Pb loss 10",  "G4_Pb loss 20",  "G4_Pb range 10",
                                           "G4_Pb range 20", "G4_Pb range 50", "G4_Cu range 10"};

/// What the nuclear loss takes off the range between two rows, with both losses as powers of
/// energy.
double range_lost_to_nuclei(Row const& low, Row const& high) {
  auto const between = [&](char const* column, double part) {
    return std::pow(low.number(column), 1 - part) * std::pow(high.number(column), part);
  };
  double const span = std::log(high.number("energy_MeV") / low.number("energy_MeV"));
  auto const integrand = [&](double part) {
    double const total = between("total_MeV_cm2_g", part);
    return span * between("energy_MeV", part) *
           (1 / (total - between("photonuclear_MeV_cm2_g", part)) - 1 / total);
  };
  return integral(integrand, 0, 1, 20);
}

/// The transfers of a process follow `intensity`, its cross section for a unit of their logarithm.
template <class Which>
void check_transfers(Sample& target, double energy, Function const& intensity, double least,
                     double greatest) {
  CAPTURE(Which::name, energy);
  auto const sample = [&] {
    Outcome const outcome = target.hit<Which>(Species::negative_muon, energy);
    return std::log(energy - outcome.particles[0].energy);
  };
  CHECK(chi_square_sigmas(
            sample, [&](double x) { return intensity(std::exp(x)); },
            linear_edges(std::log(least) - 1e-6, std::log(greatest), 12), 10000) < most_sigmas);
}

template <class Which>
void check_muon_conservation(Sample& target, Species species, double energy) {
  Outcome const outcome = target.hit<Which>(species, energy);
  CAPTURE(target.material.name, Which::name, energy);
  REQUIRE(outcome.particles.size() <= Which::most_products + (Which::absorbs ? 0 : 1));
  REQUIRE(min(outcome.deposited, outcome.untracked) >= 0);
  double total = outcome.deposited + outcome.untracked;
  for (Particle const& particle : outcome.particles) {
    REQUIRE(particle.energy >= 0);
    REQUIRE_THAT(norm(particle.direction), WithinAbs(1, 1e-9));
    total += particle.available_energy();
  }
  REQUIRE_THAT(total, WithinRel(Particle{beam, energy, species}.available_energy(), 1e-13));
}

}  // namespace

TEST_CASE("Muons' stopping powers and ranges agree with the tables of Groom and of PUMAS") {
  auto const [source, name] = GENERATE(table<std::string, std::string>({{"groom", "G4_WATER"},
                                                                        {"groom", "G4_Al"},
                                                                        {"groom", "standard_rock"},
                                                                        {"pumas", "G4_Fe"},
                                                                        {"pumas", "G4_Cu"},
                                                                        {"pumas", "G4_Pb"}}));
  std::vector<Row> rows =
      read_csv(source_path("validation/reference/measured/" + source + "-muon-stopping-power.csv"));
  std::erase_if(rows, [name = name](Row const& row) { return row.text("material") != name; });
  REQUIRE(rows.size() >= 16);

  // With cuts above all energies, every loss is continuous, as it is in the tables.
  Material const material = tabulated_material(name);
  Physics physics(with_muons);
  physics.add_medium(material, {2 * highest_energy, 2 * highest_energy});
  ChargedTable const ours =
      physics.view().charged_table(physics.view().media[0], Species::positive_muon);

  // Groom's ranges leave out the last MeV.
  double const left_out = source == "groom" ? ours.slowing(1).range * material.density : 0;
  double lost_to_nuclei = 0;
  for (std::size_t i = 0; i < rows.size(); ++i) {
    Row const& row = rows[i];
    if (i > 0) lost_to_nuclei += range_lost_to_nuclei(rows[i - 1], row);
    double const energy = row.number("energy_MeV");
    Slowing const slowing = ours.slowing(energy);
    double const loss = row.number("total_MeV_cm2_g") - row.number("photonuclear_MeV_cm2_g");
    double const range = row.number("csda_range_g_cm2") + lost_to_nuclei + left_out;
    auto const check = [&](char const* quantity, double ratio) {
      std::string const point = row.text("material") + quantity + row.text("energy_MeV");
      INFO(point);
      if (!without_shells.contains(point)) CHECK_THAT(ratio, WithinAbs(1, 0.01));
    };
    check(" loss ", 1 / (slowing.inverse_loss * material.density * loss));
    check(" range ", slowing.range * material.density / range);
  }
}

TEST_CASE("What muons lose above the cuts and below them adds up to the whole loss") {
  Sample cut("G4_PbWO4", 1 * units::cm, with_muons);
  Physics uncut(with_muons);
  uncut.add_medium(cut.material, {2 * highest_energy, 2 * highest_energy});
  Particle const muon{beam, 1 * units::tev, Species::negative_muon};
  auto const loss_in = [&](PhysicsView const& physics) {
    return 1 /
           physics.charged_table(physics.media[0], muon.species).slowing(muon.energy).inverse_loss;
  };

  MuonCrossSections const sigma = cut.physics.muon_cross_sections(cut.medium, muon);
  double loss = loss_in(cut.physics);
  double variance = 0;
  auto const add = [&]<class Which>(Which) {
    Moments const transfer = moments_of(
        [&] { return muon.energy - cut.hit<Which>(muon.species, muon.energy).particles[0].energy; },
        40000);
    loss += sigma.of<Which>() * transfer.mean;
    variance += square(sigma.of<Which>() * transfer.error);
  };
  add(MuonIonisation{});
  add(MuonBremsstrahlung{});
  add(MuonPairProduction{});
  CHECK_THAT(loss, WithinAbs(loss_in(uncut.view()), most_sigmas * std::sqrt(variance)));
  CHECK(std::sqrt(variance) < 0.03 * loss);
}

TEST_CASE("Muons' transfers follow their cross sections, in a compound") {
  Sample target("G4_PbWO4", 0.7 * units::mm, with_muons);
  Span<Radiator const> const elements = target.medium.radiators.of(target.physics.radiators);
  for (double const energy : {2 * units::gev, 3 * units::tev}) {
    MuonCollisions const collisions(energy);
    check_transfers<MuonIonisation>(
        target, energy, [&](double transfer) { return collisions(transfer) / transfer; },
        target.medium.electron_cut, collisions.greatest_transfer());

    auto const photons = [&](double k) {
      double sum = 0;
      for (Radiator const& element : elements) {
        double const size = target.physics.tables_of<MuonBremsstrahlung>()(element)[0];
        sum += element.density * MuonBremsstrahlung::intensity(element.atom, size, energy, k);
      }
      return sum;
    };
    check_transfers<MuonBremsstrahlung>(target, energy, photons, target.medium.photon_cut, energy);

    auto const pairs = [&](double transfer) {
      double sum = 0;
      for (Radiator const& element : elements) {
        if (transfer >= MuonPairSpectrum::greatest_transfer(element.atom, energy)) continue;
        MuonPairSpectrum const spectrum(element.atom, energy, transfer);
        sum += element.density * integral(spectrum, 0, spectrum.widest(), 16);
      }
      return sum;
    };
    check_transfers<MuonPairProduction>(target, energy, pairs, 4 * electron_mass, energy);
  }
}

TEST_CASE("Muons' processes conserve energy, from rest to 100 TeV") {
  for (char const* name : {"G4_Galactic", "G4_WATER", "G4_U"}) {
    Sample target(name, 0.7 * units::mm, with_muons);
    Rng rng({});
    for (int i = 0; i < 200; ++i) {
      auto const above = [&](double least) {
        return least * std::pow(highest_energy / least, i < 2 ? i : rng.uniform());
      };
      Species const species = i % 2 == 0 ? Species::negative_muon : Species::positive_muon;
      check_muon_conservation<MuonIonisation>(target, species, above(lowest_energy));
      check_muon_conservation<MuonBremsstrahlung>(target, species, above(100 * units::mev));
      check_muon_conservation<MuonPairProduction>(target, species, above(1 * units::gev));
      check_muon_conservation<MuonDecay>(target, species, i < 4 ? 0 : above(lowest_energy));
      check_muon_conservation<MuonCapture>(target, Species::negative_muon, 0);
    }
  }
}

TEST_CASE("A muon's electron has Michel's spectrum at rest, and 35% of the energy in flight") {
  Sample target("G4_Galactic", 0.7 * units::mm, with_muons);
  auto const total_energy = [&](double energy) {
    return target.hit<MuonDecay>(Species::positive_muon, energy).particles.at(0).energy +
           electron_mass;
  };
  CHECK(chi_square_sigmas([&] { return total_energy(0) / 52.8305; },
                          [](double x) { return x * x * (3 - 2 * x); }, linear_edges(0, 1, 20),
                          50000) < most_sigmas);
  Moments const share = moments_of([&] { return total_energy(1e4) / (1e4 + 105.66); }, 50000);
  CHECK_THAT(share.mean, WithinAbs(0.35, most_sigmas * share.error));
}

TEST_CASE("Stopped negative muons live as long as is measured, and are captured as often") {
  // Lifetimes in ns, from Suzuki, Measday and Roalsvig. Water's is that of oxygen.
  auto const [name, lifetime, captured] =
      GENERATE(table<std::string, double, double>({{"G4_WATER", 1795.4, 0.184},
                                                   {"G4_Al", 864, 0.609},
                                                   {"G4_Fe", 206, 0.909},
                                                   {"G4_Pb", 74.8, 0.971}}));
  Sample target(name, 0.7 * units::mm, with_muons);
  auto const stop = [&] { return target.hit<MuonCapture>(Species::negative_muon, 0); };
  Moments const time = moments_of([&] { return stop().waited; }, 40000);
  CHECK_THAT(time.mean, WithinAbs(lifetime, most_sigmas * time.error + 0.01 * lifetime));
  Moments const share =
      moments_of([&] { return stop().particles.back().species == Species::photon; }, 40000);
  CHECK_THAT(share.mean, WithinAbs(captured, most_sigmas * share.error + 0.003));
}

TEST_CASE("A muon's scattering has Highland's width, whatever the steps that it is cut into") {
  Sample const target("G4_Fe", 0.7 * units::mm, with_muons);
  constexpr double energy = 10 * units::gev;
  double const depth = GENERATE(0.01, 10.0);  // in radiation lengths
  int const steps = GENERATE(1, 10);
  MuonScattering const scattering(target.physics, target.medium, energy);
  double const width =
      13.6 / (energy + muon_mass) * std::sqrt(depth) * (1 + 0.038 * std::log(depth));

  // The median of a Gaussian's polar angle is 1.177 times its width.
  Rng rng({});
  std::vector<double> angles(10000);
  for (double& angle : angles) {
    Vec3 sum;
    for (int i = 0; i < steps; ++i) {
      sum = sum + scattering.sample(depth * target.material.radiation_length / steps, rng).angle;
    }
    angle = norm(sum);
  }
  std::ranges::sort(angles);
  CAPTURE(depth, steps);
  CHECK_THAT(angles[angles.size() / 2], WithinRel(1.177 * width, 0.11));  // the formula's accuracy
}

}  // namespace fluence::test
