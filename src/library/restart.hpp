#pragma once

#include <optional>

#include "library/identity.hpp"
#include "library/job.hpp"
#include "library/output_files.hpp"
#include "library/timings.hpp"

namespace fluence {

/// The stored run that --restart goes on from: the checkpoint beside the output, or else the
/// finished result there. Its functions throw InputError.
class Restart {
 public:
  /// On all ranks together.
  Restart(parallel::World const& world, OutputFiles const& files);

  std::string const& path() const { return path_; }

  /// On the root: the problem of the stored run.
  Identity identity() const;

  /// On the root: checks that the stored run is of this problem, and goes no further than it.
  /// `given` is the input without its defaults.
  void check(Identity const& identity, std::string const& given);

  /// On the root, after `check`: if the results already hold all that is asked for, a line to say
  /// so. Otherwise, and on other ranks, it is empty.
  std::string const& already_finished() const { return already_finished_; }

  /// On all ranks together. Returns how often the run has now been restarted.
  std::uint64_t restore(Job& job, Timings& timings) const;

 private:
  void check_extensible() const;
  bool is_kept_from_finished_run(Identity const& identity, std::string const& given) const;

  parallel::Ranks ranks_;
  std::filesystem::path results_;
  std::string path_;
  std::optional<io::CheckpointReader> checkpoint_;
  std::optional<io::ResultReader> finished_;  ///< on the root, if there is no checkpoint
  std::uint64_t events_ = 0;                  ///< of the stored run, on the root
  std::string already_finished_;
};

/// The problem of the transport result at this path, if a run of `identity` has all its events.
std::optional<Identity> find_shorter_run(std::filesystem::path const& results,
                                         Identity const& identity, std::string const& given);

}  // namespace fluence
