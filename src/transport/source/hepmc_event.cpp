#include "transport/source/hepmc_event.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <charconv>
#include <cmath>
#include <optional>
#include <unordered_map>
#include <unordered_set>

#include "core/text.hpp"
#include "core/units.hpp"

namespace fluence::transport {
namespace {

/// Of the particles in an event, and of its vertices.
constexpr int most_in_event = 1'000'000;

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

  Vec3 vector(std::size_t first) const {
    return {number(first), number(first + 1), number(first + 2)};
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

  /// From `first` on, there may be "@ x y z t". Four zeros are no position.
  std::optional<Vec3> position(std::size_t first) const {
    if (first >= words.size()) return {};
    if (words[first] != "@") refuse_damaged(where, "this line has more words than it should");
    Vec3 const point = vector(first + 1);
    if (number(first + 4) == 0 && norm(point) == 0) return {};
    return point;
  }
};

void check_count(Location const& where, char const* things, int found, int promised) {
  if (found == promised) return;
  refuse_damaged(where,
                 fmt::format("this line promises {} {}, and {} follow", promised, things, found));
}

/// What the two versions share.
class AnyVersion : public EventReader {
 public:
  explicit AnyVersion(EventLine const& line) : where_(line.where) {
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

  GeneratorEvent finish() final {
    complete(event_.particles);
    for (GeneratorParticle& particle : event_.particles) {
      particle.momentum = energy_unit_ * particle.momentum;
      particle.mass *= energy_unit_;
      particle.position = length_unit_ * particle.position;
    }
    return std::move(event_);
  }

 protected:
  virtual void add_particle(EventLine const& line) = 0;
  virtual void add_vertex(EventLine const& line) = 0;

  /// Checks the event as a whole, and gives its final state any positions that it lacks.
  virtual void complete(std::vector<GeneratorParticle>& final_state) = 0;

  Location const& where() const { return where_; }
  int particles() const { return particles_; }
  void set_weight(double weight) { event_.weight = weight; }

  /// The words from `first` on are its code, four-momentum, mass and status, in either version.
  /// Returns whether it is of the final state.
  bool read_particle(EventLine const& line, std::size_t first, Vec3 position) {
    ++particles_;
    GeneratorParticle const particle{line.whole(first), line.vector(first + 1),
                                     line.number(first + 5), position};
    line.number(first + 4);
    bool const is_final = line.whole(first + 6) == 1;
    if (is_final) event_.particles.push_back(particle);
    return is_final;
  }

 private:
  void set_units(EventLine const& line) {
    auto const is = [&](std::size_t index, std::string_view capitals, std::string_view usual) {
      return line.word(index) == capitals || line.word(index) == usual;
    };
    bool const in_gev = is(1, "GEV", "GeV");
    bool const in_mm = is(2, "MM", "mm");
    if ((!in_gev && !is(1, "MEV", "MeV")) || (!in_mm && !is(2, "CM", "cm"))) {
      throw InputError(line.where, "these units are not HepMC's", "use GEV or MEV, and MM or CM");
    }
    energy_unit_ = in_gev ? units::gev : units::mev;
    length_unit_ = in_mm ? units::mm : units::cm;
  }

  Location where_;
  GeneratorEvent event_;
  double energy_unit_ = units::gev;
  double length_unit_ = units::mm;
  int particles_ = 0;
};

/// Asciiv3. Particles count from 1. The parent of one is a vertex (below 0), the particle at whose
/// end it starts (above 0), or the event.
class Version3 final : public AnyVersion {
 public:
  explicit Version3(EventLine const& line)
      : AnyVersion(line),
        promised_vertices_(line.whole(2, 0, most_in_event)),
        promised_particles_(line.whole(3, 0, most_in_event)),
        lineages_{{.origin = line.position(4).value_or(Vec3{})}} {}

 private:
  struct Lineage {
    int parent = 0;
    std::optional<Vec3> origin;  ///< once it is known
  };

  struct ListedVertex {
    int first_incoming = 0;
    std::optional<Vec3> position;
  };

  void add_particle(EventLine const& line) override {
    if (particles() == promised_particles_) {
      refuse_damaged(line.where, "the event has more particles than it promises");
    }
    if (line.whole(1) != particles() + 1) {
      refuse_damaged(line.where, fmt::format("this should be particle {}", particles() + 1));
    }
    lineages_.push_back({line.whole(2, -promised_vertices_, promised_particles_), {}});
    if (read_particle(line, 3, {})) final_numbers_.push_back(particles());
  }

  void add_vertex(EventLine const& line) override {
    int const id = line.whole(1, -promised_vertices_, -1);
    if (listed_.contains(id)) refuse_damaged(line.where, "this vertex is listed twice");
    std::string_view list = line.word(3);
    if (!list.starts_with('[') || !list.ends_with(']')) {
      refuse_damaged(line.where, "this vertex has no list of incoming particles");
    }
    list = list.substr(1, list.size() - 2);
    ListedVertex& vertex = listed_[id];
    vertex.position = line.position(4);
    if (list.empty() || list == "0") return;
    for (std::string_view const word : split(list, ",")) {
      auto const particle = static_cast<int>(line.parse_whole(word, 1, promised_particles_));
      if (!ends_.emplace(particle, id).second) {
        refuse_damaged(line.where, fmt::format("particle {} ends twice", particle));
      }
      if (vertex.first_incoming == 0) vertex.first_incoming = particle;
    }
  }

  void complete(std::vector<GeneratorParticle>& final_state) override {
    check_count(where(), "particles", particles(), promised_particles_);
    std::unordered_set<int> unlisted;
    for (Lineage& lineage : lineages_) {
      int& parent = lineage.parent;
      if (auto const end = ends_.find(parent); end != ends_.end()) parent = end->second;
      if (parent > 0) unlisted.insert(parent);
      if (parent < 0 && !listed_.contains(parent)) {
        refuse_damaged(where(), fmt::format("this event lacks its vertex {}", parent));
      }
    }
    // The writer counts a vertex that nothing leaves, or a gun's at the origin, but leaves it out.
    auto const vertices = static_cast<int>(listed_.size() + unlisted.size());
    if (vertices > promised_vertices_ || vertices + particles() < promised_vertices_) {
      check_count(where(), "vertices", vertices, promised_vertices_);
    }
    for (std::size_t i = 0; i < final_state.size(); ++i) {
      final_state[i].position = origin_of(final_numbers_[i]);
    }
  }

  /// A vertex with no position lies where its ancestors do, or else at the event's. What is found
  /// is kept for all on the way, so that a long chain is climbed once.
  Vec3 origin_of(int particle) {
    std::vector<int> climbed;
    while (!lineages_[particle].origin) {
      if (std::ssize(climbed) == particles()) {
        refuse_damaged(where(), "the particles and vertices of this event form a loop");
      }
      climbed.push_back(particle);
      int const parent = lineages_[particle].parent;
      ListedVertex const vertex = parent < 0 ? listed_.at(parent) : ListedVertex{parent, {}};
      lineages_[particle].origin = vertex.position;
      if (!vertex.position) particle = vertex.first_incoming;
    }
    for (int const each : climbed) lineages_[each].origin = lineages_[particle].origin;
    return *lineages_[particle].origin;
  }

  int promised_vertices_;
  int promised_particles_;
  std::vector<Lineage> lineages_;  ///< the event's, then each particle's
  std::vector<int> final_numbers_;
  std::unordered_map<int, ListedVertex> listed_;
  std::unordered_map<int, int> ends_;  ///< of the particles that enter those
};

/// IO_GenEvent. Each vertex has its own position, and is followed by the particles that come from
/// no other and then by those that leave it. So the links between vertices are not needed.
class Version2 final : public AnyVersion {
 public:
  explicit Version2(EventLine const& line)
      : AnyVersion(line), promised_vertices_(line.whole(8, 0, most_in_event)) {
    // With no weights, HepMC3 3.1 leaves out their count and runs the next line, "N 0", into this.
    if (line.words.back() == "0" && line.words.end()[-2].ends_with('N')) return;
    std::size_t const weights = 12 + static_cast<std::size_t>(line.whole(11, 0));
    for (int i = line.whole(weights, 0); i > 0; --i) set_weight(line.number(weights + i));
  }

 private:
  void add_particle(EventLine const& line) override {
    if (vertices_ == 0) refuse_damaged(line.where, "this particle comes before any vertex");
    if (particles() == most_in_event) {
      throw InputError(where(), fmt::format("this event has over {} particles", most_in_event),
                       "part it into several");
    }
    line.whole(12);
    read_particle(line, 2, line.whole(11) == barcode_ ? Vec3{} : position_);
    ++found_;
  }

  void add_vertex(EventLine const& line) override {
    close_vertex();
    if (vertices_++ == promised_vertices_) {
      refuse_damaged(line.where, "the event has more vertices than it promises");
    }
    vertex_line_ = line.where.line;
    barcode_ = line.whole(1);
    position_ = line.vector(3);
    line.number(6);
    promised_ = line.whole(7, 0, most_in_event) + line.whole(8, 0, most_in_event);
    found_ = 0;
  }

  void complete(std::vector<GeneratorParticle>& /*final_state*/) override {
    close_vertex();
    check_count(where(), "vertices", vertices_, promised_vertices_);
  }

  /// HepMC3 accepts more particles than a vertex promises, because Pythia 8 has written such files.
  void close_vertex() const {
    if (found_ >= promised_) return;
    check_count({where().file, vertex_line_}, "particles", found_, promised_);
  }

  int promised_vertices_;
  int vertices_ = 0;

  // The latest vertex, and its particles.
  int vertex_line_ = 0;
  int barcode_ = 0;
  Vec3 position_;
  int promised_ = 0;
  int found_ = 0;
};

}  // namespace

std::unique_ptr<EventReader> EventReader::start(int version, Location const& where,
                                                std::string_view line) {
  if (version == 3) return std::make_unique<Version3>(EventLine(where, line));
  return std::make_unique<Version2>(EventLine(where, line));
}

void refuse_damaged(Location const& where, std::string_view cause) {
  throw InputError(where, cause, "the event file is damaged; write or copy it again");
}

}  // namespace fluence::transport
