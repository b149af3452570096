#include "transport/physics/muon_capture.hpp"

#include <algorithm>
#include <span>

#include "transport/material/nist.hpp"

namespace fluence::transport {
namespace {

struct ValueAtZ {
  int z = 0;
  double value = 0;
};

/// Measured rates of nuclear capture in the natural elements, in 1/us (Suzuki, Measday and
/// Roalsvig, Phys. Rev. C 35 (1987) 2212, as Geant4 lists them).
constexpr ValueAtZ capture_rates[] = {
    {1, 0.000725}, {2, 0.000356}, {3, 0.002413}, {4, 0.006107}, {5, 0.02301}, {6, 0.03807},
    {7, 0.06885},  {8, 0.1024},   {9, 0.2291},   {10, 0.2288},  {11, 0.3773}, {12, 0.4823},
    {13, 0.6985},  {14, 0.8656},  {15, 1.168},   {16, 1.351},   {17, 1.667},  {18, 1.273},
    {19, 1.849},   {20, 2.536},   {21, 2.711},   {22, 2.591},   {23, 3.073},  {24, 3.455},
    {25, 3.9},     {26, 4.408},   {27, 4.945},   {28, 5.906},   {29, 5.691},  {30, 5.806},
    {31, 5.7},     {32, 5.561},   {33, 6.094},   {34, 5.687},   {35, 7.383},  {37, 6.89},
    {38, 6.93},    {39, 7.89},    {40, 8.62},    {41, 10.38},   {42, 9.298},  {45, 10.01},
    {46, 10},      {47, 10.87},   {48, 10.62},   {49, 11.38},   {50, 10.6},   {51, 10.4},
    {52, 9.174},   {53, 11.28},   {55, 10.98},   {56, 10.11},   {57, 10.71},  {58, 11.5},
    {59, 13.45},   {60, 12.35},   {62, 12.22},   {64, 12},      {65, 12.73},  {66, 12.29},
    {67, 12.95},   {68, 13.04},   {72, 13.03},   {73, 12.86},   {74, 12.76},  {79, 13.35},
    {80, 12.74},   {81, 13.85},   {82, 13.29},   {83, 13.24},   {90, 12.55},  {92, 12.59},
    {93, 13.58},   {94, 13.9}};

/// Huff's factor, by which a bound muon decays more slowly than a free one (from the same paper).
constexpr ValueAtZ huff_factors[] = {{1, 1},      {8, 0.998},  {13, 0.993}, {20, 0.985},
                                     {26, 0.975}, {42, 0.936}, {53, 0.910}, {74, 0.860},
                                     {82, 0.844}, {92, 0.820}};

/// Bindings of the lowest orbit, in MeV, as Geant4 lists them. Hydrogen's has the reduced mass.
constexpr ValueAtZ lowest_bindings[] = {
    {1, 0.00253}, {2, 0.011},  {4, 0.043},  {6, 0.098},  {8, 0.173},   {11, 0.326},  {14, 0.524},
    {17, 0.765},  {18, 0.853}, {21, 1.146}, {24, 1.472}, {26, 1.708},  {29, 2.081},  {32, 2.475},
    {38, 3.323},  {40, 3.627}, {41, 3.779}, {44, 4.237}, {49, 5.016},  {53, 5.647},  {55, 5.966},
    {60, 6.793},  {65, 7.602}, {70, 8.421}, {75, 9.249}, {81, 10.222}, {85, 10.923}, {92, 11.984}};

/// As a power of Z between two entries, and constant beyond the last. The first is hydrogen's.
double value_at(std::span<ValueAtZ const> table, int z) {
  auto const above = std::ranges::upper_bound(table, z, {}, &ValueAtZ::z);
  if (above == table.end()) return table.back().value;
  ValueAtZ const& below = *(above - 1);
  double const part = std::log(1.0 * z / below.z) / std::log(1.0 * above->z / below.z);
  return below.value * std::pow(above->value / below.value, part);
}

/// Fermi and Teller's law, with the lower chances that are found for oxygen and the halogens.
/// Muonic hydrogen is neutral, and soon passes its muon to any other atom.
double affinity_of(int z) {
  if (z == 1) return 1e-4;
  bool const is_halogen = z == 9 || z == 17 || z == 35 || z == 53 || z == 85;
  return z * (is_halogen ? 0.66 : z == 8 ? 0.56 : 1);
}

}  // namespace

std::vector<double> MuonCapture::tabulate_element(int z) {
  constexpr double atomic_mass_unit = 931.494 * units::mev;
  constexpr double microsecond = 1000 * units::ns;
  double const reduced_mass = 1 / (1 / muon_mass + 1 / (natural_molar_mass(z) * atomic_mass_unit));
  return {affinity_of(z), value_at(lowest_bindings, z),
          0.5 * square(fine_structure * z) * reduced_mass,
          value_at(huff_factors, z) / muon_lifetime, value_at(capture_rates, z) / microsecond};
}

}  // namespace fluence::transport
