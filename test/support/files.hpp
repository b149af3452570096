#pragma once

#include <filesystem>
#include <map>
#include <string>
#include <string_view>
#include <vector>

namespace fluence::test {

/// A file of the project.
std::filesystem::path source_path(std::string_view relative);

/// One of others' detectors or of Geant4's cross sections, which are not part of the project. Only
/// cases tagged [reference] may use it.
std::filesystem::path reference_path(std::string_view relative);

/// A line of a CSV file, by column name.
struct Row {
  std::map<std::string, std::string> cells;

  std::string const& text(std::string const& column) const { return cells.at(column); }
  double number(std::string const& column) const { return std::stod(text(column)); }

  /// The items of a cell that is a list with semicolons.
  std::vector<std::string> texts(std::string const& column) const;
  std::vector<double> numbers(std::string const& column) const;
};

/// The rows of CSV text with a header and no quoting.
std::vector<Row> parse_csv(std::string_view text);
std::vector<Row> read_csv(std::filesystem::path const& path);

/// A directory that lasts as long as this object.
class Scratch {
 public:
  Scratch();
  ~Scratch();
  Scratch(Scratch const&) = delete;
  Scratch& operator=(Scratch const&) = delete;

  std::filesystem::path const& path() const { return path_; }
  std::filesystem::path write(std::string_view name, std::string_view text) const;

 private:
  std::filesystem::path path_;
};

}  // namespace fluence::test
