#include "library/identity.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <array>
#include <charconv>
#include <set>

#include "io/quantity.hpp"
#include "io/settings.hpp"
#include "io/sha256.hpp"

namespace fluence {
namespace {

bool only_says_how(std::string const& key) {
  if (key == "sweep.closure" || key == "convergence.tolerance") return false;
  constexpr std::array starts{"checkpoint.", "stepping.", "sweep.", "convergence.", "output.xdmf"};
  return std::ranges::any_of(starts, [&](char const* start) { return key.starts_with(start); });
}

bool names_a_file(Identity const& identity, std::string const& key, std::filesystem::path value) {
  if (!key.ends_with(".file") && !key.ends_with(".map") && !key.ends_with(".table")) return false;
  return std::ranges::any_of(identity.files, [&](std::filesystem::path const& file) {
    return file.filename() == value.filename();
  });
}

/// A key whose default is "auto", and the value that stands for what format 1 did without it.
struct OldDefault {
  char const* key;
  char const* value;
  char const* follower;  ///< another key whose default depends on this one, or the same
  bool (*is_used_by)(Identity const&);

  bool is_needed(Identity const& now, Identity const& saved, std::string const& given) const {
    return is_used_by(saved) && now.setting(key) == "auto" && !io::settings_in(given).contains(key);
  }
};

constexpr std::array old_defaults{
    OldDefault{"time.method", "euler", "time.max_change",
               [](Identity const& run) {
                 return !run.setting("time.end").empty() && run.setting("time.method") != "auto";
               }},
    OldDefault{"physics.list", "fast", "physics.rayleigh",
               [](Identity const& run) {
                 return run.setting("solver") == "transport" && run.setting("physics.list").empty();
               }},
    OldDefault{"physics.muons", "false", "physics.muons", [](Identity const& run) {
                 return run.setting("solver") == "transport" &&
                        run.setting("physics.muons").empty();
               }}};

io::Settings defining_settings(Identity const& identity) {
  io::Settings settings = io::settings_in(identity.input);
  std::erase_if(settings, [](auto const& setting) { return only_says_how(setting.first); });
  for (OldDefault const& old : old_defaults) {
    if (old.is_used_by(identity)) settings[old.key] = old.value;
  }
  for (auto& [key, value] : settings) {
    if (names_a_file(identity, key, value)) value = "a file";
  }
  return settings;
}

/// How a message gives a key {0} with its value {1} in the other problem and {2} in this one.
constexpr char const* before_and_now = "{0} was {1} and is now {2}";
constexpr char const* here_and_there = "{0} is {2} here and {1} there";

std::vector<std::string> differences(io::Settings const& now, io::Settings const& before,
                                     char const* wording) {
  if (now.at("solver") != before.at("solver")) return {"its solver is " + before.at("solver")};
  std::set<std::string> keys;
  for (auto const* settings : {&now, &before}) {
    for (auto const& setting : *settings) keys.insert(setting.first);
  }
  constexpr std::size_t longest = 60;
  std::vector<std::string> found;
  for (std::string const& key : keys) {
    auto const value = [&](io::Settings const& settings) {
      return settings.contains(key) ? settings.at(key) : "not given";
    };
    if (value(now) == value(before)) continue;
    found.push_back(std::max(value(now).size(), value(before).size()) > longest
                        ? key + " has changed"
                        : fmt::format(fmt::runtime(wording), key, value(before), value(now)));
  }
  return found;
}

/// The keys that the release which stored a run did not have, and that are left at their defaults.
std::set<std::string> new_defaults(Identity const& now, Identity const& saved,
                                   std::string const& given) {
  io::Settings const before = io::settings_in(saved.input);
  io::Settings const asked = io::settings_in(given);
  std::set<std::string> keys;
  for (auto const& [key, value] : io::settings_in(now.input)) {
    if (!before.contains(key) && !asked.contains(key)) keys.insert(key);
  }
  for (OldDefault const& old : old_defaults) {
    if (!old.is_needed(now, saved, given)) continue;
    keys.insert(old.key);
    if (!asked.contains(old.follower)) keys.insert(old.follower);
  }
  return keys;
}

std::string describe_difference(Identity const& own, Identity const& other,
                                std::set<std::string> const& ignored, char const* wording) {
  auto const compared = [&](Identity const& identity) {
    io::Settings settings = defining_settings(identity);
    for (std::string const& key : ignored) settings.erase(key);
    return settings;
  };
  std::vector<std::string> found = differences(compared(own), compared(other), wording);
  // After a changed key, or a changed file that includes others, the lists may be out of step.
  if (found.empty() && own.hashes != other.hashes) {
    auto const changed = std::ranges::mismatch(own.hashes, other.hashes).in1;
    if (changed == own.hashes.end()) return "it reads more files";
    return fmt::format("the contents of {} have changed", own.files[changed - own.hashes.begin()]);
  }
  constexpr std::size_t most_shown = 5;
  if (found.size() > most_shown) {
    found[most_shown - 1] = fmt::format("and {} more keys differ", found.size() - most_shown + 1);
    found.resize(most_shown);
  }
  return fmt::format("{}", fmt::join(found, ", "));
}

}  // namespace

Identity Identity::of(std::string input, std::vector<std::filesystem::path> const& files) {
  Identity identity{std::move(input), {files.begin(), files.end()}, {}};
  for (std::filesystem::path const& file : files) identity.hashes.push_back(io::sha256_of(file));
  return identity;
}

Identity Identity::read(io::CheckpointReader const& checkpoint) {
  Identity identity{checkpoint.read_text("problem/input"), {}, {}};
  for (std::size_t i = 0; checkpoint.has(fmt::format("problem/file{}", i)); ++i) {
    identity.files.push_back(checkpoint.read_text(fmt::format("problem/file{}", i)));
    identity.hashes.push_back(checkpoint.read_text(fmt::format("problem/hash{}", i)));
  }
  return identity;
}

Identity Identity::read(io::ResultReader const& result) {
  Identity identity{result.read_value<std::string>("/input"),
                    result.read_list<std::string>("/provenance/files/name"),
                    result.read_list<std::string>("/provenance/files/sha256")};
  result.require(!identity.files.empty() && identity.files.size() == identity.hashes.size(),
                 "/provenance/files/", "does not have a hash for each file");
  result.require(!identity.setting("solver").empty(), "/input", "is not an input");
  identity.files.erase(identity.files.begin());  // the input's own
  identity.hashes.erase(identity.hashes.begin());
  return identity;
}

void Identity::write(io::CheckpointWriter& checkpoint) const {
  checkpoint.write_text("problem/input", input);
  for (std::size_t i = 0; i < files.size(); ++i) {
    checkpoint.write_text(fmt::format("problem/file{}", i), files[i]);
    checkpoint.write_text(fmt::format("problem/hash{}", i), hashes[i]);
  }
}

std::string Identity::setting(std::string const& key) const { return io::settings_in(input)[key]; }

std::optional<std::int64_t> Identity::integer(std::string const& key) const {
  std::string const text = setting(key);
  std::int64_t value = 0;
  auto const [end, fault] = std::from_chars(text.data(), text.data() + text.size(), value);
  return fault == std::errc() && *end == '\0' ? std::optional(value) : std::nullopt;
}

std::vector<std::string> Identity::old_defaults_needed(Identity const& saved,
                                                       std::string const& given) const {
  std::vector<std::string> needed;
  for (OldDefault const& old : old_defaults) {
    if (old.is_needed(*this, saved, given))
      needed.push_back(fmt::format("{}={}", old.key, old.value));
  }
  return needed;
}

char const* Identity::extent_key() const {
  return setting("solver") == "transport" ? "run.events" : "time.end";
}

double Identity::extent() const {
  if (std::optional const events = integer("run.events")) return *events;
  std::string end = setting("time.end");
  std::erase_if(end, [](char c) { return c == '[' || c == ']'; });  // of a list of one
  return end.empty() ? 0 : io::parse_quantity(end, io::Dimension::time, "ns").at(0);
}

std::string Identity::difference_from(Identity const& saved, std::string const& given) const {
  return describe_difference(*this, saved, new_defaults(*this, saved, given), before_and_now);
}

std::string Identity::difference_but_extent(Identity const& saved, std::string const& given) const {
  std::set<std::string> ignored = new_defaults(*this, saved, given);
  // A replay transports one primary, however many events there are.
  if (setting("run.replay").empty()) ignored.insert({"run.events", "time.end", "output.snapshots"});
  // By default that is the end, and then it limits no step.
  auto const is_unlimited = [](Identity const& run) {
    return run.setting("time.max_step") == run.setting("time.end");
  };
  if (is_unlimited(*this) && is_unlimited(saved)) ignored.insert("time.max_step");
  return describe_difference(*this, saved, ignored, before_and_now);
}

std::string Identity::difference_as_part(Identity const& first) const {
  return describe_difference(*this, first, {"run.seed", "run.events"}, here_and_there);
}

}  // namespace fluence
