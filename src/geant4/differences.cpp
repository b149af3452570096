#include "geant4/differences.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>

namespace fluence::geant4 {

std::string Differences::text() const {
  constexpr std::size_t most_listed = 20;
  std::string lines;
  for (auto const& [cause, names] : names_) {
    std::size_t const listed = std::min(names.size(), most_listed);
    auto const end = std::next(names.begin(), static_cast<std::ptrdiff_t>(listed));
    lines += fmt::format("{}: {}", cause, fmt::join(names.begin(), end, ", "));
    if (listed < names.size()) lines += fmt::format(" and {} more", names.size() - listed);
    lines += '\n';
  }
  return lines;
}

}  // namespace fluence::geant4
