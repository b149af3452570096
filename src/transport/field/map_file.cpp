#include "transport/field/map_file.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>

#include "core/text_file.hpp"
#include "io/hdf5_file.hpp"
#include "transport/field/map_columns.hpp"
#include "transport/field/solver_formats.hpp"

namespace fluence::transport {
namespace {

MapHeader read_map_header(io::Lines const& lines, MapUnits const& given) {
  if (std::optional const header = read_opera_header(lines)) return *header;
  if (std::optional const header = read_maxwell_header(lines, given)) return *header;
  if (std::optional const header = read_comsol_header(lines)) return *header;
  return {io::find_csv_header(lines.rest, lines.where.file,
                              {"r", "x", "y", "z", "b", "br", "bx", "by", "bz"})};
}

/// Checks the map against the size that its header states. A file that was cut short between two
/// planes would otherwise pass for a smaller map.
void check_against_header(MapHeader const& header, std::size_t rows, MapFile const& file) {
  if (rows < header.rows) {
    throw InputError(
        {file.path},
        fmt::format("the header promises {} nodes, but there are {}", header.rows, rows),
        "copy or export the file again");
  }
  for (std::size_t i = 0; i < header.corner.size() && rows > 0; ++i) {
    auto const [low, high] = std::ranges::minmax(file.coordinates[i].values);
    if (std::abs(low - header.corner[i]) <= 1e-3 * (high - low) || low == high) continue;
    throw InputError(header.table.where,
                     fmt::format("the header starts '{}' at {:g} cm, and the rows at {:g} cm",
                                 file.coordinates[i].name, header.corner[i], low),
                     "set length_unit in the input to the unit of the rows");
  }
}

MapFile read_text_map(std::filesystem::path const& path, MapUnits const& given) {
  std::string text = read_text(path);
  io::Lines const lines{text, {path.string()}};
  if (std::optional map = read_g4beamline_map(lines, given)) return std::move(*map);
  if (std::optional map = read_comsol_grid(lines, given)) return std::move(*map);

  MapHeader const header = read_map_header(lines, given);
  io::CsvFile const csv(std::move(text), header.table);
  MapColumns wanted(csv.headings(), csv.header(), given);
  wanted.default_length_unit(header.length_unit);
  for (std::size_t i = 0; i < wanted.positions().size(); ++i) wanted.unit_of(i);  // before the rows
  for (std::size_t i = 0; i < csv.headings().size(); ++i) {
    if (!wanted.may_hold_field(i)) continue;
    if (std::optional const line = csv.first_nonzero(i)) wanted.refuse_unused(i, *line);
  }
  io::CsvColumns table = csv.read_at(wanted.positions(), header.has_gaps);
  std::size_t const rows = table.lines.size();
  MapFile file = wanted.assemble(std::move(table.columns), std::move(table.lines), header.has_gaps);
  check_against_header(header, rows, file);
  return file;
}

/// None for a group, a scalar or a string.
std::optional<io::Hdf5Array> read_if_array(io::Hdf5File const& hdf5, std::string const& name) {
  try {
    return hdf5.read(name);
  } catch (InputError const&) {
    return std::nullopt;
  }
}

MapFile read_hdf5_map(std::filesystem::path const& path, MapUnits const& given) {
  io::Hdf5File const hdf5(path);
  std::vector<std::string> const names = hdf5.names();
  std::vector<io::Heading> headings(names.size());
  std::ranges::transform(names, headings.begin(), io::parse_heading);
  MapColumns const wanted(headings, {path.string()}, given);
  for (std::size_t i = 0; i < names.size(); ++i) {
    if (std::ranges::count(wanted.positions(), i) > 0) continue;
    std::optional const array = read_if_array(hdf5, names[i]);
    if (!array || !wanted.may_hold_field(i, array->units)) continue;
    if (std::ranges::any_of(array->values, [](double value) { return value != 0; }))
      wanted.refuse_unused(i, 0);
  }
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
  return io::is_hdf5(path) ? read_hdf5_map(path, given) : read_text_map(path, given);
}

}  // namespace fluence::transport
