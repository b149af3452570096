#pragma once

#include "io/checkpoint.hpp"
#include "io/result_reader.hpp"
#include "transport/model.hpp"
#include "transport/results.hpp"

/// What a run has added up, kept exactly in a checkpoint or in its results. A run of the same
/// problem goes on from that, with as many events or with more. `events` is the stored run's
/// number.
namespace fluence::transport {

struct StoredTotals {
  Counters counters;
  std::vector<Uint128> sums;  ///< once read, as the present run lays them out
  std::vector<FailedTrack> failures;
};

/// These act on the root. A result has them under /restart.
void store_totals(io::CheckpointWriter& checkpoint, Model const& model, Results const& results);
void store_totals(io::ResultFile& file, Model const& model, Results const& results);

/// These throw InputError.
StoredTotals read_totals(io::CheckpointReader const& checkpoint, Model const& model,
                         std::uint64_t events);
StoredTotals read_totals(io::ResultReader const& result, Model const& model, std::uint64_t events);

/// Whether nothing in a checkpoint can be used: the sums of format 1 lack the events' weights.
bool must_begin_again(io::CheckpointReader const& checkpoint, Problem const& problem);

/// In words, what the release that wrote a checkpoint may have got wrong in this problem.
std::vector<std::string> corrections_since(io::CheckpointReader const& checkpoint,
                                           Model const& model);

/// The primaries that the stored run did not have.
PrimaryRange added_primaries(Problem const& problem, std::uint64_t events);

}  // namespace fluence::transport
