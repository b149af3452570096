#pragma once

#include "transport/merge/merge.hpp"

/// Each event's deposits and primaries. They may be far larger than memory, so they go from file to
/// file.
namespace fluence::transport {

/// Whether a dataset is one of them.
bool is_event_list(std::string const& path);

/// Joins those of the results, in order. Throws InputError.
void merge_event_lists(std::vector<MergePart> const& parts, io::ResultFile& file);

}  // namespace fluence::transport
