#include "transport/material/atomic_shells.hpp"

#include <algorithm>

#include "core/units.hpp"
#include "transport/material/table_text.hpp"

namespace fluence::transport {
namespace {

/// Fills `values` from a row's numbers, starting at a column.
template <class Values>
void read_columns(detail::TableRow const& row, std::size_t column, Values& values) {
  for (float& value : values) value = row.number(column++);
}

std::vector<AtomicShell> read_atomic_shells(int z) {
  std::vector<AtomicShell> shells;
  std::vector<std::string_view> names;
  for (detail::TableRow const& row : detail::element_rows(embedded::shells, z)) {
    names.push_back(row.words.at(0));
    AtomicShell& shell = shells.emplace_back();
    shell.electrons = row.number(1);
    shell.binding = row.number(2) * units::kev;
    if (row.words.size() > 3) read_columns(row, 3, shell.absorption_shares);
  }
  auto const index_of = [&](std::string_view name) -> std::size_t {
    return std::ranges::find(names, name) - names.begin();
  };

  for (detail::TableRow const& row : detail::element_rows(embedded::compton_profiles, z)) {
    AtomicShell& shell = shells.at(index_of(row.words.at(0)));
    // The atomic unit of momentum is alpha m c.
    for (std::uint32_t i = 0; i < compton_profile_steps; ++i) {
      shell.momenta[i] = row.number(1 + i) * fine_structure;
    }
  }

  for (detail::TableRow const& row : detail::element_rows(embedded::impact_ionisation, z)) {
    ImpactCoefficients& impact = shells.at(index_of(row.words.at(0))).impact;
    read_columns(row, 1, impact.a);
    impact.scale = row.number(6);
    impact.b = row.number(7);
    read_columns(row, 8, impact.g);
  }

  for (detail::TableRow const& row : detail::element_rows(embedded::relaxation, z)) {
    Transition& transition = shells.at(index_of(row.words.at(0))).transitions.emplace_back();
    if (row.words.at(1) == "photon") transition.emits = Transition::Emits::photon;
    if (row.words.at(1) == "electron") transition.emits = Transition::Emits::electron;
    transition.energy = row.number(2) * units::kev;
    transition.probability = row.number(3);
    for (std::size_t i = 0; i < 2 && 4 + i < row.words.size(); ++i) {
      std::size_t const index = index_of(row.words[4 + i]);
      if (index < shells.size()) transition.vacancies[i] = index;
    }
  }
  return shells;
}

}  // namespace

std::vector<AtomicShell> const& atomic_shells(int z) {
  return detail::read_once<std::vector<AtomicShell>, read_atomic_shells>(z);
}

}  // namespace fluence::transport
