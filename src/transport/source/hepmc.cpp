#include "transport/source/hepmc.hpp"

#include "transport/source/hepmc_event.hpp"
#include "transport/source/particle_tables.hpp"

namespace fluence::transport {
namespace {

/// A generator that writes to its standard output puts its banner and settings before the events.
constexpr int longest_banner = 100'000;

bool is_hepmc_record(EventLines const& line, std::string_view kind) {
  return line.word(0) == kind && line.is_number(1);
}

bool starts_hepmc(EventLines const& line) {
  return line.word(0).starts_with("HepMC::") || is_hepmc_record(line, "E");
}

/// Takes a line that starts with "HepMC::". Files that were joined have a listing each.
void read_marker(EventLines& line, Listing& listing) {
  std::string_view const marker = line.word(0);
  if (marker.ends_with("-END_EVENT_LISTING")) {
    listing.version = 0;
  } else if (marker.ends_with("-START_EVENT_LISTING")) {
    bool const is_3 = marker.starts_with("HepMC::Asciiv3-");
    if (!is_3 && !marker.starts_with("HepMC::IO_GenEvent-")) refuse_format(line.where());
    if (listing.version != 0) {
      line.warn("a listing starts before the last has ended, so events may be lost");
    }
    listing = {.version = is_3 ? 3 : 2};
  }
}

void read_listings(EventLines& lines, EventTaker const& take) {
  Listing listing;
  while (!lines.at_end()) {
    std::string_view const kind = lines.word(0);
    if (is_hepmc_record(lines, "E") || (kind == "E" && listing.version != 0)) {
      // With no header, the length of the line tells the version.
      if (listing.version == 0) listing.version = lines.size() < 12 ? 3 : 2;
      if (!take(read_hepmc_event(lines, listing))) return;
      continue;
    }
    if (kind.starts_with("HepMC::")) {
      read_marker(lines, listing);
    } else if (kind == "W") {
      read_weight_names(lines, listing);
    } else if (is_hepmc_record(lines, "P") || is_hepmc_record(lines, "V")) {
      lines.refuse("this line is outside any event");
    } else if (listing.version != 0) {
      skip_hepmc_line(lines);
    }
    lines.next();
  }
  if (listing.version != 0) {
    lines.warn("the file has no END_EVENT_LISTING, so later events may be lost");
  }
}

}  // namespace

std::vector<std::string> read_hepmc(std::filesystem::path const& file, EventTaker const& take) {
  EventLines lines(file);
  if (lines.at_end()) return {};
  if (starts_hepevt(lines)) {
    read_hepevt(lines, take);
    return lines.warnings();
  }
  Location const start = lines.where();
  for (; !lines.at_end() && lines.where().line < longest_banner; lines.next()) {
    bool const is_lhef = lines.text().find("<LesHouchesEvents") != std::string_view::npos;
    if (!is_lhef && !starts_hepmc(lines)) continue;
    is_lhef ? read_lhef(lines, take) : read_listings(lines, take);
    return lines.warnings();
  }
  refuse_format(start);
}

}  // namespace fluence::transport
