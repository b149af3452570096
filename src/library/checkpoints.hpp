#pragma once

#include <chrono>
#include <filesystem>

#include "exec/profile.hpp"
#include "io/checkpointer.hpp"
#include "io/input.hpp"
#include "library/call.hpp"
#include "library/output_files.hpp"

namespace fluence {

/// Reads [checkpoint], and returns the seconds between two, which may be infinite.
double read_checkpoint_interval(io::Section const& input);

std::filesystem::path checkpoint_beside(std::filesystem::path const& output);

/// Renames the checkpoint of an earlier run, if there is one, so that a new run cannot destroy it.
void set_aside(std::filesystem::path const& checkpoint);

/// On all ranks together: whether the output has a checkpoint that `is_wanted` on the root. If that
/// is one that was set aside, it gets its name back. Throws InputError if the present one is
/// damaged.
bool find_checkpoint_to_resume(parallel::World const& world, OutputFiles const& files,
                               std::function<bool(io::CheckpointReader const&)> const& is_wanted);

/// Decides when a checkpoint is due, and what becomes of the run after it: if the caller has asked
/// it to stop, `write` throws Interrupted once the checkpoint is safe.
class Checkpoints : public io::Checkpointer {
 public:
  using Contents = std::function<void(io::CheckpointWriter&)>;

  /// Each checkpoint gets the solver's contents, and then those of `frame`.
  Checkpoints(Call const& call, exec::Profile& profile, OutputFiles& files, double interval,
              Contents frame);

  io::Due due_here() const override;
  io::Due due() override;
  void write(Contents const& contents) override;

 private:
  parallel::World const& world_;
  StopRequests stop_;
  exec::Profile& profile_;
  OutputFiles& files_;
  std::chrono::duration<double> interval_;
  Contents frame_;
  std::chrono::steady_clock::time_point last_ = std::chrono::steady_clock::now();
};

}  // namespace fluence
