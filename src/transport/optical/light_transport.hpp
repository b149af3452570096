#pragma once

#include <functional>

#include "exec/algorithms.hpp"
#include "exec/profile.hpp"
#include "transport/optical/light_state.hpp"

namespace fluence::transport {

/// Makes the light of steps on the device, and follows it to its end. Its memory is fixed, however
/// many photons there are, and no result depends on how the steps are grouped or ordered.
class LightTransport {
 public:
  using Consumer = std::function<void(LightBatch const&)>;

  /// The views refer to device memory, which must outlive this. It takes `most_steps` at a time.
  LightTransport(OpticsView const& optics, Hierarchy const& hierarchy, SolidSet solid_set,
                 std::uint64_t seed, std::uint32_t most_steps, exec::Profile* profile = nullptr);

  static std::size_t bytes_needed(OpticsView const& optics, std::uint32_t most_steps);

  /// The most photons in one batch, which are about a second's work, and the most that it detects.
  static std::uint32_t most_photons();
  static std::uint32_t most_detected();

  /// Takes any number of steps, in device memory. It calls `take` for each batch, whose arrays last
  /// until that returns. Returns how many photons it tried to make.
  std::uint64_t transport(Span<EmittingStep const> steps, Consumer const& take);

  /// The size of a batch follows from those before it. After this, none so far has any say.
  void reset_batch_size() { detected_share_ = 1; }

 private:
  std::uint64_t count_photons(Span<EmittingStep const> steps);
  void transport_counted(Span<EmittingStep const> steps, std::uint32_t photons,
                         Consumer const& take);
  std::uint32_t follow(std::uint32_t steps, std::uint32_t first_photon, std::uint32_t photons);
  LightTotals totals() const;

  bool has_simple_solids_;
  exec::Profile* profile_;
  exec::Uploader arrays_;
  exec::Scanner scanner_;
  LightState state_;
  double detected_share_ = 1;  ///< in the last batches, which sets the size of the next
};

}  // namespace fluence::transport
