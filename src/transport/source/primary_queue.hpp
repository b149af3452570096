#pragma once

#include <deque>

#include "transport/source/source_view.hpp"

namespace fluence::transport {

/// Primaries that have not started, as ranges. Neighbouring ranges merge.
class PrimaryQueue {
 public:
  std::uint64_t size() const { return size_; }
  std::deque<PrimaryRange> const& ranges() const { return ranges_; }

  void push_back(PrimaryRange range) {
    if (range.size() == 0) return;
    size_ += range.size();
    if (ranges_.empty() || ranges_.back().end != range.first) return ranges_.push_back(range);
    ranges_.back().end = range.end;
  }

  void push_front(PrimaryRange range) {
    if (range.size() == 0) return;
    size_ += range.size();
    if (ranges_.empty() || ranges_.front().first != range.end) return ranges_.push_front(range);
    ranges_.front().first = range.first;
  }

  /// Takes the first range, or the start of it. That of an empty queue is empty.
  PrimaryRange pop(std::uint64_t most = primary_limit) {
    if (ranges_.empty()) return {};
    PrimaryRange& front = ranges_.front();
    PrimaryRange const taken{front.first, front.first + min(most, front.size())};
    size_ -= taken.size();
    front.first = taken.end;
    if (front.size() == 0) ranges_.pop_front();
    return taken;
  }

 private:
  std::deque<PrimaryRange> ranges_;
  std::uint64_t size_ = 0;
};

}  // namespace fluence::transport
