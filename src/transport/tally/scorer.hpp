#pragma once

#include "core/span.hpp"
#include "core/units.hpp"
#include "exec/launch.hpp"
#include "transport/solid/chord.hpp"
#include "transport/tally/layout.hpp"

namespace fluence::transport {

/// Adds a value, which is not negative, to a sum that other threads add to as well; or subtracts
/// it. The carry into the high word needs the answer of an atomic addition, which takes long. So it
/// is left to `finish`, and a thread can have several additions under way.
class PendingAddition {
 public:
  FLUENCE_FUNCTION PendingAddition(FixedSum& sum, double value, bool subtract) : sum_(sum) {
    constexpr double high_unit = 0x1p64 * FixedSum::unit;
    is_valid_ = value >= 0 && value < FixedSum::high_limit * high_unit;
    if (!is_valid_ || value == 0) return;
    if (value >= high_unit) [[unlikely]] {
      high_ = static_cast<std::uint64_t>(value / high_unit);
      value -= static_cast<double>(high_) * high_unit;
    }
    low_ = static_cast<std::uint64_t>(std::rint(value / FixedSum::unit));
    if (subtract) {
      high_ = ~high_ + (low_ == 0 ? 1 : 0);
      low_ = -low_;
    }
    low_before_ = exec::fetch_add(&sum.low, low_);
  }

  /// Returns false if the value or the sum is out of range.
  [[nodiscard]] FLUENCE_FUNCTION bool finish() const {
    std::uint64_t const high = high_ + (low_before_ + low_ < low_ ? 1 : 0);
    if (high == 0) [[likely]]
      return is_valid_;
    std::uint64_t const reached = exec::fetch_add(&sum_.high, high) + high;
    return reached + FixedSum::high_limit < 2 * FixedSum::high_limit;
  }

 private:
  FixedSum& sum_;
  std::uint64_t low_ = 0;
  std::uint64_t high_ = 0;
  std::uint64_t low_before_ = 0;
  bool is_valid_;
};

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

  /// The same, which does `other` work while it waits for the addition.
  template <class Work>
  FLUENCE_FUNCTION void add_during(Block const& block, std::uint32_t bin, double value,
                                   Work other) const {
    PendingAddition const addition =
        begin(block.index(batch_ & (block.batches - 1), bin, 0), value);
    other();
    if (!addition.finish()) [[unlikely]]
      flag_overflow();
  }

  /// These two add to a sum and to the next, in less time than two calls of `add`.
  FLUENCE_FUNCTION void add_pair(std::uint32_t index, double first, double second) const {
    accumulate_pair(batch_ * layout_.per_batch() + index, first, second);
  }

  FLUENCE_FUNCTION void add_pair(Block const& block, std::uint32_t bin, double first,
                                 double second) const {
    accumulate_pair(block.index(batch_ & (block.batches - 1), bin, 0), first, second);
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
  FLUENCE_FUNCTION PendingAddition begin(std::uint32_t place, double value) const {
    return {sums_[place], value * std::fabs(weight_), weight_ < 0};
  }

  FLUENCE_FUNCTION void accumulate(std::uint32_t place, double value) const {
    if (!begin(place, value).finish()) [[unlikely]]
      flag_overflow();
  }

  FLUENCE_FUNCTION void accumulate_pair(std::uint32_t place, double first, double second) const {
    PendingAddition const one = begin(place, first);
    PendingAddition const other = begin(place + 1, second);
    if (!one.finish()) [[unlikely]]
      flag_overflow();
    if (!other.finish()) [[unlikely]]
      flag_overflow();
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
