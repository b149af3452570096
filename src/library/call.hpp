#pragma once

#include <functional>
#include <memory>
#include <mutex>

#include "core/log.hpp"
#include "exec/device.hpp"
#include "fluence/context.hpp"
#include "fluence/error.hpp"
#include "io/checkpointer.hpp"
#include "parallel/communicator.hpp"
#include "parallel/world.hpp"

namespace fluence {

/// Threads take turns in the library, since all share the device's stream and HDF5.
std::unique_lock<std::recursive_mutex> lock_library();

/// The process's device, which lasts while anything holds it.
std::shared_ptr<exec::Device> shared_device(int local_rank);

/// One call of the library. While it lives, messages and the log go through its Context.
class Call {
 public:
  explicit Call(Context const& context);

  /// It lives as long as the Context.
  parallel::World const& world() const;

  /// Comes before anything is put on the device, which the Context then holds.
  void take_device() const;

  /// For work that every rank finishes soon. If it throws on any, all throw the message of the
  /// lowest of those, as BadInput or Error. One that has left the others waiting throws alone.
  void together(std::function<void()> const& work) const;

  /// For work in which ranks wait for each other. It only turns an exception into the public kind.
  void guarded(std::function<void()> const& work) const;

  /// Whether the caller has asked this rank to stop.
  bool should_stop() const;

  /// Other libraries may take signal handlers as they start. The command line gives `reclaim`,
  /// which `reclaim_signals` calls after such a start.
  void on_signals_taken(std::function<void()> reclaim) const;
  void reclaim_signals() const;

 private:
  std::unique_lock<std::recursive_mutex> lock_ = lock_library();
  std::shared_ptr<Context::State> state_;
  parallel::Communicator::Scope ranks_;
  LogScope log_;
};

/// Stands for checkpoints where there are no files. It throws Interrupted when the caller asks.
class StopRequests : public io::Checkpointer {
 public:
  explicit StopRequests(Call const& call) : call_(call) {}

  io::Due due_here() const override;
  io::Due due() override;
  void write(std::function<void(io::CheckpointWriter&)> const& contents) override;

 private:
  Call const& call_;
  mutable bool is_asked_ = false;
};

}  // namespace fluence
