#pragma once

#include <cstddef>
#include <cstdint>
#include <filesystem>
#include <memory>
#include <span>
#include <string>
#include <variant>
#include <vector>

namespace fluence {

/// A copy of one of the datasets that docs/output.md lists.
struct Dataset {
  std::variant<std::vector<double>, std::vector<std::int64_t>, std::vector<std::int32_t>,
               std::vector<std::string>>
      values;                      ///< with the last index running fastest
  std::vector<std::size_t> shape;  ///< empty for a scalar
  std::string units;

  /// The values of any numeric type, the only value, or the text. Each throws Error if the dataset
  /// is of another kind.
  std::vector<double> numbers() const;
  double number() const;
  std::vector<std::string> texts() const;
};

/// The results of a run: the command line's HDF5 file, in memory or on a disk. Copies share it.
class Result {
 public:
  /// A file that a run wrote. It is read whenever a dataset is asked for.
  explicit Result(std::filesystem::path file);

  /// The bytes of such a file.
  explicit Result(std::vector<std::byte> image);

  /// The paths of the datasets, such as "/tallies/energy/deposited". The first slash is optional.
  std::vector<std::string> names() const;
  bool has(std::string const& name) const;

  /// Throws BadInput if there is no such dataset.
  Dataset operator[](std::string const& name) const;

  /// Writes the file, which appears whole or not at all. One rank should call it.
  void save(std::filesystem::path const& file) const;

  /// Where it is. One of the two is empty.
  std::filesystem::path const& path() const { return path_; }
  std::span<std::byte const> image() const;

 private:
  std::filesystem::path path_;
  std::shared_ptr<std::vector<std::byte> const> image_;
};

}  // namespace fluence
