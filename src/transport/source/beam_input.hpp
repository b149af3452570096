#pragma once

#include "transport/source/sources.hpp"

namespace fluence::transport {

/// Adds the beams that entries of [[source]] describe. Throws InputError.
void read_beams(std::vector<io::Section> const& entries, Volume const& world, Sources& sources);

/// Reads a beam's `spectrum`, and adds any file that it names to `files`. Throws InputError.
std::vector<SpectrumPiece> read_spectrum(io::Section const& input,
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
