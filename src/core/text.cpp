#include "core/text.hpp"

#include <charconv>
#include <cmath>

namespace fluence {

std::string_view trim(std::string_view text) {
  constexpr std::string_view blank = " \t\r\n";
  std::size_t const first = text.find_first_not_of(blank);
  if (first == std::string_view::npos) return {};
  return text.substr(first, text.find_last_not_of(blank) - first + 1);
}

std::vector<std::string_view> split(std::string_view text, std::string_view separators) {
  std::vector<std::string_view> pieces;
  while (true) {
    std::size_t const end = text.find_first_of(separators);
    pieces.push_back(trim(text.substr(0, end)));
    if (end == std::string_view::npos) return pieces;
    text.remove_prefix(end + 1);
  }
}

std::optional<double> parse_number(std::string_view text) {
  if (text.starts_with('+') && !text.starts_with("+-")) text.remove_prefix(1);
  double value = 0;
  char const* const first = text.data();
  char const* const last = first + text.size();
  auto const [end, status] = std::from_chars(first, last, value);
  if (status == std::errc{} && end != last && (*end == 'D' || *end == 'd')) {
    std::string usual(text);
    usual[end - text.data()] = 'e';
    return parse_number(usual);
  }
  if (status != std::errc{} || end != last || !std::isfinite(value)) return std::nullopt;
  return value;
}

}  // namespace fluence
