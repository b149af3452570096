#pragma once

#include "radiation/problem/formula.hpp"
#include "radiation/problem/problem.hpp"

namespace fluence::radiation {

/// A key of a [[material]] that may have another value in each zone: a number, a formula in the
/// position, or a field in a file.
class ZoneField {
 public:
  /// Its values must be from 0 to `limit`. Adds any file to the problem's.
  ZoneField(io::Section input, std::string key, io::Dimension dimension, double limit,
            Problem& problem);

  /// None unless it is the same everywhere.
  std::optional<double> const& constant() const { return constant_; }

  /// Its values in these zones of the problem's mesh. All ranks call this together.
  std::vector<double> values_in(std::vector<std::uint32_t> const& zones, Problem const& problem,
                                parallel::World const& world) const;

 private:
  void read_text();
  std::vector<double> evaluate(std::vector<std::uint32_t> const& zones, Mesh const& mesh) const;
  std::vector<double> read_hdf5(std::vector<std::uint32_t> const& zones, Problem const& problem,
                                parallel::World const& world) const;
  std::vector<double> read_view(std::vector<std::uint32_t> const& zones, Mesh const& mesh,
                                parallel::World const& world) const;
  double unit_of(std::string const& stored) const;

  io::Section input_;
  std::string key_;
  io::Dimension dimension_;
  double limit_;
  std::optional<double> constant_;
  std::optional<Formula> formula_;
  std::filesystem::path file_;
};

}  // namespace fluence::radiation
