#include "radiation/problem/opacity_law.hpp"

#include <fmt/format.h>

namespace fluence::radiation {

OpacityLaw::OpacityLaw(io::Section input, std::string key, std::vector<Formula> const& formulas)
    : input_(std::move(input)), key_(std::move(key)) {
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
                       std::vector<double> values)
    : input_(std::move(input)),
      key_(std::move(key)),
      knots_(std::move(knots)),
      values_(std::move(values)) {}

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
