#pragma once

#include <filesystem>
#include <functional>
#include <memory>
#include <optional>
#include <span>

#include "io/input.hpp"
#include "parallel/world.hpp"
#include "radiation/material/heat.hpp"
#include "radiation/material/matter_state.hpp"
#include "radiation/mesh/share.hpp"
#include "radiation/mesh/topology.hpp"
#include "radiation/problem/closure.hpp"
#include "radiation/problem/detector.hpp"
#include "radiation/problem/machine.hpp"
#include "radiation/quadrature/angular_term.hpp"
#include "radiation/quadrature/quadrature.hpp"

/// A checked description of a problem, in cm, ns, keV and GJ. Its functions throw InputError, with
/// the place in the input, when a formula gives a value that is negative or not a number.
namespace fluence::radiation {

class OpacityLaw;
class Table;
struct HeatCapacity;

/// Fills in each group's mean between two times; if they are equal, its value at that time.
using Source = std::function<void(double start, double end, std::span<double> groups)>;

/// Where its zones differ, its own state has the highest of each value.
struct Material : MatterState {
  MatterState lowest;
  std::string name;  ///< empty if it has none

  // Materials that take an opacity from the same entry share it.
  std::shared_ptr<OpacityLaw const> absorption;
  std::shared_ptr<OpacityLaw const> scattering;

  /// Whether the absorption stands for a total opacity, which has Thomson scattering in it.
  bool absorption_is_total = false;

  Source source;  ///< GJ/cm^3/ns

  HeatLaw heat;
  std::shared_ptr<HeatCapacity const> heat_capacity;  ///< if it has one that depends on the density
  Location heat_capacity_at;
  std::shared_ptr<Table const> heat_table;  ///< if that is how the heat capacity was given
};

struct GroupSettings {
  bool extends = true;  ///< else the end groups are meant to stand for all that lies beyond them
  Location where;
};

/// A mirror, or a *wall*: a vacuum is one at T = 0.
struct Boundary {
  bool reflects = false;                           ///< whether it is a mirror
  std::function<double(double time)> temperature;  ///< of what comes in
  bool emits = false;                              ///< whether that is ever above 0
  Source flux = {};                                ///< GJ/cm^2/ns, in place of a temperature
  double albedo = 0;                               ///< the share that it reflects, diffusely
  std::optional<Vec3> direction = {};              ///< of a beam
  std::uint32_t ordinate = 0;                      ///< likewise

  bool is_vacuum() const { return !reflects && !emits && !flux && albedo == 0; }

  /// The area over which its flux comes in through a face with this outward area.
  double exposure(Vec3 area) const {
    if (direction) return max(-dot(area, *direction), 0.0);
    return (flux ? 1 : 1 - albedo) * norm(area);
  }
};

struct Probe {
  std::string name;
  std::uint32_t zone = 0;  ///< in the whole mesh
};

/// Whether steps are divided to control their error, or are taken as given.
enum class TimeMethod { automatic, euler };

inline constexpr double default_max_change = 0.1;

struct TimeControl {
  double end = 0;
  double step = 0;  ///< the time between rows of the history, or the first step if they adapt
  bool adapts = false;
  double max_step = 0;
  double max_change = 0;  ///< the relative change in a zone that adaptive steps aim for
  TimeMethod method = TimeMethod::automatic;
  double tolerance = 0;
  std::vector<double> stops = {};  ///< ascending times at which sources and walls end a step
  bool has_drives =
      false;  ///< whether any of those varies in time, and so is known only to the end

  bool controls_error() const { return method == TimeMethod::automatic; }
};

struct Convergence {
  double tolerance = 0;
  int max_sweeps = 0;  ///< in one attempt at a step
  int retries = 0;     ///< how many times a step may be halved
  bool accelerate = true;
  std::optional<int> history;  ///< the iterations that Anderson mixing remembers
  double max_uncovered = 0;  ///< the share of the energy that may lie beyond the groups and tables
};

enum class Residency { automatic, resident, streamed };

/// How often a streamed angular flux goes to the device.
enum class Streaming { automatic, per_step, per_iteration };

/// Of the stored angular flux. The arithmetic is always in double precision.
enum class Precision { full, single };

struct SweepSettings {
  Closure closure = Closure::second_order;
  Residency mode = Residency::automatic;
  Streaming streaming = Streaming::automatic;
  Precision precision = Precision::full;
  std::optional<std::size_t> gpu_memory;  ///< bytes
  std::optional<std::size_t> host_memory;
  std::filesystem::path scratch;  ///< the directory for what host_memory has no room for
  std::optional<std::uint32_t> batch_angles;
  std::optional<std::uint32_t> batch_groups;
  bool lags_ranks = false;  ///< whether inflow from other ranks is that of the sweep before
  Machine machine = Machine::cpu(1);
  Location where;  ///< of gpu_memory, or else of the table
  Location host_memory_at;
};

struct OutputSettings {
  bool spectra = false;
  bool boundary_spectra = false;
  bool flux = false;
  bool heating = false;
  bool xdmf = true;
  std::vector<double> snapshots;  ///< ascending times, from 0 to the end
};

struct Problem {
  Mesh mesh;  ///< only the part that this rank holds
  Share share;
  Quadrature quadrature;
  std::vector<AngularTerm> angular_terms;  ///< of each ordinate, in a reduced geometry
  std::uint32_t beam_ordinates = 0;        ///< how many of its last are for beams and their images
  Quadrature unfitted_quadrature;  ///< the input's, if the mirrors needed another; else empty
  Vec3 polar_axis{0, 0, 1};        ///< about which the ordinates lie in rings
  std::vector<double> bounds;      ///< of the groups, as listed; empty if grey

  GroupSettings group_settings;

  std::vector<Material> materials;
  HeatTable heat;
  std::vector<std::uint32_t> zone_material;  ///< for each zone
  bool has_densities = false;                ///< whether any material was given one

  /// Whether the zones of any material differ. Only then do the next two have each zone's.
  bool varies_by_zone = false;
  std::vector<MatterState> zone_states;
  std::vector<HeatLaw> zone_heat;

  std::vector<Boundary> boundaries;
  std::vector<std::uint16_t> face_boundary;  ///< at most_faces * zone + face, for exterior faces

  std::vector<Probe> probes;
  std::vector<Detector> detectors;

  std::optional<TimeControl> time;  ///< none for a steady solve
  Convergence convergence;
  SweepSettings sweep;
  OutputSettings output;

  std::vector<std::filesystem::path> files;  ///< that the input names

  std::uint32_t groups() const { return bounds.empty() ? 1 : bounds.size() - 1; }

  /// The ordinates, less the starting and finishing directions.
  std::uint32_t angles() const {
    return std::ranges::count_if(quadrature, [](Ordinate const& of) { return of.weight > 0; });
  }

  /// The numbers that a boundary's flow is kept in: one for each group, or just their sum.
  std::uint32_t flow_width() const { return output.boundary_spectra ? groups() : 1; }

  bool has_compton() const {
    return std::ranges::any_of(materials, [](auto const& of) { return of.electron_density > 0; });
  }

  MatterState const& state_of(std::size_t zone) const {
    return varies_by_zone ? zone_states[zone] : materials[zone_material[zone]];
  }
  HeatLaw const& heat_law_of(std::size_t zone) const {
    return varies_by_zone ? zone_heat[zone] : materials[zone_material[zone]].heat;
  }

  /// Whether a face is on the surface of the body, and so has a boundary condition.
  bool is_boundary(std::size_t zone, int face) const {
    return mesh.zones[zone].neighbours[face] == no_zone && !is_on_axis(mesh, face_id(zone, face));
  }

  bool reflects(std::size_t zone, int face) const {
    return is_boundary(zone, face) && boundaries[face_boundary[most_faces * zone + face]].reflects;
  }
};

/// A name as that of a group of the results, which has no slash and is not a dot or empty.
std::string as_group_name(std::string name);

/// Gives the mesh that a rank holds, in place of the input's [mesh].
using MeshMaker = std::function<std::pair<Mesh, Share>()>;

/// Gives one rank's view of a problem; all the ranks call it together. Throws InputError.
Problem read_problem(io::Section const& input,
                     parallel::World const& world = parallel::World::alone(),
                     MeshMaker const& make_mesh = {});

}  // namespace fluence::radiation
