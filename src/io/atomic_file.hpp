#pragma once

#include <filesystem>
#include <string_view>

namespace fluence::io {

/// Waits until what this node has written to a file is on the disk. Throws std::runtime_error,
/// with the system's reason.
void flush_to_disk(std::filesystem::path const& path);

/// A file that appears whole or not at all. It is written under another name in the same
/// directory, and whatever was at its path stays until `commit`.
class AtomicFile {
 public:
  /// Creates the temporary file. Throws InputError if the path cannot be written.
  explicit AtomicFile(std::filesystem::path const& path);
  ~AtomicFile();
  AtomicFile(AtomicFile const&) = delete;
  AtomicFile& operator=(AtomicFile const&) = delete;

  /// Removes the temporary files that killed processes have left for this path.
  static void remove_leftovers(std::filesystem::path const& path);

  /// Removes those, and throws InputError unless bytes can reach the disk at this path.
  static void try_out(std::filesystem::path const& path);

  std::filesystem::path const& temporary() const { return temporary_; }

  /// Flushes the temporary file to disk, and gives it its name. Throws as `flush_to_disk` does.
  void commit();

  /// The same, with these bytes as its contents, and the path in any message.
  void commit(std::string_view contents);

 private:
  std::filesystem::path path_;
  std::filesystem::path temporary_;
};

}  // namespace fluence::io
