#pragma once

#include <array>

#include "radiation/state/state.hpp"

namespace fluence::radiation {

/// Anderson mixing (Walker and Ni, SIAM J. Numer. Anal. 49 (2011) 1715). It combines the last few
/// iterations so that their changes cancel as nearly as they can, which removes the few slow errors
/// that diffusion does not describe: those of the spectrum, and of radiation between mirrors. A
/// step's first error is much like the last one's, so the history also gives it a good start.
///
/// It remembers only differences, so single precision does not limit the answer's.
class AndersonMixer {
 public:
  static constexpr int deepest = 10;
  using Weights = std::array<double, deepest>;

  /// It remembers `depth` iterations, each in as many bytes as StateView::flux has. Every rank
  /// has the same depth.
  AndersonMixer(State const& state, int depth);

  /// Keeps the iterations of the steps before for as long as they predict this one's.
  void begin_step();

  /// Forgets all iterations.
  void restart() { remembered_ = 0; }

  /// Replaces `change` by the mixed step, which the caller must then take. `is_far` says that the
  /// solution is still too far off for the problem to be linear.
  void mix(bool is_far);

 private:
  void forget_what_misleads(double norm, bool is_far);

  State const& state_;
  int depth_;
  exec::Array<float> changes_;  ///< for each slot, the difference of two iterations' `change`
  exec::Array<float> steps_;    ///< and the step that was taken between them
  std::array<Weights, deepest> products_{};  ///< of each two slots' `changes_`
  int remembered_ = 0;
  int of_this_step_ = 0;  ///< the iterations that have been mixed in it
  int newest_ = 0;
  double scale_ = 1;  ///< keeps what is remembered within the range of a float
  double last_norm_ = 0;
  double uncancelled_ = 0;  ///< the norm of what the last mix left of `change`
};

}  // namespace fluence::radiation
