#include "transport/source/hepmc_event.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <cctype>
#include <unordered_map>
#include <unordered_set>

#include "core/text.hpp"

namespace fluence::transport {
namespace {

/// "x y z t", all in the listing's unit of length. Four zeros are no position.
std::optional<SpaceTime> read_position(EventLines const& line, std::size_t first) {
  Vec3 const point = line.vector(first);
  std::optional const time = line.spare_number(first + 3);
  if (time == 0.0 && norm(point) == 0) return {};
  return SpaceTime{point, time.value_or(0)};
}

/// From `first` on, there may be "@ x y z t".
std::optional<SpaceTime> read_marked_position(EventLines const& line, std::size_t first) {
  if (first >= line.size()) return {};
  if (line.word(first) != "@") line.refuse("this line has more words than it should");
  return read_position(line, first + 1);
}

/// A vertex, or a particle's start. With no position, it lies where its ancestor does.
struct Origin {
  std::optional<SpaceTime> position;
  int ancestor = 0;  ///< an index among the origins, of which the first is the event's
};

/// None if the ancestors form a loop. What is found is kept for all on the way, so that a long
/// chain is climbed once.
std::optional<SpaceTime> locate(std::vector<Origin>& origins, int index) {
  std::vector<int> climbed;
  for (; !origins[index].position; index = origins[index].ancestor) {
    if (climbed.size() == origins.size()) break;
    climbed.push_back(index);
  }
  std::optional const position = origins[index].position;
  for (int const each : climbed) origins[each].position = position.value_or(*origins[0].position);
  return position;
}

/// What the two versions share.
class AnyVersion {
 public:
  AnyVersion(EventLines& line, Listing& listing)
      : line_(line), listing_(listing), where_(line.where()) {
    event_.number = line.parse_whole(line.word(1), INT64_MIN, INT64_MAX);
  }

  virtual ~AnyVersion() = default;

  GeneratorEvent read() && {
    for (line_.next(); !line_.at_end(); line_.next()) {
      std::string_view const kind = line_.word(0);
      if (kind == "E" || kind.starts_with("HepMC::")) break;
      if (kind == "P") {
        add_particle();
        ++particles_;
      } else if (kind == "V") {
        add_vertex();
      } else if (kind == "U") {
        set_units();
      } else if (!add_other()) {
        break;
      }
    }
    complete();
    choose_weight();
    for (GeneratorParticle& particle : event_.particles) {
      particle.momentum = listing_.energy_unit * particle.momentum;
      particle.mass *= listing_.energy_unit;
      particle.position = listing_.length_unit * particle.position;
      particle.time = light_time(listing_.length_unit * particle.time);
    }
    return std::move(event_);
  }

 protected:
  virtual void add_particle() = 0;
  virtual void add_vertex() = 0;

  /// Returns false for a line that comes after the event.
  virtual bool add_other() = 0;

  /// Checks the event as a whole, and gives its final state their positions.
  virtual void complete() = 0;

  /// The words from `first` on are its code, four-momentum and mass, in either version. Returns
  /// whether it is of the final state.
  bool read_particle(std::size_t first, int status) {
    int const code = line_.whole(first);
    line_.spare_number(first + 4);
    double const mass = line_.spare_number(first + 5).value_or(0);
    if (status == 1) {
      event_.particles.push_back({code, line_.vector(first + 1), mass, {}});
    } else {
      for (std::size_t axis = 1; axis <= 3; ++axis) line_.spare_number(first + axis);
    }
    return status == 1;
  }

  void read_weights(std::size_t first, std::size_t count) {
    weights_line_ = line_.where().line;
    for (std::size_t i = 0; i < count; ++i) weights_.push_back(line_.spare_number(first + i));
  }

  bool has_weights() const { return !weights_.empty(); }
  EventLines& line() const { return line_; }
  Listing& listing() const { return listing_; }
  Location const& where() const { return where_; }
  int particles() const { return particles_; }

  void place_final_particle(std::size_t index, SpaceTime start) {
    event_.particles[index].position = start.position;
    event_.particles[index].time = start.time;
  }

 private:
  void set_units() {
    auto const is = [&](std::size_t index, std::string_view capitals, std::string_view usual) {
      return line_.word(index) == capitals || line_.word(index) == usual;
    };
    bool const in_gev = is(1, "GEV", "GeV");
    bool const in_mm = is(2, "MM", "mm");
    if ((!in_gev && !is(1, "MEV", "MeV")) || (!in_mm && !is(2, "CM", "cm"))) {
      throw InputError(line_.where(), "these units are not HepMC's",
                       "use GEV or MEV, and MM or CM");
    }
    listing_.energy_unit = in_gev ? units::gev : units::mev;
    listing_.length_unit = in_mm ? units::mm : units::cm;
  }

  void choose_weight() {
    if (weights_.empty()) return;
    std::size_t const index = listing_.nominal_weight;
    std::optional const weight = index < weights_.size() ? weights_[index] : std::nullopt;
    if (!weight) {
      refuse_damaged(
          {where_.file, weights_line_},
          fmt::format("weight {}, the nominal one, is missing or not finite", index + 1));
    }
    event_.weight = *weight;
  }

  EventLines& line_;
  Listing& listing_;
  Location where_;
  GeneratorEvent event_;
  std::vector<std::optional<double>> weights_;
  int weights_line_ = 0;
  int particles_ = 0;
};

/// Asciiv3. Particles count from 1. The parent of one is a vertex (below 0), the particle at whose
/// end it starts (above 0), or the event.
class Version3 final : public AnyVersion {
 public:
  Version3(EventLines& line, Listing& listing)
      : AnyVersion(line, listing),
        promised_vertices_(line.whole(2, 0, most_in_event)),
        promised_particles_(line.whole(3, 0, most_in_event)),
        parents_(promised_particles_ + 1) {
    line.separate("@");
    position_ = read_marked_position(line, 4).value_or(SpaceTime{});
  }

 private:
  void add_particle() override {
    if (particles() == promised_particles_) {
      line().refuse("the event has more particles than it promises");
    }
    int const id = line().whole(1, 1, promised_particles_);
    if (parents_[id]) line().refuse(fmt::format("particle {} is listed twice", id));
    parents_[id] = line().whole(2, -promised_vertices_, promised_particles_);

    // Without the space that stands before it, the missing word could be any.
    bool const is_blank = line().size() == 9 && line().ends_in_space();
    if (is_blank) line().warn("a blank status counts as 0, so the particle is not transported");
    if (read_particle(3, is_blank ? 0 : line().whole(9))) final_ids_.push_back(id);
  }

  /// "V id status [incoming,...] @ x y z t", where the status and the position are optional.
  void add_vertex() override {
    EventLines& words = line();
    words.separate("[,]@");
    int const id = words.whole(1, -promised_vertices_, -1);
    if (listed_.contains(id)) words.refuse("this vertex is listed twice");
    std::size_t at = words.word(2) == "[" ? 2 : 3;
    if (words.word(at) != "[") words.refuse("this vertex has no list of incoming particles");
    Origin& vertex = listed_[id];
    for (++at; words.word(at) != "]"; ++at) {
      int const particle = words.word(at) == "," ? 0 : words.whole(at, 0, promised_particles_);
      if (particle == 0) continue;
      if (ends_.emplace(particle, id).first->second != id) {
        words.refuse(fmt::format("particle {} ends twice", particle));
      }
      if (vertex.ancestor == 0) vertex.ancestor = particle;
    }
    vertex.position = read_marked_position(words, at + 1);
  }

  bool add_other() override {
    EventLines& words = line();
    if (words.word(0) == "W") {
      // After the event, it names the weights of the next run.
      bool const are_names = has_weights() || !words.is_number(1);
      if (are_names && particles() == promised_particles_) return false;
      if (has_weights()) words.refuse("this event has its weights already");
      read_weights(1, words.size() - 1);
    } else if (words.word(0) == "A" && words.size() == 4 && words.word(2) == "cycles") {
      has_cycles_ = words.word(3) != "0";
    } else {
      skip_hepmc_line(words);
    }
    return true;
  }

  void complete() override {
    check_count(where(), "particles", particles(), promised_particles_);
    std::vector<Origin> origins{{position_}};  // then each particle's
    std::unordered_set<int> unlisted;
    for (int id = 1; id <= particles(); ++id) {
      int parent = parents_[id].value_or(0);
      if (auto const end = ends_.find(parent); end != ends_.end()) parent = end->second;
      if (parent > 0) unlisted.insert(parent);
      if (parent < 0 && !listed_.contains(parent)) {
        refuse_damaged(where(), fmt::format("this event lacks its vertex {}", parent));
      }
      origins.push_back(parent < 0 ? listed_.at(parent) : Origin{{}, parent});
      // So HepMC3 does, once it has marked an event as having loops.
      if (has_cycles_) origins.back().ancestor = 0;
    }
    // The writer counts a vertex that nothing leaves, or a gun's at the origin, but leaves it out.
    auto const vertices = static_cast<int>(listed_.size() + unlisted.size());
    if (vertices > promised_vertices_ || vertices + particles() < promised_vertices_) {
      check_count(where(), "vertices", vertices, promised_vertices_);
    }
    for (std::size_t i = 0; i < final_ids_.size(); ++i) {
      std::optional const position = locate(origins, final_ids_[i]);
      if (!position) {
        refuse_damaged(where(), "the particles and vertices of this event form a loop");
      }
      place_final_particle(i, *position);
    }
  }

  int promised_vertices_;
  int promised_particles_;
  SpaceTime position_;
  bool has_cycles_ = false;
  std::vector<std::optional<int>> parents_;  ///< by particle
  std::vector<int> final_ids_;
  std::unordered_map<int, Origin> listed_;  ///< vertices; the ancestor is the first to enter
  std::unordered_map<int, int> ends_;       ///< of the particles that enter those
};

/// IO_GenEvent. Each vertex is followed by the particles that enter it from no other, and then by
/// those that leave it.
class Version2 final : public AnyVersion {
 public:
  Version2(EventLines& line, Listing& listing)
      : AnyVersion(line, listing), promised_vertices_(line.whole(8, 0, most_in_event)) {
    // With no weights, HepMC3 3.1 leaves out their count and runs the next line, "N 0", into this.
    if (line.word(line.size() - 1) == "0" && line.word(line.size() - 2).ends_with('N')) return;
    std::size_t const count_at = 12 + static_cast<std::size_t>(max(line.whole(11), 0));
    read_weights(count_at + 1, max(line.whole(count_at), 0));
  }

 private:
  struct Vertex {
    int line = 0;
    int barcode = 0;
    int promised_in = 0;
    int promised_out = 0;
    int found_in = 0;
    int found_out = 0;
  };

  int latest() const { return static_cast<int>(vertices_.size()); }

  void add_particle() override {
    if (vertices_.empty()) line().refuse("this particle comes before any vertex");
    if (particles() == most_in_event) {
      throw InputError(where(), fmt::format("this event has over {} particles", most_in_event),
                       "part it into several");
    }
    line().whole(12);
    Vertex& vertex = vertices_.back();
    int const end = line().whole(11);
    bool const enters = end == vertex.barcode;
    ++(enters ? vertex.found_in : vertex.found_out);
    if (!enters && end != 0) first_sources_.emplace(end, latest());
    if (read_particle(2, line().whole(8))) final_origins_.push_back(enters ? 0 : latest());
  }

  void add_vertex() override {
    if (latest() == promised_vertices_) {
      line().refuse("the event has more vertices than it promises");
    }
    origins_.push_back({read_position(line(), 3)});
    vertices_.push_back({line().where().line, line().whole(1), line().whole(7, 0, most_in_event),
                         line().whole(8, 0, most_in_event)});
  }

  bool add_other() override {
    line().word(0) == "N" ? read_weight_names(line(), listing()) : skip_hepmc_line(line());
    return true;
  }

  void complete() override {
    for (int index = 1; index <= latest(); ++index) {
      Vertex const& vertex = vertices_[index - 1];
      // HepMC3 accepts more particles than are promised, because Pythia 8 has written such files.
      int const found = vertex.found_in + vertex.found_out;
      int const promised = vertex.promised_in + vertex.promised_out;
      if (found < promised && vertex.found_out < vertex.promised_out) {
        check_count({where().file, vertex.line}, "particles", found, promised);
      }
      auto const source = first_sources_.find(vertex.barcode);
      if (vertex.found_in == 0 && source != first_sources_.end()) {
        origins_[index].ancestor = source->second;
      }
    }
    check_count(where(), "vertices", latest(), promised_vertices_);
    for (std::size_t i = 0; i < final_origins_.size(); ++i) {
      // Sherpa's events have loops.
      place_final_particle(i, locate(origins_, final_origins_[i]).value_or(SpaceTime{}));
    }
  }

  int promised_vertices_;
  std::vector<Vertex> vertices_;
  std::vector<Origin> origins_{{SpaceTime{}}};  ///< the event's, then each vertex's
  std::vector<int> final_origins_;
  std::unordered_map<int, int> first_sources_;  ///< by barcode, the first origin that leads there
};

/// As Rivet knows it, or NuHepMC's "CV".
bool names_nominal_weight(std::string_view name) {
  return std::ranges::any_of(std::array{"", "0", "default", "weight", "nominal", "cv"},
                             [&](char const* known) { return same_word(name, known); });
}

}  // namespace

GeneratorEvent read_hepmc_event(EventLines& lines, Listing& listing) {
  return listing.version == 3 ? Version3(lines, listing).read() : Version2(lines, listing).read();
}

void read_weight_names(EventLines& line, Listing& listing) {
  std::vector<std::string_view> names;
  if (line.word(0) == "N") {
    std::vector const pieces = split(line.text(), "\"");
    for (std::size_t i = 1; i < pieces.size(); i += 2) names.push_back(pieces[i]);
  } else {
    names = split(line.text().substr(1), " \\|");  // \| is an escaped line break
    std::erase(names, "");
  }
  auto const nominal = std::ranges::find_if(names, names_nominal_weight);
  listing.nominal_weight = nominal == names.end() ? 0 : nominal - names.begin();
  if (nominal == names.end() && names.size() > 1) {
    line.warn("no weight has a name such as \"Default\" or \"nominal\", so the first is used");
  }
}

void skip_hepmc_line(EventLines& line) {
  std::string_view const kind = line.word(0);
  if (kind.size() == 1 && std::string_view("ATNCHF").find(kind) != kind.npos) return;
  bool const starts_as_data =
      std::string_view("EUWPVeuwpv").find(kind[0]) != kind.npos &&
      (kind.size() == 1 || !std::isalpha(static_cast<unsigned char>(kind[1])) || kind[0] == 'U');
  if (starts_as_data || line.is_number(0)) line.refuse("this line is no part of an event");
  line.warn("this is no line of HepMC's, and is skipped");
}

}  // namespace fluence::transport
