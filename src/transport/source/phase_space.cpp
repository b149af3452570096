#include "transport/source/phase_space.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <utility>

#include "core/host_memory.hpp"
#include "transport/geometry/across.hpp"
#include "transport/solid/host_solid.hpp"
#include "transport/source/beam_input.hpp"
#include "transport/source/mcpl.hpp"

namespace fluence::transport {
namespace {

/// A history's number takes 32 bits, as MCPL's userflags do.
constexpr std::int64_t most_histories = std::numeric_limits<std::uint32_t>::max();

/// Tells where one history's particles end, and the next one's begin.
class HistoryStarts {
 public:
  explicit HistoryStarts(bool by_userflags) : by_userflags_(by_userflags) {}

  bool is_start(McplParticle const& particle) {
    return std::exchange(last_, particle.userflags) != particle.userflags || !by_userflags_;
  }

 private:
  bool by_userflags_;
  std::int64_t last_ = -1;
};

/// What a first pass finds in the whole file, so that a longer run treats it as a shorter one did.
struct FileContents {
  std::int64_t groups = 0;  ///< of particles that belong together
  double largest_weight = 0;
  bool has_muons = false;
  bool userflags_rise = true;
  std::int64_t last_userflags = -1;

  FileContents(McplReader reader, bool by_userflags, bool skips_muons) {
    HistoryStarts starts(by_userflags);
    while (std::optional const particle = reader.next()) {
      if (starts.is_start(*particle)) ++groups;
      userflags_rise = userflags_rise && particle->userflags >= last_userflags;
      last_userflags = particle->userflags;
      if (std::optional const species = species_of(particle->code, skips_muons)) {
        has_muons = has_muons || is_muon(*species);
        largest_weight = max(largest_weight, std::fabs(particle->weight));
      }
    }
  }
};

/// Gives rising history numbers to groups of particles that lack them. The gaps between them are
/// geometric, as they were in the run that made the file, so that the errors of tallies include
/// the fluctuation in the number of particles. If histories are fewer, neighbours share them.
class HistoryNumbers {
 public:
  HistoryNumbers(std::int64_t groups, std::int64_t histories)
      : groups_(groups), histories_(histories) {}

  std::int64_t next() {
    std::int64_t const group = done_++;
    if (groups_ >= histories_)
      return static_cast<std::int64_t>(Uint128(group) * histories_ / groups_);
    double const groups_left = groups_ - group;
    double const histories_left = histories_ - first_free_;
    if (groups_left < histories_left) {
      double const gap = std::log(rng_.uniform()) / std::log1p(-groups_left / histories_left);
      first_free_ += static_cast<std::int64_t>(min(gap, histories_left - groups_left));
    }
    return first_free_++;
  }

 private:
  std::int64_t groups_;
  std::int64_t histories_;
  std::int64_t done_ = 0;
  std::int64_t first_free_ = 0;
  Rng rng_{{}};
};

bool read_userflags(io::Section const& entry, McplHeader const& header) {
  bool const says_so = header.has_history_comment && header.has_userflags;
  entry.set_default("userflags", says_so ? "history" : "ignore");
  bool const are_histories =
      entry.choice<bool>("userflags", {{"history", true}, {"ignore", false}});
  if (are_histories && !header.has_userflags) {
    entry.refuse("userflags", "is given for a file that has none", "remove it");
  }
  return are_histories;
}

/// The keys are those that Fluence, MCPL's converter for MCNP, OpenMC and MCPL's manual use.
std::int64_t read_histories(io::Section const& entry, McplHeader const& header, std::int64_t groups,
                            std::vector<std::string>& warnings) {
  if (entry.has("histories")) return entry.integer("histories", 1, most_histories);
  for (char const* key : {"histories", "ssw_np1", "openmc_np1", "sim_source_count"}) {
    auto const sum = header.sums.find(key);
    if (sum == header.sums.end()) continue;
    if (sum->second < 1 || sum->second > most_histories) {
      entry.refuse("file", fmt::format("counts {:g} histories, and not 1 to 2^32 - 1", sum->second),
                   "give another number as `histories`, and scale the results by their ratio");
    }
    return entry.integer("histories", 1, most_histories, std::llround(sum->second));
  }
  warnings.push_back(fmt::format(
      "{}: the file does not say how many histories made it, so means are for each of the {} that "
      "it holds; give `histories` for means per primary of the first run",
      describe(entry.where("file")), groups));
  return entry.integer("histories", 1, most_histories, min(groups, most_histories));
}

/// Where the file's frame lies in the world.
Transform read_frame(io::Section const& entry) {
  entry.set_default("position", "0 0 0 cm");
  Vec3 const z = entry.has("axis") ? entry.direction("axis", "leave it out") : Vec3{0, 0, 1};
  Vec3 const x = read_across(entry, z);
  return {entry.vector("position", io::Dimension::length), x, cross(z, x), z};
}

/// Lists the particles that can be transported, and counts the others.
class ParticleLister {
 public:
  ParticleLister(io::Section const& entry, Solid const& world, Sources& sources)
      : frame_(read_frame(entry)),
        delay_(read_start_time(entry)),
        world_(world),
        skips_muons_(sources.skips_muons),
        list_(sources.events) {}

  void add(McplParticle const& given, std::uint32_t history) {
    if (given.weight == 0) return;
    Ray ray{frame_.point_out(given.position), unit(frame_.direction_out(given.direction))};
    // It was probably written on a surface, which may be one of this detector's too.
    ray.origin = ray.at(push_at(ray.origin));
    std::optional const species = species_of(given.code, skips_muons_);
    auto const skip = [&](Skipped::Reason reason) {
      Skipped& skipped = list_.skipped[{reason, given.code}];
      ++skipped.count;
      skipped.energy += given.weight * given.energy;
    };
    if (!species) return skip(Skipped::Reason::species);
    if (!(world_.height(ray.origin) <= 0)) return skip(Skipped::Reason::position);
    if (!is_transportable(given.energy, *species)) return skip(Skipped::Reason::energy);
    list_.primaries.push_back({{ray.direction, given.energy, *species},
                               ray.origin,
                               given.time + delay_,
                               given.weight / list_.weight_unit});
    list_.primary_events.push_back(history);
  }

 private:
  Transform frame_;
  double delay_;
  HostSolid world_;
  bool skips_muons_;
  EventList& list_;
};

}  // namespace

void read_phase_space(io::Section const& entry, io::Section const& run, Solid const& world,
                      Sources& sources) {
  entry.allow({"file", "position", "axis", "across", "time", "histories", "userflags"});
  if (run.has("primaries_per_event")) {
    run.refuse("primaries_per_event", "counts the primaries of beams, and there are none",
               "remove it, since the file says what each event holds");
  }
  std::filesystem::path const file = sources.files.emplace_back(entry.file("file"));
  McplReader reader(file);
  McplHeader const& header = reader.header();
  EventList& list = sources.events;
  ParticleLister lister(entry, world, sources);
  bool const by_userflags = read_userflags(entry, header);
  FileContents const contents(McplReader(file), by_userflags, sources.skips_muons);
  sources.files_may_have_muons = contents.has_muons;
  if (contents.groups == 0) entry.refuse("file", "holds no particles", "name another file");
  std::int64_t const histories = read_histories(entry, header, contents.groups, sources.warnings);
  if (contents.groups > histories) {
    sources.warnings.push_back(fmt::format(
        "{}: the file has more particles than histories, and does not say which belong together; "
        "so events are made of neighbours, and errors may be too small",
        describe(entry.where("file"))));
  }

  std::int64_t const events = run.integer("events", 1, histories, histories);
  list.count = events;
  list.is_phase_space = true;
  if (contents.largest_weight > 0) list.weight_unit = contents.largest_weight;
  double const expected = 1.0 * header.particles * events / histories;
  require_host_bytes(min<double>(expected, most_listed) * (sizeof(Primary) + sizeof(std::uint32_t)),
                     "the particles of the phase-space file");

  // Where files have been joined, their numbers begin again.
  bool const is_numbered =
      by_userflags && contents.userflags_rise && contents.last_userflags < histories;
  HistoryStarts starts(by_userflags);
  HistoryNumbers numbers(contents.groups, histories);
  std::int64_t history = 0;
  while (std::optional const particle = reader.next()) {
    if (starts.is_start(*particle)) history = is_numbered ? particle->userflags : numbers.next();
    if (history >= events) break;
    lister.add(*particle, history);
    if (std::ssize(list.primaries) > most_listed) {
      entry.refuse("file", "has over 2^28 particles", fmt::format("set run.events to {}", history));
    }
  }
  if (list.primaries.empty()) {
    entry.refuse("file", "has no particle that Fluence can transport, in the run's events",
                 "it needs an e-, e+, gamma or muon of 1 keV to 100 TeV in the world");
  }
  sources.primaries_per_event = 0;
  sources.has_weights = std::ranges::any_of(
      list.primaries, [](Primary const& primary) { return primary.weight != 1; });
}

}  // namespace fluence::transport
