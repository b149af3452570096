#pragma once

#include <memory>
#include <span>

#include "context.hpp"
#include "problem.hpp"
#include "radiation_data.hpp"

namespace fluence::radiation {

/// The radiation solver, for a host code that owns the mesh and the time loop; docs/host-codes.md
/// is its reference.
///
/// All ranks make the calls that are not const together, and if one fails, all throw. An array may
/// be in host or device memory. The caller's work on it must have finished before the call, and the
/// solver's has when the call returns.
class Solver {
 public:
  /// On the problem's mesh, which it divides among the ranks.
  Solver(Context const& context, fluence::Problem const& problem, SolverOptions options = {});

  /// On the zones that each rank gives, and keeps. The problem then has no mesh of its own.
  Solver(Context const& context, fluence::Problem const& problem, LocalMesh const& zones,
         SolverOptions options = {});

  ~Solver();
  Solver(Solver&& other) noexcept;
  Solver& operator=(Solver&& other) noexcept;

  /// Advances by so many ns, in as many substeps as `time.method` needs.
  StepReport step(double length);

  /// The length of a next step that would need no substeps.
  double suggested_step() const;

  /// In ns, from 0. The problem's sources and walls go by it.
  double time() const;
  void set_time(double time);

  /// This rank's zones: how many, their numbers in the whole mesh, and their present nodes.
  std::size_t zone_count() const;
  std::vector<std::uint64_t> zone_numbers() const;
  LocalMesh const& mesh() const;

  /// In keV; none if the problem is grey.
  std::vector<double> group_bounds() const;

  /// How many numbers a field has for each zone.
  std::size_t width(Field field) const;

  std::vector<double> get(Field field) const;
  void get(Field field, std::span<double> values) const;
  void set(Field field, std::span<double const> values);

  /// Takes new places for the nodes of `mesh()`. The radiation moves with the zones, and keeps its
  /// energy; the other fields stay as they are.
  void move_nodes(std::span<double const> coordinates);

  /// How many moves have changed the order of the sweep, which takes a new set-up.
  std::uint64_t schedule_rebuilds() const;

  /// Keeps a copy of the whole state, to which `undo` goes back, as often as it is called.
  void save();
  void undo();

 private:
  class Impl;
  std::unique_ptr<Impl> impl_;
};

}  // namespace fluence::radiation
