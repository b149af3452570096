#pragma once

#include <chrono>
#include <cstdio>
#include <string>

namespace fluence {

/// Shows how far a run has got, its rate and the time left: on a terminal as one line that is
/// redrawn, and otherwise as plain lines at growing intervals.
class Progress {
 public:
  /// The whole run is `total` of `unit`. With `plain`, a terminal gets plain lines too.
  Progress(std::FILE* stream, bool plain, double total, std::string unit);

  /// For a restart, with this much done already. The rate is that of the rest.
  void resume_at(double fraction) { first_ = fraction; }

  /// Whether it is time to `show` again.
  bool is_due() const { return elapsed() >= next_; }

  void show(double fraction);

  /// Shows the run as complete, and ends the line.
  void finish();

 private:
  double elapsed() const;

  std::FILE* stream_;
  double total_;
  std::string unit_;
  bool terminal_;
  std::chrono::steady_clock::time_point start_ = std::chrono::steady_clock::now();
  double next_;
  double first_ = 0;
};

/// The text of a progress line, for a run that has gone from `first` to `fraction` of its work in
/// `seconds`.
std::string progress_text(double fraction, double seconds, double total, std::string const& unit,
                          double first = 0);

}  // namespace fluence
