#pragma once

#include <functional>

namespace fluence::io {

class CheckpointReader;
class CheckpointWriter;

/// Why a checkpoint is wanted. A later reason overrules an earlier one.
enum class Due { no, by_interval, to_stop };

/// What a solver sees of checkpointing: it asks often, and supplies the contents.
class Checkpointer {
 public:
  virtual ~Checkpointer() = default;

  /// What this rank alone knows. It waits for no other.
  virtual Due due_here() const = 0;

  /// On all ranks together, and alike on all. A checkpoint stays due until it is written.
  virtual Due due() = 0;

  /// On all ranks together, as is the call of `contents`. If the run must stop, this throws to
  /// end it; otherwise the run goes on, even if the file could not be written.
  virtual void write(std::function<void(CheckpointWriter&)> const& contents) = 0;
};

}  // namespace fluence::io
