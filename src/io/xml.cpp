#include "io/xml.hpp"

#include "core/encoding.hpp"

namespace fluence::io {
namespace {

/// How many bytes the first character takes, or 0 if XML cannot hold it.
std::size_t character_size(std::string_view text) {
  bool const is_control = static_cast<unsigned char>(text[0]) < ' ';
  if (is_control) return text[0] == '\t' || text[0] == '\n' ? 1 : 0;
  return text.starts_with("\uFFFE") || text.starts_with("\uFFFF") ? 0 : utf8_size(text);
}

}  // namespace

std::string escape_xml(std::string_view text) {
  std::string escaped;
  while (!text.empty()) {
    std::string_view const c = text.substr(0, character_size(text));
    escaped += c.empty() ? "?" : c == "&" ? "&amp;" : c == "<" ? "&lt;" : c == ">" ? "&gt;" : c;
    text.remove_prefix(c.empty() ? 1 : c.size());
  }
  return escaped;
}

}  // namespace fluence::io
