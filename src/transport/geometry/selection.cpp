#include "transport/geometry/selection.hpp"

#include <fmt/format.h>

#include <set>

namespace fluence::transport {
namespace {

bool matches(std::string_view name, std::string_view pattern) {
  std::size_t star = pattern.find('*');
  if (star == pattern.npos) return name == pattern;
  if (!name.starts_with(pattern.substr(0, star))) return false;
  name.remove_prefix(star);
  for (pattern.remove_prefix(star + 1); (star = pattern.find('*')) != pattern.npos;
       pattern.remove_prefix(star + 1)) {
    std::size_t const found = name.find(pattern.substr(0, star));
    if (found == name.npos) return false;
    name.remove_prefix(found + star);
  }
  return name.ends_with(pattern);
}

}  // namespace

std::vector<std::uint32_t> select_volumes(io::Section const& input, std::string_view key,
                                          Detector const& detector) {
  constexpr char const* remedy = "give the name of a logical volume, without its 0x... suffix";
  std::vector<std::string> names;
  names.reserve(detector.volumes.size());
  for (Volume const& volume : detector.volumes) names.push_back(volume.name);

  std::set<std::uint32_t> chosen;
  for (std::string const& pattern : input.texts(key, remedy)) {
    bool found = false;
    for (std::uint32_t i = 0; i < names.size(); ++i) {
      if (!matches(names[i], pattern)) continue;
      chosen.insert(i);
      found = true;
    }
    if (!found) {
      input.refuse(key, fmt::format("names '{}', which is no volume in the world", pattern),
                   suggest(pattern, names, remedy));
    }
  }
  if (chosen.empty()) input.refuse(key, "names no volume", remedy);
  return {chosen.begin(), chosen.end()};
}

}  // namespace fluence::transport
