#pragma once

#include <cstddef>
#include <functional>
#include <memory>
#include <vector>

namespace fluence::exec {

/// Work that is recorded once, and then replayed with one call. On a GPU it is a CUDA or HIP graph:
/// its kernels follow each other without the host, and independent ones run concurrently.
class Graph {
 public:
  Graph();
  ~Graph();
  Graph(Graph const&) = delete;
  Graph& operator=(Graph const&) = delete;

  /// Captures what `work` puts in the stream as a node that depends on the nodes `after`, and
  /// returns its number. The kernels keep the arguments that they have now. `work` must not wait
  /// for the device.
  std::size_t add(std::function<void()> const& work, std::vector<std::size_t> const& after);

  /// Ends the recording.
  void finish();

  /// Puts all the work in the stream.
  void replay() const;

 private:
  struct Recording;
  std::unique_ptr<Recording> recording_;
};

}  // namespace fluence::exec
