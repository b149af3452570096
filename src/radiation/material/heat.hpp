#pragma once

#include <functional>
#include <vector>

#include "core/math.hpp"
#include "core/span.hpp"

namespace fluence::radiation {

struct Heat {
  double energy = 0;    ///< GJ/cm^3: the integral of the heat capacity from T = 0
  double capacity = 0;  ///< GJ/cm^3/keV
};

/// The energy from one temperature up to the start of the next piece.
struct HeatPiece {
  double start = 0;
  double energy = 0;  ///< added to what the terms give
  double scale = 0;   ///< 1/keV

  /// If this is 0, the terms are a polynomial in (T - start) * scale: the mean capacity between
  /// `start` and T. Otherwise the capacity is the one term times (T * scale)^exponent.
  double exponent = 0;

  std::uint32_t first_term = 0;
  std::uint32_t terms = 0;

  FLUENCE_FUNCTION Heat at(Span<double const> all_terms, double temperature) const {
    Span<double const> const own = all_terms.subspan(first_term, terms);
    if (exponent != 0) {
      // The floor keeps a capacity that diverges at T = 0 finite there.
      double const capacity = own[0] * std::pow(max(temperature * scale, 1e-300), exponent);
      return {energy + capacity * temperature / (exponent + 1), capacity};
    }
    double const rise = temperature - start;
    double const s = rise * scale;
    double mean = own[terms - 1];
    double slope = 0;
    for (std::uint32_t i = terms - 1; i-- > 0;) {
      slope = slope * s + mean;
      mean = mean * s + own[i];
    }
    return {energy + rise * mean, max(mean + s * slope, 0.0)};
  }
};

/// The energy of some matter, as a weighted sum of one or two curves of a HeatTable. The weights
/// carry its density.
struct HeatLaw {
  std::uint32_t curve = 0;
  std::uint32_t second_curve = 0;
  double weight = 1;
  double second_weight = 0;
};

/// Energies as functions of temperature, for kernels.
struct HeatView {
  Span<std::uint32_t const> first_piece;  ///< of each curve, and one past the last
  Span<HeatPiece const> pieces;
  Span<double const> terms;

  /// For any temperature from 0. The energy is continuous and never falls.
  FLUENCE_FUNCTION Heat operator()(HeatLaw const& law, double temperature) const {
    Heat const first = of_curve(law.curve, temperature);
    Heat heat{law.weight * first.energy, law.weight * first.capacity};
    if (law.second_weight == 0) return heat;
    Heat const second = of_curve(law.second_curve, temperature);
    return {heat.energy + law.second_weight * second.energy,
            heat.capacity + law.second_weight * second.capacity};
  }

  FLUENCE_FUNCTION Heat of_curve(std::uint32_t curve, double temperature) const {
    std::uint32_t low = first_piece[curve];
    std::uint32_t high = first_piece[curve + 1];
    while (high - low > 1) {
      std::uint32_t const middle = (low + high) / 2;
      if (temperature < pieces[middle].start) {
        high = middle;
      } else {
        low = middle;
      }
    }
    return pieces[low].at(terms, temperature);
  }
};

/// Integrates heat capacities into piecewise polynomials, which are good to about 1e-13 from 1e-15
/// to 1e6 keV and go on as power laws; a capacity that is falling at the top goes on as a constant.
/// A constant capacity is one piece, and is exact.
class HeatTable {
 public:
  /// Adds the next curve. `kinks` are temperatures at which the capacity is known not to be
  /// smooth. Throws std::invalid_argument, with the cause, if the capacity has no integral.
  ///
  /// Below 1e-6 keV, the power law takes over wherever the capacity is lost to rounding, negative
  /// or not a number. A feature narrower than 0.2% of its temperature is seen only if it has kinks.
  void add(std::function<double(double)> const& capacity, std::vector<double> const& kinks = {});

  std::uint32_t curves() const { return hottest_.size(); }

  /// The temperature above which a law's capacity is negative or not a number; else infinity.
  /// The table goes on beyond it with a constant capacity.
  double hottest(HeatLaw const& law) const {
    return min(hottest_.at(law.curve),
               law.second_weight > 0 ? hottest_.at(law.second_curve) : HUGE_VAL);
  }

  /// `place` is InPlace or an exec::Uploader.
  template <class Place>
  HeatView view(Place&& place) const {
    return {place(first_piece_), place(pieces_), place(terms_)};
  }

 private:
  void add_polynomial(double start, double end, std::vector<double> const& terms);
  void add_power_law(double start, double anchor, double capacity, double exponent);

  /// By the last piece of the curve being added.
  double energy_at(double temperature) const;

  std::vector<std::uint32_t> first_piece_{0};
  std::vector<HeatPiece> pieces_;
  std::vector<double> terms_;
  std::vector<double> hottest_;
};

}  // namespace fluence::radiation
