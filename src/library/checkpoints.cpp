#include "library/checkpoints.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cstdlib>
#include <limits>

#include "io/checkpoint.hpp"
#include "library/failure.hpp"

namespace fluence {
namespace {

/// The numbers N of the files CHECKPOINT.N, highest first.
std::vector<std::uint64_t> numbers_set_aside(std::filesystem::path const& checkpoint) {
  std::vector<std::uint64_t> numbers;
  std::error_code ignored;
  for (std::filesystem::path const& file :
       std::filesystem::directory_iterator(absolute(checkpoint).parent_path(), ignored)) {
    if (file.stem() != checkpoint.filename() || !file.has_extension()) continue;
    std::uint64_t const number = std::strtoull(file.extension().c_str() + 1, nullptr, 10);
    if (file.extension() == fmt::format(".{}", number)) numbers.push_back(number);
  }
  std::ranges::sort(numbers, std::greater());
  return numbers;
}

}  // namespace

double read_checkpoint_interval(io::Section const& input) {
  io::Section const section = input.section("checkpoint");
  section.allow({"interval", "keep"});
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
  log_warning(
      fmt::format("this run does not continue from the earlier checkpoint {}, which is kept as {}",
                  checkpoint.string(), spare));
}

bool find_checkpoint_to_resume(parallel::World const& world, OutputFiles const& files,
                               std::function<bool(io::CheckpointReader const&)> const& is_wanted) {
  if (!world.all(!world.is_root() || files.is_owner())) return false;
  std::filesystem::path const checkpoint = files.checkpoint();
  auto const fits = [&](std::filesystem::path const& path) {
    io::CheckpointReader const saved(world, path);
    bool wanted = !world.is_root();
    if (world.is_root()) attempt([&] { wanted = is_wanted(saved); });  // the others are waiting
    return world.all(wanted);
  };
  if (world.all(!world.is_root() || exists(checkpoint)) && fits(checkpoint)) return true;

  // Another job with this output may have run while this one waited in the queue.
  std::vector const numbers =
      world.is_root() ? numbers_set_aside(checkpoint) : std::vector<std::uint64_t>();
  for (std::size_t i = 0;; ++i) {
    std::string const spare = parallel::Ranks(world).first_text(
        i < numbers.size() ? fmt::format("{}.{}", checkpoint.string(), numbers[i]) : "");
    if (spare.empty()) return false;
    try {
      if (!fits(spare)) continue;
    } catch (InputError const&) {
      continue;  // a damaged one was set aside for that reason
    }
    if (world.is_root()) {
      set_aside(checkpoint);
      std::filesystem::rename(spare, checkpoint);
    }
    return world.all(true);  // which holds the others back until it has its name
  }
}

Checkpoints::Checkpoints(Call const& call, exec::Profile& profile, OutputFiles& files,
                         double interval, Contents frame)
    : world_(call.world()),
      stop_(call),
      profile_(profile),
      files_(files),
      interval_(interval),
      frame_(std::move(frame)) {}

io::Due Checkpoints::due_here() const {
  if (stop_.due_here() != io::Due::no) return io::Due::to_stop;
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
    files_.write([&] {
      io::CheckpointWriter checkpoint(world_, files_.checkpoint());
      contents(checkpoint);
      frame_(checkpoint);
      files_.confirm_claim();
      checkpoint.commit();
    });
    // A request that came meanwhile needs no other checkpoint.
    if (due() == io::Due::to_stop) throw Interrupted();
  } catch (parallel::SharedFailure const& fault) {
    if (due() == io::Due::to_stop) throw;
    if (world_.is_root()) {
      log_warning(fmt::format("{}; the run goes on, and any earlier one is kept", fault.what()));
    }
  }
  last_ = std::chrono::steady_clock::now();
}

}  // namespace fluence
