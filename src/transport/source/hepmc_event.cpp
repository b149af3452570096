#include "transport/source/hepmc_event.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <charconv>
#include <cmath>
#include <unordered_set>

#include "core/text.hpp"

namespace fluence::transport {
namespace {

/// Of the particles in an event, and of its vertices.
constexpr int most_in_event = 1'000'000;

/// HepMC3's reader has a buffer of 2^18 bytes.
constexpr std::size_t longest_vertex_list = 260'000;

/// The words of a line.
struct EventLine {
  Location const& where;
  std::vector<std::string_view> words;

  EventLine(Location const& place, std::string_view text) : where(place), words(split(text, " ")) {
    std::erase(words, "");
  }

  std::string_view word(std::size_t index) const {
    if (index >= words.size()) refuse_damaged(where, "this line is cut short");
    return words[index];
  }

  double number(std::size_t index) const {
    std::optional const value = parse_number(word(index));
    if (!value || std::fabs(*value) > 1e100) {
      refuse_damaged(where, fmt::format("'{}' is not a finite number", word(index)));
    }
    return *value;
  }

  /// Each after a space, and with the exponent that HepMC3 knows.
  std::string numbers(std::size_t first, std::size_t count) const {
    std::string text;
    for (std::size_t i = first; i < first + count; ++i) {
      number(i);
      text += ' ';
      for (char const c : words[i]) text += c == 'D' || c == 'd' ? 'e' : c;
    }
    return text;
  }

  int whole(std::size_t index, int least = -INT32_MAX, int most = INT32_MAX) const {
    return static_cast<int>(parse_whole(word(index), least, most));
  }

  std::int64_t parse_whole(std::string_view text, std::int64_t least, std::int64_t most) const {
    std::int64_t value = 0;
    char const* const last = text.data() + text.size();
    auto const [end, status] =
        std::from_chars(text.data() + (text.starts_with('+') ? 1 : 0), last, value);
    if (status != std::errc{} || end != last || value < least || value > most) {
      refuse_damaged(where,
                     fmt::format("'{}' is not a whole number from {} to {}", text, least, most));
    }
    return value;
  }

  /// From `first` on, there may be "@ x y z t".
  std::string position(std::size_t first) const {
    if (first >= words.size()) return {};
    if (words[first] != "@") refuse_damaged(where, "this line has more words than it should");
    return " @" + numbers(first + 1, 4);
  }
};

void check_count(Location const& where, char const* things, int found, int promised) {
  if (found == promised) return;
  refuse_damaged(where,
                 fmt::format("this line promises {} {}, and {} follow", promised, things, found));
}

/// What the two versions share.
class AnyVersion : public EventRewriter {
 public:
  explicit AnyVersion(EventLine const& line) {
    event_.where = line.where;
    event_.number = line.parse_whole(line.word(1), INT64_MIN, INT64_MAX);
  }

  void add(Location const& where, std::string_view text) final {
    EventLine const line(where, text);
    if (line.word(0) == "P") return add_particle(line);
    if (line.word(0) == "V") return add_vertex(line);
    if (line.word(0) == "U") return set_units(line);
    if (line.word(0) != "W") refuse_damaged(where, "this line is no part of an event");
    // After the particles, it names the weights of the next run.
    if (line.words.size() > 1 && particles_ == 0) event_.weight = line.number(1);
  }

 protected:
  virtual void add_particle(EventLine const& line) = 0;
  virtual void add_vertex(EventLine const& line) = 0;

  Location const& where() const { return event_.where; }
  int particles() const { return particles_; }
  void set_weight(double weight) { event_.weight = weight; }

  /// The words from `first` on are its code, four-momentum, mass and status, in either version.
  void write_particle(int parent, EventLine const& line, std::size_t first) {
    int const status = line.whole(first + 6);
    body_ += fmt::format("P {} {} {}{} {}\n", ++particles_, parent, line.whole(first),
                         line.numbers(first + 1, 5), status);
    event_.final_particles += status == 1 ? 1 : 0;
  }

  /// One that is not in the file, for a vertex to have. Returns its number.
  int write_ghost(int parent) {
    body_ += fmt::format("P {} {} 0 0 0 0 0 0 4\n", ++particles_, parent);
    return particles_;
  }

  void write_vertex(int id, std::string_view incoming, std::string_view position) {
    body_ += fmt::format("V {} 0 [{}]{}\n", id, incoming, position);
  }

  EventText written(int vertices, std::string_view position) {
    event_.text =
        fmt::format("E 0 {} {}{}\nU {}\n{}", vertices, particles_, position, units_, body_);
    return std::move(event_);
  }

 private:
  /// HepMC3 would take any unit that it does not know for GEV or CM.
  void set_units(EventLine const& line) {
    auto const is = [&](std::size_t index, std::string_view capitals, std::string_view usual) {
      return line.word(index) == capitals || line.word(index) == usual;
    };
    bool const in_gev = is(1, "GEV", "GeV");
    bool const in_mm = is(2, "MM", "mm");
    if ((!in_gev && !is(1, "MEV", "MeV")) || (!in_mm && !is(2, "CM", "cm"))) {
      throw InputError(line.where, "these units are not HepMC's", "use GEV or MEV, and MM or CM");
    }
    units_ = fmt::format("{} {}", in_gev ? "GEV" : "MEV", in_mm ? "MM" : "CM");
  }

  EventText event_;
  std::string units_ = "GEV MM";
  std::string body_;
  int particles_ = 0;
};

/// Asciiv3. A particle's parent is a vertex (below 0), a particle whose end is a vertex that is not
/// listed (above 0), or the event.
class Version3 final : public AnyVersion {
 public:
  explicit Version3(EventLine const& line)
      : AnyVersion(line),
        promised_vertices_(line.whole(2, 0, most_in_event)),
        promised_particles_(line.whole(3, 0, most_in_event)),
        position_(line.position(4)) {}

  EventText finish() override {
    check_count(where(), "particles", particles(), promised_particles_);
    for (int const parent : parents_) {
      if (parent < 0 && !listed_.contains(parent)) {
        refuse_damaged(where(), fmt::format("this event lacks its vertex {}", parent));
      }
    }
    auto const is_unlisted = [&](int parent) { return parent > 0 && !entering_.contains(parent); };
    int vertices =
        static_cast<int>(std::ssize(listed_) + std::ranges::count_if(parents_, is_unlisted));
    for (int i = 0; i < unentered_; ++i) write_ghost(0);
    // The writer counts a vertex that nothing leaves, or a gun's at the origin, but leaves it out.
    for (int i = 0; i < promised_particles_ && vertices < promised_vertices_; ++i, ++vertices) {
      write_ghost(write_ghost(0));
    }
    check_count(where(), "vertices", vertices, promised_vertices_);
    return written(vertices, position_);
  }

 private:
  void add_particle(EventLine const& line) override {
    if (particles() == promised_particles_) {
      refuse_damaged(line.where, "the event has more particles than it promises");
    }
    if (line.whole(1) != particles() + 1) {
      refuse_damaged(line.where, fmt::format("this should be particle {}", particles() + 1));
    }
    int const parent = line.whole(2, -promised_vertices_, promised_particles_);
    parents_.insert(parent);
    write_particle(parent, line, 3);
  }

  void add_vertex(EventLine const& line) override {
    int const id = line.whole(1, -promised_vertices_, -1);
    if (!listed_.insert(id).second) refuse_damaged(line.where, "this vertex is listed twice");
    std::string_view list = line.word(3);
    if (!list.starts_with('[') || !list.ends_with(']')) {
      refuse_damaged(line.where, "this vertex has no list of incoming particles");
    }
    list = list.substr(1, list.size() - 2);
    if (list.size() > longest_vertex_list) {
      throw InputError(line.where, "this vertex has too many incoming particles for HepMC3",
                       "keep only the final state of the event");
    }
    if (list.empty() || list == "0") {
      return write_vertex(id, std::to_string(promised_particles_ + ++unentered_), line.position(4));
    }
    for (std::string_view const particle : split(list, ",")) {
      if (!entering_.insert(static_cast<int>(line.parse_whole(particle, 1, promised_particles_)))
               .second) {
        refuse_damaged(line.where, fmt::format("particle {} ends twice", particle));
      }
    }
    write_vertex(id, list, line.position(4));
  }

  int promised_vertices_;
  int promised_particles_;
  std::string position_;
  std::unordered_set<int> listed_;    ///< vertices
  std::unordered_set<int> entering_;  ///< the particles that end in those
  std::unordered_set<int> parents_;
  int unentered_ = 0;
};

/// IO_GenEvent. Each vertex has its own position, and is followed by the particles that come from
/// no other and then by those that leave it. So the links between vertices are not needed.
class Version2 final : public AnyVersion {
 public:
  explicit Version2(EventLine const& line)
      : AnyVersion(line), promised_vertices_(line.whole(8, 0, most_in_event)) {
    std::size_t const weights = 12 + static_cast<std::size_t>(line.whole(11, 0));
    int const count = line.whole(weights, 0);
    line.numbers(weights + 1, count);
    if (count > 0) set_weight(line.number(weights + 1));
  }

  EventText finish() override {
    close_vertex();
    check_count(where(), "vertices", vertices_, promised_vertices_);
    return written(vertices_, {});
  }

 private:
  void add_particle(EventLine const& line) override {
    if (vertices_ == 0) refuse_damaged(line.where, "this particle comes before any vertex");
    if (particles() - vertices_ == most_in_event) {
      throw InputError(where(), fmt::format("this event has over {} particles", most_in_event),
                       "part it into several");
    }
    line.whole(12);
    write_particle(line.whole(11) == barcode_ ? 0 : -vertices_, line, 2);
    ++found_;
  }

  void add_vertex(EventLine const& line) override {
    close_vertex();
    if (vertices_ == promised_vertices_) {
      refuse_damaged(line.where, "the event has more vertices than it promises");
    }
    vertex_line_ = line.where.line;
    barcode_ = line.whole(1);
    promised_ = line.whole(7, 0, most_in_event) + line.whole(8, 0, most_in_event);
    found_ = 0;
    write_vertex(-++vertices_, std::to_string(write_ghost(0)), " @" + line.numbers(3, 4));
  }

  /// HepMC3 accepts more particles than a vertex promises, because Pythia 8 has written such files.
  void close_vertex() const {
    if (found_ < promised_)
      check_count({where().file, vertex_line_}, "particles", found_, promised_);
  }

  int promised_vertices_;
  int vertices_ = 0;

  // The latest vertex, and its particles.
  int vertex_line_ = 0;
  int barcode_ = 0;
  int promised_ = 0;
  int found_ = 0;
};

}  // namespace

std::unique_ptr<EventRewriter> EventRewriter::start(int version, Location const& where,
                                                    std::string_view line) {
  if (version == 3) return std::make_unique<Version3>(EventLine(where, line));
  return std::make_unique<Version2>(EventLine(where, line));
}

void refuse_damaged(Location const& where, std::string_view cause) {
  throw InputError(where, cause, "the event file is damaged; write or copy it again");
}

}  // namespace fluence::transport
