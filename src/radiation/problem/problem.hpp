#pragma once

#include <filesystem>
#include <functional>
#include <memory>
#include <optional>
#include <span>

#include "io/input.hpp"
#include "parallel/world.hpp"
#include "radiation/material/heat.hpp"
#include "radiation/mesh/share.hpp"
#include "radiation/problem/closure.hpp"
#include "radiation/problem/machine.hpp"
#include "radiation/quadrature/quadrature.hpp"

/// A checked description of a problem, in cm, ns, keV and GJ. Its functions throw InputError, with
/// the place in the input, when a formula gives a value that is negative or not a number.
namespace fluence::radiation {

class OpacityLaw;
class Table;

struct Material {
  // Materials that take an opacity from the same entry share it.
  std::shared_ptr<OpacityLaw const> absorption;
  std::shared_ptr<OpacityLaw const> scattering;

  /// Fills in each group's mean source between two times, in GJ/cm^3/ns; if they are equal, its
  /// value at that time.
  std::function<void(double start, double end, std::span<double> groups)> source;

  double temperature = 0;
  double radiation_temperature = 0;
  Location heat_capacity_at;
  std::shared_ptr<Table const> heat_table;  ///< if that is how the heat capacity was given
};

struct GroupSettings {
  bool extends = true;  ///< else the end groups are meant to stand for all that lies beyond them
  Location where;
};

struct Boundary {
  bool reflects = false;
  std::function<double(double time)> temperature;  ///< of what comes in; 0 for a vacuum
  bool emits = false;                              ///< whether that is ever above 0
};

/// Whether steps are divided to control their error, or are taken as given.
enum class TimeMethod { automatic, euler };

struct TimeControl {
  double end = 0;
  double step = 0;  ///< the time between rows of the history, or the first step if they adapt
  bool adapts = false;
  double max_step = 0;
  double max_change = 0;  ///< the relative change in a zone that adaptive steps aim for
  TimeMethod method = TimeMethod::automatic;
  double tolerance = 0;
  std::vector<double> stops = {};  ///< ascending times at which sources and walls end a step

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
  bool xdmf = true;
  std::vector<double> snapshots;  ///< ascending times, from 0 to the end
};

struct Problem {
  Mesh mesh;  ///< only the part that this rank holds
  Share share;
  Quadrature quadrature;
  Quadrature unfitted_quadrature;  ///< the input's, if the mirrors needed another; else empty
  Vec3 polar_axis{0, 0, 1};        ///< about which the ordinates lie in rings
  std::vector<double> bounds;      ///< of the groups, as listed; empty if grey

  GroupSettings group_settings;

  std::vector<Material> materials;
  HeatTable heat;                            ///< with an entry for each material
  std::vector<std::uint32_t> zone_material;  ///< for each zone

  std::vector<Boundary> boundaries;
  std::vector<std::uint16_t> face_boundary;  ///< at most_faces * zone + face, for exterior faces

  std::optional<TimeControl> time;  ///< none for a steady solve
  Convergence convergence;
  SweepSettings sweep;
  OutputSettings output;

  std::vector<std::filesystem::path> files;  ///< that the input names

  std::uint32_t groups() const { return bounds.empty() ? 1 : bounds.size() - 1; }

  bool reflects(std::size_t zone, int face) const {
    return mesh.zones[zone].neighbours[face] == no_zone &&
           boundaries[face_boundary[most_faces * zone + face]].reflects;
  }
};

/// Gives one rank's view of a problem; all the ranks call it together. Throws InputError.
Problem read_problem(io::Section const& input,
                     parallel::World const& world = parallel::World::alone());

}  // namespace fluence::radiation
