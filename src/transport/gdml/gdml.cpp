#include "transport/gdml/gdml.hpp"

#include <algorithm>

#include "transport/gdml/regions.hpp"
#include "transport/gdml/structure.hpp"
#include "transport/gdml/unsupported.hpp"

namespace fluence::transport {
namespace {

/// The reference to the world in the only setup, or else in the one named "Default".
gdml::Node find_world(gdml::Node const& root, std::vector<gdml::Node> const& setups) {
  if (setups.empty()) {
    root.refuse("there is no <setup>",
                R"(add <setup name="Default" version="1.0"><world ref="VOLUME"/></setup>)");
  }
  auto const is_default = [](gdml::Node const& setup) { return setup.find("name") == "Default"; };
  if (setups.size() > 1 && std::ranges::count_if(setups, is_default) != 1) {
    setups.back().refuse("there are several setups",
                         "name the one to use, and no other, 'Default'");
  }
  gdml::Node const& setup =
      setups.size() == 1 ? setups.front() : *std::ranges::find_if(setups, is_default);
  setup.allow_children({"world"});
  return setup.required_child({"world"});
}

}  // namespace

Detector read_gdml(std::filesystem::path const& path) {
  gdml::Document const document(path);
  gdml::Node const root = document.root();
  gdml::refuse_unsupported(root);
  root.allow_children({"define", "materials", "solids", "structure", "userinfo", "setup"});

  gdml::Defines defines;
  gdml::Materials materials(defines);
  gdml::Solids solids(defines);
  gdml::Structure structure(defines, materials, solids);
  gdml::Regions regions(defines);
  std::vector<gdml::Node> setups;
  for (gdml::Node const& section : root.children()) {
    if (section.tag() == "define") defines.read(section);
    if (section.tag() == "materials") materials.read(section);
    if (section.tag() == "solids") solids.read(section);
    if (section.tag() == "structure") structure.read(section);
    if (section.tag() == "userinfo") regions.read(section);
    if (section.tag() == "setup") setups.push_back(section);
  }

  gdml::Assembled assembled = structure.assemble(find_world(root, setups));
  regions.assign_cuts(assembled);
  assembled.detector.files = {path};
  assembled.detector.warnings = document.warnings;
  return std::move(assembled.detector);
}

}  // namespace fluence::transport
