#include "radiation/mesh/msh_data.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <array>
#include <map>
#include <set>

#include "core/text.hpp"
#include "radiation/mesh/msh_contents.hpp"

namespace fluence::radiation {
namespace {

class ElementDataParser {
 public:
  ElementDataParser(msh::Stream& stream, std::optional<std::string> name,
                    std::vector<std::uint64_t> const& tags)
      : in_(stream), name_(std::move(name)) {
    for (std::uint64_t const tag : tags) values_[tag] = {};
  }

  void parse() {
    while (std::optional const section = in_.open_section()) {
      if (section == "MeshFormat") {
        msh::read_version(in_);
      } else if (section == "ElementData" && takes_view()) {
        read_values();
        in_.close_section();
      } else {
        in_.skip_section();
      }
    }
    check_views();
  }

  double value_of(std::uint64_t tag) const {
    if (std::optional const value = values_.at(tag)) return *value;
    in_.refuse_file(fmt::format("the view has no value for element {}", tag),
                    "save it from the mesh of mesh.file, for all of the entry's region");
  }

 private:
  /// The tags before the values are text, even in a binary file.
  std::uint64_t count_tags() {
    std::uint64_t const count = in_.checked_count(in_.text_integer(), 1);
    in_.rest_of_line();
    return count;
  }

  bool takes_view() {
    std::string name;
    for (std::uint64_t i = 0, count = count_tags(); i < count; ++i) {
      std::string_view const line = in_.rest_of_line();
      if (i == 0) name = as_utf8(msh::unquoted(line));
    }
    views_.insert(name);
    return name_ ? name == *name_ : views_.size() == 1;
  }

  void read_values() {
    for (std::uint64_t left = count_tags(); left > 0; --left) in_.word();
    std::array<std::int64_t, 3> tags{};  // the time step, the components and the elements
    for (std::uint64_t i = 0, count = count_tags(); i < count; ++i) {
      std::int64_t const tag = in_.text_integer();
      if (i < tags.size()) tags[i] = tag;
    }
    if (tags[1] != 1) {
      in_.refuse(fmt::format("the view has {} components", tags[1]), "name one of scalars");
    }
    in_.rest_of_line();
    for (std::uint64_t left = in_.checked_count(tags[2], 2); left > 0; --left) {
      auto const wanted = values_.find(in_.integer());
      double const value = in_.real();
      if (wanted != values_.end()) wanted->second = value;
    }
  }

  void check_views() const {
    if (views_.empty()) {
      in_.refuse_file("the file has no $ElementData", "save a view with a value for each element");
    }
    if (name_ ? views_.contains(*name_) : views_.size() == 1) return;
    in_.refuse_file(name_ ? fmt::format("the file has no view '{}'", *name_)
                          : fmt::format("the file has {} views", views_.size()),
                    fmt::format("give one of these as `field`: '{}'", fmt::join(views_, "', '")));
  }

  msh::Stream& in_;
  std::optional<std::string> name_;
  std::set<std::string> views_;
  std::map<std::uint64_t, std::optional<double>> values_;  ///< of the elements that are wanted
};

}  // namespace

std::vector<double> read_element_data(std::filesystem::path const& file,
                                      std::optional<std::string> const& name,
                                      std::vector<std::uint64_t> const& tags,
                                      parallel::World const& world) {
  msh::Stream stream(file, world);
  std::vector<double> values;
  stream.check_together([&] {
    ElementDataParser parser(stream, name, tags);
    parser.parse();
    for (std::uint64_t const tag : tags) values.push_back(parser.value_of(tag));
  });
  return values;
}

}  // namespace fluence::radiation
