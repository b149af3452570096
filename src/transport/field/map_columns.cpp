#include "transport/field/map_columns.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <cctype>
#include <cmath>
#include <span>

#include "core/text.hpp"

namespace fluence::transport {
namespace {

constexpr char const* map_layouts =
    "give r, z, Br, Bz and perhaps Bphi; x, y, z, Bx, By and Bz; or x, y, Bx and By";

bool is_one_of(std::string_view word, std::string_view words) {
  return std::ranges::count(split(words, " "), word) > 0;
}

bool is_field_unit(std::string_view unit) {
  return io::find_unit(unit, io::Dimension::magnetic_field).has_value();
}

/// "r", "phi", "x", "y" or "z" for any name of an axis, and else nothing.
std::string axis_called(std::string_view name) {
  if (is_one_of(name, "r rho ρ radius radial")) return "r";
  if (is_one_of(name, "phi varphi φ ϕ Φ theta θ ϑ Θ")) return "phi";
  return is_one_of(name, "x y z") ? std::string(name) : "";
}

/// A heading's name in lower case and without punctuation, as "bphi" for B_φ, B theta or mf.Bphi.
std::string meaning_of(io::Heading const& heading) {
  std::string name = lower_case(heading.name);
  // COMSOL puts the name of its physics interface first.
  std::size_t const dot = name.rfind('.');
  auto const is_plain = [](unsigned char c) {
    return std::isalnum(c) != 0 || c == '.' || c == '_';
  };
  if (dot < name.size() - 1 && std::ranges::all_of(name, is_plain) && dot > 1)
    name.erase(0, dot + 1);
  std::erase_if(name, [](char c) {
    return std::string_view(" _.()[]{}$\\").find(c) != std::string_view::npos;
  });
  if (name.starts_with("b-")) name.erase(1, 1);

  // CST and Opera mark real parts, as in BxRe and RBX. CST may name a component by its axis alone.
  std::string_view axis = name;
  if (axis.ends_with("re")) axis.remove_suffix(2);
  if (axis.starts_with("rb")) axis.remove_prefix(1);
  bool const is_field = axis.starts_with('b') || is_field_unit(heading.unit);
  if (axis.starts_with('b')) axis.remove_prefix(1);
  std::string const known = axis_called(axis);
  return known.empty() ? name : is_field ? "b" + known : known;
}

bool has_any(std::string_view name, std::string_view parts) {
  return std::ranges::any_of(split(parts, " "),
                             [&](auto part) { return name.find(part) != name.npos; });
}

/// Whether a column follows from the components, as their magnitude or their errors do.
bool is_derived(std::string meaning, std::string const& unit) {
  if (meaning.starts_with("db") || has_any(meaning, "err sigma std")) return true;
  if (meaning == "b") return unit.empty() || is_field_unit(unit);
  for (std::string_view const word :
       split("/hmod magnitude modulus total mod mag abs norm tot sum | |", " ")) {
    if (std::size_t const at = meaning.find(word); at != meaning.npos)
      meaning.erase(at, word.size());
  }
  return meaning == "b" || meaning.empty();
}

bool is_electric(std::string_view meaning) {
  if (meaning.ends_with("re") || meaning.ends_with("im")) meaning.remove_suffix(2);
  if (meaning.starts_with("re")) meaning.remove_prefix(1);
  return meaning.starts_with('e') && !axis_called(meaning.substr(1)).empty();
}

void fill_gaps(std::span<std::vector<double>> components) {
  for (std::size_t i = 0; i < components[0].size(); ++i) {
    if (!std::ranges::all_of(components, [&](auto const& values) { return std::isnan(values[i]); }))
      continue;
    for (std::vector<double>& values : components) values[i] = 0;
  }
}

/// Makes a map in x and y the same at every z, by giving each node at both ends of a long axis.
void extend_along_z(MapFile& file) {
  constexpr double reach = 10 * units::km;
  auto const twice = [](auto& values) {
    std::remove_reference_t<decltype(values)> doubled;
    for (auto const value : values) doubled.insert(doubled.end(), 2, value);
    values = std::move(doubled);
  };
  bool const by_row = file.coordinates[0].shape == file.components[0].shape;
  for (std::vector<MapColumn>* const columns : {&file.coordinates, &file.components}) {
    for (MapColumn& column : *columns) {
      if (!by_row && columns == &file.coordinates) continue;
      twice(column.values);
      column.shape.push_back(2);
    }
  }
  twice(file.lines);
  MapColumn const bx = file.components[0];
  file.components.push_back({"Bz", std::vector<double>(bx.values.size()), bx.shape});
  MapColumn& z = file.coordinates.emplace_back(by_row ? bx : MapColumn{"", {0, 0}, {2}});
  z.name = "z";
  for (std::size_t i = 0; i < z.values.size(); ++i) z.values[i] = i % 2 == 0 ? -reach : reach;
}

}  // namespace

MapColumns::MapColumns(std::vector<io::Heading> headings, Location where, MapUnits const& given)
    : headings_(std::move(headings)), where_(std::move(where)), given_(given) {
  for (io::Heading& heading : headings_) {
    // In a heading such as B(phi), the brackets hold an axis and not a unit.
    if (same_word(heading.name, "b") && !axis_called(lower_case(heading.unit)).empty()) {
      heading = {heading.text, "B" + heading.unit, ""};
    }
    meanings_.push_back(meaning_of(heading));
  }
  if (find("r") && (find("br") || !find("x"))) {
    quantities_ = {"r", "z", "br", "bphi", "bz"};
    if (!find("bphi")) std::erase(quantities_, "bphi");
  } else if (find("z")) {
    quantities_ = {"x", "y", "z", "bx", "by", "bz"};
  } else {
    quantities_ = {"x", "y", "bx", "by"};
  }
  for (std::string const& quantity : quantities_) {
    if (std::optional const position = find(quantity)) {
      positions_.push_back(*position);
      continue;
    }
    std::vector<std::string_view> texts;
    texts.reserve(headings_.size());
    for (io::Heading const& heading : headings_) texts.push_back(heading.text);
    bool const is_h = std::ranges::count(headings_, "A/m", &io::Heading::unit) > 0;
    refuse(fmt::format("the map has no '{}' among '{}'", quantity, fmt::join(texts, "', '")),
           is_h ? "export the flux density B: H gives it only outside magnetic materials"
                : map_layouts);
  }
}

void MapColumns::default_length_unit(std::string const& unit) {
  for (std::size_t column = 0; !is_component(column); ++column) {
    std::string& stated = headings_[positions_[column]].unit;
    if (stated.empty()) stated = unit;
  }
}

bool MapColumns::may_hold_field(std::size_t position, std::string const& attribute) const {
  if (std::ranges::count(positions_, position) > 0) return false;
  io::Heading const& heading = headings_[position];
  std::string const& meaning = meanings_[position];
  if (heading.text.empty()) return position > 0;  // pandas numbers the rows in a first column
  if (is_electric(meaning)) return true;
  if (is_derived(meaning, heading.unit)) return false;
  if (meaning.starts_with('h') && !axis_called(meaning.substr(1)).empty()) {
    return std::ranges::count(quantities_, "b" + axis_called(meaning.substr(1))) == 0;
  }
  if (is_field_unit(heading.unit) || is_field_unit(attribute)) return true;
  bool const has_unit = !heading.unit.empty() || !attribute.empty();
  if (!has_unit && has_any(meaning, "azimuth toroid tangent field")) return true;
  // A heading such as "bin" starts with b, but is not a component of the field.
  bool const is_word = heading.name.starts_with('b') &&
                       headings_[positions_.back()].name.starts_with('B') && meaning.size() > 2 &&
                       meaning != "bphi";
  return meaning.starts_with('b') && !is_word;
}

void MapColumns::refuse_unused(std::size_t position, int line) const {
  std::string const& text = headings_[position].text;
  std::string const name = text.empty() ? fmt::format("column {}, which has no name,", position + 1)
                                        : fmt::format("'{}'", text);
  Location const where{where_.file, line};
  if (is_electric(meanings_[position])) {
    throw InputError(where, name + " is an electric field, which Fluence cannot apply",
                     "remove it to have the magnetic field alone");
  }
  throw InputError(where,
                   fmt::format("{} may be a part of the field, but a map of {} has no place for it",
                               name, fmt::join(quantities_, ", ")),
                   fmt::format("remove it, or {}", map_layouts));
}

double MapColumns::unit_of(std::size_t column, std::string const& attribute) const {
  io::Heading const& heading = headings_[positions_[column]];
  bool const is_field = is_component(column);
  io::Dimension const dimension = is_field ? io::Dimension::magnetic_field : io::Dimension::length;
  char const* const key = is_field ? "field_unit" : "length_unit";
  std::optional size = is_field ? given_.field : given_.length;
  for (std::string const& name : {heading.unit, attribute}) {
    if (name.empty()) continue;
    std::optional const stated = io::find_unit(name, dimension);
    if (!stated) {
      refuse(fmt::format("'{}' cannot be in '{}'", heading.text, name),
             fmt::format("use one of {}", io::unit_names(dimension)));
    }
    if (size && size != stated) {
      refuse(fmt::format("'{}' is in {}, but has been given another unit too", heading.text, name),
             fmt::format("state it once, in the file or as {} in the input", key));
    }
    size = stated;
  }
  if (!size) {
    refuse(fmt::format("'{}' has no unit", heading.text),
           fmt::format("set {} in the input, or state it in the file: as in '{} [{}]' in a "
                       "header, or as an HDF5 attribute 'units'",
                       key, heading.name, is_field ? "T" : "mm"));
  }
  return *size;
}

void MapColumns::add(MapFile& file, std::size_t column, double unit, std::vector<double> values,
                     std::vector<std::size_t> shape) const {
  std::string const& name = headings_[positions_[column]].text;
  for (std::size_t i = 0; i < values.size(); ++i) {
    if (!std::isfinite(values[i])) {
      throw InputError(i < file.lines.size() ? file.where(i) : where_,
                       fmt::format("'{}' holds {} at flat index {}", name, values[i], i),
                       "give every node a finite value");
    }
    values[i] *= unit;
  }
  if (quantities_[column] == "bz") file.components.resize(2);  // there may have been no Bphi
  (is_component(column) ? file.components : file.coordinates)
      .push_back({name, std::move(values), std::move(shape)});
  if (column + 1 == quantities_.size() && quantities_[column] == "by") extend_along_z(file);
}

MapFile MapColumns::assemble(std::vector<std::vector<double>> columns, std::vector<int> lines,
                             bool has_gaps) const {
  std::size_t const rows = columns[0].size();
  if (has_gaps) fill_gaps(std::span(columns).subspan(columns.size() / 2));
  MapFile file{where_.file, {}, {}, std::move(lines)};
  for (std::size_t i = 0; i < columns.size(); ++i)
    add(file, i, unit_of(i), std::move(columns[i]), {rows});
  return file;
}

void MapColumns::refuse(std::string const& cause, std::string const& remedy) const {
  throw InputError(where_, cause, remedy);
}

std::optional<std::size_t> MapColumns::find(std::string const& quantity) const {
  auto const count = std::ranges::count(meanings_, quantity);
  if (count > 1) refuse(fmt::format("the map has more than one '{}'", quantity), map_layouts);
  if (count == 0) return std::nullopt;
  return std::ranges::find(meanings_, quantity) - meanings_.begin();
}

}  // namespace fluence::transport
