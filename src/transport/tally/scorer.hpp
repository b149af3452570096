#pragma once

#include "core/span.hpp"
#include "core/units.hpp"
#include "exec/launch.hpp"
#include "transport/solid/chord.hpp"
#include "transport/tally/layout.hpp"

namespace fluence::transport {

/// Adds `value`, which is not negative, to one of some sums that other threads add to as well; or
/// subtracts it. It calls `overflow` if it cannot.
template <class Overflow>
FLUENCE_FUNCTION void add_to_sum(Span<FixedSum> const& sums, std::uint32_t place, double value,
                                 Overflow overflow, bool subtract = false) {
  if (value == 0) return;
  constexpr double high_unit = 0x1p64 * FixedSum::unit;
  if (!(value > 0 && value < FixedSum::high_limit * high_unit)) return overflow();
  double const whole = std::floor(value / high_unit);
  auto low = static_cast<std::uint64_t>(std::rint((value - whole * high_unit) / FixedSum::unit));
  auto high = static_cast<std::uint64_t>(whole);
  if (subtract) {
    high = ~high + (low == 0 ? 1 : 0);
    low = -low;
  }
  FixedSum& sum = sums[place];
  if (exec::fetch_add(&sum.low, low) + low < low) ++high;
  if (high == 0) return;
  std::uint64_t const reached = exec::fetch_add(&sum.high, high) + high;
  if (reached + FixedSum::high_limit >= 2 * FixedSum::high_limit) overflow();
}

/// Adds to the tallies, from a kernel, on behalf of one trial. What it adds is multiplied by the
/// trial's weight.
class Scorer {
 public:
  FLUENCE_FUNCTION Scorer(TallyLayout const& layout, Span<FixedSum> sums, std::uint64_t trial,
                          double weight = 1)
      : layout_(layout), sums_(sums), batch_(trial & (layout.batches - 1)), weight_(weight) {}

  FLUENCE_FUNCTION Scorer unweighted() const { return {layout_, sums_, batch_}; }

  FLUENCE_FUNCTION double weight() const { return weight_; }

  FLUENCE_FUNCTION void add(std::uint32_t index, double value) const {
    accumulate(batch_ * layout_.per_batch() + index, value);
  }

  FLUENCE_FUNCTION void add(Block const& block, std::uint32_t bin, std::uint32_t score,
                            double value) const {
    accumulate(block.index(batch_ & (block.batches - 1), bin, score), value);
  }

  /// Adds one to a count, whatever the weight, and `energy` to the sum after it.
  FLUENCE_FUNCTION void count(std::uint32_t index, double energy) const {
    unweighted().add(index, 1);
    add(index + 1, energy);
  }

  FLUENCE_FUNCTION void add_to_profile(std::uint32_t depth_bin, std::uint32_t radius_bin,
                                       double energy) const {
    if (layout_.scoring.depth.bins > 0) add(layout_.first_depth() + depth_bin, energy);
    if (layout_.scoring.radius.bins > 0) add(layout_.first_radius() + radius_bin, energy);
  }

  FLUENCE_FUNCTION bool has_exit() const { return layout_.scoring.exit_angle.bins > 0; }

  FLUENCE_FUNCTION void add_exit(Vec3 first_direction, Vec3 direction, double energy) const {
    double const angle =
        std::atan2(norm(cross(first_direction, direction)), dot(first_direction, direction));
    bool const forward = angle < pi / 2;
    add(layout_.first_angle() + layout_.scoring.exit_angle.bin(angle), 1);
    add(TallyLayout::exit_angle_sum, angle);
    add(forward ? TallyLayout::transmitted : TallyLayout::backscattered, 1);
    add(forward ? TallyLayout::transmitted_energy : TallyLayout::backscattered_energy, energy);
  }

 private:
  FLUENCE_FUNCTION void accumulate(std::uint32_t place, double value) const {
    add_to_sum(
        sums_, place, value * std::fabs(weight_), [this] { flag_overflow(); }, weight_ < 0);
  }

  /// A value that is negative or not a number is flagged too, so that none is lost in silence.
  FLUENCE_FUNCTION void flag_overflow() const {
    exec::fetch_add(&sums_[TallyLayout::overflows].low, std::uint64_t{1});
  }

  TallyLayout const& layout_;
  Span<FixedSum> sums_;
  std::uint32_t batch_;
  double weight_;
};

}  // namespace fluence::transport
