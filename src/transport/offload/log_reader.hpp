#pragma once

#include <array>

#include "transport/offload/log_store.hpp"

namespace fluence::transport::offload {

/// Reads a log from the device, on the thread of its event. It copies a chunk at a time, in a
/// stream of its own, and the next chunk travels while this one is read.
class LogReader {
 public:
  void open(SortedLog const& log);

  std::uint32_t size() const { return log_.size; }

  /// `index` may not be less than the last. The record lasts until the next call.
  Record const& operator[](std::uint32_t index) {
    if (index >= end_) move_to(index / chunk_records);
    return chunk_[index % chunk_records];
  }

 private:
  static constexpr std::uint32_t chunk_records = 1 << 13;

  Record* buffer_of(std::uint32_t chunk) const {
    return buffers_.data<Record>() + std::size_t{chunk % 2} * chunk_records;
  }
  void request(std::uint32_t chunk);
  void move_to(std::uint32_t chunk);

  exec::PinnedBuffer buffers_{sizeof(Record) * 2 * chunk_records};
  exec::Stream stream_ = exec::Stream::create();
  std::array<exec::Event, 2> arrivals_;
  SortedLog log_;
  Record const* chunk_ = nullptr;
  std::uint32_t end_ = 0;  ///< of the current chunk
};

}  // namespace fluence::transport::offload
