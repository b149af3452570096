#include "transport/offload/log_reader.hpp"

#include "exec/host_thread.hpp"

namespace fluence::transport::offload {

void LogReader::open(SortedLog const& log) {
  exec::adopt_device();
  log_ = log;
  end_ = 0;
  stream_.wait_for(*log.ready);
  request(0);
}

void LogReader::request(std::uint32_t chunk) {
  std::uint32_t const first = chunk * chunk_records;
  if (first >= log_.size) return;
  stream_.copy(buffer_of(chunk), log_.records + first, min(log_.size - first, +chunk_records));
  stream_.record(arrivals_[chunk % 2]);
}

void LogReader::move_to(std::uint32_t chunk) {
  if (chunk * chunk_records != end_) request(chunk);  // the one that was requested is skipped
  request(chunk + 1);
  arrivals_[chunk % 2].wait();
  chunk_ = buffer_of(chunk);
  end_ = (chunk + 1) * chunk_records;
}

}  // namespace fluence::transport::offload
