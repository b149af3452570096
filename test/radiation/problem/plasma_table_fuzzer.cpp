// Seeds: test/io/seeds/ionmix*.txt test/io/seeds/tops.txt

#include <stdexcept>

#include "radiation/problem/plasma_table.hpp"
#include "support/fuzz.hpp"

namespace fluence::test {
namespace {

/// Its users index it by its axes.
void check_shape(radiation::PlasmaTable const& table) {
  std::size_t const points = table.densities.size() * table.temperatures.size();
  std::size_t const size = points * (table.bounds.size() - 1);
  if (size == 0 || table.planck.size() != size || table.rosseland.size() != size ||
      (!table.energies.empty() && table.energies.size() != points)) {
    throw std::logic_error("the values do not fill the grid");
  }
}

}  // namespace

void fuzz(std::string_view bytes) {
  if (radiation::is_ionmix(bytes)) {
    check_shape(radiation::parse_ionmix(bytes, "table", {}));
  } else if (radiation::is_tops(bytes)) {
    for (bool const wants_groups : {false, true}) {
      check_shape(radiation::parse_tops(bytes, "table", wants_groups));
    }
  }
}

}  // namespace fluence::test
