#include "radiation/problem/opacity_law.hpp"

#include <fmt/format.h>

#include <array>

namespace fluence::radiation {

OpacityLaw::OpacityLaw(io::Section input, std::string key, std::vector<Formula> const& formulas,
                       bool is_per_mass, OpacitySpectrum spectrum)
    : OpacityLaw(std::move(input), std::move(key), OpacityTable{{}, {}, {}, is_per_mass},
                 std::move(spectrum)) {
  postfix::Instruction const* last = nullptr;
  for (Formula const& formula : formulas) {
    Span<postfix::Instruction const> const program = formula.program();
    // Groups that differ only in E share their code.
    if (program.data != last) code_.insert(code_.end(), program.begin(), program.end());
    last = program.data;
    uses_density_ = uses_density_ || formula.uses_parameters();
    formulas_.push_back(
        {static_cast<std::uint32_t>(code_.size()) - program.size, program.size, formula.energy()});
  }
}

OpacityLaw::OpacityLaw(io::Section input, std::string key, OpacityTable table,
                       OpacitySpectrum spectrum)
    : input_(std::move(input)),
      key_(std::move(key)),
      table_(std::move(table)),
      spectrum_(std::move(spectrum)),
      uses_density_(table_.is_per_mass || !table_.densities.empty()) {}

double OpacityLaw::continued_in_temperature(std::uint32_t group, double temperature,
                                            double density) const {
  std::vector<double> const& knots = table_.knots;
  temperature = max(temperature, lowest_opacity_temperature);
  if (knots.size() < 2 || (temperature >= knots.front() && temperature <= knots.back())) {
    return (*this)(group, temperature, density);
  }
  Span<double const> const last =
      InPlace{}(knots).subspan(interval_of(InPlace{}(knots), temperature), 2);
  std::array const values{(*this)(group, last[0], density), (*this)(group, last[1], density)};
  return min(continued({last, {values.data(), 2}, CurveView::Scale::log_log}, temperature),
             highest_opacity);
}

double OpacityLaw::at_energy(double energy, std::uint32_t group, double temperature,
                             double density) const {
  constexpr auto log_log = CurveView::Scale::log_log;
  double const scale = table_.is_per_mass ? density : 1;
  if (scale == 0) return 0;
  if (spectrum_.formula) {
    return min(scale * spectrum_.formula->at_energy(energy)(temperature, std::array{density}),
               highest_opacity);
  }
  if (spectrum_.grid) {
    Grid const& grid = *spectrum_.grid;
    std::size_t const width = grid.energies.size();
    auto const in_row = [&](std::size_t row) {
      return continued(
          {InPlace{}(grid.energies), InPlace{}(grid.values).subspan(row * width, width), log_log},
          energy);
    };
    // Only the rows around this temperature and density are needed.
    auto const around = [](std::vector<double> const& axis, double x) {
      if (axis.size() < 2) return std::pair{0U, axis};
      std::uint32_t const first = interval_of(InPlace{}(axis), x);
      return std::pair{first, std::vector{axis[first], axis[first + 1]}};
    };
    auto const [first_knot, knots] = around(grid.knots, temperature);
    auto const [first_density, densities] = around(grid.densities, density);
    OpacityTable near{knots, {}, densities, table_.is_per_mass};
    for (std::size_t d = 0; d < max<std::size_t>(densities.size(), 1); ++d) {
      for (std::size_t t = 0; t < knots.size(); ++t) {
        near.values.push_back(in_row((first_density + d) * grid.knots.size() + first_knot + t));
      }
    }
    return OpacityLaw(input_, key_, std::move(near))(0, temperature, density);
  }
  if (!is_list()) return (*this)(group, temperature, density);
  std::vector<double> const& energies = spectrum_.list_energies;
  std::uint32_t const first = group == 0 ? 0 : group - 1;
  return Table({energies[first], energies[first + 1]},
               {(*this)(first, temperature, density), (*this)(first + 1, temperature, density)},
               log_log)
      .continued(energy);
}

std::pair<double, double> OpacityLaw::temperatures() const {
  if (table_.knots.size() < 2) return {0, infinity};
  return {table_.knots.front(), table_.knots.back()};
}

void OpacityLaw::fill(double temperature, double density, std::span<double> groups) const {
  OpacityView const opacity = view(InPlace{});
  for (std::uint32_t group = 0; group < groups.size(); ++group) {
    groups[group] = opacity(group, temperature, density);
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
