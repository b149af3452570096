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

/// A setting of Tuning, and what 0 stands for.
struct Knob {
  char const* name;
  std::uint32_t Tuning::*value;
  std::uint32_t most;
  std::uint32_t on_gpu = 0;
  std::uint32_t on_cpu = 0;
};

constexpr std::array knobs{
    Knob{"slots", &Tuning::slots, most_track_slots, 1 << 21, 1 << 11},
    Knob{"batch", &Tuning::batch, 256, 8, 8},
    Knob{"stride", &Tuning::stride, 256},
    Knob{"fused", &Tuning::fused, most_track_slots, 1 << 13, 1},
    Knob{"fused_batch", &Tuning::fused_batch, 256, 4, 4},
    Knob{"fused_stride", &Tuning::fused_stride, 256, 6, 6},
    Knob{"eagerness", &Tuning::eagerness, 256, 4, 1},
    Knob{"records", &Tuning::records, 1 << 28, 1 << 20, 1 << 14},
    Knob{"carriers", &Tuning::carriers, 16, 4, 1},
    Knob{"cells", &Tuning::cells, 1 << 24, 1 << 17, 1 << 13},
    Knob{"graph", &Tuning::graph, 2, 2, 1},
    Knob{"sort", &Tuning::sort, 2, 0, 1},
    Knob{"wait", &Tuning::wait, 2},
};

Knob const& find_knob(std::string_view name, std::string const& origin) {
  std::vector<std::string> names;
  for (Knob const& knob : knobs) {
    if (same_word(knob.name, name)) return knob;
    names.emplace_back(knob.name);
  }
  throw InputError({origin}, fmt::format("there is no setting named '{}'", name),
                   suggest(name, names, fmt::format("choose from {}", fmt::join(names, ", "))));
}

void check_knob(Knob const& knob, double value, std::string const& origin) {
  if (value >= 0 && value <= knob.most && value == std::floor(value)) return;
  throw InputError({origin},
                   fmt::format("'{}' needs a whole number up to {}", knob.name, knob.most),
                   "write it as NAME=NUMBER, or leave it out");
}

}  // namespace

Tuning read_tuning(std::string const& text, std::string const& origin) {
  Tuning tuning;
  for (std::string_view const item : split(text, ",")) {
    if (item.empty()) continue;
    std::vector<std::string_view> const sides = split(item, "=");
    Knob const& knob = find_knob(sides[0], origin);
    double const value = sides.size() == 2 ? parse_number(sides[1]).value_or(-1) : -1;
    check_knob(knob, value, origin);
    tuning.*knob.value = static_cast<std::uint32_t>(value);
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
  if (!(settings.parcel_energy > 0)) {
    throw InputError(where, "a parcel needs a positive energy", "leave it as it was");
  }
  for (auto const* list :
       {&settings.step_volumes, &settings.cell_volumes, &settings.return_volumes}) {
    if (std::ranges::all_of(*list, [&](std::uint32_t volume) { return volume < volumes; }))
      continue;
    throw InputError(where, "a volume is not in the detector",
                     fmt::format("number volumes from 0 to {}", volumes - 1));
  }

  Tuning& tuning = settings.tuning;
  bool const chooses_slots = tuning.slots == 0;
  for (Knob const& knob : knobs) {
    std::uint32_t& value = tuning.*knob.value;
    check_knob(knob, value, where.file);
    if (value == 0) value = exec::is_gpu() ? knob.on_gpu : knob.on_cpu;
  }
  if (chooses_slots) tuning.slots *= exec::threads();
  return settings;
}

}  // namespace fluence::transport::offload
