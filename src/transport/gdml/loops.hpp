#pragma once

#include <unordered_set>

#include "transport/gdml/defines.hpp"

namespace fluence::transport::gdml {

/// Runs the <loop>s of a detector's files, and keeps count of what they make.
class Loops {
 public:
  Loops(Defines& defines, double most_elements)
      : defines_(defines), most_elements_(most_elements) {}

  /// Visits the children of a loop in each pass. Its variable then keeps its last value.
  void run(Node const& loop, Node::Visit const& visit);

  /// Some text of an element in a loop, with the indices in its brackets evaluated.
  std::string_view subscripted(Node const& node, std::string_view text);

 private:
  /// The values that a loop's variable takes.
  struct Range {
    Pass first;
    double step = 1;
    double passes = 0;

    std::shared_ptr<Pass const> pass(int index) const;
  };

  Range range_of(Node const& loop) const;

  /// Refuses `loop` if `elements`, the total with what it makes, is over the limit.
  void admit(Node const& loop, double elements) const;

  /// Adds what the loops within `parent` would make, and refuses too much, without making any of
  /// it. Returns false at a loop whose range is not known yet.
  bool count_within(Node const& parent, double& elements) const;

  Defines& defines_;
  double most_elements_;
  double elements_ = 0;
  std::unordered_set<Document const*> counted_;  ///< by `count_within`
  std::unordered_set<std::string> texts_;
};

}  // namespace fluence::transport::gdml
