#include "core/progress.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <limits>
#include <utility>

#include "core/log.hpp"

namespace fluence {
namespace {

constexpr double redraw_seconds = 0.5;
constexpr double first_line_seconds = 2;
constexpr double most_line_seconds = 60;

std::string duration_text(double seconds) {
  if (seconds < 120) return fmt::format("{:.0f} s", seconds);
  if (seconds < 7200) return fmt::format("{:.0f} min", seconds / 60);
  return fmt::format("{:.1f} h", seconds / 3600);
}

}  // namespace

std::string progress_text(double fraction, double seconds, double total, std::string const& unit,
                          double first) {
  fraction = std::clamp(fraction, 0.0, 1.0);
  double const done = std::max(fraction - first, 0.0);
  double const rate = done * total / seconds;
  return fmt::format(
      "{:5.1f}%  {} {}/s  {} left", 100 * fraction,
      rate >= 10 || rate == 0 ? fmt::format("{:.1f}", rate) : fmt::format("{:#.3g}", rate), unit,
      done > 0 ? duration_text(seconds * (1 - fraction) / done) : "? s");
}

Progress::Progress(double total, std::string unit) : total_(total), unit_(std::move(unit)) {
  next_ = current_log().is_sparse ? first_line_seconds : redraw_seconds;
  if (!current_log().progress) next_ = std::numeric_limits<double>::infinity();
}

double Progress::elapsed() const {
  return std::chrono::duration<double>(std::chrono::steady_clock::now() - start_).count();
}

void Progress::report(double fraction, bool is_last) const {
  if (!current_log().progress) return;
  current_log().progress(fraction, progress_text(fraction, elapsed(), total_, unit_, first_),
                         is_last);
}

void Progress::show(double fraction) {
  if (!current_log().progress) return;
  report(fraction, false);
  double const now = elapsed();
  next_ = now + (current_log().is_sparse ? std::min(now, most_line_seconds) : redraw_seconds);
}

void Progress::finish() const { report(1, true); }

}  // namespace fluence
