#include "transport/merge/event_lists.hpp"

#include <algorithm>
#include <exception>

#include "core/error.hpp"
#include "io/ragged_lists.hpp"

namespace fluence::transport {
namespace {

/// Offsets come first.
std::vector<io::Column> columns_in(io::ResultReader const& result, std::string const& group) {
  std::vector<io::Column> columns{{group + "offsets", io::Element::of<std::int64_t>(), "1"}};
  for (std::string const& path : result.names()) {
    if (path.starts_with(group) && path != columns[0].path) {
      columns.push_back(result.describe_column(path));
    }
  }
  result.require(columns.size() > 1, group, "has only offsets");
  return columns;
}

}  // namespace

bool is_event_list(std::string const& path) {
  if (path.starts_with("/source/primaries/")) return true;
  constexpr int depth = 5;  // of /tallies/KIND/NAME/events/LIST; NAME may be "events" too
  return path.starts_with("/tallies/") && std::ranges::count(path, '/') == depth &&
         path.substr(0, path.rfind('/')).ends_with("/events");
}

void merge_event_lists(std::vector<MergePart> const& parts, io::ResultFile& file) {
  io::ResultReader const first(parts[0].file);
  std::set<std::string> groups;
  for (std::string const& path : first.names()) {
    if (is_event_list(path)) groups.insert(path.substr(0, path.rfind('/') + 1));
  }
  for (std::string const& group : groups) {
    io::ColumnBuffers buffers(columns_in(first, group));
    buffers.append(0, std::vector<std::int64_t>{0});
    std::exception_ptr damage;  // which the file would report as its own failure
    file.write_columns(buffers, [&](io::PutChunk const& put) {
      try {
        for (MergePart const& part : parts) {
          io::ResultReader const run(part.file);
          io::append_ragged_lists(run, run.read_value<std::int64_t>("/counters/events"), buffers,
                                  {0, buffers.columns().size()}, put);
        }
      } catch (InputError const&) {
        damage = std::current_exception();
      }
    });
    if (damage) std::rethrow_exception(damage);
  }
}

}  // namespace fluence::transport
