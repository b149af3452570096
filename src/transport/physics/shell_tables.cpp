#include "transport/physics/shell_tables.hpp"

#include <algorithm>
#include <functional>

namespace fluence::transport {
namespace {

/// Shell::cascade_lines, the strongest first.
std::vector<Transition> cascade_lines(std::vector<AtomicShell> const& shells, std::size_t first) {
  std::vector<Transition> lines;
  if (first >= inner_shells) return lines;
  // Vacancies only move outwards, so a shell's mean number is complete when its turn comes.
  std::array<double, outer_shell + 1> vacancies{};
  vacancies.at(first) = 1;
  for (std::size_t i = first; i < min<std::size_t>(inner_shells, shells.size()); ++i) {
    for (Transition transition : shells[i].transitions) {
      transition.probability *= vacancies.at(i);
      for (std::uint8_t const left : transition.vacancies) {
        vacancies.at(left) += transition.probability;
      }
      if (transition.emits == Transition::Emits::photon && transition.probability > 0) {
        lines.push_back(transition);
      }
    }
  }
  std::ranges::stable_sort(lines, std::greater{}, &Transition::probability);
  return lines;
}

}  // namespace

void ShellTables::add_element(int z) {
  std::vector<AtomicShell> const& data = atomic_shells(z);
  std::vector<Shell> shells(data.size());
  double electrons = 0;
  for (std::size_t i = 0; i < data.size(); ++i) {
    Shell& shell = shells[i];
    electrons += data[i].electrons;
    shell.binding = data[i].binding;
    shell.electrons_so_far = electrons;
    shell.transitions = append(transitions_, data[i].transitions);
    std::vector<Transition> const lines = cascade_lines(data, i);
    shell.cascade_lines = append(transitions_, lines);
    for (Transition const& line : lines) shell.photon_yield += line.probability;
    shell.impact = data[i].impact;
    std::ranges::copy(data[i].absorption_shares, shell.absorption_shares);
    std::ranges::copy(data[i].momenta, shell.momenta);
  }
  elements_.push_back(append(shells_, shells));
}

}  // namespace fluence::transport
