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

/// For each volume, its name or its material's.
struct VolumeLabels {
  std::vector<std::string> plain;
  std::vector<std::string> with_address;

  void add(std::string const& name, std::string const& address) {
    plain.push_back(name);
    with_address.push_back(name + address);
  }
};

std::vector<std::uint32_t> select_labelled(io::Section const& input, std::string_view key,
                                           VolumeLabels const& labels, std::string_view kind) {
  std::string const remedy =
      fmt::format("give the name of a {}, with or without its 0x... suffix", kind);
  std::set<std::uint32_t> chosen;
  for (std::string const& pattern : input.texts(key, remedy)) {
    auto const choose_among = [&](std::vector<std::string> const& names) {
      bool found = false;
      for (std::uint32_t i = 0; i < names.size(); ++i) {
        if (!matches(names[i], pattern)) continue;
        chosen.insert(i);
        found = true;
      }
      return found;
    };
    // A * must not match the digits of an address by chance.
    bool const has_address = pattern.find("0x") != pattern.npos;
    if (choose_among(labels.plain) || (has_address && choose_among(labels.with_address))) continue;
    input.refuse(key, fmt::format("names '{}', which is no {} in the world", pattern, kind),
                 suggest(pattern, has_address ? labels.with_address : labels.plain, remedy));
  }
  if (chosen.empty()) input.refuse(key, fmt::format("names no {}", kind), remedy);
  return {chosen.begin(), chosen.end()};
}

}  // namespace

std::vector<std::uint32_t> select_volumes(io::Section const& input, std::string_view key,
                                          Detector const& detector) {
  VolumeLabels labels;
  for (Volume const& volume : detector.volumes) labels.add(volume.name, volume.address);
  return select_labelled(input, key, labels, "volume");
}

std::vector<std::uint32_t> select_volumes_by_material(io::Section const& input,
                                                      std::string_view key,
                                                      Detector const& detector) {
  VolumeLabels labels;
  for (Volume const& volume : detector.volumes) {
    Material const& material = detector.materials[volume.material.value()];
    labels.add(material.name, material.address);
  }
  return select_labelled(input, key, labels, "material");
}

}  // namespace fluence::transport
