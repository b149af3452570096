#pragma once

#include <map>
#include <set>
#include <string>

namespace fluence::geant4 {

/// The ways in which the offload differs from Geant4 alone, for a warning to the user. Volumes,
/// processes or options that share a cause are listed together.
class Differences {
 public:
  void add(std::string const& cause, std::string const& name) { names_[cause].insert(name); }

  /// A line for each cause.
  std::string text() const;

 private:
  std::map<std::string, std::set<std::string>> names_;
};

}  // namespace fluence::geant4
