#include <fmt/format.h>

#include <algorithm>
#include <cmath>

#include "core/error.hpp"
#include "core/text.hpp"
#include "core/units.hpp"
#include "radiation/problem/plasma_table.hpp"

namespace fluence::radiation {
namespace {

constexpr std::string_view tops_counts = "Number of T";

/// The text of a page, with single blanks for its tags, and for any run of blanks. Lines stay.
std::string without_markup(std::string_view page) {
  std::string const spaced = with_plain_signs(page);
  std::string text;
  bool is_in_tag = false;
  for (std::size_t i = 0; i < spaced.size(); ++i) {
    char letter = spaced[i];
    if (letter == '<') is_in_tag = true;
    if (letter == '&' && spaced.compare(i, 6, "&nbsp;") == 0) {
      letter = ' ';
      i += 5;
    }
    if ((is_in_tag && letter != '\n') || letter == '\t') letter = ' ';
    if (spaced[i] == '>') is_in_tag = false;
    if (letter != ' ' || !text.ends_with(' ')) text += letter;
  }
  return text;
}

/// Goes from each heading to the numbers that follow it.
class TopsParser {
 public:
  TopsParser(std::string_view page, std::string file)
      : text_(without_markup(page)), rest_(text_), file_(std::move(file)) {}

  PlasmaTable parse(bool wants_groups) && {
    read_substitutions();
    table_.temperatures = read_axis("Temperature grid used the following");
    table_.densities = read_axis("Density grid used the following");
    wants_groups ? read_groups() : read_grey();
    return std::move(table_);
  }

 private:
  [[noreturn]] void refuse(std::string_view cause,
                           std::string_view remedy = "save the whole of TOPS's table again") const {
    int const line = 1 + std::count(text_.begin(), text_.end() - rest_.size(), '\n');
    throw InputError({file_, line}, cause, remedy);
  }

  void pass(std::string_view heading) {
    std::size_t const at = rest_.find(heading);
    if (at == rest_.npos) refuse(fmt::format("'{}' should follow, and does not", heading));
    rest_.remove_prefix(at + heading.size());
  }

  double number() {
    rest_.remove_prefix(std::min(rest_.find_first_not_of(" \n"), rest_.size()));
    std::optional const value = take_number(rest_);
    if (!value || *value < 0 || *value > 1e100) refuse("a number from 0 to 1e100 should be here");
    return *value;
  }

  void expect(double value, char const* what) {
    if (std::abs(number() - value) <= 1e-3 * value) return;
    refuse(fmt::format("the {} should be {:g}, as in the grid", what, value));
  }

  void read_substitutions() {
    constexpr std::string_view heading = "Den Req Den Used";
    if (rest_.find(heading) == rest_.npos) return;
    pass(heading);
    while (rest_.find_first_not_of(" \n") == rest_.find_first_of("0123456789")) {
      table_.substitutions.push_back({number(), number(), number()});
    }
  }

  std::vector<double> read_axis(std::string_view heading) {
    pass(heading);
    double const count = number();
    pass("point");
    if (rest_.starts_with('s')) rest_.remove_prefix(1);
    std::vector<double> axis{number()};
    while (axis.size() < count) {
      axis.push_back(number());
      if (axis.back() <= axis[axis.size() - 2]) refuse("the grid does not ascend");
    }
    return axis;
  }

  void allocate(std::size_t groups) {
    double const count = 1.0 * table_.densities.size() * table_.temperatures.size() * groups;
    if (count > rest_.size()) refuse("the file is too short for its grids");
    table_.planck.resize(count);
    table_.rosseland.resize(count);
  }

  void read_means(std::size_t place) {
    table_.rosseland[place] = number();
    table_.planck[place] = number();
  }

  void read_grey() {
    table_.bounds = {0, infinity};
    allocate(1);
    std::size_t const temperatures = table_.temperatures.size();
    for (std::size_t t = 0; t < temperatures; ++t) {
      pass("Av Sq Free T=");
      expect(table_.temperatures[t], "temperature");
      for (std::size_t d = 0; d < table_.densities.size(); ++d) {
        expect(table_.densities[d], "density");
        read_means(d * temperatures + t);
        number();  // the free electrons of an ion
        number();  // their mean square
      }
    }
  }

  void read_groups() {
    constexpr std::string_view heading = "Photon grid used the following";
    if (rest_.find(heading) == rest_.npos) {
      refuse("the file has only grey means, and the problem has groups",
             "ask TOPS for multigroup opacities, or remove [groups]");
    }
    std::vector<double>& bounds = table_.bounds = read_axis(heading);
    std::size_t const groups = bounds.size();
    if (groups < 2 || bounds[groups - 2] == 0) refuse("the photon grid has too few points");
    // Only lower bounds are listed. The last group is taken to be as wide in log as the one before.
    bounds.push_back(bounds.back() * (bounds.back() / bounds[groups - 2]));
    allocate(groups);
    std::size_t const temperatures = table_.temperatures.size();
    for (std::size_t t = 0; t < temperatures; ++t) {
      for (std::size_t d = 0; d < table_.densities.size(); ++d) {
        pass("for T, density =");
        expect(table_.temperatures[t], "temperature");
        expect(table_.densities[d], "density");
        std::size_t const first = (d * temperatures + t) * groups;
        for (std::size_t g = 0; g < groups; ++g) {
          expect(bounds[g], "photon energy");
          read_means(first + g);
        }
        fill_below_cutoff(first, groups);
      }
    }
  }

  /// Groups below the plasma frequency are marked by 1e10, which is no opacity and would swamp any
  /// mean. They take the values of the next group.
  void fill_below_cutoff(std::size_t first, std::size_t groups) {
    for (std::vector<double>* const means : {&table_.planck, &table_.rosseland}) {
      for (std::size_t i = first + groups - 1; i-- > first;) {
        if ((*means)[i] == 1e10) (*means)[i] = (*means)[i + 1];
      }
    }
  }

  std::string text_;
  std::string_view rest_;
  std::string file_;
  PlasmaTable table_;
};

}  // namespace

bool is_tops(std::string_view text) {
  return without_markup(text.substr(0, 1 << 20)).find(tops_counts) != std::string::npos;
}

PlasmaTable parse_tops(std::string_view text, std::string const& file, bool wants_groups) {
  return TopsParser(text, file).parse(wants_groups);
}

}  // namespace fluence::radiation
