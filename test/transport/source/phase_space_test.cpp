#include <array>
#include <cstring>
#include <fstream>

#include "support/catch.hpp"
#include "transport/source/mcpl.hpp"
#include "transport/source/sources_in.hpp"

namespace fluence::test {
namespace {

/// The library of MCPL 2.2.8 wrote both files, from the particles below. This one has doubles,
/// every optional field, a blob, and a stat:sum of 10 histories.
std::string const full_mcpl = read_file(source_path("test/transport/source/full.mcpl"));
constexpr std::size_t full_header_bytes = 198;

/// This one has floats, and a universal code and weight, which are 22 and 0.25.
std::string const photons_mcpl = [] {
  std::ifstream file(source_path("test/transport/source/photons.mcpl.gz"), std::ios::binary);
  return std::string(std::istreambuf_iterator<char>(file), {});  // still gzipped
}();

std::array<McplParticle, 5> const written_particles{
    {{22, 0.5, {0, -2, 0.5}, {0, 0.6, -0.8}, 0, 0.5, 2},
     {11, 1, {1, -2, 0.5}, {-0.8, 0.6, 0}, 1, 1, 2},
     {2112, 1.5, {2, -2, 0.5}, {0.36, 0.8, -0.48}, 2, 1.5, 3},
     {-11, 2, {3, -2, 0.5}, {0, 0, 1}, 3, 2, 7},
     {22, 2.5, {4, -2, 0.5}, {0.8, -0.48, 0.36}, 4, 2.5, 9}}};

Sources phase_space(std::string const& bytes, std::string const& keys = "") {
  Scratch const scratch;
  scratch.write("particles", bytes);
  return sources_in(scratch, "[[source]]\nfile = 'particles'\n" + keys);
}

template <class T>
std::string patched(std::string bytes, std::size_t offset, T value) {
  std::memcpy(&bytes.at(offset), &value, sizeof value);
  return bytes;
}

}  // namespace

TEST_CASE("An MCPL file gives the particles that MCPL's library was given") {
  bool const is_full = GENERATE(true, false);
  Scratch const scratch;
  McplReader reader(scratch.write("particles", is_full ? full_mcpl : photons_mcpl));
  double const rounding = is_full ? 1e-15 : 1e-7;
  for (McplParticle const& given : written_particles) {
    McplParticle const read = reader.next().value();
    CHECK(read.code == (is_full ? given.code : 22));
    CHECK(read.energy == given.energy);
    CHECK(norm(read.position - given.position) == 0);
    CHECK(norm(read.direction - given.direction) < rounding);
    CHECK_THAT(read.time, WithinRel(given.time, rounding));
    CHECK(read.weight == (is_full ? given.weight : 0.25));
    CHECK(read.userflags == (is_full ? given.userflags : 0));
  }
  CHECK(!reader.next());
}

TEST_CASE("Directions in MCPL's format 2 are points of an octahedron") {
  Scratch const scratch;
  McplReader reader(scratch.write("particles", patched(full_mcpl, 6, '2')));
  // The first holds (0, 0.6) and the sign that means z = 0, and the fourth holds (0, 0).
  CHECK(norm(reader.next()->direction - Vec3{0, 1, 0}) < 1e-15);
  std::string folded = patched(full_mcpl, full_header_bytes + 48, std::array{0.75, -0.5, 1.0});
  McplReader lower(scratch.write("folded", patched(folded, 6, '2')));
  CHECK(norm(lower.next()->direction - unit({0.5, -0.25, -0.25})) < 1e-15);
}

TEST_CASE("A phase-space file is placed, delayed, and parted into its histories") {
  std::string const keys = R"(userflags = 'history'
position = '0 0 10 cm'
axis = [1, 0, 0]
across = [0, 1, 0]
time = '1 us'
)";
  Sources const sources = phase_space(full_mcpl, keys);
  EventList const& events = sources.events;
  CHECK(events.count == 10);
  CHECK(events.primary_events == std::vector<std::uint32_t>{2, 2, 7, 9});
  CHECK(sources.view().has_weights);
  CHECK(sources.warnings.empty());
  Primary const electron = sources.view().primary(1, 1);
  CHECK(electron.particle.species == Species::electron);
  CHECK(norm(electron.position - Vec3{0.5, 1, 8}) < 2e-9);
  CHECK(norm(electron.particle.direction - Vec3{0, -0.8, 0.6}) < 1e-15);
  CHECK_THAT(electron.time, WithinRel(1001.0, 1e-15));
  CHECK_THAT(electron.weight * events.weight_unit, WithinRel(1.0, 1e-15));
  CHECK(events.skipped.at({Skipped::Reason::species, 2112}).energy == 1.5 * 1.5);

  EventList const first = phase_space(full_mcpl, keys + "[run]\nevents = 9").events;
  CHECK(first.primary_events == std::vector<std::uint32_t>{2, 2, 7});
  CHECK(first.weight_unit == events.weight_unit);
}

TEST_CASE("Particles that name no history are spread over all of them, as at random") {
  CHECK_THAT(phase_space(photons_mcpl).warnings.at(0), mentions("how many histories"));
  CHECK(phase_space(photons_mcpl).events.primary_events ==
        std::vector<std::uint32_t>{0, 1, 2, 3, 4});
  Sources const crowded = phase_space(photons_mcpl, "histories = 2");
  CHECK(crowded.events.primary_events == std::vector<std::uint32_t>{0, 0, 0, 1, 1});
  CHECK_THAT(crowded.warnings.at(0), mentions("errors may be too small"));

  constexpr std::uint64_t count = 10000;
  std::string bytes = patched(full_mcpl.substr(0, full_header_bytes), 8, count);
  for (std::uint64_t i = 0; i < count; ++i) bytes += full_mcpl.substr(full_header_bytes, 96);
  std::vector const histories = phase_space(bytes, "histories = 40000").events.primary_events;
  REQUIRE(histories.size() == count);
  CHECK(histories.back() < 40000);
  std::array<double, 3> gaps{};  // of 1, 2, and more
  for (std::size_t i = 1; i < count; ++i) ++gaps.at(min(histories[i] - histories[i - 1] - 1, 2U));
  CHECK_THAT(gaps[0] / count, WithinAbs(0.25, 0.02));  // 4 standard deviations, or more
  CHECK_THAT(gaps[1] / count, WithinAbs(0.25 * 0.75, 0.02));
}

TEST_CASE("A damaged MCPL file, or a wrong use of one, is refused") {
  auto const check = [](std::string const& bytes, char const* cause, std::string const& keys = "") {
    CHECK_THROWS_WITH(phase_space(bytes, keys), mentions(cause));
  };
  check(full_mcpl.substr(0, 100), "stops inside its header");
  check(full_mcpl.substr(0, 600), "promises 5 particles, and 4 follow");
  check(photons_mcpl.substr(0, photons_mcpl.size() - 3), "cannot be read or unpacked");
  check(full_mcpl + "x", "goes on after its last particle");
  check(patched(full_mcpl, 8, std::uint64_t{0}), "was not closed");
  check(patched(full_mcpl, 8, std::uint64_t{0}).substr(0, full_header_bytes), "holds no particles");
  check(patched(full_mcpl, 6, '4'), "format 2 or 3");
  check(patched(full_mcpl, 7, 'B'), "byte order");
  check(patched(full_mcpl, 40, std::uint32_t{92}), "92 bytes, and its fields take 96");
  check(patched(full_mcpl, full_header_bytes + 96 + 24, infinity),
        "particle 1 has an impossible position");
  check(patched(full_mcpl, full_header_bytes + 48, 0.9), "particle 0 has an impossible direction");
  check(photons_mcpl, "file that has none", "userflags = 'history'");
  check(full_mcpl, "no particle that Fluence can transport", "position = '5 0 0 m'");
  check(full_mcpl, "run.events", "[run]\nevents = 11");
  check(full_mcpl, "the only source", beam_with("energy = '1 MeV'"));
}

}  // namespace fluence::test
