#pragma once

#include <array>
#include <functional>
#include <memory>
#include <string_view>

namespace fluence::transport::gdml {

/// Evaluates arithmetic with the operators and functions of CLHEP's evaluator.
class Evaluator {
 public:
  /// Gives the value of a name, or throws.
  using LookUp = std::function<double(std::string_view)>;

  Evaluator();
  ~Evaluator();

  /// Throws std::invalid_argument with the cause if `text` is malformed or its value not finite.
  double evaluate(std::string_view text, LookUp const& look_up);

 private:
  class Formula;

  /// By the hash of their text. Loops evaluate a few texts many times, and parsing is slow.
  std::array<std::unique_ptr<Formula>, 64> recent_;
};

}  // namespace fluence::transport::gdml
