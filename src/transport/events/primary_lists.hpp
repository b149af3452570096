#pragma once

#include "io/result_file.hpp"
#include "transport/source/source_view.hpp"
#include "transport/tally/named_tallies.hpp"

namespace fluence::transport {

/// Writes /source/primaries/. Each primary depends only on the seed and its index, so they are
/// sampled again here, a few chunks at a time. `source` is in host memory.
void write_primary_lists(io::ResultFile& file, SourceView const& source, std::uint64_t seed,
                         PrimaryRange primaries, EventRange events);

}  // namespace fluence::transport
