#include "transport/field/map_file.hpp"

#include <fmt/format.h>

#include <cctype>
#include <cmath>

#include "io/csv.hpp"
#include "io/hdf5_file.hpp"

namespace fluence::transport {
namespace {

constexpr char const* map_layouts = "give r, z, Br, Bz and perhaps Bphi; or x, y, z, Bx, By and Bz";

/// What a column or dataset says that it is.
struct Heading {
  std::string text;
  std::string quantity;  ///< in lower case, without underscores
  std::string unit;
};

std::string quantity_in(std::string_view name) {
  std::string quantity;
  for (unsigned char const letter : name) {
    if (letter != '_') quantity += static_cast<char>(std::tolower(letter));
  }
  return quantity;
}

/// Reads the likes of "Bz", "B_z [T]", "z (mm)", "z/mm" and "z_mm".
Heading parse_heading(std::string const& text) {
  std::size_t end = text.find_first_of(" [(/");
  if (end == std::string::npos) {
    end = text.rfind('_');
    if (quantity_in(text.substr(0, end)) == "b") end = std::string::npos;
  }
  Heading heading{text, quantity_in(text.substr(0, end)), ""};
  if (end == std::string::npos) return heading;
  for (char const letter : text.substr(end)) {
    if (std::string_view(" []()/_").find(letter) == std::string_view::npos) heading.unit += letter;
  }
  return heading;
}

/// Picks out a map's columns, and brings them into Fluence's units.
class MapColumns {
 public:
  MapColumns(std::vector<std::string> const& names, Location where, MapUnits const& given)
      : where_(std::move(where)), given_(given) {
    for (std::string const& name : names) headings_.push_back(parse_heading(name));
    bool const rz = find("r") && find("br");
    if (rz && find("bx")) refuse("the map has both Br and Bx", map_layouts);
    if (rz || (find("r") && !find("x"))) {
      quantities_ = {"r", "z", "br", "bphi", "bz"};
      if (!find("bphi")) std::erase(quantities_, "bphi");
    }
    for (std::string const& quantity : quantities_) {
      std::optional const position = find(quantity);
      if (!position) refuse(fmt::format("the map has no '{}'", quantity), map_layouts);
      positions_.push_back(*position);
    }
    for (Heading const& heading : headings_) {
      if (heading.quantity == "btheta" || heading.quantity == "bt") {
        refuse(fmt::format("'{}' is not a component that maps have", heading.text), map_layouts);
      }
    }
  }

  /// Of the wanted columns among the names, with the coordinates first.
  std::vector<std::size_t> const& positions() const { return positions_; }

  /// The size of a wanted column's unit. `attribute` is what the file says beside its name.
  double unit_of(std::size_t column, std::string const& attribute = "") const {
    Heading const& heading = headings_[positions_[column]];
    bool const is_field = heading.quantity.starts_with('b');
    io::Dimension const dimension =
        is_field ? io::Dimension::magnetic_field : io::Dimension::length;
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
        refuse(
            fmt::format("'{}' is in {}, but has been given another unit too", heading.text, name),
            fmt::format("state it once, in the file or as {} in the input", key));
      }
      size = stated;
    }
    if (!size) {
      refuse(fmt::format("'{}' has no unit", heading.text),
             fmt::format("set {} in the input, or state it in the file: as in '{} [{}]' in a CSV "
                         "header, or as an HDF5 attribute 'units'",
                         key, heading.text, is_field ? "T" : "mm"));
    }
    return *size;
  }

  /// Each wanted column is added in turn.
  void add(MapFile& file, std::size_t column, double unit, std::vector<double> values,
           std::vector<std::size_t> shape) const {
    std::string const& name = headings_[positions_[column]].text;
    for (std::size_t i = 0; i < values.size(); ++i) {
      if (!std::isfinite(values[i])) {
        refuse(fmt::format("'{}' holds {} at flat index {}", name, values[i], i),
               "give every node a finite value");
      }
      values[i] *= unit;
    }
    bool const is_field = quantities_[column].starts_with('b');
    if (quantities_[column] == "bz") file.components.resize(2);  // there may have been no Bphi
    (is_field ? file.components : file.coordinates)
        .push_back({name, std::move(values), std::move(shape)});
  }

 private:
  [[noreturn]] void refuse(std::string const& cause, std::string const& remedy) const {
    throw InputError(where_, cause, remedy);
  }

  std::optional<std::size_t> find(std::string const& quantity) const {
    std::optional<std::size_t> found;
    for (std::size_t i = 0; i < headings_.size(); ++i) {
      if (headings_[i].quantity != quantity) continue;
      if (found) refuse(fmt::format("the map has more than one '{}'", quantity), map_layouts);
      found = i;
    }
    return found;
  }

  Location where_;
  MapUnits given_;
  std::vector<Heading> headings_;
  std::vector<std::string> quantities_{"x", "y", "z", "bx", "by", "bz"};
  std::vector<std::size_t> positions_;
};

MapFile read_csv_map(std::filesystem::path const& path, MapUnits const& given) {
  io::CsvFile const csv(path, {"r", "x", "y", "z", "b", "br", "bx", "by", "bz"});
  MapColumns const wanted(csv.names(), csv.header(), given);
  std::vector<double> sizes(wanted.positions().size());
  for (std::size_t i = 0; i < sizes.size(); ++i) sizes[i] = wanted.unit_of(i);
  io::CsvColumns table = csv.read_at(wanted.positions());
  MapFile file{path.string(), {}, {}, std::move(table.lines)};
  for (std::size_t i = 0; i < sizes.size(); ++i) {
    wanted.add(file, i, sizes[i], std::move(table.columns[i]), {file.lines.size()});
  }
  return file;
}

MapFile read_hdf5_map(std::filesystem::path const& path, MapUnits const& given) {
  io::Hdf5File const hdf5(path);
  std::vector<std::string> const names = hdf5.names();
  MapColumns const wanted(names, {path.string()}, given);
  MapFile file{path.string(), {}, {}, {}};
  for (std::size_t i = 0; i < wanted.positions().size(); ++i) {
    io::Hdf5Array array = hdf5.read(names[wanted.positions()[i]]);
    wanted.add(file, i, wanted.unit_of(i, array.units), std::move(array.values),
               std::move(array.shape));
  }
  return file;
}

}  // namespace

MapFile read_map_file(std::filesystem::path const& path, MapUnits const& given) {
  return io::is_hdf5(path) ? read_hdf5_map(path, given) : read_csv_map(path, given);
}

}  // namespace fluence::transport
