#include "transport/gdml/gdml.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <set>

#include "transport/gdml/loops.hpp"
#include "transport/gdml/regions.hpp"

namespace fluence::transport {
namespace gdml {
namespace {

constexpr std::size_t deepest_modules = 32;

/// The reference to the world in the only setup, or else in the last one named "Default".
Node find_world(Node const& root) {
  std::vector<Node> setups = root.written_children();
  std::erase_if(setups, [](Node const& node) { return node.tag() != "setup"; });
  if (setups.empty()) {
    root.refuse("there is no <setup>",
                R"(add <setup name="Default" version="1.0"><world ref="VOLUME"/></setup>)");
  }
  auto chosen = setups.rbegin();
  if (setups.size() > 1) {
    chosen = std::find_if(setups.rbegin(), setups.rend(),
                          [](Node const& setup) { return setup.find("name") == "Default"; });
  }
  if (chosen == setups.rend()) {
    setups.back().refuse("there are several setups", "name the one to use 'Default'");
  }
  chosen->allow_children({"world"});
  return chosen->required_child({"world"});
}

/// Reads a main file, and each of its modules once.
class Reader {
 public:
  Reader(std::filesystem::path path, Limits const& limits)
      : main_(std::move(path)), limits_(limits) {}

  Detector read() {
    Node const reference = find_world(read_file_once(main_).root());
    std::uint32_t const world = volume_named(reference, reference, "ref");
    std::vector<Definition> const definitions = structure_.finish();
    if (!definitions[world].shape) {
      reference.refuse("the world is an assembly", "place it in a volume, and make that the world");
    }
    Assembled assembled = assemble(definitions, structure_.names(), materials_, world, limits_);
    regions_.assign_cuts(assembled);
    assembled.detector.files = files();
    assembled.detector.warnings = warnings_.list();
    return std::move(assembled.detector);
  }

 private:
  Document const& read_file_once(std::filesystem::path const& path) {
    std::error_code ignored;
    Document const*& known = known_[std::filesystem::canonical(path, ignored)];
    if (known) return *known;
    known = &documents_.emplace_back(path, loops_, warnings_);
    open_.push_back(known);
    Node const root = known->root();
    root.allow_children(
        {"define", "materials", "solids", "structure", "userinfo", "setup", "extension"});
    root.for_each_child([&](Node const& section) { read_section(section); });
    open_.pop_back();
    return *known;
  }

  void read_section(Node const& section) {
    if (section.tag() == "define") defines_.read(section);
    if (section.tag() == "materials") materials_.read(section);
    if (section.tag() == "solids") solids_.read(section);
    if (section.tag() == "structure") structure_.read(section);
    if (section.tag() == "userinfo") regions_.read(section, open_.size() > 1);
    if (section.tag() == "extension") {
      section.warn("it is ignored", "check that the geometry does not depend on it");
    }
  }

  std::uint32_t read_module(Node const& file) {
    file.allow_attributes({"name", "volname"});
    if (open_.size() > deepest_modules) {
      file.refuse(fmt::format("it lies within {} other modules", deepest_modules), "nest fewer");
    }
    Document const& document = read_file_once(find_included(file.get("name"), file.where(), main_));
    if (std::ranges::count(open_, &document) > 0) {
      file.refuse("the module contains itself", "remove this placement");
    }
    if (!file.find("volname").value_or("").empty()) {
      return volume_named(document.root(), file, "volname");
    }
    auto const [entry, is_new] = worlds_.try_emplace(&document);
    if (is_new) {
      Node const reference = find_world(document.root());
      entry->second = volume_named(reference, reference, "ref");
    }
    return entry->second;
  }

  /// The volume that an attribute names in the file of `scope`. It may leave out the address.
  std::uint32_t volume_named(Node const& scope, Node const& user, char const* attribute) const {
    std::optional const number = structure_.names().find_loosely(scope, user.get(attribute));
    if (!number) structure_.names().refuse_undefined(user, user.get(attribute));
    return *number;
  }

  std::vector<std::filesystem::path> files() const {
    std::vector<std::filesystem::path> paths;
    std::set<std::filesystem::path> seen;
    for (Document const& document : documents_) {
      for (std::filesystem::path const& path : document.source().files()) {
        if (seen.insert(path.lexically_normal()).second) paths.push_back(path);
      }
    }
    return paths;
  }

  std::filesystem::path main_;
  Limits limits_;
  Warnings warnings_;
  std::deque<Document> documents_;
  std::map<std::filesystem::path, Document const*> known_;
  std::map<Document const*, std::uint32_t> worlds_;
  std::vector<Document const*> open_;
  Defines defines_;
  Loops loops_{defines_, limits_.looped_elements};
  Materials materials_{defines_};
  Solids solids_{defines_, limits_.sides};
  Structure structure_{defines_, materials_, solids_,
                       [this](Node const& file) { return read_module(file); }};
  Regions regions_{defines_};
};

}  // namespace
}  // namespace gdml

Detector read_gdml(std::filesystem::path const& path, gdml::Limits const& limits) {
  return gdml::Reader(path, limits).read();
}

}  // namespace fluence::transport
