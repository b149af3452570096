#include "io/xml.hpp"

#include <bit>

namespace fluence::io {
namespace {

/// How many bytes the first character takes, or 0 if XML cannot hold it.
std::size_t character_size(std::string_view text) {
  auto const byte = [&](std::size_t i) { return static_cast<unsigned char>(text[i]); };
  std::size_t const size = std::countl_one(byte(0));
  if (size == 0) return byte(0) >= ' ' || byte(0) == '\t' || byte(0) == '\n' ? 1 : 0;
  if (byte(0) < 0xc2 || byte(0) > 0xf4 || size > text.size()) return 0;
  for (std::size_t i = 1; i < size; ++i) {
    if (std::countl_one(byte(i)) != 1) return 0;
  }
  return size;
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
