#include "transport/tally/requests.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <set>

#include "transport/geometry/selection.hpp"
#include "transport/tally/bin_edges.hpp"
#include "transport/tally/mesh_input.hpp"

namespace fluence::transport {
namespace {

using io::Dimension;
using io::Section;

constexpr std::size_t most_spectrum_edges = 10'000'000;  // in all

Axis read_axis(Section const& tallies, std::string_view key, Dimension dimension) {
  if (!tallies.has(key)) return {};
  Section const axis = tallies.section(key);
  axis.allow({"max", "bins"});
  return {static_cast<std::uint32_t>(axis.integer("bins", 1, most_axis_bins, 50)),
          axis.positive_quantity("max", dimension)};
}

Axis read_profile(Section const& tallies, std::string_view key, std::vector<double>& table) {
  if (!tallies.has(key)) return {};
  Section const axis = tallies.section(key);
  axis.allow({"max", "bins", "edges"});
  if (!axis.has("edges")) return read_axis(tallies, key, Dimension::length);
  for (char const* other : {"max", "bins"}) {
    if (axis.has(other)) axis.refuse(other, "is given beside edges", "leave out one of the two");
  }
  std::vector<double> const edges = read_edge_list(axis, "edges", Dimension::length);
  if (edges.front() != 0) axis.refuse("edges", "does not start at zero", "put 0 first");
  MeshAxis const spacing = add_uneven_axis(edges, table);
  return {spacing.bins, edges.back(), spacing};
}

/// Reads each entry of [[tallies.key]] with `read(entry, name)`.
template <class Read>
auto read_named(Section const& tallies, std::string_view key, Read read) {
  std::vector<decltype(read(tallies, TallyName{}))> requests;
  std::set<std::string> names;
  for (Section const& entry : tallies.sections(key)) {
    entry.set_default("name", std::to_string(requests.size()));
    std::string const name = entry.string("name", "write it in quotes");
    auto const is_unfit = [](unsigned char letter) { return letter < ' ' || letter == '/'; };
    if (name.empty() || name == "." || std::any_of(name.begin(), name.end(), is_unfit)) {
      entry.refuse("name", "cannot name a group in the results", "use a word with no slash");
    }
    if (!names.insert(name).second) entry.refuse("name", "is used twice", "choose another");
    requests.push_back(read(entry, TallyName{name, entry.where("name")}));
  }
  return requests;
}

TimeWindow read_window(Section const& input) {
  if (!input.has("time_window")) return {};
  std::vector<double> const times = input.quantities("time_window", Dimension::time);
  if (times.size() != 2 || times[0] >= times[1]) {
    input.refuse("time_window", "is not a time and a later one", R"(write it as "0 25 ns")");
  }
  return {times[0], times[1]};
}

/// A sensitive volume that no chosen one holds would score nothing, in silence.
void check_enclosed(Section const& input, DepositRequest const& request, Detector const& detector) {
  std::vector<bool> enclosed(detector.volumes.size());
  for (std::uint32_t const volume : request.volumes) enclosed[volume] = true;
  for (std::size_t i = enclosed.size(); i-- > 0;) {
    if (!enclosed[i]) continue;
    for (Daughter const& daughter : detector.volumes[i].daughters) enclosed[daughter.volume] = true;
  }
  if (std::none_of(request.sensitive.begin(), request.sensitive.end(),
                   [&](std::uint32_t volume) { return enclosed[volume]; })) {
    input.refuse("sensitive", "names nothing within the tally's volumes",
                 "name those volumes, or what they hold");
  }
}

DepositRequest read_deposits(Section const& input, TallyName name, Detector const& detector) {
  input.set_default("sensitive", "*");
  DepositRequest request{std::move(name), select_volumes(input, "volumes", detector),
                         select_volumes(input, "sensitive", detector)};
  check_enclosed(input, request, detector);
  request.window = read_window(input);
  return request;
}

SpectrumRequest read_crossings(Section const& input, TallyName name, Detector const& detector) {
  input.allow(
      {"name", "entering", "leaving", "min", "max", "bins", "scale", "edges", "time_window"});
  constexpr char const* remedy = R"(give either entering = "VOLUME" or leaving = "world")";
  if (input.has("entering") == input.has("leaving")) {
    input.refuse("entering", "is given beside leaving", remedy);
  }
  SpectrumRequest request{
      std::move(name), {}, read_histogram_edges(input, Dimension::energy), read_window(input)};
  if (input.has("leaving")) {
    if (!input.is("leaving", "world")) input.refuse("leaving", "is not \"world\"", remedy);
    return request;
  }
  request.entering = select_volumes(input, "entering", detector);
  if (request.entering.front() + 1 == detector.volumes.size()) {
    input.refuse("entering", "is the world, which nothing enters", remedy);
  }
  return request;
}

FluenceRequest read_fluence(Section const& input, TallyName name, Detector const& detector,
                            std::vector<MeshRequest> const& meshes) {
  input.allow({"name", "volumes", "mesh", "min", "max", "bins", "scale", "edges", "time_window"});
  if (input.has("volumes") == input.has("mesh")) {
    input.refuse("volumes", "is given beside mesh", "give either volumes or mesh");
  }
  FluenceRequest request{std::move(name)};
  if (input.has("mesh")) {
    constexpr char const* remedy = "give the name of an entry of [[tallies.meshes]], in quotes";
    std::string const wanted = input.string("mesh", remedy);
    auto const found = std::ranges::find(meshes, wanted, [](auto& mesh) { return mesh.name.text; });
    if (found == meshes.end()) input.refuse("mesh", "names no mesh", remedy);
    request.mesh = found - meshes.begin();
  } else {
    request.volumes = select_volumes(input, "volumes", detector);
  }
  for (char const* key : {"min", "max", "bins", "scale", "edges"}) {
    if (!input.has(key)) continue;
    request.edges = read_histogram_edges(input, Dimension::energy);
    break;
  }
  request.window = read_window(input);
  return request;
}

PhaseSpaceRequest read_surface(Section const& input, TallyName name, Detector const& detector) {
  using Surface = PhaseSpaceTally::Surface;
  input.allow({"name", "from", "to", "entering", "leaving"});
  constexpr char const* remedy =
      R"(give one of to = "VOLUME", entering = "VOLUME" and leaving = "world")";
  int const given = input.has("to") + input.has("entering") + input.has("leaving");
  if (given != 1) {
    throw InputError(name.where,
                     fmt::format("phase-space tally '{}' has {} surface", name.text,
                                 given == 0 ? "no" : "more than one"),
                     remedy);
  }
  input.set_default("from", "*");
  PhaseSpaceRequest request{.name = std::move(name),
                            .from = select_volumes(input, "from", detector)};
  if (input.has("leaving")) {
    if (!input.is("leaving", "world"))
      input.refuse("leaving", "is not \"world\"", R"(give from = "VOLUME" and to = "*")");
    request.surface = Surface::leaving;
    return request;
  }
  if (input.has("entering")) request.surface = Surface::entering;
  request.to = select_volumes(input, input.has("to") ? "to" : "entering", detector);
  if (input.has("entering") && request.to.front() + 1 == detector.volumes.size()) {
    input.refuse("entering", "is the world, which nothing enters", "name it as `to` instead");
  }
  return request;
}

SensorRequest read_sensors(Section const& input, TallyName name, Detector const& detector) {
  input.allow({"name", "volumes", "sensitive", "per_event", "per_cell", "time", "wavelength",
               "time_window"});
  auto const read_edges = [&](char const* key, Dimension dimension) {
    if (!input.has(key)) return std::vector<double>{};
    Section const axis = input.section(key);
    axis.allow({"min", "max", "bins", "scale", "edges"});
    return read_histogram_edges(axis, dimension);
  };
  SensorRequest request{read_deposits(input, std::move(name), detector),
                        read_edges("time", Dimension::time),
                        read_edges("wavelength", Dimension::length), input.flag("per_cell", false)};
  request.per_event = input.flag("per_event", false);
  return request;
}

/// Later entries override earlier ones.
std::vector<double> read_birks(Section const& tallies, Detector const& detector) {
  std::vector<double> constants;
  for (Section const& entry : tallies.sections("birks")) {
    entry.allow({"materials", "volumes", "constant"});
    if (entry.has("materials") == entry.has("volumes")) {
      entry.refuse("materials", "is given beside volumes", "give either materials or volumes");
    }
    double const constant = entry.quantity("constant", Dimension::length_per_energy);
    if (constant < 0) entry.refuse("constant", "is negative", "use zero or more");
    constants.resize(detector.volumes.size());
    for (std::uint32_t const volume :
         entry.has("volumes") ? select_volumes(entry, "volumes", detector)
                              : select_volumes_by_material(entry, "materials", detector)) {
      constants[volume] = constant;
    }
  }
  return constants;
}

}  // namespace

std::pair<Scoring, TallyRequests> read_tallies(Section const& input, Detector const& detector) {
  input.allow({"depth", "radius", "exit_angle", "cells", "events", "meshes", "spectra", "fluences",
               "times", "pulse_heights", "phase_space", "sensors", "birks"});
  TallyRequests requests;
  requests.cells = read_named(input, "cells", [&](Section const& entry, TallyName name) {
    entry.allow({"name", "volumes", "sensitive", "omit_empty", "per_event", "time_window"});
    DepositRequest request = read_deposits(entry, std::move(name), detector);
    request.omit_empty = entry.flag("omit_empty", false);
    request.per_event = entry.flag("per_event", false);
    if (request.per_event && request.omit_empty) {
      entry.refuse("omit_empty", "is given beside per_event, whose index counts every cell",
                   "leave it out; the events list only the cells that they reach");
    }
    return request;
  });
  requests.events = read_named(input, "events", [&](Section const& entry, TallyName name) {
    entry.allow({"name", "volumes", "sensitive", "time_window"});
    return read_deposits(entry, std::move(name), detector);
  });
  requests.meshes = read_named(input, "meshes", [&](Section const& entry, TallyName name) {
    return MeshRequest{std::move(name),
                       read_mesh(entry, {"name", "per_event", "time_window"}, requests.edges),
                       entry.flag("per_event", false), read_window(entry)};
  });
  std::size_t edges = 0;
  auto const count = [&](Section const& entry, auto request) {
    edges += request.edges.size();
    if (edges > most_spectrum_edges) {
      entry.refuse("bins", "brings the spectra to over ten million bins", "use fewer");
    }
    return request;
  };
  requests.spectra = read_named(input, "spectra", [&](Section const& entry, TallyName name) {
    return count(entry, read_crossings(entry, std::move(name), detector));
  });
  requests.fluences = read_named(input, "fluences", [&](Section const& entry, TallyName name) {
    return count(entry, read_fluence(entry, std::move(name), detector, requests.meshes));
  });
  requests.times = read_named(input, "times", [&](Section const& entry, TallyName name) {
    entry.allow({"name", "volumes", "sensitive", "min", "max", "bins", "scale", "edges"});
    return count(entry, TimeRequest{read_deposits(entry, std::move(name), detector),
                                    read_histogram_edges(entry, Dimension::time)});
  });
  requests.phase_spaces =
      read_named(input, "phase_space", [&](Section const& entry, TallyName name) {
        return read_surface(entry, std::move(name), detector);
      });
  requests.pulse_heights =
      read_named(input, "pulse_heights", [&](Section const& entry, TallyName name) {
        entry.allow({"name", "volumes", "sensitive", "per_cell", "visible", "min", "max", "bins",
                     "scale", "edges", "fwhm", "fwhm_at", "time_window"});
        return count(entry,
                     PulseHeightRequest{read_deposits(entry, std::move(name), detector),
                                        read_histogram_edges(entry, Dimension::energy),
                                        entry.flag("per_cell", false), entry.flag("visible", false),
                                        read_broadening(entry)});
      });
  requests.sensors = read_named(input, "sensors", [&](Section const& entry, TallyName name) {
    return read_sensors(entry, std::move(name), detector);
  });
  requests.birks = read_birks(input, detector);
  Scoring const scoring{read_profile(input, "depth", requests.edges),
                        read_profile(input, "radius", requests.edges),
                        read_axis(input, "exit_angle", Dimension::angle)};
  return {scoring, std::move(requests)};
}

void refuse_analogue_tallies(TallyRequests const& tallies, std::string_view reason) {
  auto const refuse = [&](TallyName const& name, char const* what) {
    throw InputError(name.where, fmt::format("{} needs analogue histories, but {}", what, reason),
                     "remove one or the other, or score it in a run of its own");
  };
  for (DepositRequest const& tally : tallies.events) refuse(tally.name, "[[tallies.events]]");
  for (PulseHeightRequest const& tally : tallies.pulse_heights) {
    refuse(tally.name, "[[tallies.pulse_heights]]");
  }
  for (DepositRequest const& tally : tallies.cells) {
    if (tally.per_event) refuse(tally.name, "per_event");
  }
  for (SensorRequest const& tally : tallies.sensors) {
    if (tally.per_event) refuse(tally.name, "per_event");
  }
  for (MeshRequest const& tally : tallies.meshes) {
    if (tally.per_event) refuse(tally.name, "per_event");
  }
}

}  // namespace fluence::transport
