#pragma once

#include <array>
#include <cstdint>
#include <memory>
#include <optional>
#include <span>

#include "context.hpp"
#include "problem.hpp"
#include "result.hpp"

namespace fluence::transport {

struct PrimaryParticle {
  std::int32_t pdg_code = 0;  ///< 11 for e-, -11 for e+, 22 for a photon, 13 for mu-, -13 for mu+
  double energy = 0;          ///< kinetic, in MeV
  std::array<double, 3> position{};   ///< cm
  std::array<double, 3> direction{};  ///< of any length
  double time = 0;                    ///< ns
  /// Whether it belongs to the event of the particle before it, and does not begin one.
  bool joins_event = false;
};

/// Transports batch after batch through one detector, whose tables it builds once. The problem's
/// [source] chooses the physics for all of them, so it should be as soft as their primaries.
///
/// Each batch has tallies of its own. Without a `seed`, the first has the problem's and each later
/// one another, so that they are independent.
class Solver {
 public:
  Solver(Context const& context, fluence::Problem const& problem);
  ~Solver();
  Solver(Solver&& other) noexcept;
  Solver& operator=(Solver&& other) noexcept;

  /// So many events of the problem's source, as `fluence run` gives with these `run.events` and
  /// `run.seed`.
  Result run(std::uint64_t events, std::optional<std::uint64_t> seed = {});

  /// These primaries in place of the source. Every rank passes the same, and they share the work.
  Result run(std::span<PrimaryParticle const> primaries, std::optional<std::uint64_t> seed = {});

 private:
  class Impl;
  std::unique_ptr<Impl> impl_;
};

}  // namespace fluence::transport
