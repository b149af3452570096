#include "support/catch.hpp"
#include "support/statistics.hpp"
#include "transport/source/cosmic_muons.hpp"
#include "transport/source/sources_in.hpp"

namespace fluence::test {
namespace {

std::string cosmic_with(std::string const& keys) {
  return "[source]\nparticle = 'cosmic_muons'\nposition = '0 50 0 cm'\ndirection = [0, -1, 0]\n" +
         keys + "\n";
}

}  // namespace

TEST_CASE("Cosmic muons have the flux and the charges that are measured at sea level") {
  // The hard component, which gets through 10 cm of lead, is about 130 in each m^2 s. Above 1 GeV/c
  // the Particle Data Group gives 70 in each m^2 s sr from overhead, or lately 10 to 15% less.
  Sources const all = sources_in({}, cosmic_with("energy_range = '0.14 1e5 GeV'"));
  CHECK_THAT(1e4 * all.cosmic_flux.value(), WithinRel(130, 0.1));
  Sources const overhead =
      sources_in({}, cosmic_with("cone = '5 deg'\nenergy_range = '0.9 1e5 GeV'"));
  double const acceptance = pi * square(std::sin(5 * units::degree));
  CHECK_THAT(1e4 * overhead.cosmic_flux.value() / acceptance, WithinAbs(61, 3));

  Moments const positive = moments_of(
      sampler(all, [](Primary const& p) { return p.particle.species == Species::positive_muon; }),
      40000);
  CHECK_THAT(positive.mean, WithinAbs(1.2766 / 2.2766, 4 * positive.error));
}

TEST_CASE("Cosmic muons cross a horizontal plane with the angles and energies of their intensity") {
  Sources const sources = sources_in(
      {}, cosmic_with("energy_range = '1 100 GeV'\n"
                      "surface = { shape = 'disc', radius = '9 cm', axis = [0, 1, 0] }"));
  auto const by_cosine = [](double cosine) {
    auto const at = [&](double x) {
      return std::exp(x) * cosmic_muon_intensity(std::exp(x), cosine);
    };
    return cosine * integral(at, std::log(1e3), std::log(1e5), 40);
  };
  CHECK(
      chi_square_sigmas(sampler(sources, [](Primary const& p) { return -p.particle.direction.y; }),
                        by_cosine, linear_edges(0, 1, 10), 40000) < 4);
  auto const by_energy = [](double energy) {
    return integral([&](double cosine) { return cosine * cosmic_muon_intensity(energy, cosine); },
                    0, 1, 40);
  };
  CHECK(chi_square_sigmas(sampler(sources, [](Primary const& p) { return p.particle.energy; }),
                          by_energy, log_edges(1e3, 1e5, 10), 40000) < 4);
}

TEST_CASE("What cosmic muons cannot have is refused") {
  auto const [keys, cause] = GENERATE(table<std::string, std::string>(
      {{"energy = '1 GeV'", "is given for cosmic muons"},
       {"surface = { shape = 'disc', radius = '9 cm' }", "is not horizontal"},
       {"surface = { shape = 'sphere', radius = '9 cm' }", "is not horizontal"},
       {"energy_range = '2 1 GeV'", "is not a range"},
       {"energy_range = '1 200 TeV'", "outside the range"},
       {"cone = '100 deg'", "over 90 degrees"},
       {"cone = '0 deg'", "has no width"},
       {"[physics]\nmuons = false", "beside a beam of muons"}}));
  CHECK_THROWS_WITH(sources_in({}, cosmic_with(keys)), mentions(cause));
}

TEST_CASE("A file's muons are primaries, even at rest, unless physics.muons is false") {
  Scratch const scratch;
  scratch.write("events",
                "3\n1 13 0 0 0 0 1 0.105658\n1 -13 0 0 0 0 0 0.105658\n1 22 0 0 0 0 1 0\n");
  Sources const sources = sources_in(scratch, "source.file = 'events'");
  REQUIRE(sources.events.primaries.size() == 3);
  Particle const fast = sources.view().primary(0, 1).particle;
  CHECK(fast.species == Species::negative_muon);
  CHECK_THAT(fast.energy, WithinRel(899.908, 1e-6));
  Particle const stopped = sources.view().primary(1, 1).particle;
  CHECK((stopped.species == Species::positive_muon && stopped.energy == 0));
  CHECK(norm(stopped.direction) == 1);

  Sources const without = sources_in(scratch, "source.file = 'events'\nphysics.muons = false");
  CHECK(without.events.primaries.size() == 1);
  CHECK(without.events.skipped.size() == 2);
  CHECK(!without.may_have_muons());
}

}  // namespace fluence::test
