#include "app/checkpoints.hpp"

#include <fmt/format.h>

#include <limits>

#include "app/failure.hpp"
#include "app/signals.hpp"
#include "io/checkpoint.hpp"

namespace fluence {

double read_checkpoint_interval(io::Section const& input) {
  io::Section const section = input.section("checkpoint");
  section.allow({"interval"});
  section.set_default("interval", "30 min");
  if (section.is("interval", "never")) return std::numeric_limits<double>::infinity();
  double const seconds = section.quantity("interval", io::Dimension::time, "s");
  if (seconds < 0) {
    section.refuse("interval", "is negative", R"(use a time such as "30 min", or "never")");
  }
  return seconds;
}

std::filesystem::path checkpoint_beside(std::filesystem::path const& output) {
  std::filesystem::path stem = output;
  if (output.extension() == ".h5") stem.replace_extension();  // run.1 and run.2 must not share one
  return stem += ".checkpoint";
}

void set_aside(std::filesystem::path const& checkpoint) {
  if (!std::filesystem::exists(checkpoint)) return;
  std::string spare;
  for (int i = 1; spare.empty() || std::filesystem::exists(spare); ++i) {
    spare = fmt::format("{}.{}", checkpoint.string(), i);
  }
  std::filesystem::rename(checkpoint, spare);
  warn(fmt::format(
      "without --restart, this run begins afresh; the earlier checkpoint {} is kept as {}",
      checkpoint.string(), spare));
}

Checkpoints::Checkpoints(parallel::World const& world, exec::Profile& profile,
                         std::filesystem::path path, double interval, Contents frame)
    : world_(world),
      profile_(profile),
      path_(std::move(path)),
      interval_(interval),
      frame_(std::move(frame)) {}

io::Due Checkpoints::due_here() const {
  if (RunSignals::ask_to_stop()) return io::Due::to_stop;
  return std::chrono::steady_clock::now() - last_ >= interval_ ? io::Due::by_interval : io::Due::no;
}

io::Due Checkpoints::due() {
  double reason = static_cast<int>(due_here());
  world_.largest({&reason, 1});
  return static_cast<io::Due>(static_cast<int>(reason));
}

void Checkpoints::write(Contents const& contents) {
  exec::HostRange const range(profile_, "checkpoint");
  try {
    io::CheckpointWriter checkpoint(world_, path_);
    contents(checkpoint);
    frame_(checkpoint);
    checkpoint.commit();
    // A signal that came meanwhile needs no other checkpoint.
    if (due() == io::Due::to_stop) throw Stopped();
  } catch (parallel::SharedFailure const& fault) {
    if (due() == io::Due::to_stop) throw;
    if (world_.is_root()) {
      warn(fmt::format("{}; the run goes on, and any earlier one is kept", fault.what()));
    }
  }
  last_ = std::chrono::steady_clock::now();
}

}  // namespace fluence
