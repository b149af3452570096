#include "io/xml.hpp"

#include "core/text.hpp"

namespace fluence::io {

std::string escape_xml(std::string_view text) {
  bool const is_utf8 = as_utf8(text) == text;
  std::string escaped;
  for (std::string_view rest = text; !rest.empty();) {
    bool const is_noncharacter = rest.starts_with("\uFFFE") || rest.starts_with("\uFFFF");
    std::string_view const c = rest.substr(0, is_noncharacter ? 3 : 1);
    bool const is_barred =
        is_noncharacter || (!is_utf8 && c > "\x7F") || (c < " " && c != "\t" && c != "\n");
    escaped += is_barred ? "?" : c == "&" ? "&amp;" : c == "<" ? "&lt;" : c == ">" ? "&gt;" : c;
    rest.remove_prefix(c.size());
  }
  return escaped;
}

}  // namespace fluence::io
