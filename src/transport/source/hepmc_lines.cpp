#include "transport/source/hepmc_lines.hpp"

#include <fmt/format.h>
#include <zlib.h>

#include <algorithm>
#include <charconv>
#include <cmath>
#include <limits>

#include "core/text.hpp"

namespace fluence::transport {

constexpr std::string_view event_formats =
    "use HepMC's Asciiv3 or IO_GenEvent, HEPEVT or LHEF, in ASCII or UTF-8, plain or gzipped; or "
    "MCPL";

EventLines::EventLines(std::filesystem::path const& file)
    : file_(gzopen(file.c_str(), "rb"), gzclose), where_{file.string()} {
  if (std::error_code ignored; !file_ || std::filesystem::is_directory(file, ignored)) {
    throw InputError(where_, "cannot open this event file", "check that it is a file you may read");
  }
  next();
}

void EventLines::next() {
  words_.clear();
  while (words_.empty() && read_line()) {
    if (text_.starts_with("\xEF\xBB\xBF")) text_.erase(0, 3);
    std::ranges::replace(text_, '\t', ' ');
    text_ = std::string(trim(text_));
    find_words();
  }
}

/// Returns false at the end of the file.
bool EventLines::read_line() {
  constexpr std::size_t longest = 1 << 24;
  text_.clear();
  if (!fill()) return false;
  if (where_.line < std::numeric_limits<int>::max()) ++where_.line;
  do {
    auto const stop =
        std::ranges::find_if(unread_, [](char c) { return c == '\n' || c == '\r' || c == '\0'; });
    std::size_t const size = stop - unread_.begin();
    text_ += unread_.substr(0, size);
    unread_.remove_prefix(size);
    if (unread_.starts_with('\0') || text_.size() > longest) {
      throw InputError(where_, "this is not a line of text, so the file is binary or damaged",
                       event_formats);
    }
  } while (unread_.empty() && fill());
  ends_in_space_ = !unread_.empty() && (text_.ends_with(' ') || text_.ends_with('\t'));
  for (char const end : {'\r', '\n'}) {
    if (fill() && unread_.starts_with(end)) unread_.remove_prefix(1);
  }
  return true;
}

/// Returns whether any of the file is left, some of which is then in `unread_`.
bool EventLines::fill() {
  if (!unread_.empty()) return true;
  int const size = gzread(file_.get(), buffer_.data(), buffer_.size());
  if (size > 0) {
    unread_ = std::string_view(buffer_).substr(0, size);
    return true;
  }
  int fault = Z_OK;
  gzerror(file_.get(), &fault);
  if (fault != Z_OK) refuse("the file cannot be read or unpacked beyond here");
  return false;
}

void EventLines::find_words() {
  words_ = split(text_, " ");
  std::erase(words_, "");
  auto const is_comment = [](std::string_view word) { return word.starts_with('#'); };
  words_.erase(std::ranges::find_if(words_, is_comment), words_.end());
}

void EventLines::separate(std::string_view marks) {
  std::string spaced;
  for (char const c : text_) {
    marks.find(c) == marks.npos ? spaced += c : spaced += {' ', c, ' '};
  }
  text_ = spaced;
  find_words();
}

void EventLines::separate_columns() {
  std::string spaced = " ";
  for (char const c : text_) {
    if (c == '-' && spaced.back() >= '0' && spaced.back() <= '9') spaced += ' ';
    spaced += c;
  }
  text_ = spaced;
  find_words();
}

std::string_view EventLines::word(std::size_t index) const {
  if (index >= words_.size()) refuse("this line is cut short");
  return words_[index];
}

bool EventLines::is_number(std::size_t index) const {
  return index < words_.size() && parse_number(words_[index]).has_value();
}

double EventLines::number(std::size_t index) const {
  std::optional const value = spare_number(index);
  if (!value) refuse(fmt::format("'{}' is not a finite number", word(index)));
  return *value;
}

std::optional<double> EventLines::spare_number(std::size_t index) const {
  std::string_view text = word(index);
  if (std::optional const value = parse_number(text)) {
    return std::fabs(*value) <= 1e100 ? value : std::nullopt;
  }
  if (text.starts_with('-') || text.starts_with('+')) text.remove_prefix(1);
  if (!same_word(text, "nan") && !same_word(text, "inf") && !same_word(text, "infinity")) {
    refuse(fmt::format("'{}' is not a finite number", word(index)));
  }
  return {};
}

Vec3 EventLines::vector(std::size_t first) const {
  return {number(first), number(first + 1), number(first + 2)};
}

int EventLines::whole(std::size_t index, int least, int most) const {
  return static_cast<int>(parse_whole(word(index), least, most));
}

std::int64_t EventLines::parse_whole(std::string_view word, std::int64_t least,
                                     std::int64_t most) const {
  std::int64_t value = 0;
  char const* const last = word.data() + word.size();
  auto const [end, status] =
      std::from_chars(word.data() + (word.starts_with('+') ? 1 : 0), last, value);
  // Scripts write 22.0, which C's atoi takes for 22.
  std::string_view const rest(end, last);
  bool const is_whole =
      rest.empty() || (rest[0] == '.' && rest.find_first_not_of('0', 1) == rest.npos);
  if (status != std::errc{} || !is_whole || value < least || value > most) {
    refuse(fmt::format("'{}' is not a whole number from {} to {}", word, least, most));
  }
  return value;
}

void EventLines::warn(std::string const& cause) {
  ++warnings_.try_emplace(cause, where_.line, 0).first->second.second;
}

std::vector<std::string> EventLines::warnings() const {
  std::vector<std::string> messages;
  for (auto const& [cause, seen] : warnings_) {
    auto const [line, count] = seen;
    messages.push_back(fmt::format("{}: {}", describe({where_.file, line}), cause));
    if (count > 1) messages.back() += fmt::format(" ({} such lines)", count);
  }
  return messages;
}

void EventLines::refuse(std::string_view cause) const { refuse_damaged(where_, cause); }

void refuse_damaged(Location const& where, std::string_view cause) {
  throw InputError(where, cause, "the event file is damaged; write or copy it again");
}

void refuse_format(Location const& where) {
  throw InputError(where, "this is not the start of an event listing that Fluence reads",
                   event_formats);
}

void check_count(Location const& where, char const* things, int found, int promised) {
  if (found == promised) return;
  refuse_damaged(where,
                 fmt::format("this line promises {} {}, and {} follow", promised, things, found));
}

}  // namespace fluence::transport
