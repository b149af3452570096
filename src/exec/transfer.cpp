#include "exec/transfer.hpp"

#include "exec/runtime.hpp"

namespace fluence::exec {

PinnedArray::PinnedArray(std::size_t size) {
  if (size > 0)
    memory_.reset(static_cast<double*>(runtime::allocate_pinned(size * sizeof(double))));
}

void PinnedArray::Release::operator()(double* memory) const noexcept {
  runtime::release_pinned(memory);
}

Signal::Signal() : event_(runtime::create_event()) {}

void Signal::Destroy::operator()(runtime::Event* event) const noexcept {
  runtime::destroy_event(event);
}

Stream Stream::create() {
  Stream stream;
  stream.stream_.reset(runtime::create_stream());
  return stream;
}

void Stream::Destroy::operator()(runtime::Stream* stream) const noexcept {
  runtime::destroy_stream(stream);
}

void Stream::copy(double* to, double const* from, std::size_t count) const {
  if (count > 0) runtime::queue_copy(stream_.get(), to, from, count * sizeof(double));
}

void Stream::mark(Signal const& signal) const {
  runtime::record(signal.event_.get(), stream_.get());
}

void Stream::wait_for(Signal const& signal) const {
  runtime::wait(stream_.get(), signal.event_.get());
}

}  // namespace fluence::exec
