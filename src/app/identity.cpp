#include "app/identity.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <array>
#include <set>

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

io::Settings defining_settings(Identity const& identity) {
  io::Settings settings = io::settings_in(identity.input);
  std::erase_if(settings, [](auto const& setting) { return only_says_how(setting.first); });
  for (auto& [key, value] : settings) {
    if (names_a_file(identity, key, value)) value = "a file";
  }
  return settings;
}

std::vector<std::string> differences(io::Settings const& now, io::Settings const& before) {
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
                        : fmt::format("{} was {} and is now {}", key, value(before), value(now)));
  }
  return found;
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

void Identity::write(io::CheckpointWriter& checkpoint) const {
  checkpoint.write_text("problem/input", input);
  for (std::size_t i = 0; i < files.size(); ++i) {
    checkpoint.write_text(fmt::format("problem/file{}", i), files[i]);
    checkpoint.write_text(fmt::format("problem/hash{}", i), hashes[i]);
  }
}

std::string Identity::difference_from(Identity const& saved, std::string const& given) const {
  io::Settings now = defining_settings(*this);
  io::Settings const before = defining_settings(saved);
  // The release that wrote the checkpoint may not have had a key, whose default does as it did.
  std::erase_if(now, [&, asked = io::settings_in(given)](auto const& setting) {
    return !before.contains(setting.first) && !asked.contains(setting.first);
  });
  std::vector<std::string> found = differences(now, before);
  // After a changed key, or a changed file that includes others, the lists may be out of step.
  if (found.empty() && hashes != saved.hashes) {
    auto const changed = std::ranges::mismatch(hashes, saved.hashes).in1;
    if (changed == hashes.end()) return "it reads more files";
    return fmt::format("the contents of {} have changed", files[changed - hashes.begin()]);
  }
  constexpr std::size_t most_shown = 5;
  if (found.size() > most_shown) {
    found[most_shown - 1] = fmt::format("and {} more keys differ", found.size() - most_shown + 1);
    found.resize(most_shown);
  }
  return fmt::format("{}", fmt::join(found, ", "));
}

}  // namespace fluence
