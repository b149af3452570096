#pragma once

#include "io/heading.hpp"
#include "transport/field/map_file.hpp"

namespace fluence::transport {

/// Picks out a map's columns or datasets by their headings, and brings them into Fluence's units.
/// Faults throw InputError.
class MapColumns {
 public:
  MapColumns(std::vector<io::Heading> headings, Location where, MapUnits const& given);

  /// Of the wanted columns among the headings, with the coordinates first.
  std::vector<std::size_t> const& positions() const { return positions_; }

  /// Gives a unit to the coordinates whose headings have none.
  void default_length_unit(std::string const& unit);

  /// Whether a column that is not wanted may still hold a component of the field. Such a column may
  /// be left out only if it is zero. Here and below, `attribute` is an HDF5 dataset's unit.
  bool may_hold_field(std::size_t position, std::string const& attribute = "") const;

  /// Refuses such a column. `line` is where it is not zero, or 0.
  [[noreturn]] void refuse_unused(std::size_t position, int line) const;

  /// The size of a wanted column's unit.
  double unit_of(std::size_t column, std::string const& attribute = "") const;

  /// Adds a wanted column to `file`. They must be added in order.
  void add(MapFile& file, std::size_t column, double unit, std::vector<double> values,
           std::vector<std::size_t> shape) const;

  /// Adds all the wanted columns of a table. With `has_gaps`, a node whose components are all NaN
  /// has no field.
  MapFile assemble(std::vector<std::vector<double>> columns, std::vector<int> lines,
                   bool has_gaps) const;

 private:
  bool is_component(std::size_t column) const { return quantities_[column].starts_with('b'); }
  [[noreturn]] void refuse(std::string const& cause, std::string const& remedy) const;
  std::optional<std::size_t> find(std::string const& quantity) const;

  std::vector<io::Heading> headings_;
  std::vector<std::string> meanings_;  ///< of each heading, such as "bphi"
  Location where_;
  MapUnits given_;
  std::vector<std::string> quantities_;  ///< that are wanted
  std::vector<std::size_t> positions_;
};

}  // namespace fluence::transport
