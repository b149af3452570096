#pragma once

#include <filesystem>
#include <functional>
#include <memory>

#include "io/output_claim.hpp"
#include "io/result_file.hpp"
#include "library/identity.hpp"

namespace fluence {

/// The names of a run's results, checkpoint and XDMF file, and the root's claim on them.
class OutputFiles {
 public:
  /// With `keeps_earlier`, a result of other settings is not replaced, but gets a numbered name.
  OutputFiles(parallel::World const& world, std::filesystem::path results, bool keeps_earlier)
      : ranks_(world), results_(std::move(results)), keeps_earlier_(keeps_earlier) {}

  /// These change if the claim is lost.
  std::filesystem::path const& results() const { return results_; }
  std::filesystem::path checkpoint() const;

  /// Comes before anything else. On the root, throws InputError if another run has the files.
  void claim();

  /// Whether this process may remove or rename the files: it is the root, and still has the claim.
  bool is_owner() const { return claim_ && claim_->renew(); }

  /// On all ranks together. `work` writes a file, and calls `confirm_claim` just before it commits
  /// that. If the claim has been lost, the run moves to numbered names, and `work` is repeated.
  void write(std::function<void()> const& work);
  void confirm_claim() const;

  /// Within `write`: gives the results their name. `identity` is that of their problem, on the
  /// root, where this returns the new name of an earlier result, if one was kept.
  std::filesystem::path commit(io::ResultFile& file, Identity const& identity) const;

 private:
  bool has_claim() const;
  void move_to_numbered_names();

  /// On all ranks together. If `work` throws, all throw parallel::SharedFailure.
  void on_root(std::function<void()> const& work) const;

  parallel::Ranks ranks_;
  std::filesystem::path results_;
  bool keeps_earlier_;
  std::unique_ptr<io::OutputClaim> claim_;
};

}  // namespace fluence
