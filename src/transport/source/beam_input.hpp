#pragma once

#include "transport/source/sources.hpp"

namespace fluence::transport {

/// Adds the beams that entries of [[source]] describe. Throws InputError.
void read_beams(std::vector<io::Section> const& entries, Detector const& detector,
                Sources& sources);

/// Reads the keys that say where a beam's particles start. Throws InputError.
void read_beam_position(io::Section const& input, Detector const& detector, Beam& beam,
                        Sources& sources);

/// The key `cone`, which is 90 degrees by default.
DirectionCone read_cone(io::Section const& input, bool cosine_law);

/// One size for both axes, or one for each.
Widths read_widths(io::Section const& input, std::string_view key, io::Dimension dimension);

/// A source's `time`, which is 0 by default.
double read_start_time(io::Section const& input);

/// Refuses an input that has more than one of these keys.
void refuse_several(io::Section const& input, std::vector<std::string> const& keys);

/// The energies that a kind of primary may have.
struct EnergyRange {
  double least = lowest_energy;
  double most = highest_energy;
  char const* remedy = "use 1 keV to 100 TeV";

  static EnergyRange of(Beam const& beam) {
    if (!beam.is_optical) return {};
    return {1e-3 * units::ev, lowest_energy, "use 0.001 eV to 1 keV for optical photons"};
  }

  bool holds(double energy) const { return is_within(energy, least, most); }
};

/// Reads a beam's `spectrum`, and adds any file that it names to `files`. Throws InputError.
std::vector<SpectrumPiece> read_spectrum(io::Section const& input, EnergyRange range,
                                         std::vector<std::filesystem::path>& files);

/// Sets each entry's `share_before` from their weights. Returns false if those are all zero.
template <class Entry>
bool share_out(std::vector<Entry>& entries, std::vector<double> const& weights) {
  double total = 0;
  for (std::size_t i = 0; i < entries.size(); ++i) {
    entries[i].share_before = total;
    total += weights[i];
  }
  for (Entry& entry : entries) entry.share_before /= total;
  return total > 0;
}

/// The mean of `value(entry)` over entries that have been shared out.
template <class Entry, class Value>
double mean_of(std::vector<Entry> const& entries, Value value) {
  double mean = 0;
  for (std::size_t i = 0; i < entries.size(); ++i) {
    double const share_through = i + 1 < entries.size() ? entries[i + 1].share_before : 1;
    mean += (share_through - entries[i].share_before) * value(entries[i]);
  }
  return mean;
}

/// Any sum of weights up to this is finite.
inline constexpr double most_weight = 1e100;

}  // namespace fluence::transport
