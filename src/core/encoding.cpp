#include "core/encoding.hpp"

#include <algorithm>
#include <array>
#include <bit>
#include <utility>

namespace fluence {
namespace {

void append_utf8(std::string& text, char32_t code) {
  constexpr std::array<char32_t, 4> leads{0, 0xC0, 0xE0, 0xF0};
  int const more = code < 0x80 ? 0 : code < 0x800 ? 1 : code < 0x10000 ? 2 : 3;
  text += static_cast<char>(leads[more] | code >> 6 * more);
  for (int i = more - 1; i >= 0; --i) text += static_cast<char>(0x80 | (code >> 6 * i & 0x3F));
}

bool is_surrogate(char32_t code) { return code >= 0xD800 && code <= 0xDFFF; }

}  // namespace

std::size_t utf8_size(std::string_view text) {
  auto const byte = [&](std::size_t i) { return static_cast<unsigned char>(text[i]); };
  std::size_t const size = std::countl_one(byte(0));
  if (size == 0) return 1;
  if (size == 1 || size > 4 || size > text.size()) return 0;
  char32_t code = byte(0) & 0x7F >> size;
  for (std::size_t i = 1; i < size; ++i) {
    if (std::countl_one(byte(i)) != 1) return 0;
    code = code << 6 | (byte(i) & 0x3F);
  }
  constexpr std::array<char32_t, 3> least{0x80, 0x800, 0x10000};
  return code >= least[size - 2] && code <= 0x10FFFF && !is_surrogate(code) ? size : 0;
}

std::string from_utf16(std::string_view bytes) {
  std::size_t const high = bytes.starts_with('\xFE') ? 0 : 1;
  auto const unit = [&](std::size_t at) -> char32_t {
    if (at + 1 >= bytes.size()) return 0xFFFD;
    return static_cast<unsigned char>(bytes[at + high]) << 8 |
           static_cast<unsigned char>(bytes[at + 1 - high]);
  };
  std::string text;
  for (std::size_t at = 2; at < bytes.size(); at += 2) {
    char32_t code = unit(at);
    if ((code & 0xFC00) == 0xD800 && (unit(at + 2) & 0xFC00) == 0xDC00) {
      at += 2;
      code = 0x10000 + ((code & 0x3FF) << 10 | (unit(at) & 0x3FF));
    }
    append_utf8(text, is_surrogate(code) ? 0xFFFD : code);
  }
  return text;
}

std::string as_utf8(std::string_view text) {
  std::string valid;
  valid.reserve(text.size());
  while (!text.empty()) {
    std::size_t const size = utf8_size(text);
    if (size == 0) append_utf8(valid, static_cast<unsigned char>(text[0]));
    valid += text.substr(0, size);
    text.remove_prefix(std::max<std::size_t>(size, 1));
  }
  return valid;
}

std::string with_plain_signs(std::string_view text) {
  constexpr std::array<std::pair<std::string_view, char>, 6> signs{{{"\u00A0", ' '},
                                                                    {"\u2009", ' '},
                                                                    {"\u202F", ' '},
                                                                    {"\u2011", '-'},
                                                                    {"\u2013", '-'},
                                                                    {"\u2212", '-'}}};
  std::string plain;
  while (!text.empty()) {
    auto const is_next = [&](auto const& sign) { return text.starts_with(sign.first); };
    auto const sign = (text[0] & 0x80) != 0 ? std::ranges::find_if(signs, is_next) : signs.end();
    plain += sign == signs.end() ? text[0] : sign->second;
    text.remove_prefix(sign == signs.end() ? 1 : sign->first.size());
  }
  return plain;
}

}  // namespace fluence
