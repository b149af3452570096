#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include "io/columns.hpp"
#include "io/shared_file.hpp"

namespace fluence::io {

/// The version of the layout that docs/output.md describes.
inline constexpr std::int64_t format_version = 2;

/// An HDF5 file being written, which appears only on `commit`. Groups are made as paths need them,
/// and every dataset gets a `units` attribute. Text is stored as valid UTF-8, or readers would
/// fail.
///
/// All ranks make it, and call `write_by_rank` and `commit`, together. If any fails, one of those
/// throws parallel::SharedFailure on all. The other calls act on the root, and do nothing
/// elsewhere.
class ResultFile {
 public:
  ResultFile(parallel::Ranks ranks, std::filesystem::path const& path)
      : file_(ranks, path, "the results " + path.string()) {}

  ResultFile(parallel::Ranks ranks, InMemory memory) : file_(ranks, memory, "the results") {}

  /// For this process alone.
  explicit ResultFile(std::filesystem::path const& path) : ResultFile({}, path) {}

  parallel::Ranks const& ranks() const { return file_.ranks(); }

  /// Sets an attribute of the root group.
  void describe(char const* name, std::string const& value);
  void describe(char const* name, std::int64_t value);

  void write(std::string const& path, double value, char const* units);
  void write(std::string const& path, std::uint64_t value, char const* units);
  void write(std::string const& path, std::vector<double> const& values, char const* units);
  void write(std::string const& path, std::vector<std::int64_t> const& values, char const* units);
  void write(std::string const& path, std::string const& text);
  void write(std::string const& path, std::vector<std::string> const& texts);

  /// A two-dimensional dataset, from its rows one after another.
  void write_rows(std::string const& path, std::vector<double> const& values, std::size_t columns,
                  char const* units);

  /// A dataset of any shape, whose last index runs fastest.
  void write_array(std::string const& path, std::vector<double> const& values,
                   std::vector<std::size_t> const& shape, char const* units);
  void write_array(std::string const& path, std::vector<std::int32_t> const& values,
                   std::vector<std::size_t> const& shape, char const* units);

  /// Structures as they lie in memory, compressed: each is a row of 64-bit words.
  template <class T>
  void write_words(std::string const& path, std::vector<T> const& values) {
    static_assert(std::is_trivially_copyable_v<T> && sizeof(T) % sizeof(std::uint64_t) == 0);
    write_compressed(path, values.size(), sizeof(T) / sizeof(std::uint64_t), values.data());
  }

  /// A dataset of every rank's rows, one rank after another. A row has the shape `row`.
  template <class T>
  void write_by_rank(std::string const& path, std::vector<T> const& values,
                     SharedFile::Shape const& row, char const* units) {
    write_bytes(path, Element::of<T>(), as_bytes(std::span(values)), row, units);
  }

  /// Datasets that grow by chunks. `fill` puts all those that leave `buffers`, or have left it. The
  /// rows that are then still there come last.
  void write_columns(ColumnBuffers const& buffers,
                     std::function<void(PutChunk const&)> const& fill);

  void commit() { file_.commit(); }
  std::vector<std::byte> share_image() { return file_.share_image(); }

 private:
  void write_compressed(std::string const& path, std::size_t rows, std::size_t words,
                        void const* values);
  void write_bytes(std::string const& path, Element element, std::span<std::byte const> bytes,
                   SharedFile::Shape shape, char const* units);

  SharedFile file_;
};

}  // namespace fluence::io
