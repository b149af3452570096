#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <cctype>
#include <cmath>
#include <map>

#include "core/text.hpp"
#include "transport/field/map_columns.hpp"
#include "transport/field/solver_formats.hpp"

namespace fluence::transport {
namespace {

/// The next line that is neither blank nor a comment, trimmed; empty at the end.
std::string_view take_statement(io::Lines& lines) {
  while (!lines.rest.empty()) {
    std::string_view const line = trim(lines.take());
    if (!line.empty() && line[0] != '#' && line[0] != '*') return line;
  }
  return {};
}

/// An evenly spaced axis, in mm, with G4beamline's defaults.
struct BeamlineAxis {
  char name = 'Z';
  double first = 0;
  double count = 2;
  double step = 10;
  std::optional<std::string> flipped =
      {};  ///< if the map is mirrored: the components that change sign
};

/// A plane of the whole map, with the mirrored half.
struct BeamlinePlane {
  double place = 0;
  std::optional<std::size_t> source;  ///< the file's plane; none where there is no field
  bool is_mirrored = false;
};

/// Follows the commands of a BLFieldMap: param, grid or cylinder, extendX, Y and Z, and then data
/// or a block for each component. Nodes and components that it leaves out are zero.
class BeamlineReader {
 public:
  explicit BeamlineReader(io::Lines lines)
      : lines_(std::move(lines)), file_size_(lines_.rest.size()) {
    for (std::string_view line; !(line = take_statement(lines_)).empty();) {
      if (std::isalpha(static_cast<unsigned char>(line[0])) != 0) {
        end_block();
        follow(line);
      } else if (block_ == "data") {
        add_node(numbers_of(line, lines_.where));
      } else {
        add_to_block(numbers_of(line, lines_.where));
      }
    }
    end_block();
    if (block_.empty()) refuse("the map has no data", "follow grid or cylinder with data");
  }

  MapFile map(MapUnits const& given) const {
    std::vector<std::vector<BeamlinePlane>> planes;
    std::vector<io::Heading> headings;
    std::vector<std::size_t> shape;
    for (std::size_t i = 0; i < axes_.size(); ++i) {
      shape.push_back(planes.emplace_back(planes_along(i)).size());
      headings.push_back({{axes_[i].name}, {axes_[i].name}, "mm"});
    }
    for (std::size_t i = 0; i < axes_.size(); ++i)
      headings.push_back({component(i), component(i), "T"});
    MapColumns const wanted(headings, {lines_.where.file}, given);
    MapFile file{lines_.where.file, {}, {}, {}};
    for (std::size_t i = 0; i < axes_.size(); ++i) {
      std::vector<double> places;
      for (BeamlinePlane const& plane : planes[i]) places.push_back(plane.place);
      wanted.add(file, i, wanted.unit_of(i), std::move(places), {shape[i]});
    }
    for (std::size_t i = axes_.size(); i < headings.size(); ++i) {
      wanted.add(file, i, wanted.unit_of(i) * norm_ / current_, unfolded(i - axes_.size(), planes),
                 shape);
    }
    return file;
  }

 private:
  [[noreturn]] void refuse(std::string_view cause, std::string_view remedy) const {
    throw InputError(lines_.where, cause, remedy);
  }

  [[noreturn]] void refuse_electric() const {
    refuse("the map has an electric field, which Fluence cannot apply",
           "remove it to have the magnetic field alone");
  }

  std::string component(std::size_t axis) const { return "B" + lower_case({&axes_[axis].name, 1}); }

  void follow(std::string_view line) {
    std::string const command(words_of(line)[0]);
    std::string_view const arguments = trim(line.substr(command.size()));
    auto const axis_named = [&](char name) {
      return std::ranges::find(axes_, std::toupper(static_cast<unsigned char>(name)),
                               &BeamlineAxis::name);
    };
    bool const has_axis = axis_named(command.back()) != axes_.end();
    if (command == "param") {
      double unused = 0;
      read_arguments(arguments, {{"normB", &norm_},
                                 {"current", &current_},
                                 {"normE", &unused},
                                 {"gradient", &unused},
                                 {"maxline", &unused}});
      if (current_ == 0)
        refuse("the map's current is 0", "give the current for which it was computed");
    } else if (axes_.empty() && (command == "grid" || command == "cylinder")) {
      define_grid(command == "grid" ? "XYZ" : "RZ", arguments);
    } else if (command == fmt::format("extend{}", command.back()) && has_axis &&
               command.back() != 'R') {
      axis_named(command.back())->flipped = arguments;
    } else if (command.size() == 2 && command.find_first_of("BE") == 0 && has_axis) {
      block_ = command;
      block_axis_ = axis_named(command.back()) - axes_.begin();
    } else if (command == "data" && !axes_.empty()) {
      block_ = command;
    } else if (command == "time") {
      refuse("the map changes with time, and Fluence's fields are static",
             "remove its time command and table");
    } else {
      refuse(fmt::format("'{}' is no command that a BLFieldMap can have here", command),
             "give param, then grid or cylinder, and then data");
    }
  }

  void read_arguments(std::string_view text, std::map<std::string, double*> const& known) const {
    for (std::string_view const argument : words_of(text)) {
      if (argument[0] == '#') return;
      std::vector<std::string_view> const sides = split(argument, "=");
      auto const found = known.find(std::string(sides[0]));
      std::optional const value = sides.size() == 2 ? parse_number(sides[1]) : std::nullopt;
      if (found == known.end() || !value) {
        refuse(fmt::format("'{}' is no argument of this command", argument),
               "write each as in nZ=40, and mind the case");
      }
      *found->second = *value;
    }
  }

  void define_grid(std::string_view names, std::string_view arguments) {
    for (char const name : names) axes_.push_back({name});
    std::map<std::string, double*> known{{"tolerance", &tolerance_}};
    for (BeamlineAxis& axis : axes_) {
      known[{axis.name, '0'}] = &axis.first;
      known[{'n', axis.name}] = &axis.count;
      known[{'d', axis.name}] = &axis.step;
    }
    read_arguments(arguments, known);
    double nodes = 1;
    for (BeamlineAxis const& axis : axes_) {
      if (axis.count < 2 || axis.count != std::floor(axis.count) || axis.step <= 0) {
        refuse(fmt::format("the grid has no extent along {}", axis.name),
               "give two or more nodes, and a step above zero");
      }
      nodes *= axis.count;
    }
    if (nodes > 1e5 + 4.0 * file_size_) {
      refuse(fmt::format("the grid has {:g} nodes, and the file only {} bytes", nodes, file_size_),
             "check its counts");
    }
    fields_.assign(axes_.size(), std::vector<double>(nodes));
  }

  void add_node(std::vector<double> const& row) {
    std::size_t const dimensions = axes_.size();
    if (row.size() < 2 * dimensions || row.size() > 3 * dimensions) {
      refuse(fmt::format("this row has {} numbers", row.size()),
             fmt::format("give {0} coordinates and {0} components", dimensions));
    }
    if (std::any_of(row.begin() + 2 * dimensions, row.end(), [](double e) { return e != 0; }))
      refuse_electric();
    std::size_t node = 0;
    for (std::size_t i = dimensions; i-- > 0;) {
      BeamlineAxis const& axis = axes_[i];
      double const index = std::round((row[i] - axis.first) / axis.step);
      if (!(index >= 0 && index < axis.count &&
            std::abs(axis.first + index * axis.step - row[i]) <= tolerance_)) {
        refuse(fmt::format("{} = {} mm is not on the grid", axis.name, row[i]),
               "correct the grid, or give it a wider tolerance");
      }
      node = node * static_cast<std::size_t>(axis.count) + static_cast<std::size_t>(index);
    }
    for (std::size_t i = 0; i < dimensions; ++i) fields_[i][node] = row[dimensions + i];
  }

  /// A block has a row along the first axis for each node of the others.
  void add_to_block(std::vector<double> const& row) {
    if (block_.empty() || row.size() != axes_[0].count || filled_ == fields_[0].size()) {
      refuse("this row does not fit the grid",
             "put it below data or a component's name, and check the counts");
    }
    for (double const value : row) {
      if (block_[0] == 'B') fields_[block_axis_][filled_] = value;
      if (block_[0] == 'E' && value != 0) refuse_electric();
      ++filled_;
    }
  }

  void end_block() {
    if (filled_ > 0 && filled_ < fields_[0].size()) {
      refuse(fmt::format("the block {} is cut short", block_),
             "give it a row for each node along z");
    }
    filled_ = 0;
  }

  bool flips(std::size_t axis, std::size_t field) const {
    return axes_[axis].flipped.value_or("").find(component(field)) != std::string::npos;
  }

  /// Whether a component that changes sign in the mirror is more than noise on it.
  bool jumps_at_mirror(std::size_t axis) const {
    std::size_t stride = 1;
    for (std::size_t i = 0; i < axis; ++i) stride *= static_cast<std::size_t>(axes_[i].count);
    double peak = 0;
    double jump = 0;
    for (std::size_t field = 0; field < fields_.size(); ++field) {
      bool const is_flipped = flips(axis, field);
      for (std::size_t node = 0; node < fields_[field].size(); ++node) {
        double const size = std::abs(fields_[field][node]);
        peak = std::max(peak, size);
        if (is_flipped && node / stride % static_cast<std::size_t>(axes_[axis].count) == 0)
          jump = std::max(jump, size);
      }
    }
    return jump > 1e-4 * peak;
  }

  /// A grid is mirrored in its first plane, and a cylinder in z = 0. A thin cell stands for a jump.
  std::vector<BeamlinePlane> planes_along(std::size_t index) const {
    BeamlineAxis const& axis = axes_[index];
    std::vector<BeamlinePlane> planes(static_cast<std::size_t>(axis.count));
    for (std::size_t i = 0; i < planes.size(); ++i) planes[i] = {axis.first + i * axis.step, i};
    if (!axis.flipped) return planes;
    double const mirror = axes_.size() == 3 ? axis.first : 0;
    double const thin = 1e-5 * axis.step;
    if (axis.first < mirror)
      refuse("the map is extended to z < 0, where it has nodes already",
             "start it at Z0=0, or remove extendZ");
    bool const has_gap = axis.first > mirror + 2 * thin;
    if (has_gap) planes.insert(planes.begin(), {axis.first - thin, std::nullopt});
    std::vector<BeamlinePlane> whole(planes.rbegin(), planes.rend());
    for (BeamlinePlane& plane : whole) plane = {2 * mirror - plane.place, plane.source, true};
    if (!has_gap) {
      whole.back().place -= thin;
      if (!jumps_at_mirror(index)) whole.pop_back();
    }
    whole.insert(whole.end(), planes.begin(), planes.end());
    return whole;
  }

  /// A component at every node of the whole map, with the last axis running fastest.
  std::vector<double> unfolded(std::size_t field,
                               std::vector<std::vector<BeamlinePlane>> const& planes) const {
    std::size_t count = 1;
    std::vector<double> signs;
    for (std::size_t i = 0; i < planes.size(); ++i) {
      count *= planes[i].size();
      signs.push_back(flips(i, field) ? -1 : 1);
    }
    std::vector<double> values(count);
    for (std::size_t node = 0; node < count; ++node) {
      double factor = 1;
      std::size_t source = 0;
      for (std::size_t i = planes.size(), rest = node; i-- > 0; rest /= planes[i].size()) {
        BeamlinePlane const& plane = planes[i][rest % planes[i].size()];
        factor *= !plane.source ? 0 : plane.is_mirrored ? signs[i] : 1;
        source = source * static_cast<std::size_t>(axes_[i].count) + plane.source.value_or(0);
      }
      values[node] = factor * fields_[field][source];
    }
    return values;
  }

  io::Lines lines_;
  std::size_t file_size_;
  double norm_ = 1;
  double current_ = 1;
  double tolerance_ = 0.01;  ///< mm
  std::vector<BeamlineAxis> axes_;
  std::vector<std::vector<double>> fields_;  ///< along each axis, with the first running fastest
  std::string block_;                        ///< the command above the rows at hand
  std::size_t block_axis_ = 0;
  std::size_t filled_ = 0;
};

}  // namespace

std::optional<MapFile> read_g4beamline_map(io::Lines lines, MapUnits const& given) {
  io::Lines start = lines;
  std::vector<std::string_view> words = words_of(take_statement(start));
  while (!words.empty() && words[0] == "param") words = words_of(take_statement(start));
  bool const is_command = words.size() > 1 &&
                          (words[0] == "grid" || words[0] == "cylinder" || words[0] == "time") &&
                          words[1].find('=') != std::string_view::npos;
  if (!is_command) return std::nullopt;
  return BeamlineReader(std::move(lines)).map(given);
}

}  // namespace fluence::transport
