#include "exec/gpu.hpp"
#include "exec/graph.hpp"
#include "exec/runtime.hpp"

namespace fluence::exec {
namespace {

using NativeGraph = FLUENCE_GPU_API(Graph_t);
using NativeNode = FLUENCE_GPU_API(GraphNode_t);
using Executable = FLUENCE_GPU_API(GraphExec_t);

struct DestroyGraph {
  void operator()(NativeGraph graph) const { gpu::ignore(FLUENCE_GPU_API(GraphDestroy)(graph)); }
  void operator()(Executable graph) const { gpu::ignore(FLUENCE_GPU_API(GraphExecDestroy)(graph)); }
};
using GraphHandle = std::unique_ptr<std::remove_pointer_t<NativeGraph>, DestroyGraph>;

GraphHandle capture(std::function<void()> const& work) {
  gpu::check(
      FLUENCE_GPU_API(StreamBeginCapture)(gpu::stream(), FLUENCE_GPU_API(StreamCaptureModeRelaxed)),
      "recording");
  NativeGraph graph = nullptr;
  try {
    work();
  } catch (...) {
    if (FLUENCE_GPU_API(StreamEndCapture)(gpu::stream(), &graph) == FLUENCE_GPU_API(Success))
      DestroyGraph{}(graph);
    throw;
  }
  gpu::check(FLUENCE_GPU_API(StreamEndCapture)(gpu::stream(), &graph), "recording");
  return GraphHandle(graph);
}

}  // namespace

struct Graph::Recording {
  GraphHandle graph;
  std::unique_ptr<std::remove_pointer_t<Executable>, DestroyGraph> ready;
  std::vector<NativeNode> nodes;
};

Graph::Graph() : recording_(std::make_unique<Recording>()) {
  NativeGraph graph = nullptr;
  gpu::check(FLUENCE_GPU_API(GraphCreate)(&graph, 0), "creating a graph");
  recording_->graph.reset(graph);
}

Graph::~Graph() = default;

std::size_t Graph::add(std::function<void()> const& work, std::vector<std::size_t> const& after) {
  std::vector<NativeNode> earlier;
  for (std::size_t const number : after) earlier.push_back(recording_->nodes.at(number));
  NativeNode node = nullptr;
  gpu::check(FLUENCE_GPU_API(GraphAddChildGraphNode)(&node, recording_->graph.get(), earlier.data(),
                                                     earlier.size(), capture(work).get()),
             "adding to a graph");
  recording_->nodes.push_back(node);
  return recording_->nodes.size() - 1;
}

void Graph::finish() {
  Executable ready = nullptr;
  gpu::check(FLUENCE_GPU_API(GraphInstantiateWithFlags)(&ready, recording_->graph.get(), 0),
             "finishing a graph");
  recording_->ready.reset(ready);
#if !defined(__HIP__) || HIP_VERSION_MAJOR >= 6  // else the first replay does this
  gpu::check(FLUENCE_GPU_API(GraphUpload)(ready, gpu::stream()), "uploading a graph");
#endif
}

void Graph::replay() const {
  gpu::check(FLUENCE_GPU_API(GraphLaunch)(recording_->ready.get(), gpu::stream()),
             "replaying a graph");
  ++runtime::submissions;
}

}  // namespace fluence::exec
