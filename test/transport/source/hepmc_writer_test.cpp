#include <HepMC3/GenEvent.h>
#include <HepMC3/GenParticle.h>
#include <HepMC3/GenVertex.h>
#include <HepMC3/WriterAscii.h>
#include <HepMC3/WriterAsciiHepMC2.h>
#include <HepMC3/WriterHEPEVT.h>

#include <algorithm>
#include <random>

#include "support/catch.hpp"
#include "support/files.hpp"
#include "transport/source/hepmc.hpp"

namespace fluence::test {
namespace {

Vec3 spatial_part(HepMC3::FourVector const& vector) { return {vector.x(), vector.y(), vector.z()}; }

/// Two beams, and then vertices that each take one or two particles and give up to three. One in
/// three has a position. Each particle's code is its own.
void fill_at_random(HepMC3::GenEvent& event, std::mt19937& random) {
  auto const any = [&] { return std::uniform_real_distribution<>(-9, 9)(random); };
  int code = 0;
  auto const make_particle = [&] {
    auto particle = std::make_shared<HepMC3::GenParticle>(
        HepMC3::FourVector(any(), any(), any(), 20), ++code, 1);
    particle->set_generated_mass(std::fabs(any()));
    return particle;
  };
  if (random() % 2 == 0) event.shift_position_to({any(), any(), any(), 0});
  std::vector unended{make_particle(), make_particle()};
  for (int i = 0; i < 30 && !unended.empty(); ++i) {
    auto const vertex = std::make_shared<HepMC3::GenVertex>();
    if (random() % 3 == 0) vertex->set_position({any(), any(), any(), any()});
    std::ranges::shuffle(unended, random);
    bool const takes_two = i == 0 || (unended.size() > 1 && random() % 2 == 0);
    auto const taken = unended.end() - (takes_two ? 2 : 1);
    // A vertex may take its position from its first particle, and Asciiv3 lists them oldest first.
    std::sort(taken, unended.end(),
              [](auto const& a, auto const& b) { return a->pid() < b->pid(); });
    std::for_each(taken, unended.end(), [&](auto const& particle) {
      particle->set_status(i == 0 ? 4 : 2);
      vertex->add_particle_in(particle);
    });
    unended.erase(taken, unended.end());
    for (unsigned out = i == 0 ? 9 : random() % 4; out > 0; --out) {
      vertex->add_particle_out(unended.emplace_back(make_particle()));
    }
    event.add_vertex(vertex);
  }
}

template <class Writer>
void write_event(std::filesystem::path const& file, HepMC3::GenEvent const& event) {
  Writer writer(file.string(), event.run_info());
  writer.write_event(event);
  writer.close();
}

}  // namespace

TEST_CASE("The final state is the one that HepMC3's writers were given") {
  std::mt19937 random(GENERATE(range(0, 40)));
  bool const is_version_3 = GENERATE(true, false);
  bool const in_gev = random() % 2 == 0;
  bool const in_mm = random() % 2 == 0;
  HepMC3::GenEvent given(in_gev ? HepMC3::Units::GEV : HepMC3::Units::MEV,
                         in_mm ? HepMC3::Units::MM : HepMC3::Units::CM);
  fill_at_random(given, random);
  double const weight = random() % 2 == 0 ? 1 : 0.25;
  if (weight != 1) {
    given.set_run_info(std::make_shared<HepMC3::GenRunInfo>());
    given.run_info()->set_weight_names({"nominal", "varied"});
    given.weights() = {weight, 3};
  }
  Scratch const scratch;
  auto const file = scratch.write("events", "");
  is_version_3 ? write_event<HepMC3::WriterAscii>(file, given)
               : write_event<HepMC3::WriterAsciiHepMC2>(file, given);

  std::vector<transport::GeneratorParticle> found;
  transport::read_hepmc(file, [&](transport::GeneratorEvent const& event) {
    found = event.particles;
    CHECK(event.weight == weight);
    return true;
  });
  auto const is_final = [](auto const& particle) { return particle->status() == 1; };
  REQUIRE(std::ssize(found) == std::ranges::count_if(given.particles(), is_final));
  double const mev = in_gev ? 1000 : 1;
  double const cm = in_mm ? 0.1 : 1;
  for (HepMC3::GenParticlePtr const& particle : given.particles()) {
    if (!is_final(particle)) continue;
    auto const read =
        std::ranges::find(found, particle->pid(), &transport::GeneratorParticle::code);
    REQUIRE(read != found.end());
    CHECK(norm(read->momentum - mev * spatial_part(particle->momentum())) < 1e-11);
    CHECK_THAT(read->mass, WithinRel(mev * particle->generated_mass(), 1e-14));
    Vec3 const origin = spatial_part(particle->production_vertex()->position());
    CHECK(norm(read->position - cm * origin) < 1e-14);
    CHECK_THAT(read->time,
               WithinAbs(cm * particle->production_vertex()->position().t() / 29.9792458, 1e-14));
  }
}

TEST_CASE("The final state is the one that HepMC3's writer of HEPEVT was given") {
  std::mt19937 random(GENERATE(range(0, 10)));
  HepMC3::GenEvent given(HepMC3::Units::GEV, HepMC3::Units::MM);
  fill_at_random(given, random);
  Scratch const scratch;
  auto const file = scratch.write("events", "");
  HepMC3::WriterHEPEVT writer(file.string());
  writer.write_event(given);
  writer.close();

  std::vector<transport::GeneratorParticle> found;
  transport::read_hepmc(file, [&](transport::GeneratorEvent const& event) {
    found = event.particles;
    return true;
  });
  auto const is_final = [](auto const& particle) { return particle->status() == 1; };
  REQUIRE(std::ssize(found) == std::ranges::count_if(given.particles(), is_final));
  for (transport::GeneratorParticle const& read : found) {
    auto const particle = *std::ranges::find_if(
        given.particles(), [&](auto const& each) { return each->pid() == read.code; });
    // The format keeps nine digits.
    CHECK(norm(read.momentum - 1000 * spatial_part(particle->momentum())) < 1e-4);
    CHECK(norm(read.position - 0.1 * spatial_part(particle->production_vertex()->position())) <
          1e-8);
    CHECK_THAT(read.time,
               WithinAbs(particle->production_vertex()->position().t() / 299.792458, 1e-9));
  }
}

}  // namespace fluence::test
