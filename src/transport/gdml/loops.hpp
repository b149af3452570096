#pragma once

#include <unordered_set>

#include "transport/gdml/defines.hpp"

namespace fluence::transport::gdml {

/// Runs the <loop>s of a detector's files, and keeps count of what they make.
class Loops {
 public:
  explicit Loops(Defines& defines) : defines_(defines) {}

  /// Visits the children of a loop in each pass. Its variable then keeps its last value.
  void run(Node const& loop, Node::Visit const& visit);

  /// Some text of an element in a loop, with the indices in its brackets evaluated.
  std::string_view subscripted(Node const& node, std::string_view text);

 private:
  /// Refuses a loop that would make too much, before its first pass.
  void admit(Node const& loop, double passes, double passes_of_nest);

  Defines& defines_;
  double elements_ = 0;
  std::unordered_set<std::string> texts_;
};

}  // namespace fluence::transport::gdml
