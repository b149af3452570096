#pragma once

#include <exception>
#include <globals.hh>
#include <map>
#include <set>
#include <string>

namespace fluence::geant4 {

/// What Geant4 keeps and why, and what the settings give up, for a warning to the user. Volumes,
/// processes or options that share a cause are listed together.
class Differences {
 public:
  /// Returns whether it is new.
  bool add(std::string const& cause, std::string const& name) {
    return names_[cause].insert(name).second;
  }

  /// A line for each cause.
  std::string text() const;

 private:
  std::map<std::string, std::set<std::string>> names_;
};

/// Issues those that are known at the start of a run as one warning, unless the last run had the
/// same.
void report_differences(Differences const& differences);

/// Adds one that a thread finds during the run, with a warning the first time. Both are literals.
void report_difference(char const* cause, char const* name);

/// Runs `work`, and turns an exception into a fatal G4Exception, which worker threads can report.
template <class Work>
void reporting_failure(Work work) {
  try {
    work();
  } catch (std::exception const& error) {
    G4Exception("Fluence", "Failure", FatalException, error.what());
  }
}

}  // namespace fluence::geant4
