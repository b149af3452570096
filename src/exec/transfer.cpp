#include "exec/transfer.hpp"

#include <sys/mman.h>

#include <new>

#include "core/host_memory.hpp"
#include "core/pages.hpp"
#include "exec/runtime.hpp"

namespace fluence::exec {

// Touching huge pages on many cores and then pinning them is ten times as fast as CUDA's own
// allocation, which would take most of the set-up of a streamed run.
PinnedBuffer::PinnedBuffer(std::size_t bytes) {
  if (bytes == 0) return;
  require_host_bytes(bytes, "a buffer");
  void* const memory =
      mmap(nullptr, bytes, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
  if (memory == MAP_FAILED) throw std::bad_alloc();
  memory_ = {memory, Release{bytes}};
  touch_pages(memory, bytes);
  runtime::pin(memory, bytes);
}

void PinnedBuffer::Release::operator()(void* memory) const noexcept {
  runtime::unpin(memory);
  munmap(memory, bytes);
}

Event::Event() : event_(runtime::create_event()) {}

void Event::wait() const { runtime::await(event_.get()); }

bool Event::has_happened() const { return runtime::has_happened(event_.get()); }

void Event::Destroy::operator()(runtime::Event* event) const noexcept {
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

void Stream::copy_bytes(void* to, void const* from, std::size_t bytes) const {
  if (bytes > 0) runtime::queue_copy(stream_.get(), to, from, bytes);
}

void Stream::record(Event const& event) const {
  runtime::record(event.event_.get(), stream_.get());
}

void Stream::wait_for(Event const& event) const {
  runtime::wait(stream_.get(), event.event_.get());
}

}  // namespace fluence::exec
