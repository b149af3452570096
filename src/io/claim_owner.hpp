#pragma once

#include <cstdint>
#include <string>

namespace fluence::io {

enum class Liveness { alive, dead, unknown };

/// The process that holds an OutputClaim, as it describes itself to others. What it could not find
/// out is empty.
struct ClaimOwner {
  std::string host;
  std::string boot;           ///< Linux's identifier of the kernel's present run
  std::string namespaces;     ///< those in which the next two hold
  int pid = 0;                ///< its process
  std::string process_start;  ///< in ticks since the boot, which tells a reused pid
  std::string cluster;
  std::string job;          ///< Slurm's
  int requeues = 0;         ///< of that job
  std::string since;        ///< the time of the claim, for people to read
  bool holds_lock = false;  ///< whether its kernel has locked the record for it

  static ClaimOwner this_process();

  /// A line for each member, and back.
  std::string record() const;
  static ClaimOwner from_record(std::string const& record);

  /// For messages.
  std::string describe() const;

  /// What the process `self` can tell of this one from the kernel and Slurm, when it has been
  /// silent for so many seconds.
  Liveness seen_from(ClaimOwner const& self, std::int64_t silence) const;
};

}  // namespace fluence::io
