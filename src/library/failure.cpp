#include "library/failure.hpp"

#include <fmt/format.h>

#include <cstring>
#include <system_error>

#include "core/error.hpp"
#include "fluence/error.hpp"
#include "parallel/world.hpp"

namespace fluence {

std::string lost_output(int fault) {
  return fmt::format("cannot write to standard output: {}", std::strerror(fault));
}

void Failure::raise() const {
  if (status == exit_bad_input) throw BadInput(message, is_shared);
  if (status != exit_done) throw Error(message, is_shared);
}

Failure attempt(std::function<void()> const& work) {
  try {
    work();
    return {};
  } catch (InputError const& fault) {
    return {exit_bad_input, fault.what()};
  } catch (BadInput const& fault) {
    return {exit_bad_input, fault.what(), fault.is_on_all_ranks()};
  } catch (Error const& fault) {
    return {exit_failure, fault.what(), fault.is_on_all_ranks()};
  } catch (parallel::SharedFailure const& fault) {
    return {exit_failure, fault.what(), true};
  } catch (std::bad_alloc const&) {
    return {exit_failure,
            "the host is out of memory; ask for more, or put fewer ranks on a node (`fluence "
            "check` gives what each needs)"};
  } catch (std::system_error const& fault) {
    bool const is_from_print = std::string_view(fault.what()).starts_with("cannot write to file");
    return {exit_failure, is_from_print ? lost_output(fault.code().value()) : fault.what()};
  } catch (std::exception const& fault) {
    return {exit_failure, fault.what()};
  }
}

}  // namespace fluence
