#include "exec/cuda.hpp"
#include "exec/graph.hpp"
#include "exec/runtime.hpp"

namespace fluence::exec {
namespace {

using GraphHandle = std::unique_ptr<CUgraph_st, decltype(&cudaGraphDestroy)>;

GraphHandle capture(std::function<void()> const& work) {
  cuda::check(cudaStreamBeginCapture(cuda::stream(), cudaStreamCaptureModeRelaxed), "recording");
  cudaGraph_t graph = nullptr;
  try {
    work();
  } catch (...) {
    if (cudaStreamEndCapture(cuda::stream(), &graph) == cudaSuccess) cudaGraphDestroy(graph);
    throw;
  }
  cuda::check(cudaStreamEndCapture(cuda::stream(), &graph), "recording");
  return {graph, cudaGraphDestroy};
}

}  // namespace

struct Graph::Recording {
  GraphHandle graph{nullptr, cudaGraphDestroy};
  std::unique_ptr<CUgraphExec_st, decltype(&cudaGraphExecDestroy)> ready{nullptr,
                                                                         cudaGraphExecDestroy};
  std::vector<cudaGraphNode_t> nodes;
};

Graph::Graph() : recording_(std::make_unique<Recording>()) {
  cudaGraph_t graph = nullptr;
  cuda::check(cudaGraphCreate(&graph, 0), "creating a graph");
  recording_->graph.reset(graph);
}

Graph::~Graph() = default;

std::size_t Graph::add(std::function<void()> const& work, std::vector<std::size_t> const& after) {
  std::vector<cudaGraphNode_t> earlier;
  for (std::size_t const number : after) earlier.push_back(recording_->nodes.at(number));
  cudaGraphNode_t node = nullptr;
  cuda::check(cudaGraphAddChildGraphNode(&node, recording_->graph.get(), earlier.data(),
                                         earlier.size(), capture(work).get()),
              "adding to a graph");
  recording_->nodes.push_back(node);
  return recording_->nodes.size() - 1;
}

void Graph::finish() {
  cudaGraphExec_t ready = nullptr;
  cuda::check(cudaGraphInstantiate(&ready, recording_->graph.get(), 0), "finishing a graph");
  recording_->ready.reset(ready);
  cuda::check(cudaGraphUpload(ready, cuda::stream()), "uploading a graph");
}

void Graph::replay() const {
  cuda::check(cudaGraphLaunch(recording_->ready.get(), cuda::stream()), "replaying a graph");
  ++runtime::submissions;
}

}  // namespace fluence::exec
