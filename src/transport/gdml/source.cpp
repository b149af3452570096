#include "transport/gdml/source.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <map>
#include <optional>

#include "core/encoding.hpp"
#include "core/text_file.hpp"

namespace fluence::transport::gdml {
namespace {

constexpr std::uint64_t largest_xml_file = std::uint64_t{4} << 30;
constexpr int deepest_elements = 256;
constexpr std::size_t deepest_entities = 32;

/// Entities may repeat this many bytes. The first use of a text is free, since the user wrote it.
constexpr std::size_t most_repeated_bytes = 16'000'000;

/// What a use costs besides its text, so that empty entities count too.
constexpr std::size_t bytes_per_use = 8;

constexpr std::string_view xml_blanks = " \t\r\n";

void skip_past(std::string_view& text, std::string_view end) {
  std::size_t const found = text.find(end);
  text.remove_prefix(found == text.npos ? text.size() : found + end.size());
}

void skip_to_any(std::string_view& text, std::string_view marks) {
  text.remove_prefix(std::min(text.find_first_of(marks), text.size()));
}

/// Skips a comment, a CDATA section or a processing instruction, in which nothing is markup.
bool skip_inert(std::string_view& text) {
  for (auto const& [start, end] : {std::pair("<!--", "-->"), {"<![CDATA[", "]]>"}, {"<?", "?>"}}) {
    if (!text.starts_with(start)) continue;
    skip_past(text, end);
    return true;
  }
  return false;
}

/// Takes the words and quoted strings of a declaration, up to its '>' or '['.
std::vector<std::string_view> take_words(std::string_view& text) {
  std::vector<std::string_view> words;
  for (;;) {
    text.remove_prefix(std::min(text.find_first_not_of(xml_blanks), text.size()));
    if (text.empty() || text[0] == '>' || text[0] == '[') return words;
    std::string_view const before = text;
    if (text[0] == '"' || text[0] == '\'') {
      text.remove_prefix(1);
      skip_past(text, before.substr(0, 1));
    } else {
      skip_to_any(text, " \t\r\n>[\"'");
    }
    words.push_back(before.substr(0, before.size() - text.size()));
  }
}

/// The "&name;" or "%name;" that starts a text, unless the parser itself expands it.
std::optional<std::string_view> leading_reference(std::string_view text) {
  std::size_t const end = text.find_first_of("&%;#<\"' \t\r\n", 1);
  if (end == text.npos || text[end] != ';') return std::nullopt;
  std::string_view const reference = text.substr(0, end + 1);
  for (std::string_view const own : {"&lt;", "&gt;", "&amp;", "&quot;", "&apos;"}) {
    if (reference == own) return std::nullopt;
  }
  return reference;
}

/// The offset of the first element that lies too deep. The parser would store them all first.
std::optional<std::size_t> find_too_deep(std::string_view text) {
  int depth = 0;
  std::string_view rest = text;
  for (skip_to_any(rest, "<"); !rest.empty(); skip_to_any(rest, "<")) {
    if (skip_inert(rest)) continue;
    std::string_view const tag = rest.substr(0, rest.find('<', 1));
    if (tag.starts_with("</")) {
      depth = std::max(depth - 1, 0);
    } else if (!tag.starts_with("<!") && tag.find("/>") == tag.npos && ++depth > deepest_elements) {
      return text.size() - rest.size();
    }
    rest.remove_prefix(tag.size());
  }
  return std::nullopt;
}

/// The name of a file is a URI, in which some editors write a space as %20.
std::string with_spaces(std::string_view name) {
  std::string plain;
  for (char const c : name) {
    plain += c;
    if (plain.ends_with("%20")) plain.replace(plain.size() - 3, 3, " ");
  }
  return plain;
}

}  // namespace

std::filesystem::path find_included(std::string_view name, Location const& where,
                                    std::filesystem::path const& main) {
  if (name.find("://") != name.npos) {
    throw InputError(where, fmt::format("'{}' is a URL", name), "give the path of a local copy");
  }
  std::string const spaced = with_spaces(name);
  for (std::string const& spelling : {std::string(name), spaced, spaced + ".gz"}) {
    for (std::filesystem::path const& neighbour : {std::filesystem::path(where.file), main}) {
      std::filesystem::path path = neighbour.parent_path() / spelling;
      if (std::error_code ignored; std::filesystem::is_regular_file(path, ignored)) return path;
    }
  }
  throw InputError(where, fmt::format("there is no file '{}'", name),
                   "give its path from the folder of this file");
}

/// Fills a Source. pugixml expands only XML's five built-in entities.
class Source::Expander {
 public:
  explicit Expander(Source& source) : source_(source) {}

  void expand_file(std::filesystem::path const& path) {
    Text const whole = load(path);
    std::string_view rest = whole.text;
    do {
      skip_to_any(rest, "<");
    } while (skip_inert(rest));
    if (rest.starts_with("<!DOCTYPE")) {
      take_words(rest);
      if (rest.starts_with('[')) rest = declare(whole.with(rest));
    }
    copy(whole.with(whole.text.substr(0, whole.text.size() - rest.size())));
    expand(whole.with(rest));
  }

 private:
  /// A part of a file.
  struct Text {
    File const* file = nullptr;
    char const* file_start = nullptr;
    std::string_view text;

    Text with(std::string_view part) const { return {file, file_start, part}; }
    std::size_t offset() const { return text.data() - file_start; }
    Location where() const { return file->locate(offset()); }
  };

  struct Entity {
    Text value;  ///< or the name of its file
    bool is_external = false;
  };

  Text load(std::filesystem::path const& path) {
    std::string const& text = contents_.emplace_back(as_utf8(read_text(path, largest_xml_file)));
    File& file = source_.files_.emplace_back();
    file.path = path;
    for (auto end = text.find('\n'); end != text.npos; end = text.find('\n', end + 1)) {
      file.line_starts.push_back(end + 1);
    }
    return {&file, text.data(), text};
  }

  /// Reads declarations up to a ']', and returns what follows them.
  std::string_view declare(Text const& declarations) {
    std::string_view rest = declarations.text;
    for (skip_to_any(rest, "<%]"); !rest.empty() && rest[0] != ']'; skip_to_any(rest, "<%]")) {
      if (skip_inert(rest)) continue;
      if (rest[0] == '<') {
        std::vector const words = take_words(rest);
        if (words[0] == "<!ENTITY") add_entity(declarations, words);
      } else if (std::optional const reference = leading_reference(rest)) {
        declare(open(declarations.with(*reference)));
        open_.pop_back();
        rest.remove_prefix(reference->size());
      } else {
        rest.remove_prefix(1);
      }
    }
    return rest;
  }

  void add_entity(Text const& within, std::vector<std::string_view> const& words) {
    bool const is_parameter = words.size() > 1 && words[1] == "%";
    std::size_t const name = is_parameter ? 2 : 1;
    std::string_view const quoted = words.back();
    if (words.size() < name + 2 || quoted.size() < 2 || (quoted[0] != '"' && quoted[0] != '\'')) {
      throw InputError(within.with(words[0]).where(), "broken XML: an entity has no value",
                       R"(write <!ENTITY name "text"> or <!ENTITY name SYSTEM "file">)");
    }
    entities_.try_emplace(
        fmt::format("{}{};", is_parameter ? '%' : '&', words[name]),
        Entity{within.with(quoted.substr(1, quoted.size() - 2)), words.size() > name + 2});
  }

  void expand(Text const& whole) {
    std::string_view pending = whole.text;
    std::string_view rest = pending;
    for (skip_to_any(rest, "<&"); !rest.empty(); skip_to_any(rest, "<&")) {
      if (skip_inert(rest)) continue;
      std::optional const reference = rest[0] == '&' ? leading_reference(rest) : std::nullopt;
      if (!reference) {
        rest.remove_prefix(1);
        continue;
      }
      copy(whole.with(pending.substr(0, pending.size() - rest.size())));
      expand(open(whole.with(*reference)));
      open_.pop_back();
      pending = rest = rest.substr(reference->size());
    }
    copy(whole.with(pending));
  }

  void copy(Text const& part) {
    if (part.text.empty() && !source_.pieces_.empty()) return;
    source_.pieces_.push_back({source_.text_.size(), part.file, part.offset()});
    source_.text_ += part.text;
  }

  /// The text of the entity that a reference names, which goes on the stack of open ones.
  Text open(Text const& reference) {
    Entity& entity = find(reference);
    if (std::ranges::count(open_, reference.text, &Text::text) > 0) {
      refuse(reference, "contains itself", "remove this use of it");
    }
    if (open_.size() == deepest_entities) {
      refuse(reference, fmt::format("lies within {} others", deepest_entities), "nest fewer");
    }
    open_.push_back(reference);
    if (entity.is_external) entity = {load_once(entity.value), false};
    if (uses_[entity.value.text.data()]++ > 0) {
      repeated_bytes_ += entity.value.text.size() + bytes_per_use;
    }
    if (repeated_bytes_ > most_repeated_bytes) {
      refuse(open_.front(),
             fmt::format("makes entities repeat over {} MB", most_repeated_bytes / 1'000'000),
             "place a volume many times, rather than repeat its text");
    }
    return entity.value;
  }

  Text load_once(Text const& name) {
    auto const path = find_included(name.text, name.where(), source_.files_.front().path);
    auto const [entry, is_new] = loaded_.try_emplace(std::filesystem::canonical(path));
    if (is_new) entry->second = load(path);
    return entry->second;
  }

  Entity& find(Text const& reference) {
    auto const entry = entities_.find(reference.text);
    if (entry != entities_.end()) return entry->second;
    std::vector<std::string> known;
    known.reserve(entities_.size());
    for (auto const& entity : entities_) known.push_back(entity.first);
    refuse(reference, "is not defined",
           suggest(reference.text, known, "declare it with <!ENTITY> in the <!DOCTYPE>"));
  }

  [[noreturn]] static void refuse(Text const& reference, std::string_view cause,
                                  std::string_view remedy) {
    throw InputError(reference.where(), fmt::format("the entity '{}' {}", reference.text, cause),
                     remedy);
  }

  Source& source_;
  std::deque<std::string> contents_;
  std::map<std::filesystem::path, Text> loaded_;
  std::map<std::string, Entity, std::less<>> entities_;  ///< by reference, as "&name;"
  std::vector<Text> open_;                               ///< the references being expanded
  std::map<char const*, std::size_t> uses_;              ///< of each text
  std::size_t repeated_bytes_ = 0;
};

Source::Source(std::filesystem::path const& path) {
  Expander(*this).expand_file(path);
  if (std::optional const offset = find_too_deep(text_)) {
    throw InputError(locate(*offset),
                     fmt::format("this element lies within {} others", deepest_elements),
                     "check that those before it are closed");
  }
}

Location Source::File::locate(std::size_t offset) const {
  auto const next_line = std::ranges::upper_bound(line_starts, offset);
  return {path.string(), static_cast<int>(next_line - line_starts.begin())};
}

Location Source::locate(std::size_t offset) const {
  Piece const& piece = *std::prev(std::ranges::upper_bound(pieces_, offset, {}, &Piece::start));
  return piece.file->locate(piece.start_in_file + (offset - piece.start));
}

std::vector<std::filesystem::path> Source::files() const {
  std::vector<std::filesystem::path> paths;
  paths.reserve(files_.size());
  for (File const& file : files_) paths.push_back(file.path);
  return paths;
}

}  // namespace fluence::transport::gdml
