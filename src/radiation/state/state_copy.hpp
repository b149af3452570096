#pragma once

#include <optional>

#include "exec/memory.hpp"
#include "exec/transfer.hpp"
#include "io/scratch_file.hpp"

namespace fluence::radiation {

/// Room for a copy of a rank's arrays, which are taken back in the order in which they were put.
class StateCopy {
 public:
  enum class Place { device, host, file };

  /// Has room for `arrays` of `bytes` in all. A file is made in the directory `scratch`.
  StateCopy(Place place, std::size_t arrays, std::size_t bytes,
            std::filesystem::path const& scratch);

  /// Begins a series of `transfer`s.
  StateCopy& saving() { return rewind(true); }
  StateCopy& restoring() { return rewind(false); }

  bool is_saving() const { return is_saving_; }

  /// Saves the next array, or restores it. It may be in host or device memory.
  template <class T>
  void transfer(T* values, std::size_t count = 1) {
    transfer_bytes(reinterpret_cast<std::byte*>(values), count * sizeof(T));
  }

 private:
  StateCopy& rewind(bool is_saving);
  void transfer_bytes(std::byte* values, std::size_t bytes);

  exec::Buffer on_device_;
  exec::PinnedBuffer on_host_;  ///< the copy, or the piece of it that is on its way to the file
  std::optional<io::ScratchFile> file_;
  std::byte* memory_ = nullptr;
  std::size_t offset_ = 0;
  bool is_saving_ = true;
};

}  // namespace fluence::radiation
