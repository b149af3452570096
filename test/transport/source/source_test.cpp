#include "support/catch.hpp"
#include "support/statistics.hpp"
#include "transport/source/sources_in.hpp"

namespace fluence::test {
namespace {

template <class Measure>
void check_moments(Sources const& sources, Measure measure, double mean, double deviation) {
  Moments const moments = moments_of(sampler(sources, measure), 40000);
  CHECK_THAT(moments.mean, WithinAbs(mean, 4 * moments.error));
  CHECK_THAT(std::sqrt(moments.variance), WithinRel(deviation, 0.015));  // 4 errors of a Gaussian
}

double energy_of(Primary const& primary) { return primary.particle.energy; }

}  // namespace

TEST_CASE("A beam has the widths that it is given") {
  Sources const gaussian = sources_in({}, beam_with(R"(energy = '1 GeV'
energy_spread = '20 MeV'
spot.sigma = '1 3 mm'
divergence = '2 5 mrad')"));
  check_moments(gaussian, energy_of, 1000, 20);
  check_moments(
      gaussian, [](Primary const& p) { return p.position.y; }, 2, 0.1);
  check_moments(
      gaussian, [](Primary const& p) { return p.position.z; }, 3, 0.3);
  check_moments(
      gaussian, [](Primary const& p) { return p.particle.direction.y; }, 0, 0.002);
  check_moments(
      gaussian, [](Primary const& p) { return p.particle.direction.z; }, 0, 0.005);
  Primary const one = gaussian.view().primary(5, 1);
  CHECK(one.position.x == 1);
  CHECK_THAT(norm(one.particle.direction), WithinAbs(1, 1e-15));
  CHECK(norm(gaussian.view().axis(5, 1).at(1) - (one.position + one.particle.direction)) == 0);

  Sources const turned =
      sources_in({}, beam_with("energy = '1 GeV'\nspot.radius = '4 1 cm'\nacross = [9, 0, 1]"));
  check_moments(
      turned, [](Primary const& p) { return p.position.z; }, 3, 4.0 / 2);

  Sources const disc = sources_in({}, beam_with("energy = '1 GeV'\nspot.radius = '2 cm'"));
  auto const radius = [](Primary const& p) { return norm(p.position - Vec3{1, 2, 3}); };
  CHECK(chi_square_sigmas(
            sampler(disc, radius), [](double r) { return r; }, linear_edges(0, 2, 20), 40000) < 4);
}

TEST_CASE("Energies follow lines, a histogram or a table") {
  Scratch const scratch;
  scratch.write("bins.csv", "low,high,weight\n1000,2000,1\n2000,4000,6\n");
  scratch.write("table.csv", "Linac, 4 MV\rWeight;Energy\r0;0\r1,5;1\r0;4D0\r");
  auto const spectrum = [&](std::string const& keys) {
    return sources_in(scratch, beam_with("spectrum = {" + keys + "}"));
  };
  auto const sigmas = [&](std::string const& keys, Function const& density, double low) {
    Sources const sources = spectrum(keys);
    return chi_square_sigmas(sampler(sources, energy_of), density, linear_edges(low, 4, 12), 40000);
  };
  Function const steps = [](double e) { return e < 2 ? 1 : 3; };
  Function const triangle = [](double e) { return e < 1 ? 3 * e : 4 - e; };
  CHECK(sigmas("kind='histogram', energies='1 2 4 MeV', weights=[1,6]", steps, 1) < 4);
  CHECK(sigmas("kind='histogram', file='bins.csv', unit='keV'", steps, 1) < 4);
  CHECK(sigmas("kind='table', energies='0 1 4 MeV', weights=[0,3,0]", triangle, 0) < 4);
  CHECK(sigmas("kind='table', file='table.csv', unit='MeV'", triangle, 0) < 4);
  CHECK_THAT(spectrum("kind='table', file='table.csv', unit='MeV'").mean_energy(),
             WithinRel(5.0 / 3, 1e-12));
  check_moments(spectrum("kind='lines', energies='5 1 9 MeV', weights=[1,3,0]"), energy_of, 2,
                std::sqrt(3.0));
}

TEST_CASE("Log-uniform energies have a density of 1/E") {
  Sources const sources =
      sources_in({}, beam_with("spectrum = {kind = 'log_uniform', energies = ['1 GeV', '1 TeV']}"));
  Function const density = [](double e) { return 1 / e; };
  CHECK(chi_square_sigmas(sampler(sources, energy_of), density, log_edges(1e3, 1e6, 30), 40000) <
        4);
  CHECK_THAT(sources.mean_energy(), WithinRel(999e3 / std::log(1e3), 1e-12));
}

TEST_CASE("A spectrum's file may give its units, and fall in energy") {
  Scratch const scratch;
  auto const mean = [&](std::string const& csv, std::string const& keys) {
    scratch.write("s.csv", csv);
    return sources_in(scratch, beam_with("spectrum = {file='s.csv', " + keys + "}")).mean_energy();
  };
  std::string const table = "Energy [keV],Weight [1/keV]\n4000,0\n1000,3\n0,0\n";
  CHECK_THAT(mean(table, "kind='Table'"), WithinRel(5.0 / 3, 1e-12));
  CHECK_THAT(mean(table, "kind='table', unit='keV'"), WithinRel(5.0 / 3, 1e-12));
  CHECK(mean("low_keV,high_MeV,weight (%)\n1000,3,100\n", "kind='histogram'") == 2);
  CHECK_THROWS_WITH(mean(table, "kind='table', unit='MeV'"), mentions("differs from the file's"));
  CHECK_THROWS_WITH(mean(table, "kind='lines'"), mentions("'Weight [1/keV]' is not what"));
  CHECK_THROWS_WITH(mean("energy,weight\n1,1\n", "kind='lines'"), mentions("unit is missing"));
  CHECK_THROWS_WITH(mean("energy;weight\n1.250;1\n", "kind='lines', unit='keV'"),
                    mentions("'1.250' may mean"));
}

TEST_CASE("Beams share the primaries by weight") {
  Sources const sources = sources_in({}, beam_with("energy = '1 MeV'\nweight = 3") +
                                             beam_with("energy = '99 MeV'\nweight = 0") +
                                             beam_with("energy = '5 MeV'"));
  check_moments(sources, energy_of, 2, std::sqrt(3.0));
}

TEST_CASE("An impossible source is refused") {
  auto const with = [](std::string const& keys) { return beam_with("energy = '1 MeV'\n" + keys); };
  auto const spectrum = [](std::string const& keys) {
    return beam_with("spectrum={" + keys + "}");
  };
  std::vector<std::pair<std::string, char const*>> const cases{
      {"", "source.particle is missing"},
      {with("spot.sigma = '-1 mm'"), "is negative"},
      {with("spot = {sigma = '1 mm', radius = '1 mm'}"), "needs one size"},
      {with("divergence = '1 2 3 mrad'"), "wrong number of values"},
      {with("energy_spread = '2 MeV'"), "out of range"},
      {with("across = [2, 0, 0]"), "lies along the axis"},
      {with("weight = 0"), "no beam with any weight"},
      {with("spectrum.kind = 'lines'"), "beside a spectrum"},
      {spectrum("knid='lines'"), "did you mean 'kind'?"},
      {spectrum("kind='lines', energies='1 eV', weights=[1]"), "outside the range"},
      {spectrum("kind='lines', energies='1 MeV', weights=[-1]"), "weight of -1"},
      {spectrum("kind='histogram', energies='1 2 MeV', weights=[1,1]"), "does not fit 2 energies"},
      {spectrum("kind='table', energies='2 1 MeV', weights=[1,1]"), "do not rise"},
      {spectrum("kind='table', energies='2 MeV', weights=[1]"), "empty spectrum"},
      {spectrum("kind='log_uniform', energies='2 1 MeV'"), "is not a range"},
      {spectrum("kind='log_uniform', energies='0 1 MeV'"), "outside the range"},
      {spectrum("kind='log_uniform', energies='1 2 MeV', weights=[1]"), "unknown key"},
  };
  Scratch const scratch;
  for (auto const& [text, cause] : cases)
    CHECK_THROWS_WITH(sources_in(scratch, text), mentions(cause));
}

}  // namespace fluence::test
