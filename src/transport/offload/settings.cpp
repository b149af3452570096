#include "transport/offload/settings.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <array>
#include <cmath>

#include "core/error.hpp"
#include "core/text.hpp"
#include "exec/device.hpp"
#include "transport/stepping/options.hpp"

namespace fluence::transport::offload {
namespace {

/// A member of Tuning as users name it, with its limit and its defaults.
struct TuningKey {
  char const* name;
  std::uint32_t Tuning::*value;
  std::uint32_t most;
  std::uint32_t on_gpu = 0;
  std::uint32_t on_cpu = 0;
};

constexpr std::array tuning_keys{
    TuningKey{"slots", &Tuning::slots, most_track_slots, 1 << 21, 1 << 11},
    TuningKey{"batch", &Tuning::batch, 256, 8, 8},
    TuningKey{"stride", &Tuning::stride, 256},
    TuningKey{"fused", &Tuning::fused, most_track_slots, 1 << 13, 1},
    TuningKey{"fused_batch", &Tuning::fused_batch, 256, 4, 4},
    TuningKey{"fused_stride", &Tuning::fused_stride, 256, 6, 6},
    TuningKey{"eagerness", &Tuning::eagerness, 256, 4, 1},
    TuningKey{"records", &Tuning::records, 1 << 28, 1 << 22, 1 << 14},
    TuningKey{"carriers", &Tuning::carriers, 16, 4, 1},
    TuningKey{"subevent", &Tuning::subevent, 1 << 26, 1 << 19, 1 << 15},
    TuningKey{"lanes", &Tuning::lanes, 16, 3, 2},
    TuningKey{"cells", &Tuning::cells, 1 << 24, 1 << 17, 1 << 13},
    TuningKey{"graph", &Tuning::graph, 2, 2, 1},
    TuningKey{"sort", &Tuning::sort, 2, 0, 1},
    TuningKey{"wait", &Tuning::wait, 2},
};

TuningKey const& find_key(std::string_view name, std::string const& origin) {
  std::vector<std::string> names;
  for (TuningKey const& key : tuning_keys) {
    if (same_word(key.name, name)) return key;
    names.emplace_back(key.name);
  }
  throw InputError({origin}, fmt::format("there is no setting named '{}'", name),
                   suggest(name, names, fmt::format("choose from {}", fmt::join(names, ", "))));
}

void check_value(TuningKey const& key, double value, std::string const& origin) {
  if (value >= 0 && value <= key.most && value == std::floor(value)) return;
  throw InputError({origin}, fmt::format("'{}' needs a whole number up to {}", key.name, key.most),
                   "write it as NAME=NUMBER, or leave it out");
}

}  // namespace

Tuning read_tuning(std::string const& text, std::string const& origin) {
  Tuning tuning;
  for (std::string_view const item : split(text, ",")) {
    if (item.empty()) continue;
    std::vector<std::string_view> const sides = split(item, "=");
    TuningKey const& key = find_key(sides[0], origin);
    double const value = sides.size() == 2 ? parse_number(sides[1]).value_or(-1) : -1;
    check_value(key, value, origin);
    tuning.*key.value = static_cast<std::uint32_t>(value);
  }
  return tuning;
}

Settings completed(Settings settings, std::size_t volumes) {
  constexpr std::uint32_t most_events = 1 << 10;
  Location const where{"the offload settings"};
  if (settings.events == 0 || settings.events > most_events) {
    throw InputError(where, fmt::format("{} events cannot be open at once", settings.events),
                     fmt::format("allow from 1 to {}", most_events));
  }
  if (!(settings.logs ? settings.cell_volumes : settings.step_volumes).empty()) {
    throw InputError(where, "steps need logs, and cells cannot have them", "choose one of the two");
  }
  for (auto const* list :
       {&settings.step_volumes, &settings.cell_volumes, &settings.return_volumes}) {
    if (std::ranges::all_of(*list, [&](std::uint32_t volume) { return volume < volumes; }))
      continue;
    throw InputError(where, "a volume is not in the detector",
                     fmt::format("number volumes from 0 to {}", volumes - 1));
  }

  Tuning& tuning = settings.tuning;
  Tuning const given = tuning;
  for (TuningKey const& key : tuning_keys) {
    std::uint32_t& value = tuning.*key.value;
    check_value(key, value, where.file);
    if (value == 0) value = exec::is_gpu() ? key.on_gpu : key.on_cpu;
  }
  if (given.slots == 0) tuning.slots *= exec::threads();
  if (!settings.logs) tuning.lanes = 1;
  if (settings.logs && exec::is_gpu()) {
    // The logs of all the lanes may take a quarter of the memory, and they bound the tracks too.
    constexpr std::size_t bytes_per_record = 320;
    std::size_t const records = exec::memory_share(1) / 4 / bytes_per_record;
    std::size_t const lanes = std::size_t{settings.events} * tuning.lanes;
    if (given.subevent == 0)
      tuning.subevent = clamp<std::size_t>(records / lanes, 1, tuning.subevent);
    if (given.slots == 0) tuning.slots /= 8;
  }
  return settings;
}

}  // namespace fluence::transport::offload
