#include "fluence/context.hpp"

#include "exec/device_choice.hpp"
#include "io/shared_file.hpp"
#include "library/call.hpp"
#include "library/context_state.hpp"
#include "library/failure.hpp"
#include "parallel/node.hpp"

namespace fluence {

Context::State::State(ContextOptions given)
    : options(std::move(given)), communicator(options.communicator) {
  parallel::Communicator::Scope const ranks(communicator);
  if (!world.emplace().is_root()) return;
  log = {options.on_note, options.on_warning, {}, options.logs_progress};
  if (!options.on_progress) return;
  log.progress = [this](double fraction, std::string const& text, bool is_last) {
    options.on_progress({fraction, text, is_last});
  };
}

Context::Context(ContextOptions options) {
  std::unique_lock const lock = lock_library();
  attempt([&] {
    // MPI ties its network and buffers to the GPU that is current when it starts.
    if (std::optional const rank = parallel::local_rank_before_mpi()) exec::choose_device(*rank);
    io::start_before_mpi();
    state_.reset(new State(std::move(options)), [](State* state) {
      std::unique_lock const last = lock_library();
      delete state;
    });
  }).raise();
}

int Context::rank() const { return state_->world->rank(); }

int Context::size() const { return state_->world->size(); }

}  // namespace fluence
