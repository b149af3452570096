#include "support/files.hpp"

#include <cstdlib>
#include <fstream>
#include <stdexcept>

#include "core/text.hpp"

namespace fluence::test {

namespace fs = std::filesystem;

fs::path source_path(std::string_view relative) { return fs::path(FLUENCE_SOURCE_DIR) / relative; }

fs::path reference_path(std::string_view relative) {
  return fs::path(FLUENCE_REFERENCE_DIR) / relative;
}

std::vector<std::string> Row::texts(std::string const& column) const {
  auto const items = split(text(column), ";");
  return {items.begin(), items.end()};
}

std::vector<double> Row::numbers(std::string const& column) const {
  std::vector<double> values;
  for (std::string const& item : texts(column)) values.push_back(std::stod(item));
  return values;
}

std::vector<Row> parse_csv(std::string_view text) {
  auto const lines = split(trim(text), "\n");
  auto const header = split(lines.front(), ",");
  std::vector<Row> rows(lines.size() - 1);
  for (std::size_t i = 0; i < rows.size(); ++i) {
    auto const cells = split(lines[i + 1], ",");
    for (std::size_t j = 0; j < header.size(); ++j) rows[i].cells.emplace(header[j], cells.at(j));
  }
  return rows;
}

std::vector<Row> read_csv(fs::path const& path) { return parse_csv(read_file(path)); }

Scratch::Scratch() {
  std::string name = fs::temp_directory_path() / "fluence-test-XXXXXX";
  if (mkdtemp(name.data()) == nullptr) throw std::runtime_error("cannot create " + name);
  path_ = name;
}

Scratch::~Scratch() {
  std::error_code ignored;
  fs::remove_all(path_, ignored);
}

fs::path Scratch::write(std::string_view name, std::string_view text) const {
  fs::path file = path_ / name;
  std::ofstream(file, std::ios::binary) << text;
  return file;
}

}  // namespace fluence::test
