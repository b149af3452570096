#pragma once

#include <deque>
#include <functional>
#include <memory>
#include <string>
#include <string_view>

namespace mu {
class Parser;
}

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
  /// muparser calls this for each name in an expression, to learn where its value is kept.
  static double* bind(char const* name, void* self);

  std::unique_ptr<mu::Parser> parser_;
  LookUp const* look_up_ = nullptr;
  std::deque<double> bound_values_;
};

}  // namespace fluence::transport::gdml
