#include "transport/stepping/options.hpp"

#include <array>

#include "exec/device.hpp"
#include "io/input.hpp"
#include "transport/physics/processes.hpp"

namespace fluence::transport {
namespace {

constexpr std::array sort_names{"none",   "shuffle",     "particle", "action",
                                "volume", "interaction", "energy"};
constexpr std::array launch_names{"synchronised", "streamed", "graph"};

std::string read_stage(io::Section const& input, PhysicsOptions const& physics) {
  std::vector<std::pair<std::string, std::string>> stages;
  for (char const* const name :
       {"plan", "start_tracks", "advance", "advance_photons", "advance_charged", "interact"}) {
    stages.emplace_back(name, name);
  }
  for_each_enabled(physics, [&]<class Type>(Type) { stages.emplace_back(Type::name, Type::name); });
  input.set_default("sort_before", "advance");
  return input.choice("sort_before", stages);
}

}  // namespace

char const* name_of(SortKey key) { return sort_names.at(static_cast<std::size_t>(key)); }

char const* name_of(LaunchMode mode) { return launch_names.at(static_cast<std::size_t>(mode)); }

SteppingOptions read_stepping(io::Section const& input, PhysicsOptions const& physics) {
  input.allow({"track_slots", "sort", "sort_before", "sort_every", "compact", "launch",
               "steps_per_launch"});
  // Enough to fill a GPU, or few enough to stay in each core's cache.
  std::int64_t const usual_slots = exec::is_gpu() ? 1 << 21 : exec::threads() << 11;
  SteppingOptions options;
  options.track_slots = input.integer("track_slots", 1, most_track_slots, usual_slots);
  options.sort = input.enumerator_or_auto<SortKey>("sort", sort_names);
  options.sort_before = read_stage(input, physics);
  options.sort_every = input.integer("sort_every", 1, 256, 1);
  options.compact = input.flag("compact", false);
  if (options.compact && (options.sort_before != "advance" || options.sort == SortKey::none)) {
    input.refuse("compact", "needs a sort of all the tracks",
                 "choose a sort key, and leave sort_before as \"advance\"");
  }
  options.launch = input.enumerator_or_auto<LaunchMode>("launch", launch_names);
  input.set_default("steps_per_launch", "auto");
  if (!input.is("steps_per_launch", "auto")) {
    options.steps_per_launch = input.integer("steps_per_launch", 1, 32);
  }
  return options;
}

}  // namespace fluence::transport
