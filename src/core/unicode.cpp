#include <unicode/uchar.h>
#include <unicode/ucnv.h>
#include <unicode/ustring.h>
#include <unicode/utf8.h>

#include <algorithm>
#include <array>
#include <stdexcept>

#include "core/text.hpp"

namespace fluence {
namespace {

constexpr std::size_t most_at_once = 1 << 30;  // ICU counts bytes in 32 bits

void check_icu(UErrorCode status) {
  if (U_FAILURE(status))
    throw std::runtime_error(std::string("ICU failed: ") + u_errorName(status));
}

/// ICU's statistical detector is of no use here: it goes by the words of prose, and takes a short
/// table in UTF-8 for Latin-1 or Cyrillic. These two tests are exact.
char const* encoding_of(std::string_view bytes) {
  char const* const first = bytes.data();
  auto const size = static_cast<std::int32_t>(std::min(bytes.size(), most_at_once));
  UErrorCode status = U_ZERO_ERROR;
  char const* const marked = ucnv_detectUnicodeSignature(first, size, nullptr, &status);
  if (marked != nullptr) return marked;
  u_strFromUTF8(nullptr, 0, nullptr, first, size, &status);
  return status == U_INVALID_CHAR_FOUND ? "windows-1252" : "UTF-8";
}

}  // namespace

std::string as_utf8(std::string_view bytes) {
  if (bytes.empty()) return {};
  UErrorCode status = U_ZERO_ERROR;
  icu::LocalUConverterPointer const from(ucnv_open(encoding_of(bytes), &status));
  icu::LocalUConverterPointer const to(ucnv_open("UTF-8", &status));
  std::array<char, 1 << 14> piece;
  std::array<UChar, 1 << 12> pivot;
  UChar* pivot_read = pivot.data();
  UChar* pivot_written = pivot.data();
  std::string text;
  text.reserve(bytes.size());
  char const* next = bytes.data();
  for (bool more = true; more;) {
    std::size_t const left = bytes.data() + bytes.size() - next;
    char* end = piece.data();
    ucnv_convertEx(to.getAlias(), from.getAlias(), &end, end + piece.size(), &next,
                   next + std::min(left, most_at_once), pivot.data(), &pivot_read, &pivot_written,
                   pivot.data() + pivot.size(), false, left <= most_at_once, &status);
    text.append(piece.data(), end);
    more = status == U_BUFFER_OVERFLOW_ERROR;
    if (!more) check_icu(status);
    status = U_ZERO_ERROR;
  }
  if (text.starts_with("\uFEFF")) text.erase(0, 3);
  return text;
}

std::string with_plain_signs(std::string_view text) {
  std::string plain;
  for (std::size_t at = 0; at < text.size();) {
    std::size_t const start = at;
    UChar32 code = 0;
    // NOLINTNEXTLINE(bugprone-inc-dec-in-conditions): within ICU's macro
    U8_NEXT_OR_FFFD(text.data(), at, text.size(), code);
    if (u_hasBinaryProperty(code, UCHAR_DASH)) {
      plain += '-';
    } else {
      plain += u_charType(code) == U_SPACE_SEPARATOR ? " " : text.substr(start, at - start);
    }
  }
  return plain;
}

}  // namespace fluence
