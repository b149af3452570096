#include "transport/source/hepmc_text.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>
#include <zlib.h>

#include <array>
#include <cmath>

#include "core/text.hpp"

namespace fluence::transport {
namespace {

[[noreturn]] void refuse_damaged(Location const& where, std::string_view cause) {
  throw InputError(where, cause, "the event file is damaged; write or copy it again");
}

/// The words of a line.
struct EventLine {
  Location where;
  std::vector<std::string> words;

  EventLine(Location place, std::string_view text) : where(std::move(place)) {
    for (std::string_view const word : split(text, " \t")) {
      if (!word.empty()) words.emplace_back(word);
    }
  }

  bool is(std::string_view kind) const { return words[0] == kind; }

  std::string const& word(std::size_t index) const {
    if (index >= words.size()) refuse_damaged(where, "this line is cut short");
    return words[index];
  }

  void check_numbers(std::size_t first, std::size_t count) const {
    for (std::size_t i = first; i < first + count; ++i) {
      std::optional const value = parse_number(word(i));
      if (!value || std::fabs(*value) > 1e100) {
        refuse_damaged(where, fmt::format("'{}' is not a finite number", word(i)));
      }
    }
  }

  int whole(std::size_t index, double least = -most_whole, double most = most_whole) const {
    return parse_whole(word(index), least, most);
  }

  int parse_whole(std::string_view text, double least, double most) const {
    std::optional const value = parse_number(text);
    if (!value || text.find_first_of(".eE") != text.npos || *value < least || *value > most) {
      refuse_damaged(where,
                     fmt::format("'{}' is not a whole number from {} to {}", text, least, most));
    }
    return static_cast<int>(*value);
  }

  /// From `first` on, there may be "@ x y z t".
  void check_position(std::size_t first) const {
    if (first >= words.size()) return;
    if (words[first] != "@") refuse_damaged(where, "this line has more words than it should");
    check_numbers(first + 1, 4);
  }

  static constexpr double most_whole = 0x1p31 - 1;
};

void check_count(EventLine const& line, char const* things, std::size_t found, int promised) {
  if (found == static_cast<std::size_t>(promised)) return;
  refuse_damaged(line.where,
                 fmt::format("this line promises {} {}, and {} follow", promised, things, found));
}

void check_units(EventLine const& line) {
  if ((line.word(1) != "GEV" && line.word(1) != "MEV") ||
      (line.word(2) != "MM" && line.word(2) != "CM")) {
    throw InputError(line.where, "these units are not HepMC's", "use GEV or MEV, and MM or CM");
  }
}

/// These two check an event, give every vertex something that enters it, and return the number of
/// final-state particles.
std::size_t mend_version_3(std::vector<EventLine>& lines) {
  int const vertices = lines[0].whole(2, 0);
  int const particles = lines[0].whole(3, 0);
  lines[0].check_position(4);
  std::size_t found = 0;
  std::size_t finals = 0;
  std::int64_t added = particles;
  for (EventLine& line : lines) {
    if (line.is("P")) {
      line.whole(2, -vertices, particles);
      line.whole(3);
      line.check_numbers(4, 5);
      finals += line.whole(9) == 1 ? 1 : 0;
      ++found;
    } else if (line.is("V")) {
      line.whole(1, -vertices, -1);
      line.check_position(4);
      std::string_view const list = line.word(3);
      if (!list.starts_with('[') || !list.ends_with(']')) {
        refuse_damaged(line.where, "this vertex has no list of incoming particles");
      }
      if (list == "[]" || list == "[0]") {
        line.words[3] = fmt::format("[{}]", ++added);
        continue;
      }
      for (std::string_view const id : split(list.substr(1, list.size() - 2), ",")) {
        line.parse_whole(id, 1, particles);
      }
    } else if (line.is("W") && line.words.size() > 1) {
      line.check_numbers(1, 1);
      line.words.resize(2);
    }
  }
  check_count(lines[0], "particles", found, particles);
  for (std::int64_t id = particles; id < added; ++id) {
    lines.emplace_back(Location{}, fmt::format("P {} 0 0 0 0 0 0 0 4", id + 1));
  }
  lines[0].words[3] = std::to_string(added);
  return finals;
}

std::size_t mend_version_2(std::vector<EventLine>& lines) {
  std::size_t const weights = 12 + static_cast<std::size_t>(lines[0].whole(11, 0));
  lines[0].check_numbers(weights + 1, lines[0].whole(weights, 0));
  std::vector<EventLine> mended;
  std::size_t vertices = 0;
  std::size_t finals = 0;
  for (auto line = lines.begin(); line != lines.end(); ++line) {
    mended.push_back(*line);
    if (line->is("P")) {
      if (vertices == 0) refuse_damaged(line->where, "this particle comes before any vertex");
      line->whole(2);
      line->check_numbers(3, 5);
      line->whole(12);
      finals += line->whole(8) == 1 ? 1 : 0;
    } else if (line->is("V")) {
      ++vertices;
      line->check_numbers(3, 4);
      auto end = line + 1;
      while (end != lines.end() && end->is("P")) ++end;
      int const orphans = line->whole(7, 0, end - line - 1);
      check_count(*line, "outgoing particles", end - line - 1 - orphans, line->whole(8, 0));
      if (orphans > 0) continue;
      mended.back().words[7] = '1';
      mended.emplace_back(Location{}, fmt::format("P 0 0 0 0 0 0 0 4 0 0 {} 0", line->whole(1)));
    }
  }
  check_count(lines[0], "vertices", vertices, lines[0].whole(8, 0));
  lines = std::move(mended);
  return finals;
}

/// Whether a line is of a kind that tells nothing of the final state.
bool is_aside(std::string_view line) {
  return line.empty() || (std::string_view("ATNCHF").find(line[0]) != line.npos &&
                          (line.size() == 1 || line[1] == ' '));
}

}  // namespace

HepmcText::HepmcText(std::filesystem::path const& file)
    : file_(gzopen(file.c_str(), "rb"), gzclose), where_{file.string()} {
  if (!file_ || std::filesystem::is_directory(file)) {
    throw InputError(where_, "cannot open this event file", "check that it is a file you may read");
  }
}

std::optional<EventText> HepmcText::next_event() {
  if (!find_event()) return std::nullopt;
  std::vector<EventLine> lines{{where_, line_}};
  while (read_line() && !line_.starts_with("E ") && !line_.starts_with("HepMC::")) {
    if (is_aside(line_)) continue;
    EventLine const& line = lines.emplace_back(where_, line_);
    if (line.is("U")) {
      check_units(line);
    } else if (!line.is("P") && !line.is("V") && !line.is("W")) {
      refuse_damaged(where_, "this line is no part of an event");
    }
  }
  lines[0].check_numbers(1, 1);
  EventText event{version_, lines[0].where, {}, 0};
  event.final_particles = version_ == 3 ? mend_version_3(lines) : mend_version_2(lines);
  for (EventLine const& line : lines) event.text += fmt::format("{}\n", fmt::join(line.words, " "));
  return event;
}

/// Returns false at the end of a complete file.
bool HepmcText::read_line() {
  constexpr std::size_t longest = 1 << 24;
  std::array<char, 4096> part;
  line_.clear();
  ++where_.line;
  while (!line_.ends_with('\n') && gzgets(file_.get(), part.data(), part.size()) != nullptr) {
    if (part[0] == 0 || line_.size() > longest)
      refuse_damaged(where_, "this is not a line of text");
    line_ += part.data();
  }
  int fault = Z_OK;
  gzerror(file_.get(), &fault);
  if (fault != Z_OK) refuse_damaged(where_, "the file cannot be read or unpacked beyond here");
  if (line_.empty() && version_ != 0) {
    refuse_damaged({where_.file, where_.line - 1}, "the file stops before its END_EVENT_LISTING");
  }
  bool const more = !line_.empty();
  line_ = std::string(trim(line_));
  return more;
}

/// Goes on to an event's first line. Files that were joined have a listing each.
bool HepmcText::find_event() {
  do {
    bool const starts_3 = line_ == "HepMC::Asciiv3-START_EVENT_LISTING";
    if (starts_3 || line_ == "HepMC::IO_GenEvent-START_EVENT_LISTING") {
      if (version_ != 0) refuse_damaged(where_, "a listing starts before the last has ended");
      version_ = starts_3 ? 3 : 2;
      listed_ = true;
    } else if (line_.starts_with("HepMC::") && line_.ends_with("-END_EVENT_LISTING")) {
      version_ = 0;
    } else if (version_ != 0 && line_.starts_with("E ")) {
      return true;
    } else if (!is_aside(line_) && !line_.starts_with("W ") &&
               !line_.starts_with("HepMC::Version")) {
      if (listed_) refuse_damaged(where_, "this line is outside any event");
      throw InputError(where_, "this is not the start of a HepMC file",
                       "use the text formats Asciiv3 or IO_GenEvent, plain or gzipped");
    }
  } while (read_line());
  return false;
}

}  // namespace fluence::transport
