#pragma once

#include <chrono>
#include <filesystem>
#include <memory>
#include <thread>
#include <vector>

#include "core/error.hpp"

namespace fluence::io {

/// Another process has claimed the file.
class OutputInUse : public InputError {
 public:
  using InputError::InputError;
};

/// How a claim whose owner is on another node is known to be live.
struct Heartbeat {
  std::chrono::milliseconds interval{5'000};
  std::chrono::seconds lease{90};           ///< the silence after which the owner may be dead
  std::chrono::milliseconds watch{12'000};  ///< how long to listen then, in case clocks differ
};

/// While it lives, no other process can claim the same files, on this node or another. It needs no
/// locks of the file system. One process of a job makes it, before touching the files.
///
/// The claim on FILE is a folder FILE.claim, which holds one record of a unique name. The folder is
/// made under another name and renamed, which fails while a record is in the way. A dead owner's
/// record is removed by its name, so that nobody can remove a live one by being late.
class OutputClaim {
 public:
  /// Takes over from owners that have died. Throws OutputInUse, naming the owner, if one lives, and
  /// InputError if the folder cannot be written.
  explicit OutputClaim(std::vector<std::filesystem::path> const& files, Heartbeat heartbeat = {});
  ~OutputClaim();
  OutputClaim(OutputClaim const&) = delete;
  OutputClaim& operator=(OutputClaim const&) = delete;

  /// Starts a new lease. False if another process has taken over, as one on another node does when
  /// this one has been suspended for the whole lease.
  bool renew() const;

 private:
  class Record;

  std::vector<std::unique_ptr<Record>> records_;
  std::jthread renewer_;  // last, so that it stops first
};

}  // namespace fluence::io
