#pragma once

#include <functional>
#include <memory>
#include <optional>

#include "core/log.hpp"
#include "exec/device.hpp"
#include "fluence/context.hpp"
#include "parallel/communicator.hpp"
#include "parallel/world.hpp"

namespace fluence {

struct Context::State {
  explicit State(ContextOptions given);

  ContextOptions options;
  parallel::Communicator communicator;
  std::optional<parallel::World> world;
  Log log;
  std::shared_ptr<exec::Device> device;  ///< once a solver has needed it
  std::function<void()> reclaim_signals;
};

}  // namespace fluence
