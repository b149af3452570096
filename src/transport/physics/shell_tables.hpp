#pragma once

#include "transport/material/atomic_shells.hpp"
#include "transport/physics/bremsstrahlung_spectra.hpp"
#include "transport/physics/slice.hpp"

/// The atomic shells of the elements in use, which only the precise list has.
namespace fluence::transport {

/// An AtomicShell, as kernels see it.
struct Shell {
  double binding = 0;
  float electrons_so_far = 0;  ///< in this shell and those before it
  float photon_yield = 0;      ///< the sum over `cascade_lines`
  Slice transitions;

  /// The X-ray lines of the whole cascade that follows a vacancy here. A line's `probability` is
  /// its mean number of photons.
  Slice cascade_lines;

  ImpactCoefficients impact;
  float absorption_shares[absorption_share_steps + 1] = {};
  float momenta[compton_profile_steps + 1] = {};
};

struct ShellView {
  Span<Slice const> elements;  ///< in `shells`, by Radiator::table
  Span<Shell const> shells;
  Span<Transition const> transitions;

  FLUENCE_FUNCTION Span<Shell const> of(Radiator const& element) const {
    return elements[element.table].of(shells);
  }
};

/// Builds and owns them on the host.
class ShellTables {
 public:
  /// Elements are added in the order of Radiator::table.
  void add_element(int z);

  template <class Place>
  ShellView view(Place&& place) const {
    return {place(elements_), place(shells_), place(transitions_)};
  }

 private:
  std::vector<Slice> elements_;
  std::vector<Shell> shells_;
  std::vector<Transition> transitions_;
};

}  // namespace fluence::transport
