#pragma once

#include <filesystem>
#include <stdexcept>
#include <string>

namespace fluence {

/// Any failure of the library. `what()` is the message that the command line would print.
class Error : public std::runtime_error {
 public:
  explicit Error(std::string const& message, bool is_on_all_ranks = true)
      : std::runtime_error(message), is_on_all_ranks_(is_on_all_ranks) {}

  /// Whether every rank of the Context is known to have thrown it. If not, the others may be
  /// waiting for this one, and the caller should end the job with MPI_Abort.
  bool is_on_all_ranks() const { return is_on_all_ranks_; }

 private:
  bool is_on_all_ranks_;
};

/// A fault in a problem, a file or an argument. It reads "FILE:LINE: CAUSE; REMEDY".
class BadInput : public Error {
 public:
  using Error::Error;
};

/// Thrown on all ranks, once ContextOptions::should_stop has been true on any.
class Interrupted : public Error {
 public:
  Interrupted() : Error("the run was asked to stop") {}
  Interrupted(std::string const& how_far, std::filesystem::path const& file)
      : Error("the run stopped at " + how_far + ", and can continue from " + file.string()),
        progress(how_far),
        checkpoint(file) {}

  /// For a run with an output file: how far it came, and the checkpoint that it left.
  std::string progress;
  std::filesystem::path checkpoint;
};

}  // namespace fluence
