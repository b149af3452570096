#include "io/spooled_lists.hpp"

#include "io/ragged_lists.hpp"

namespace fluence::io {

SpooledLists::SpooledLists(std::vector<Column> columns, std::size_t columns_per_list,
                           std::filesystem::path const& results, std::string prefix)
    : columns_per_list_(columns_per_list),
      prefix_(std::move(prefix)),
      buffers_(std::move(columns)),
      spool_(results) {
  for (std::size_t first = 0; first < buffers_.columns().size(); first += columns_per_list_) {
    buffers_.append(first, std::vector<std::int64_t>{0});
  }
}

void SpooledLists::spool_full_chunks() {
  buffers_.put_full_chunks([&](Chunk const& chunk) { spool_.append(chunk); });
}

void SpooledLists::write(ResultFile& file) const {
  file.write_columns(buffers_, [&](PutChunk const& put) { spool_.read_all(put); });
}

void SpooledLists::save(CheckpointWriter& checkpoint) {
  buffers_.save(checkpoint, prefix_);
  spool_.save(checkpoint, prefix_);
}

void SpooledLists::restore(CheckpointReader const& checkpoint) {
  buffers_.restore(checkpoint, prefix_);
  spool_.restore(checkpoint, prefix_);
}

void SpooledLists::extend(ResultReader const& result, std::uint64_t events) {
  for (std::size_t first = 0; first < buffers_.columns().size(); first += columns_per_list_) {
    append_ragged_lists(result, events, buffers_, {first, columns_per_list_},
                        [&](Chunk const& chunk) { spool_.append(chunk); });
  }
}

}  // namespace fluence::io
