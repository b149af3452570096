#pragma once

#include <cstddef>
#include <functional>
#include <memory>
#include <vector>

namespace fluence::exec {

/// Work that is recorded once, and then replayed with one call. On a GPU its kernels follow each
/// other without the host, and those that do not depend on each other run together.
class Graph {
 public:
  Graph();
  ~Graph();
  Graph(Graph const&) = delete;
  Graph& operator=(Graph const&) = delete;

  /// Records what `work` puts in the stream, to follow some earlier nodes, and returns its number.
  /// The kernels keep the arguments that they have now. `work` may not wait for the device.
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
