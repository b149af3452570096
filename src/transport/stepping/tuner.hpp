#pragma once

#include <cstddef>
#include <vector>

namespace fluence::transport {

/// Finds the fastest of several schedules, by timing them in turn on the run itself. The mix of
/// tracks drifts, so they take turns forwards and then backwards, and the slow ones drop out.
class Tuner {
 public:
  explicit Tuner(std::size_t choices);

  /// The one to run next.
  std::size_t choice() const { return candidates_[place()].choice; }

  /// Takes the result of running it.
  void record(double steps, double seconds);

  bool is_settled() const { return candidates_.size() == 1; }

 private:
  struct Candidate {
    std::size_t choice = 0;
    double steps = 0;
    double seconds = 0;

    double rate() const { return steps / seconds; }
  };

  std::size_t place() const;

  std::vector<Candidate> candidates_;
  std::size_t turn_ = 0;  ///< within this round
  int rounds_ = 0;
};

}  // namespace fluence::transport
