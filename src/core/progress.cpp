#include "core/progress.hpp"

#include <fmt/format.h>
#include <unistd.h>

#include <algorithm>
#include <utility>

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

Progress::Progress(std::FILE* stream, bool plain, double total, std::string unit)
    : stream_(stream),
      total_(total),
      unit_(std::move(unit)),
      terminal_(!plain && isatty(fileno(stream)) != 0),
      next_(terminal_ ? redraw_seconds : first_line_seconds) {}

double Progress::elapsed() const {
  return std::chrono::duration<double>(std::chrono::steady_clock::now() - start_).count();
}

void Progress::show(double fraction) {
  double const now = elapsed();
  std::string const text = progress_text(fraction, now, total_, unit_, first_);
  std::fputs((terminal_ ? "\r" + text + "\x1b[K" : text + "\n").c_str(), stream_);
  std::fflush(stream_);
  next_ = now + (terminal_ ? redraw_seconds : std::min(now, most_line_seconds));
}

void Progress::finish() {
  show(1);
  if (terminal_) std::fputc('\n', stream_);
}

}  // namespace fluence
