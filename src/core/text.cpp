#include "core/text.hpp"

#include <charconv>
#include <cmath>

namespace fluence {

std::string lower_case(std::string_view text) {
  std::string lower(text);
  for (char& letter : lower) {
    if (letter >= 'A' && letter <= 'Z') letter += 'a' - 'A';
  }
  return lower;
}

bool same_word(std::string_view a, std::string_view b) {
  return a.size() == b.size() && lower_case(a) == lower_case(b);
}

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

std::optional<double> take_number(std::string_view& text) {
  std::size_t const sign = text.starts_with('+') && !text.starts_with("+-") ? 1 : 0;
  double value = 0;
  auto const read = [&](std::string_view digits) -> std::size_t {
    char const* const first = digits.data();
    auto const [end, status] = std::from_chars(first + sign, first + digits.size(), value);
    return status == std::errc{} && std::isfinite(value) ? end - first : 0;
  };
  std::size_t size = read(text);
  if (size > 0 && size < text.size() && (text[size] == 'D' || text[size] == 'd')) {
    std::string usual(text.substr(0, text.find_first_not_of("0123456789", size + 2)));
    usual[size] = 'e';
    size = read(usual);
  }
  if (size == 0) return std::nullopt;
  text.remove_prefix(size);
  return value;
}

std::optional<double> parse_number(std::string_view text) {
  std::optional const number = take_number(text);
  return text.empty() ? number : std::nullopt;
}

}  // namespace fluence
