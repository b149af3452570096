#include "transport/source/particle_tables.hpp"

#include <fmt/format.h>

#include "core/units.hpp"

namespace fluence::transport {
namespace {

/// Moves to a line of the event that `head` began.
void next_row(EventLines& lines, Location const& head) {
  lines.next();
  if (lines.at_end()) refuse_damaged(head, "the file stops inside this event");
  lines.separate_columns();
}

/// From the columns of its code, momentum and mass.
GeneratorParticle particle_in_row(EventLines const& row, std::size_t code, std::size_t momentum,
                                  std::size_t mass) {
  return {row.whole(code), units::gev * row.vector(momentum), units::gev * row.number(mass), {}};
}

/// A short row has the status, code, two daughters, momentum and mass. A long one has two mothers
/// and the energy too, and then a line with the position.
GeneratorEvent read_hepevt_event(EventLines& lines, std::int64_t ordinal) {
  if (!starts_hepevt(lines)) lines.refuse("an event of HEPEVT should start here");
  Location const head = lines.where();
  GeneratorEvent event;
  event.number = lines.size() == 1 ? ordinal : lines.whole(1);
  int const count = lines.whole(lines.size() - 1, 0, most_in_event);
  std::vector<SpaceTime> starts(1);  // the origin, then each particle's
  for (int i = 1; i <= count; ++i) {
    next_row(lines, head);
    bool const is_long = lines.size() == 11;
    if (!is_long && lines.size() != 8) {
      lines.refuse(fmt::format("this particle has {} numbers, and not 8 or 11", lines.size()));
    }
    bool const is_final = lines.whole(0) == 1;
    GeneratorParticle particle =
        is_long ? particle_in_row(lines, 1, 6, 10) : particle_in_row(lines, 1, 4, 7);
    if (is_long) {
      int const mother = lines.whole(2);
      next_row(lines, head);
      if (lines.size() != 4) lines.refuse("this should be a particle's position and time");
      SpaceTime start{units::mm * lines.vector(0), light_time(units::mm * lines.number(3))};
      bool const has_none = start.time == 0 && norm(start.position) == 0;
      if (has_none && mother > 0 && mother < i) start = starts[mother];
      particle.position = start.position;
      particle.time = start.time;
    }
    starts.push_back({particle.position, particle.time});
    if (is_final) event.particles.push_back(particle);
  }
  return event;
}

/// Whether the line has this opening or closing tag, as in "<event" or "</init".
bool has_tag(EventLines const& line, std::string_view tag) {
  std::string_view const text = line.text();
  std::size_t const at = text.find(tag);
  if (at == text.npos) return false;
  return at + tag.size() == text.size() || text[at + tag.size()] == ' ' ||
         text[at + tag.size()] == '>';
}

/// Moves to the next line that has `text`, unless this one does.
void skip_to(EventLines& lines, std::string_view text) {
  Location const start = lines.where();
  for (; lines.text().find(text) == std::string_view::npos; lines.next()) {
    if (lines.at_end()) refuse_damaged(start, fmt::format("no {} follows this line", text));
  }
}

/// The head has the count of particles, the process and the weight. A row has the code, status, two
/// mothers, two colours, four-momentum, mass, lifetime and spin.
GeneratorEvent read_lhef_event(EventLines& lines, std::int64_t number) {
  Location const head = lines.where();
  skip_to(lines, ">");
  next_row(lines, head);
  GeneratorEvent event{.number = number, .weight = lines.number(2), .particles = {}};
  for (int left = lines.whole(0, 0, most_in_event); left > 0; --left) {
    next_row(lines, head);
    lines.word(12);
    if (lines.whole(1) == 1) event.particles.push_back(particle_in_row(lines, 0, 6, 10));
  }
  lines.next();
  if (lines.size() == 13 && lines.is_number(0)) {
    lines.refuse("the event has more particles than it promises");
  }
  for (; !has_tag(lines, "</event"); lines.next()) {
    if (lines.at_end() || has_tag(lines, "<event")) refuse_damaged(head, "this event has no end");
  }
  return event;
}

}  // namespace

bool starts_hepevt(EventLines const& line) {
  return line.size() == 1 ? line.is_number(0)
                          : line.size() == 3 && line.word(0) == "E" && line.is_number(1);
}

void read_hepevt(EventLines& lines, EventTaker const& take) {
  for (std::int64_t ordinal = 0; !lines.at_end(); lines.next()) {
    if (!take(read_hepevt_event(lines, ordinal++))) return;
  }
}

void read_lhef(EventLines& lines, EventTaker const& take) {
  bool is_closed = false;
  for (std::int64_t number = 0; !lines.at_end(); lines.next()) {
    // The header holds the generator's settings, which may be any text.
    if (has_tag(lines, "<header") && !lines.text().ends_with("/>")) skip_to(lines, "</header>");
    if (lines.text().starts_with("<!--")) {
      skip_to(lines, "-->");
    } else if (has_tag(lines, "<eventfile")) {
      throw InputError(lines.where(), "the events of this run are in other files",
                       "remove <eventfiles>, and put their events after </init>");
    } else if (has_tag(lines, "<event")) {
      if (!take(read_lhef_event(lines, number++))) return;
    }
    is_closed = has_tag(lines, "</LesHouchesEvents");
  }
  if (!is_closed) lines.warn("the file has no </LesHouchesEvents>, so later events may be lost");
}

}  // namespace fluence::transport
