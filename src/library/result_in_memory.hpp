#pragma once

#include <functional>

#include "fluence/result.hpp"
#include "io/input.hpp"
#include "library/call.hpp"
#include "library/provenance.hpp"

namespace fluence {

/// On all ranks together, which all get it: a result with its provenance, and what `write` adds.
/// Only the root needs the `origin`.
Result result_in_memory(Call const& call, Origin const& origin,
                        std::function<void(io::ResultFile&)> const& write);

/// The same for a problem's `input`, with its defaults filled in, and the `files` that it names.
Result result_in_memory(Call const& call, Problem const& problem, io::Section const& input,
                        std::vector<std::filesystem::path> const& files,
                        std::function<void(io::ResultFile&)> const& write);

/// What stands for the results' path, beside which a run keeps its lists of events until it ends.
std::filesystem::path temporary_results();

}  // namespace fluence
