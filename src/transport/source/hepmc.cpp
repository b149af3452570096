#include "transport/source/hepmc.hpp"

#include <zlib.h>

#include <algorithm>
#include <array>
#include <limits>
#include <optional>

#include "core/text.hpp"
#include "transport/source/hepmc_event.hpp"

namespace fluence::transport {
namespace {

[[noreturn]] void refuse_format(Location const& where) {
  throw InputError(
      where, "this is not the start of a HepMC listing that Fluence reads",
      "use the text formats Asciiv3 or IO_GenEvent, in ASCII or UTF-8, plain or gzipped");
}

/// Whether a line is of a kind that tells nothing of the final state.
bool is_aside(std::string_view line) {
  return line.empty() || line[0] == '#' ||
         (std::string_view("ATNCHF").find(line[0]) != line.npos &&
          (line.size() == 1 || line[1] == ' '));
}

/// Parts a file into events, a line at a time.
class HepmcText {
 public:
  explicit HepmcText(std::filesystem::path const& file);
  std::optional<GeneratorEvent> next_event();

 private:
  bool read_line();
  bool find_event();

  std::unique_ptr<gzFile_s, int (*)(gzFile_s*)> file_;
  Location where_;
  std::string line_;  ///< read, and not yet used
  int version_ = 0;   ///< of the listing that is open, or 0
  bool listed_ = false;
};

HepmcText::HepmcText(std::filesystem::path const& file)
    : file_(gzopen(file.c_str(), "rb"), gzclose), where_{file.string()} {
  if (std::error_code ignored; !file_ || std::filesystem::is_directory(file, ignored)) {
    throw InputError(where_, "cannot open this event file", "check that it is a file you may read");
  }
}

std::optional<GeneratorEvent> HepmcText::next_event() {
  if (!find_event()) return std::nullopt;
  std::unique_ptr const event = EventReader::start(version_, where_, line_);
  while (read_line() && !line_.starts_with("E ") && !line_.starts_with("HepMC::")) {
    if (!is_aside(line_)) event->add(where_, line_);
  }
  return event->finish();
}

/// Returns false at the end of a complete file.
bool HepmcText::read_line() {
  constexpr std::size_t longest = 1 << 24;
  std::array<char, 4096> part;
  line_.clear();
  if (where_.line < std::numeric_limits<int>::max()) ++where_.line;
  while (!line_.ends_with('\n') && gzgets(file_.get(), part.data(), part.size()) != nullptr) {
    std::string_view const text = part.data();
    bool const has_zero =
        !text.ends_with('\n') && text.size() + 1 < part.size() && gzeof(file_.get()) == 0;
    if (has_zero || line_.size() > longest) {
      if (!listed_) refuse_format(where_);
      refuse_damaged(where_, "this is not a line of text");
    }
    line_ += text;
  }
  int fault = Z_OK;
  gzerror(file_.get(), &fault);
  if (fault != Z_OK) refuse_damaged(where_, "the file cannot be read or unpacked beyond here");
  if (line_.empty() && version_ != 0) {
    refuse_damaged({where_.file, where_.line - 1}, "the file stops before its END_EVENT_LISTING");
  }
  bool const more = !line_.empty();
  if (line_.starts_with("\xEF\xBB\xBF")) line_.erase(0, 3);
  std::ranges::replace(line_, '\t', ' ');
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
      if (!listed_ || line_.ends_with("-START_EVENT_LISTING")) refuse_format(where_);
      refuse_damaged(where_, "this line is outside any event");
    }
  } while (read_line());
  return false;
}

}  // namespace

void read_hepmc(std::filesystem::path const& file,
                std::function<bool(GeneratorEvent const&)> const& take) {
  HepmcText text(file);
  while (std::optional const event = text.next_event()) {
    if (!take(*event)) return;
  }
}

}  // namespace fluence::transport
