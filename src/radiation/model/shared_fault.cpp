#include "radiation/model/shared_fault.hpp"

#include "core/error.hpp"
#include "parallel/ranks.hpp"

namespace fluence::radiation {
namespace {

/// One whose message has been put together already.
class RelayedInputError : public InputError {
 public:
  explicit RelayedInputError(std::string const& message) : InputError({}, "", "") {
    std::runtime_error::operator=(std::runtime_error(message));
  }
};

}  // namespace

void check_together(parallel::World const& world, std::function<void()> const& work) {
  if (world.size() == 1) return work();
  constexpr char bad_input = 'i';
  std::string fault;  // its kind, then its message
  try {
    work();
  } catch (InputError const& error) {
    fault = bad_input + std::string(error.what());
  } catch (std::exception const& error) {
    fault = ' ' + named_on_rank(error.what(), world);
  }
  if (world.all(fault.empty())) return;
  fault = parallel::Ranks(world).first_text(fault);
  if (fault[0] == bad_input) throw RelayedInputError(fault.substr(1));
  throw parallel::SharedFailure(fault.substr(1));
}

std::string named_on_rank(std::string const& name, parallel::World const& world) {
  return world.size() > 1 ? name + " (on rank " + std::to_string(world.rank()) + ")" : name;
}

}  // namespace fluence::radiation
