#include "io/heading.hpp"

#include "core/text.hpp"
#include "io/quantity.hpp"

namespace fluence::io {
namespace {

/// Where the bracket opens that closes at `close`.
std::size_t opening_of(std::string_view text, std::size_t close) {
  for (int depth = 0; close != text.npos; --close) {
    if (text[close] == ']' || text[close] == ')') ++depth;
    if ((text[close] == '[' || text[close] == '(') && --depth == 0) break;
  }
  return close;
}

}  // namespace

Heading parse_heading(std::string_view text) {
  auto const parted = [&](std::string_view name, std::string_view unit) {
    name = trim(name.substr(0, name.find_last_not_of(" _/,") + 1));
    if (name.ends_with(" in")) name.remove_suffix(3);
    return Heading{std::string(text), std::string(name), std::string(trim(unit))};
  };
  // COMSOL adds the values of a study's parameters: Bx (T) @ I=5.
  std::string_view const head = trim(text.substr(0, text.find(" @ ")));
  if (head.ends_with(']') || head.ends_with(')')) {
    std::size_t const open = opening_of(head, head.size() - 1);
    if (open != head.npos)
      return parted(head.substr(0, open), head.substr(open + 1, head.size() - open - 2));
  }
  std::size_t const blank = head.find_last_of(" _");
  if (blank != head.npos && is_unit(head.substr(blank + 1))) {
    return parted(head.substr(0, blank), head.substr(blank + 1));
  }
  std::size_t const slash = head.find('/');
  return parted(head.substr(0, slash), slash == head.npos ? "" : head.substr(slash + 1));
}

}  // namespace fluence::io
