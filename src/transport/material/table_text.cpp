#include "transport/material/table_text.hpp"

#include <fmt/format.h>

#include <stdexcept>

#include "core/text.hpp"

namespace fluence::transport::detail {

double TableRow::number(std::size_t column) const {
  if (auto const value = parse_number(words.at(column))) return *value;
  throw std::logic_error(fmt::format("'{}' in a table of data/ is not a number", words[column]));
}

std::vector<TableRow> table_rows(std::string_view text) {
  std::vector<TableRow> rows;
  for (std::string_view const line : split(text, "\n")) {
    if (!line.empty() && !line.starts_with('#')) rows.push_back({split(line, " ")});
  }
  return rows;
}

std::vector<TableRow> element_rows(std::string_view text, int z) {
  std::string const heading = fmt::format("[{}]", z);
  std::size_t const start = text.find(heading);
  if (start == std::string_view::npos) {
    throw std::logic_error(fmt::format("a table of data/ has no block {}", heading));
  }
  text.remove_prefix(start + heading.size());
  return table_rows(text.substr(0, text.find('[')));
}

}  // namespace fluence::transport::detail
