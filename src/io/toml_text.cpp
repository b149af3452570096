#include "io/toml_text.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "core/encoding.hpp"
#include "core/error.hpp"
#include "core/text.hpp"

namespace fluence::io {
namespace {

constexpr int deepest_nesting = 32;  // of brackets, and of the parts of a dotted key
constexpr int most_keys = 200'000;   // toml++ looks each dotted one up among all before it

/// The length of the string that `text` starts with, with its quotes.
std::size_t string_size(std::string_view text) {
  char const quote = text[0];
  std::string const triple(3, quote);
  std::string_view const end = text.substr(0, text.starts_with(triple) ? 3 : 1);
  std::size_t at = end.size();
  while (at < text.size() && !text.substr(at).starts_with(end)) {
    if (text[at] == '\n' && end != triple) break;  // for the parser to refuse
    at += quote == '"' && text[at] == '\\' ? 2 : 1;
  }
  // A string of several lines may end in quotes of its own.
  return std::min(end == triple ? text.find_first_not_of(quote, at) : at + 1, text.size());
}

/// Copies a text for toml++ to read. Strings stay as they are, comments go, and what lies between
/// is made plain and measured.
class TomlCleaner {
 public:
  TomlCleaner(std::string_view text, std::string const& origin) : origin_(origin) {
    while (!text.empty()) {
      std::size_t size = 0;
      if (text[0] == '#') {
        size = text.find('\n');
      } else if (text[0] == '"' || text[0] == '\'') {
        size = string_size(text);
        clean_ += text.substr(0, size);
      } else {
        size = text.find_first_of("#\"'");
        add_bare(with_plain_signs(text.substr(0, size)));
      }
      text.remove_prefix(std::min(size, text.size()));
    }
  }

  std::string const& text() const { return clean_; }

 private:
  void add_bare(std::string_view text) {
    while (!text.empty()) {
      std::string_view const word = text.substr(0, text.find_first_of(" \t\n,=[]{}"));
      if (word.empty()) {
        add_mark(text[0]);
      } else {
        add_word(word,
                 text.substr(std::min(text.find_first_not_of(" \t", word.size()), text.size())));
      }
      text.remove_prefix(std::max<std::size_t>(word.size(), 1));
    }
  }

  void add_word(std::string_view word, std::string_view after) {
    auto const foreign = std::ranges::find_if(word, [](unsigned char c) { return c > 0x7F; });
    if (foreign != word.end()) {
      std::string_view const from = word.substr(foreign - word.begin());
      refuse(fmt::format("this is not valid TOML: '{}' stands outside quotes",
                         from.substr(0, utf8_size(from))),
             "put names and values with units in straight quotes, as in \"10 GeV\"");
    }
    dots_ += std::ranges::count(word, '.');
    check_nesting(dots_ + 1);
    std::size_t const exponent = word.find_first_of("Dd");
    clean_ += word;
    if (exponent != word.npos && in_value_ && !after.starts_with('=') && parse_number(word)) {
      clean_[clean_.size() - word.size() + exponent] = 'e';
    }
  }

  void add_mark(char mark) {
    if (mark == '=' || (mark == ']' && !in_value_ && brackets_ == 1)) keys_ += dots_ + 1;
    if (keys_ > most_keys) {
      refuse(fmt::format("the input has more than {} keys", most_keys), "use fewer entries");
    }
    if (mark == '[' || mark == '{') check_nesting(++brackets_);
    if (mark == ']' || mark == '}') --brackets_;
    if (mark == '=') in_value_ = true;
    if (mark == '\n' && brackets_ == 0) in_value_ = false;
    if (mark != ' ' && mark != '\t' && (mark != ']' || in_value_)) dots_ = 0;
    clean_ += mark;
  }

  void check_nesting(int depth) const {
    if (depth <= deepest_nesting) return;
    refuse(fmt::format("this is nested more than {} deep", deepest_nesting),
           "check the brackets, the commas and the dots");
  }

  [[noreturn]] void refuse(std::string_view cause, std::string_view remedy) const {
    throw InputError({origin_, static_cast<int>(std::ranges::count(clean_, '\n')) + 1}, cause,
                     remedy);
  }

  std::string const& origin_;
  std::string clean_;
  bool in_value_ = false;
  int brackets_ = 0;
  int dots_ = 0;  ///< in the key or number at hand
  int keys_ = 0;  ///< with each part of a dotted one
};

}  // namespace

toml::table parse_toml(std::string_view text, std::string const& origin) {
  if (trim(text).starts_with('<')) {
    throw InputError({origin}, "this is XML, not TOML",
                     "give an input, which names its detector in geometry.file");
  }
  try {
    return toml::parse(TomlCleaner(as_utf8(text), origin).text(), origin);
  } catch (toml::parse_error const& fault) {
    throw InputError({origin, static_cast<int>(fault.source().begin.line)},
                     fmt::format("this is not valid TOML: {}", fault.description()),
                     "correct the line; a value with a unit goes in quotes, as in \"10 GeV\"");
  }
}

}  // namespace fluence::io
