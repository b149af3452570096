#pragma once

#include "radiation/material/opacity.hpp"
#include "radiation/model/model.hpp"
#include "radiation/model/monitor.hpp"

namespace fluence::radiation {

/// A material, as the kernel for opacities sees it.
struct MaterialView {
  OpacityView absorption;
  OpacityView scattering;
  MatterState state;  ///< unless the zones have their own
  bool absorption_is_total = false;
};

/// What a host code has given, by zone and group, on the device. An array is empty until it has.
struct GivenProperties {
  Span<double> absorption;
  Span<double> scattering;
  Span<double> source;
};

/// All the materials, likewise.
struct MaterialsView {
  Span<MaterialView const> materials;
  Span<MatterState const> zone_states;  ///< none unless they vary by zone
  GivenProperties given = {};

  /// A steady solve keeps to the temperature that this has.
  FLUENCE_FUNCTION MatterState const& state_of(std::uint32_t z, Cell const& zone) const {
    return zone_states.size > 0 ? zone_states[z] : materials[zone.material].state;
  }
};

/// Evaluates the materials' opacities on the device, for each of this rank's zones and each group.
class Opacities {
 public:
  explicit Opacities(Model const& model);

  /// What the constructor allocates on the device.
  static std::size_t bytes(Model const& model);

  /// Fills `state.opacity`. Throws InputError for the first zone where a formula's value is bad.
  /// A predicted `opacity_temperature` may never be reached, so a bad value there gives way to that
  /// at `temperature`.
  void set(StateView const& state, Span<ZoneMeans> zones) const;

  /// Between steps: has these opacities take the place of the materials'.
  void give(GivenProperties const& given) { materials_.given = given; }

  /// Takes up a change to the problem's `zone_states`.
  void upload_states();

  /// GJ, on this rank.
  struct Mismatch {
    double exchanged = 0;   ///< that the corners' matter has gained or lost in the step
    double mismatched = 0;  ///< the same, times the relative error of each zone's opacities
  };

  /// Compares `state.opacity` with the opacities of these zones, at the end of the step.
  Mismatch mismatch(StateView const& state, Span<ZoneMeans> zones) const;

  /// The largest share that scattering has in each group of `state.opacity`, where
  /// escape from the mesh counts as an opacity too.
  std::vector<double> scattering_shares(StateView const& state) const;

 private:
  void check(StateView const& state, Span<ZoneMeans> zones, std::uint32_t zone) const;

  Model const& model_;
  exec::Uploader memory_;
  Reuploader state_memory_;
  MaterialsView materials_;
  Span<double> shares_;  ///< for each block of zones, and group
};

}  // namespace fluence::radiation
