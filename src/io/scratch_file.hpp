#pragma once

#include <cstddef>
#include <filesystem>
#include <span>

namespace fluence::io {

/// Room on a disk. The file has no name, so the system removes it however the process ends. Where
/// the file system allows, it bypasses the page cache, and so takes no memory.
class ScratchFile {
 public:
  /// Offsets, lengths and addresses are multiples of this.
  static constexpr std::size_t block = 4096;

  static constexpr std::size_t padded(std::size_t bytes) {
    return (bytes + block - 1) / block * block;
  }

  /// Reserves the room. This and the calls below throw std::runtime_error, naming the directory.
  ScratchFile(std::filesystem::path directory, std::size_t bytes);

  /// Several threads may make these calls at once.
  void read(std::size_t offset, std::span<std::byte> to) const;
  void write(std::size_t offset, std::span<std::byte const> from) const;

 private:
  struct Descriptor {
    Descriptor() = default;
    Descriptor(Descriptor const&) = delete;
    Descriptor& operator=(Descriptor const&) = delete;
    ~Descriptor();
    int number = -1;
  };

  /// Repeats `move`, which is pread or pwrite, until it has moved all the bytes.
  template <class Move, class Byte>
  void move_all(Move move, char const* action, int error_if_stuck, std::size_t offset,
                std::span<Byte> bytes) const;

  [[noreturn]] void fail(char const* action, int error) const;

  std::filesystem::path directory_;
  std::size_t bytes_;
  Descriptor file_;
};

}  // namespace fluence::io
