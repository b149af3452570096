#pragma once

#include <map>
#include <string>

#include "io/result_reader.hpp"

namespace fluence::transport {

/// What a run's means per primary were divided by.
double weighted_primaries(io::ResultReader const& run);

/// The datasets of a merged result that need no statistics: the totals, which add up; the lists,
/// which are joined; and the labels, which all runs share.
class MergedTotals {
 public:
  /// Takes one dataset of a run. The runs come in turn, and each ends with `finish_run`.
  void add(io::ResultReader const& run, std::string const& path);

  /// `options` are those of MergePart.
  void finish_run(io::ResultReader const& run, std::string const& options);

  /// Those of all runs so far.
  io::Datasets result() &&;

 private:
  void add_up(io::ResultReader const& run, std::string const& path);
  void join(io::ResultReader const& run, std::string const& path, io::Dataset rows,
            std::size_t most_rows = SIZE_MAX);
  void compare(io::ResultReader const& run, std::string const& path);
  void add_failures(io::ResultReader const& run, std::string const& options);
  void add_skipped(io::ResultReader const& run);

  io::Datasets datasets_;
  std::int64_t earlier_primaries_ = 0;  ///< of the runs before this one
  std::int64_t earlier_events_ = 0;
  double earlier_weight_ = 0;

  /// The count and the energy, by reason and PDG code.
  std::map<std::pair<std::string, std::int64_t>, std::pair<std::int64_t, double>> skipped_;
};

}  // namespace fluence::transport
