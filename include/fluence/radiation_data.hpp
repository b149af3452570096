#pragma once

#include <cstdint>
#include <map>
#include <string>
#include <vector>

/// What a host code and a radiation::Solver pass to each other, in cm, ns, keV, GJ and g.
namespace fluence::radiation {

/// The zones that one rank owns, which may be none. Zones and nodes count from 0 on each rank.
struct LocalMesh {
  std::vector<double> nodes = {};  ///< x, y and z of each; or r, z and 0; or r, 0 and 0

  /// A number for each node that is the same on all ranks that have it. One rank needs none.
  std::vector<std::uint64_t> node_ids = {};

  /// The nodes of one zone after another, each in Gmsh's order.
  std::vector<std::uint32_t> zone_nodes = {};

  /// How many nodes each zone has, or one count for all. By default they are hexahedra, or the
  /// quadrilaterals or shells of the problem's `mesh.geometry`.
  std::vector<std::uint32_t> node_counts = {};

  /// The zones that a [[material]]'s `region` may name.
  std::map<std::string, std::vector<std::uint32_t>> regions = {};

  /// The faces that [boundary] may name. Each is a list of its nodes, in any order.
  std::map<std::string, std::vector<std::vector<std::uint32_t>>> boundaries = {};
};

/// An array with one number for each of a rank's zones, unless it says otherwise. Those of a zone
/// stand together.
enum class Field {
  // These can be read and set.
  temperature,       ///< keV
  density,           ///< g/cm^3
  heat_capacity,     ///< GJ/cm^3/keV
  absorption,        ///< 1/cm, for each group
  scattering,        ///< likewise
  source,            ///< GJ/cm^3/ns for each group, besides the problem's own
  radiation_energy,  ///< GJ/cm^3
  spectrum,          ///< the same for each group

  // These can only be read.
  material_energy,  ///< GJ/cm^3
  energy_given,     ///< GJ that the matter gained in the last step
  momentum_given,   ///< g cm/ns, likewise, as x, y and z; it needs SolverOptions::sums_momentum
  flux,             ///< GJ/cm^2/ns, as x, y and z
  pressure,         ///< GJ/cm^3: the radiation's tensor, as 3 x 3 numbers
  volume,           ///< cm^3
  centre,           ///< cm, as x, y and z
};

struct SolverOptions {
  /// Whether steps find Field::momentum_given, for which they read the angular flux once more.
  bool sums_momentum = false;
};

/// What a step did to the whole mesh. All ranks get the same.
struct StepReport {
  std::uint64_t substeps = 0;  ///< into which it was divided
  std::uint64_t sweeps = 0;
  double material_energy = 0;   ///< GJ at its end
  double radiation_energy = 0;  ///< likewise
  double source_energy = 0;     ///< GJ that sources put in
  double inflow_energy = 0;     ///< that came in through the boundary
  double outflow_energy = 0;    ///< that left
  double energy_error = 0;      ///< the largest relative imbalance of any substep
};

}  // namespace fluence::radiation
