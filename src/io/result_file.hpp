#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include "io/atomic_file.hpp"

namespace fluence::io {

/// The version of the layout that docs/output.md describes.
inline constexpr std::int64_t format_version = 1;

/// An HDF5 file being written, which appears only on `commit`. Groups are made as paths need them,
/// and every dataset gets a `units` attribute. Failures throw std::runtime_error.
class ResultFile {
 public:
  explicit ResultFile(std::filesystem::path const& path);
  ~ResultFile();
  ResultFile(ResultFile const&) = delete;
  ResultFile& operator=(ResultFile const&) = delete;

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

  void commit();

 private:
  AtomicFile target_;
  std::int64_t file_ = -1;
};

}  // namespace fluence::io
