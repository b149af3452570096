#include "core/error.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cctype>
#include <numeric>
#include <utility>

namespace fluence {
namespace {

/// The Levenshtein distance, ignoring case.
std::size_t edit_distance(std::string_view a, std::string_view b) {
  std::vector<std::size_t> row(b.size() + 1);
  std::iota(row.begin(), row.end(), 0);
  for (unsigned char const letter : a) {
    std::size_t diagonal = row[0]++;
    for (std::size_t j = 1; j < row.size(); ++j) {
      bool const same = std::tolower(letter) == std::tolower(static_cast<unsigned char>(b[j - 1]));
      std::size_t const best = std::min({diagonal + (same ? 0 : 1), row[j] + 1, row[j - 1] + 1});
      diagonal = std::exchange(row[j], best);
    }
  }
  return row.back();
}

}  // namespace

std::string describe(Location const& where) {
  return where.line > 0 ? fmt::format("{}:{}", where.file, where.line) : where.file;
}

InputError::InputError(Location const& where, std::string_view cause, std::string_view remedy)
    : std::runtime_error(fmt::format("{}: {}; {}", describe(where), cause, remedy)) {}

std::string suggest(std::string_view name, std::vector<std::string> const& known,
                    std::string_view otherwise) {
  std::string advice(otherwise);
  std::size_t least = std::min<std::size_t>(name.size() / 3 + 1, 4);
  for (std::string const& candidate : known) {
    if (candidate.size() > name.size() + least || name.size() > candidate.size() + least) continue;
    std::size_t const distance = edit_distance(name, candidate);
    if (distance < least) {
      least = distance;
      advice = fmt::format("did you mean '{}'?", candidate);
    }
  }
  return advice;
}

}  // namespace fluence
