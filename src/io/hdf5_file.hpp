#pragma once

#include <cstdint>
#include <filesystem>
#include <string>
#include <vector>

namespace fluence::io {

/// A dataset of numbers.
struct Hdf5Array {
  std::vector<std::size_t> shape;
  std::vector<double> values;  ///< with the last index running fastest
  std::string units;           ///< its attribute of that name, if it has one
};

/// Whether a file has HDF5's signature, or a name that says it should.
bool is_hdf5(std::filesystem::path const& path);

/// A user's HDF5 file, open for reading. Faults throw InputError.
class Hdf5File {
 public:
  explicit Hdf5File(std::filesystem::path const& path);
  ~Hdf5File();
  Hdf5File(Hdf5File const&) = delete;
  Hdf5File& operator=(Hdf5File const&) = delete;

  /// Of all that is in the root group.
  std::vector<std::string> names() const;

  /// Here and below, a name may be a path through groups.
  bool has(std::string const& name) const;

  Hdf5Array read(std::string const& name) const;

 private:
  std::string path_;
  std::int64_t file_ = -1;
};

}  // namespace fluence::io
