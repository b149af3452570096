#pragma once

#include <chrono>
#include <string>

namespace fluence {

/// Tells the current log how far a run has got, its rate and the time left.
class Progress {
 public:
  /// The whole run is `total` of `unit`.
  Progress(double total, std::string unit);

  /// For a restart, with this much done already. The rate is that of the rest.
  void resume_at(double fraction) { first_ = fraction; }

  /// Whether it is time to `show` again.
  bool is_due() const { return elapsed() >= next_; }

  void show(double fraction);

  /// Shows the run as complete.
  void finish() const;

 private:
  double elapsed() const;
  void report(double fraction, bool is_last) const;

  double total_;
  std::string unit_;
  std::chrono::steady_clock::time_point start_ = std::chrono::steady_clock::now();
  double next_ = 0;
  double first_ = 0;
};

/// The text of a progress line, for a run that has gone from `first` to `fraction` of its work in
/// `seconds`.
std::string progress_text(double fraction, double seconds, double total, std::string const& unit,
                          double first = 0);

}  // namespace fluence
