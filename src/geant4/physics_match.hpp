#pragma once

#include <map>
#include <set>
#include <string>

#include "geant4/processes.hpp"
#include "transport/physics/physics_list.hpp"

class G4MaterialCutsCouple;

namespace fluence::geant4 {

/// The models that a process uses in a couple, at the energies that Fluence has.
std::set<std::string> models_of(G4VProcess* process, std::size_t couple);

bool is_biased(G4VProcess const& process);

/// Compares this thread's models and G4EmParameters with Fluence's lists.
class PhysicsMatch {
 public:
  struct Choice {
    transport::PhysicsList list = transport::PhysicsList::fast;  ///< the fastest that will do
    std::string mismatch;  ///< what no list has, if there is anything

    void need(transport::PhysicsList least) { list = std::max(list, least); }
    void lack(std::string const& what) {
      if (mismatch.find(what) == std::string::npos)
        mismatch += (mismatch.empty() ? "" : ", ") + what;
    }
  };

  /// `processes` must outlive it.
  explicit PhysicsMatch(ListedProcesses const& processes);

  /// Models and fluorescence may differ from one region to another.
  Choice const& in(G4MaterialCutsCouple const& couple);

  bool has_scattering() const;
  bool has_rayleigh() const;

 private:
  void match_processes(transport::Species species);
  void match_parameters();

  ListedProcesses const& processes_;
  Choice everywhere_;
  std::map<G4MaterialCutsCouple const*, Choice> choices_;
};

}  // namespace fluence::geant4
