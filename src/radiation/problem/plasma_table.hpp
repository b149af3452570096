#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <vector>

/// The tables of opacity codes. Their parsers throw InputError, which names `file` and the line.
namespace fluence::radiation {

/// Mean opacities on a grid of densities, temperatures and groups, in cm^2/g.
struct PlasmaTable {
  std::vector<double> densities;     ///< g/cm^3; ascending, like the next two
  std::vector<double> temperatures;  ///< keV
  std::vector<double> bounds;        ///< keV; from 0 to infinity for grey means

  // By density, temperature and group.
  std::vector<double> planck;     ///< of absorption
  std::vector<double> rosseland;  ///< of absorption and scattering together

  std::vector<double> energies;  ///< GJ/g, by density and temperature; none from TOPS

  /// A point of the grid that lay beyond TOPS's own data, and has the means of another density.
  struct Substitution {
    double temperature = 0;
    double requested = 0;
    double used = 0;
  };
  std::vector<Substitution> substitutions;
};

bool is_ionmix(std::string_view text);
bool is_tops(std::string_view text);

/// IONMIX 1, 4 or 6, as FLASH reads them. Their densities count ions, whose mean mass in g/mol is
/// `atomic_mass`, or else that of the natural elements that the file lists.
PlasmaTable parse_ionmix(std::string_view text, std::string const& file,
                         std::optional<double> atomic_mass);

/// The tabular output of Los Alamos's TOPS, as text or as the saved page: its grey means, or its
/// multigroup ones.
PlasmaTable parse_tops(std::string_view text, std::string const& file, bool wants_groups);

}  // namespace fluence::radiation
