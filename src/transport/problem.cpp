#include "transport/problem.hpp"

#include <fmt/format.h>

#include "exec/device.hpp"
#include "transport/detector_input.hpp"
#include "transport/solid/gauge.hpp"

namespace fluence::transport {
namespace {

using io::Dimension;
using io::Section;

void read_physics(Section const& physics, Problem& problem) {
  physics.allow({"range_cut", "msc", "rayleigh"});
  physics.set_default("range_cut", "auto");
  if (!physics.is("range_cut", "auto")) {
    problem.range_cut = physics.positive_quantity("range_cut", Dimension::length);
  }
  problem.msc = physics.flag("msc", true);
  problem.rayleigh = physics.flag("rayleigh", false);
}

Source read_source(Section const& input) {
  input.allow({"particle", "energy", "position", "direction"});
  Source source;
  source.particle.species = input.choice<Species>("particle", {{"e-", Species::electron},
                                                               {"e+", Species::positron},
                                                               {"gamma", Species::photon},
                                                               {"electron", Species::electron},
                                                               {"positron", Species::positron},
                                                               {"photon", Species::photon}});
  double const energy = input.quantity("energy", Dimension::energy);
  constexpr double rounding = 1 + 1e-12;  // of a change of unit
  if (energy < lowest_energy / rounding || energy > highest_energy * rounding) {
    input.refuse("energy", "is outside the range of the physics", "use 1 keV to 100 TeV");
  }
  source.particle.energy = energy;
  source.position = input.vector("position", Dimension::length);
  source.isotropic = input.is("direction", "isotropic");
  if (!source.isotropic) source.particle.direction = input.direction("direction", "\"isotropic\"");
  return source;
}

void read_run(Section const& run, Problem& problem) {
  constexpr std::int64_t most = primary_limit - 1;
  run.allow({"events", "primaries_per_event", "seed"});
  std::int64_t const events = run.integer("events", 1, most, 100);
  problem.primaries = events * run.integer("primaries_per_event", 1, most / events, 1);
  problem.seed = run.integer("seed", 0, std::numeric_limits<std::int64_t>::max(), 1);
}

Axis read_axis(Section const& tallies, std::string_view key, Dimension dimension) {
  if (!tallies.has(key)) return {};
  Section const axis = tallies.section(key);
  axis.allow({"max", "bins"});
  return {static_cast<std::uint32_t>(axis.integer("bins", 1, 100000, 50)),
          axis.positive_quantity("max", dimension)};
}

Scoring read_scoring(Section const& tallies) {
  tallies.allow({"depth", "radius", "exit_angle"});
  return {read_axis(tallies, "depth", Dimension::length),
          read_axis(tallies, "radius", Dimension::length),
          read_axis(tallies, "exit_angle", Dimension::angle)};
}

SteppingOptions read_stepping(Section const& stepping) {
  stepping.allow({"track_slots", "sort"});
  // Enough to fill a GPU, or few enough to stay in a core's cache.
  std::int64_t const usual_slots = exec::is_gpu() ? 1 << 20 : 1 << 11;
  stepping.set_default("sort", "auto");
  return {
      static_cast<std::uint32_t>(stepping.integer("track_slots", 1, most_track_slots, usual_slots)),
      stepping.choice<SortKey>("sort", {{"auto", SortKey::none},
                                        {"none", SortKey::none},
                                        {"shuffle", SortKey::shuffle},
                                        {"particle", SortKey::particle},
                                        {"action", SortKey::action},
                                        {"volume", SortKey::volume}})};
}

void check_source(Problem const& problem, Section const& source) {
  Volume const& world = problem.detector.volumes.back();
  if (!(Gauge(world.solid).height(problem.sources.beams[0].position) <= 0)) {
    Vec3 const reach = world.solid.extent().high;
    source.refuse(
        "position", "is outside the world",
        fmt::format("put it inside volume '{}', which reaches {:g}, {:g} and {:g} cm from "
                    "the origin along x, y and z",
                    world.name, reach.x, reach.y, reach.z));
  }
}

}  // namespace

Problem read_problem(Section const& input) {
  input.allow(
      {"solver", "geometry", "region", "physics", "field", "source", "run", "tallies", "stepping"});
  Problem problem;
  read_physics(input.section("physics"), problem);
  problem.sources.beams = {read_source(input.section("source"))};
  read_run(input.section("run"), problem);
  if (input.has("tallies")) problem.scoring = read_scoring(input.section("tallies"));
  problem.stepping = read_stepping(input.section("stepping"));

  problem.detector = read_detector(input);
  problem.geometry_file = problem.detector.files.front();
  problem.field = read_field(input.section("field"), problem.detector);
  check_source(problem, input.section("source"));
  return problem;
}

}  // namespace fluence::transport
