#include "io/toml_text.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cctype>

#include "core/error.hpp"
#include "core/text.hpp"

namespace fluence::io {
namespace {

constexpr int most_keys = 200'000;
constexpr int most_inner_parts = 4'000;

/// Whether the text between two dots could be a part of a key, as b is of a.b.c.
bool may_be_inner_part(std::string_view text) {
  auto const is_bare = [](unsigned char c) { return std::isalnum(c) != 0 || c == '_' || c == '-'; };
  return text.find_first_of("\"'") == 0 || (!text.empty() && std::ranges::all_of(text, is_bare));
}

/// toml++ limits the nesting of brackets, but it recurses once for each part of a dotted key, and
/// looks each table up among all before it. These counts are upper bounds on both.
void check_keys(std::string_view text, Location const& where) {
  if (std::ranges::count(text, '=') + std::ranges::count(text, '[') > most_keys) {
    throw InputError(where, fmt::format("the input has more than {} keys and lists", most_keys),
                     "use fewer entries");
  }
  if (std::ranges::count_if(split(text, "."), may_be_inner_part) > most_inner_parts) {
    throw InputError(
        where,
        fmt::format("the input's dotted keys have more than {} inner parts", most_inner_parts),
        "put the keys under [table] headers");
  }
}

}  // namespace

toml::table parse_toml(std::string_view text, std::string const& origin) {
  if (trim(text).starts_with('<')) {
    throw InputError({origin}, "this is XML, not TOML",
                     "give an input, which names its detector in geometry.file");
  }
  check_keys(text, {origin});
  try {
    return toml::parse(text, origin);
  } catch (toml::parse_error const& fault) {
    throw InputError(
        {origin, static_cast<int>(fault.source().begin.line)},
        fmt::format("this is not valid TOML: {}", fault.description()),
        "put words and values with units in straight quotes, as in \"10 GeV\"; outside "
        "them, write only ASCII, and values such as 7, -1.5e-3 and true");
  }
}

}  // namespace fluence::io
