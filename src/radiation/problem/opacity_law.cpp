#include "radiation/problem/opacity_law.hpp"

#include <fmt/format.h>

namespace fluence::radiation {

OpacityLaw::OpacityLaw(io::Section input, std::string key, std::vector<Formula> const& formulas,
                       OpacitySpectrum spectrum)
    : input_(std::move(input)), key_(std::move(key)), spectrum_(std::move(spectrum)) {
  postfix::Instruction const* last = nullptr;
  for (Formula const& formula : formulas) {
    Span<postfix::Instruction const> const program = formula.program();
    // Groups that differ only in E share their code.
    if (program.data != last) code_.insert(code_.end(), program.begin(), program.end());
    last = program.data;
    formulas_.push_back(
        {static_cast<std::uint32_t>(code_.size()) - program.size, program.size, formula.energy()});
  }
}

OpacityLaw::OpacityLaw(io::Section input, std::string key, std::vector<double> knots,
                       std::vector<double> values, OpacitySpectrum spectrum)
    : input_(std::move(input)),
      key_(std::move(key)),
      knots_(std::move(knots)),
      values_(std::move(values)),
      spectrum_(std::move(spectrum)) {}

double OpacityLaw::continued_in_temperature(std::uint32_t group, double temperature) const {
  if (knots_.size() < 2) return (*this)(group, temperature);
  std::size_t const first = values_.size() == knots_.size() ? 0 : group * knots_.size();
  CurveView const curve{InPlace{}(knots_), InPlace{}(values_).subspan(first, knots_.size()),
                        CurveView::Scale::log_log};
  return min(continued(curve, max(temperature, lowest_opacity_temperature)), highest_opacity);
}

double OpacityLaw::at_energy(double energy, std::uint32_t group, double temperature) const {
  constexpr auto log_log = CurveView::Scale::log_log;
  if (spectrum_.formula) {
    return min(spectrum_.formula->at_energy(energy)(temperature), highest_opacity);
  }
  if (spectrum_.grid) {
    auto const& [knots, energies, values] = *spectrum_.grid;
    std::vector<double> column(knots.size());
    for (std::size_t i = 0; i < knots.size(); ++i) {
      Span<double const> const row =
          InPlace{}(values).subspan(i * energies.size(), energies.size());
      column[i] = continued({InPlace{}(energies), row, log_log}, energy);
    }
    return min(Table(knots, column, log_log)(temperature), highest_opacity);
  }
  if (!is_list()) return (*this)(group, temperature);
  std::vector<double> const& energies = spectrum_.list_energies;
  std::uint32_t const first = group == 0 ? 0 : group - 1;
  return Table({energies[first], energies[first + 1]},
               {(*this)(first, temperature), (*this)(first + 1, temperature)}, log_log)
      .continued(energy);
}

std::pair<double, double> OpacityLaw::temperatures() const {
  if (knots_.size() < 2) return {0, infinity};
  return {knots_.front(), knots_.back()};
}

std::pair<double, double> OpacityLaw::energies() const {
  if (!spectrum_.grid) return {0, infinity};
  return {spectrum_.grid->energies.front(), spectrum_.grid->energies.back()};
}

void OpacityLaw::fill(double temperature, std::span<double> groups) const {
  OpacityView const opacity = view(InPlace{});
  for (std::uint32_t group = 0; group < groups.size(); ++group) {
    groups[group] = opacity(group, temperature);
    check(group, temperature, groups[group]);
  }
}

void OpacityLaw::check(std::uint32_t group, double temperature, double value) const {
  if (OpacityView::is_good(value)) return;
  std::string const place = formulas_.size() > 1 ? fmt::format(" in group {}", group + 1) : "";
  input_.refuse(key_,
                fmt::format("is {:g} at T = {:g} keV{}", value,
                            max(temperature, lowest_opacity_temperature), place),
                "keep it finite and not negative at every temperature the problem reaches");
}

}  // namespace fluence::radiation
