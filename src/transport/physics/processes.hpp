#pragma once

#include "transport/physics/annihilation.hpp"
#include "transport/physics/bound_compton.hpp"
#include "transport/physics/impact_ionisation.hpp"
#include "transport/physics/koch_motz.hpp"
#include "transport/physics/muon_bremsstrahlung.hpp"
#include "transport/physics/muon_capture.hpp"
#include "transport/physics/muon_ionisation.hpp"
#include "transport/physics/muon_pair_production.hpp"
#include "transport/physics/pair_production.hpp"
#include "transport/physics/process_list.hpp"
#include "transport/physics/rayleigh.hpp"
#include "transport/physics/shell_photoelectric.hpp"

namespace fluence::transport {

/// Every discrete process. The tables, queues, kernels, actions and timings all follow from this.
using AllProcesses = ProcessList<WithPrecise<Photoelectric, ShellPhotoelectric>,       //
                                 WithPrecise<Compton, BoundCompton>,                   //
                                 PairProduction,                                       //
                                 Rayleigh,                                             //
                                 WithPrecise<ElectronIonisation, ImpactIonisation>,    //
                                 WithPrecise<Bremsstrahlung, KochMotzBremsstrahlung>,  //
                                 Annihilation,                                         //
                                 MuonIonisation,                                       //
                                 MuonBremsstrahlung,                                   //
                                 MuonPairProduction,                                   //
                                 MuonDecay,                                            //
                                 MuonCapture>;

/// Each process of a shower has a queue and a kernel. Those of muons run in the muons' own kernel,
/// and are numbered last.
using ShowerProcesses = ProcessesOf<AllProcesses, ~muon_species>;
using MuonProcesses = ProcessesOf<AllProcesses, muon_species>;
using Processes = decltype(ShowerProcesses{} + MuonProcesses{});
static_assert(ShowerProcesses::size + MuonProcesses::size == AllProcesses::size,
              "a process for muons must act on them alone");

using PhotonProcesses = ProcessesOf<Processes, species_set(Species::photon)>;
using ChargedProcesses = ProcessesOf<Processes, electron_species>;

inline constexpr std::uint32_t process_count = Processes::size;

/// A place in that list.
enum class Process : std::uint8_t { none = process_count };

/// A stored track has four bits for one.
inline constexpr int process_bits = 4;
static_assert(process_count < 1U << process_bits);

template <class Type>
FLUENCE_FUNCTION constexpr Process id_of() {
  return static_cast<Process>(Processes::index_of<Type>());
}

/// The process at an index in a shorter list.
template <class... Types>
FLUENCE_FUNCTION constexpr Process id_at(ProcessList<Types...> /*list*/, std::uint32_t index) {
  Process found = Process::none;
  std::uint32_t place = 0;
  ((found = place++ == index ? id_of<Types>() : found), ...);
  return found;
}

/// The process that awaits a stopped particle, if any.
template <class... Types>
FLUENCE_FUNCTION constexpr Process process_at_rest(ProcessList<Types...> /*list*/,
                                                   Species species) {
  AtRest const fate = properties_of(species).at_rest;
  Process found = Process::none;
  ((found = Types::at_rest != AtRest::nothing && Types::at_rest == fate ? id_of<Types>() : found),
   ...);
  return found;
}

/// Whether it is one of a list that ends its track.
template <class... Types>
FLUENCE_FUNCTION constexpr bool absorbs(ProcessList<Types...> /*list*/, Process process) {
  return ((Types::absorbs && process == id_of<Types>()) || ...);
}

template <class Type>
inline constexpr bool acts_on_muons = (Type::acts_on & muon_species) != 0;

template <class Type>
bool is_enabled(PhysicsOptions const& options) {
  return (options.muons || !acts_on_muons<Type>)&&Type::is_enabled(options);
}

/// Calls `visit(Type{})` for each process that a problem has.
template <class Visit>
void for_each_enabled(PhysicsOptions const& options, Visit visit) {
  Processes::for_each([&]<class Type>(Type type) {
    if (is_enabled<Type>(options)) visit(type);
  });
}

/// The most tracks that one interaction adds to the stack. If it absorbs the incident track, one
/// product takes that slot instead.
inline std::uint32_t most_stacked_products(PhysicsOptions const& options) {
  std::uint32_t most = 0;
  auto const include = [&]<class Model>(Model) {
    most = max(most, Model::most_products - (Model::absorbs && Model::most_products > 0 ? 1 : 0));
  };
  for_each_enabled(options, [&]<class Type>(Type usual) {
    include(usual);
    with_model<Type>(options.list, include);
  });
  return most;
}

}  // namespace fluence::transport
