#include "core/error.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cctype>
#include <numeric>

#include "core/text.hpp"

namespace fluence {
namespace {

/// The fewest letters to add, drop, change or swap with the next, ignoring case.
std::size_t edit_distance(std::string_view a, std::string_view b) {
  auto const same = [&](std::size_t i, std::size_t j) {
    return std::tolower(static_cast<unsigned char>(a[i - 1])) ==
           std::tolower(static_cast<unsigned char>(b[j - 1]));
  };
  std::vector<std::size_t> row(b.size() + 1);
  std::iota(row.begin(), row.end(), 0);
  std::vector<std::size_t> last = row;
  std::vector<std::size_t> before_last = row;
  for (std::size_t i = 1; i <= a.size(); ++i) {
    before_last.swap(last);
    last.swap(row);
    row[0] = i;
    for (std::size_t j = 1; j <= b.size(); ++j) {
      row[j] = std::min({last[j - 1] + (same(i, j) ? 0 : 1), last[j] + 1, row[j - 1] + 1});
      if (i > 1 && j > 1 && same(i, j - 1) && same(i - 1, j)) {
        row[j] = std::min(row[j], before_last[j - 2] + 1);
      }
    }
  }
  return row.back();
}

/// A part of a message may quote anything from a user's file. This keeps it short, and harmless to
/// a terminal.
std::string printable(std::string_view text) {
  constexpr std::size_t longest = 2000;
  if (text.size() > longest) {
    return printable(text.substr(0, longest / 4)) + " ... " +
           printable(text.substr(text.size() - longest / 4));
  }
  std::string shown;
  for (char const letter : text) {
    bool const is_control =
        std::iscntrl(static_cast<unsigned char>(letter)) != 0 && letter != '\n' && letter != '\t';
    shown +=
        is_control ? fmt::format("\\x{:02x}", static_cast<int>(letter)) : std::string(1, letter);
  }
  return as_utf8(shown);
}

}  // namespace

std::string describe(Location const& where) {
  return where.line > 0 ? fmt::format("{}:{}", where.file, where.line) : where.file;
}

InputError::InputError(Location const& where, std::string_view cause, std::string_view remedy)
    : std::runtime_error(fmt::format("{}: {}; {}", printable(describe(where)), printable(cause),
                                     printable(remedy))) {}

std::string suggest(std::string_view name, std::vector<std::string> const& known,
                    std::string_view otherwise) {
  std::string advice(otherwise);
  constexpr std::size_t longest = 200;  // a comparison takes the square of the length
  if (name.size() > longest) return advice;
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
