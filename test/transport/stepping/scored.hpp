#pragma once

#include <numeric>

#include "support/files.hpp"
#include "transport/stepping/shower.hpp"

namespace fluence::test {

inline void ask_for(Problem& problem, std::string const& tallies) {
  Scratch const scratch;
  std::tie(problem.scoring, problem.tallies) =
      read_tallies(io::Section::load(scratch.write("in.toml", tallies), {}), problem.detector);
}

/// A problem that has been run.
struct Scored {
  explicit Scored(Problem const& problem) : model(problem), results(simulate(problem)) {}

  Estimates means(Block const& block, std::uint32_t score = deposit_score) const {
    return results.tallies.per_primary(block, score);
  }

  double total(Block const& block, std::uint32_t score = deposit_score) const {
    std::vector<double> const totals = results.tallies.totals(block, score);
    return std::accumulate(totals.begin(), totals.end(), 0.0);
  }

  Model model;
  Results results;
  NamedView named = model.named_tallies().view();
};

}  // namespace fluence::test
