#pragma once

#include "io/result_reader.hpp"

namespace fluence {

bool is_merged(io::ResultReader const& result);

/// Of a transport result's run, or of each run that was merged into it.
std::vector<std::int64_t> seeds_of(io::ResultReader const& result);

/// What a merged result says of its runs, as if all their ranks had been those of one job.
class MergedProvenance {
 public:
  void add(io::ResultReader const& result);

  std::size_t runs() const { return lists_.at("/provenance/parts/seed").shape[0]; }

  /// Writes the attributes, /input, /provenance, /ranks and /timings. What cannot be listed for
  /// each run is taken from the first.
  void write(io::ResultFile& file, io::ResultReader const& first) const;

 private:
  void join(io::ResultReader const& result, std::string const& path, io::Dataset const& rows);
  void add_parts(io::ResultReader const& result);
  void add_ranks(io::ResultReader const& result);

  io::Datasets lists_;
  std::map<std::string, std::vector<double>> timings_;  ///< by path, and then by rank
  std::vector<std::string> overrides_;                  ///< that all the runs had
  std::uint64_t ranks_ = 0;
  std::uint64_t restarts_ = 0;
};

}  // namespace fluence
