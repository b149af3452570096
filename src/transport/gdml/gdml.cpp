#include "transport/gdml/gdml.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <set>

#include "core/text.hpp"
#include "transport/gdml/auxiliaries.hpp"
#include "transport/gdml/loops.hpp"
#include "transport/gdml/regions.hpp"
#include "transport/gdml/surfaces.hpp"

namespace fluence::transport {
namespace gdml {
namespace {

constexpr std::size_t deepest_modules = 32;

/// The reference to the world in the last setup named "Default", or else, as in ROOT, in the last.
Node find_world(Node const& root) {
  std::vector<Node> setups = root.written_children();
  std::erase_if(setups, [](Node const& node) { return node.tag() != "setup"; });
  if (setups.empty()) {
    // An extended schema renames the root, as to <gdml_simple_extension>.
    if (!root.tag().starts_with("gdml")) {
      root.refuse("the root element is not <gdml>", "give a GDML file");
    }
    root.refuse("there is no <setup>",
                R"(add <setup name="Default" version="1.0"><world ref="VOLUME"/></setup>)");
  }
  auto chosen = std::find_if(setups.rbegin(), setups.rend(), [](Node const& setup) {
    return same_word(setup.find("name").value_or(""), "Default");
  });
  if (chosen == setups.rend()) {
    chosen = setups.rbegin();
    if (setups.size() > 1) {
      chosen->warn("it is the last of several setups, and is used, as in ROOT",
                   "name the one to use 'Default'");
    }
  }
  chosen->expect_children({"world"});
  return chosen->required_child({"world"});
}

/// A cube about the origin that reaches twice as far as a volume's daughters.
Solid cube_around(Volume const& volume, Detector const& detector) {
  double reach = 0;
  for (Daughter const& daughter : volume.daughters) {
    auto const [low, high] = detector.solid_of(daughter).extent().placed(daughter.transform);
    reach = std::max({reach, -low.x, -low.y, -low.z, high.x, high.y, high.z});
  }
  if (reach == 0 || reach > farthest_reach / 8) {
    throw InputError(volume.where, "the world is an assembly that is empty or too large",
                     "place volumes in it, within 1e16 km");
  }
  return make_box(2 * Vec3{reach, reach, reach});
}

bool is_one_of(Words const& tags, Node const& node) {
  return std::ranges::find(tags, node.tag()) != tags.end();
}

/// Reads a main file, and each of its modules once.
class Reader {
 public:
  Reader(std::filesystem::path path, Limits const& limits, std::vector<ConstantChange> changes,
         OpticalData optics)
      : main_(std::move(path)),
        limits_(limits),
        reads_optics_(optics == OpticalData::read),
        defines_(std::move(changes)) {}

  Detector read() {
    Node const reference = find_world(read_file_once(main_).root());
    defines_.check_changes();
    std::uint32_t const world = volume_named(reference, reference, "ref");
    std::vector<Definition> definitions = structure_.finish(world);
    // ROOT allows an assembly as the world. It becomes a vacuum, sized once its parts are placed.
    bool const is_assembly = !definitions[world].shape;
    if (is_assembly) {
      definitions[world].shape = Shape{make_box({1, 1, 1})};
      definitions[world].material = materials_.vacuum(reference);
    }
    Assembled assembled = assemble(definitions, structure_.names(), materials_, world, limits_);
    if (is_assembly) {
      Volume& volume = assembled.detector.volumes.back();
      volume.solid = cube_around(volume, assembled.detector);
    }
    regions_.assign_cuts(assembled);
    if (reads_optics_) surfaces_.assign(assembled, structure_.unused_parts());
    assembled.detector.files = files();
    assembled.detector.warnings = warnings_.list();
    return std::move(assembled.detector);
  }

 private:
  /// A file, or why it cannot be used.
  struct KnownFile {
    Document const* document = nullptr;
    std::exception_ptr fault;
  };

  Document const& read_file_once(std::filesystem::path const& path) {
    std::error_code ignored;
    KnownFile& known = known_[std::filesystem::canonical(path, ignored)];
    std::size_t const depth = open_.size();
    try {
      if (known.document == nullptr && !known.fault) {
        known.document = &documents_.emplace_back(path, loops_, warnings_);
        open_.push_back(known.document);
        read_section(known.document->root());
        warn_of_unapplied_settings(*known.document);
      }
    } catch (InputError const&) {
      known.fault = std::current_exception();
    }
    open_.resize(depth);
    if (known.fault) std::rethrow_exception(known.fault);
    return *known.document;
  }

  /// As in ROOT, a definition or a section may stand in any section.
  void read_section(Node const& section) {
    static Words const sections{"define", "materials", "solids", "structure"};
    static Words const volumes{"volume", "assembly"};
    section.for_each_child([&](Node const& node) {
      if (is_one_of(Defines::tags(), node)) {
        defines_.read(node);
      } else if (is_one_of(Materials::tags(), node)) {
        materials_.read(node);
      } else if (is_one_of(volumes, node)) {
        structure_.read(node);
      } else if (is_one_of(sections, node)) {
        read_section(node);
      } else if (node.tag() == "userinfo") {
        regions_.read(node, open_.size() > 1);
      } else if (node.tag() == "extension") {
        node.warn("it is ignored", "check that the geometry does not depend on it");
      } else if (is_one_of(Surfaces::tags(), node)) {
        if (reads_optics_) surfaces_.read(node);
      } else if (node.tag() == "setup") {
        return;
      } else if (section.tag() == "solids" || is_one_of(Solids::tags(), node)) {
        solids_.read(node);
      } else {
        section.ignore_child(
            node, section.tag() == "define"      ? Defines::tags()
                  : section.tag() == "materials" ? Materials::tags()
                  : section.tag() == "structure"
                      ? volumes
                      : Words{"define", "materials", "solids", "structure", "userinfo", "setup"});
      }
    });
  }

  std::uint32_t read_module(Node const& file) {
    file.allow_attributes({"name", "volname"});
    if (open_.size() > deepest_modules) {
      file.refuse(fmt::format("it lies within {} other modules", deepest_modules), "nest fewer");
    }
    std::optional const path = find_included(file.get("name"), file.where().file, main_);
    if (!path) refuse_included(file.get("name"), file.where());
    Document const& document = read_file_once(*path);
    if (std::ranges::count(open_, &document) > 0) {
      file.refuse("the module contains itself", "remove this placement");
    }
    if (!file.find("volname").value_or("").empty()) {
      return volume_named(document.root(), file, "volname");
    }
    if (!worlds_.contains(&document)) {
      Node const reference = find_world(document.root());
      worlds_.emplace(&document, volume_named(reference, reference, "ref"));
    }
    return worlds_.at(&document);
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
      for (std::filesystem::path const& path : document.tree().files()) {
        if (seen.insert(path.lexically_normal()).second) paths.push_back(path);
      }
    }
    return paths;
  }

  std::filesystem::path main_;
  Limits limits_;
  bool reads_optics_;
  Warnings warnings_;
  std::deque<Document> documents_;
  std::map<std::filesystem::path, KnownFile> known_;
  std::map<Document const*, std::uint32_t> worlds_;
  std::vector<Document const*> open_;
  Defines defines_;
  Loops loops_{defines_, limits_.looped_elements};
  Materials materials_{defines_, reads_optics_};
  Solids solids_{defines_, limits_.sides};
  Structure structure_{defines_, materials_, solids_,
                       [this](Node const& file) { return read_module(file); }};
  Regions regions_{defines_};
  Surfaces surfaces_{defines_};
};

}  // namespace
}  // namespace gdml

Detector read_gdml(std::filesystem::path const& path, gdml::Limits const& limits,
                   std::vector<gdml::ConstantChange> const& changes, OpticalData optics) {
  return gdml::Reader(path, limits, changes, optics).read();
}

}  // namespace fluence::transport
