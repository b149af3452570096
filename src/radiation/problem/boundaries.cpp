#include "radiation/problem/boundaries.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <limits>
#include <utility>

#include "core/text.hpp"
#include "radiation/problem/formula.hpp"
#include "radiation/problem/properties.hpp"
#include "radiation/problem/regions.hpp"
#include "radiation/problem/spectral_flux.hpp"
#include "radiation/problem/stops.hpp"
#include "radiation/problem/table.hpp"

namespace fluence::radiation {
namespace {

using io::Kind;
using io::Section;

constexpr char const* temperature_key = "temperature";

struct Temperature {
  std::function<double(double)> at;
  std::string meaning;
};

Temperature constant(double value) {
  return {[value](double) { return value; }, fmt::format("{}", value)};
}

Temperature read_formula(std::string text, Section const& input, Problem& problem) {
  constexpr char const* remedy =
      "write a temperature such as \"1 keV\", a formula in t (ns) for keV, or a table";
  try {
    Formula const formula(text, "t", io::Dimension::temperature);
    if (formula.uses_energy()) input.refuse(temperature_key, "depends on E", remedy);
    Interval const span =
        formula.uses_variable() ? span_of(problem, input, temperature_key) : Interval{};
    Waveform const waveform(formula, formula.numbers(), span, highest_temperature, input,
                            temperature_key);
    if (!formula.uses_variable()) return constant(waveform(0));
    add_stops(*problem.time, Drive::wall, {formula}, span);
    std::erase(text, ' ');
    return {waveform, text};
  } catch (std::invalid_argument const& fault) {
    input.refuse(temperature_key, fault.what(), remedy);
  }
}

Temperature read_wall_temperature(Section const& input, Problem& problem) {
  if (input.kind(temperature_key) == Kind::table) {
    Table const table = read_curve(input, temperature_key, "t", io::Dimension::temperature,
                                   Table::Scale::linear, problem);
    Interval const span = span_of(problem, input, temperature_key);
    add_stops(*problem.time, Drive::wall, table, span);
    return {Waveform(table, table.knots(), span, highest_temperature, input, temperature_key),
            fmt::format("{}: {}", table.knots(), table.values())};
  }
  if (input.kind(temperature_key) == Kind::string) {
    std::string const text = input.string(temperature_key, {});
    if (!is_plain_temperature(text)) return read_formula(text, input, problem);
  }
  return constant(read_temperature(input, temperature_key));
}

/// Fills in what a wall lets in, and returns the meaning of that.
std::string read_drive(Section const& input, std::string const& name, Boundary& wall,
                       Problem& problem) {
  std::vector<std::string> drives{temperature_key, "flux", "spectrum"};
  std::erase_if(drives, [&](std::string const& key) { return !input.has(key); });
  if (drives.size() > 1) {
    input.refuse(drives[1], fmt::format("comes with {}", drives[0]), "give one of them");
  }
  if (drives.empty() && input.has("albedo")) return "0";
  if (drives.empty() || drives[0] == temperature_key) {
    Temperature const temperature = read_wall_temperature(input, problem);
    wall.temperature = temperature.at;
    wall.emits = temperature.meaning != "0";
    return temperature.meaning;
  }
  wall.flux = input.has("flux")
                  ? read_source(input, "flux", io::Dimension::flux, problem)({0, infinity})
                  : read_spectral_flux(input, problem);
  return "the flux of " + name;
}

BoundaryEntry read_wall(Section const& input, std::string const& name, Problem& problem) {
  input.allow({temperature_key, "flux", "spectrum", "direction", "albedo"});
  BoundaryEntry entry{name, {false, constant(0).at}, ""};
  Boundary& wall = entry.boundary;
  entry.meaning = read_drive(input, name, wall, problem);
  if (input.has("albedo")) wall.albedo = input.number("albedo", 0, 1, 0);
  if (wall.albedo > 0) entry.meaning += fmt::format(", albedo {}", wall.albedo);
  if (!input.has("direction")) return entry;
  if (input.has("albedo"))
    input.refuse("albedo", "comes with a beam's direction", "give one of them");
  auto const [x, y, z] = wall.direction.emplace(input.direction("direction", ""));
  entry.meaning += fmt::format(", along {} {} {}", x, y, z);
  return entry;
}

BoundaryEntry read_entry(Section const& input, std::string const& name, Problem& problem) {
  if (input.is(name, "reflecting")) return {name, {true, constant(0).at}, "reflecting"};
  if (input.is(name, "vacuum")) return {name, {false, constant(0).at}, "0"};
  if (input.kind(name) != Kind::table) {
    input.refuse(name, "is not a boundary condition",
                 R"(use "vacuum", "reflecting" or { temperature = "1 keV" })");
  }
  return read_wall(input.section(name), name, problem);
}

}  // namespace

std::vector<BoundaryEntry> read_boundaries(Section const& input, Problem& problem) {
  input.set_default("default", "vacuum");
  std::vector<BoundaryEntry> entries{read_entry(input, "default", problem)};
  for (std::string const& name : input.keys()) {
    if (name == "default") continue;
    if (entries.size() > std::numeric_limits<std::uint16_t>::max()) {
      input.refuse(name, "is one boundary too many", "name at most 65535");
    }
    entries.push_back(read_entry(input, name, problem));
  }
  return entries;
}

void assign_boundaries(std::vector<BoundaryEntry> const& entries, Section const& input,
                       bool is_generated, parallel::World const& world, Problem& problem) {
  for (BoundaryEntry const& entry : entries) problem.boundaries.push_back(entry.boundary);
  problem.face_boundary.assign(most_faces * problem.mesh.zones.size(), 0);
  for (std::size_t index = 1; index < entries.size(); ++index) {
    BoundaryEntry const& entry = entries[index];
    // The boundaries of a mesh that Fluence makes have Fluence's own words for names.
    bool const is_listed =
        std::ranges::count(problem.mesh.boundaries, entry.name, &NamedSet::name) > 0;
    std::string const name = is_generated && !is_listed ? lower_case(entry.name) : entry.name;
    NamedSet const& faces =
        find_set(problem.mesh.boundaries, name, "boundaries", "default", input, entry.name);
    if (world.all(faces.members.empty())) {
      input.refuse(entry.name, "has no face on the outside of the mesh", "remove it");
    }
    std::array<double, 1> clash{};  // with this entry
    for (std::uint32_t const face : faces.members) {
      std::uint16_t const before = std::exchange(problem.face_boundary[face], index);
      if (before == 0 || entries[before].meaning == entry.meaning) continue;
      clash[0] = std::max<double>(clash[0], before);
    }
    world.largest(clash);
    if (clash[0] > 0) {
      input.refuse(
          entry.name,
          fmt::format("shares faces with '{}', whose condition differs", entries[clash[0]].name),
          "give both the same condition, or leave one to the default");
    }
  }
}

}  // namespace fluence::radiation
