#pragma once

#include "radiation/problem/opacity_law.hpp"
#include "radiation/problem/plasma_table.hpp"

namespace fluence::radiation {

/// The `opacity` of a [[material]]: Planck and Rosseland means from an IONMIX or TOPS file.
class OpacityFile {
 public:
  /// Adds the file to the problem's. Its groups must be known.
  OpacityFile(io::Section entry, Problem& problem);

  std::filesystem::path const& path() const { return path_; }

  /// For the problem's groups, in a body whose mean chord holds `column` g/cm^2. Matter that is
  /// thin absorbs and emits by the Planck mean, and matter that is thick by the Rosseland mean.
  OpacityLaw absorption(double column, Problem const& problem) const;

  /// What the Rosseland mean has over the Planck mean.
  OpacityLaw scattering(Problem const& problem) const;

  /// Warns if a material with densities in this range lies beyond TOPS's own data at any
  /// temperature.
  void warn_of_substitutions(double lowest, double highest) const;

 private:
  using Combination = std::function<double(double planck, double rosseland)>;

  OpacityLaw law(Combination const& combine, Problem const& problem) const;

  io::Section entry_;
  std::filesystem::path path_;
  std::optional<double> column_;  ///< if the input chooses one mean: 0 or infinity
  std::shared_ptr<PlasmaTable const> table_;
};

/// Whether the `table` of this section is an IONMIX file.
bool names_ionmix_file(io::Section const& table);

/// Its specific internal energies. Adds it to the problem's files.
Grid read_ionmix_energies(io::Section const& table, Problem& problem);

}  // namespace fluence::radiation
