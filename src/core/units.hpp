#pragma once

#include <limits>
#include <numbers>

/// Fluence computes in cm, ns, MeV, tesla, grams and radians. Multiply by a unit to bring a value
/// in, and divide by one to take it out.
namespace fluence::units {

inline constexpr double cm = 1;
inline constexpr double nm = 1e-7 * cm;
inline constexpr double um = 1e-4 * cm;
inline constexpr double mm = 0.1 * cm;
inline constexpr double m = 100 * cm;
inline constexpr double km = 1e5 * cm;
inline constexpr double barn = 1e-24 * cm * cm;

inline constexpr double mev = 1;  ///< mega-electronvolt
inline constexpr double ev = 1e-6 * mev;
inline constexpr double kev = 1e-3 * mev;
inline constexpr double gev = 1e3 * mev;
inline constexpr double tev = 1e6 * mev;

inline constexpr double kelvin = 8.617333262e-5 * ev;  ///< a temperature is the energy kT

inline constexpr double ns = 1;
inline constexpr double tesla = 1;
inline constexpr double degree = std::numbers::pi / 180;

}  // namespace fluence::units

/// Mathematical constants, and physical ones from CODATA 2018.
namespace fluence {

inline constexpr double pi = std::numbers::pi;
inline constexpr double infinity = std::numeric_limits<double>::infinity();

inline constexpr double electron_mass = 0.51099895000 * units::mev;
inline constexpr double electron_radius = 2.8179403262e-13 * units::cm;
inline constexpr double fine_structure = 7.2973525693e-3;
inline constexpr double hbar_c = 1.973269804e-11 * units::mev * units::cm;
inline constexpr double avogadro = 6.02214076e23;  ///< per mole

}  // namespace fluence
