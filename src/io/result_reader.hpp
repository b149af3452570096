#pragma once

#include <filesystem>
#include <map>
#include <set>
#include <string>
#include <variant>
#include <vector>

#include "io/result_file.hpp"

namespace fluence::io {

/// A dataset of a result, in memory.
struct Dataset {
  std::variant<std::vector<double>, std::vector<std::int64_t>, std::vector<std::int32_t>,
               std::vector<std::string>>
      values;                      ///< with the last index running fastest
  std::vector<std::size_t> shape;  ///< empty for a scalar
  std::string units;

  template <class T>
  static Dataset list(std::vector<T> items, std::string units) {
    std::size_t const size = items.size();
    return {std::move(items), {size}, std::move(units)};
  }

  template <class T>
  std::vector<T>& as() {
    return std::get<std::vector<T>>(values);
  }
  template <class T>
  std::vector<T> const& as() const {
    return std::get<std::vector<T>>(values);
  }

  /// Whether the two have the same type and units, and differ at most in their numbers of rows.
  bool has_rows_like(Dataset const& other) const;

  /// Adds the first rows of such a one, until this has `most_rows`.
  void append(Dataset const& other, std::size_t most_rows = SIZE_MAX);
};

/// By their paths, which begin with a slash.
using Datasets = std::map<std::string, Dataset>;

void write_datasets(ResultFile& file, Datasets const& datasets);

/// A result of either solver, open for reading by this process alone. Anything that is missing, or
/// is not of the type or shape asked for, throws InputError.
class ResultReader {
 public:
  /// Listing the datasets finds damage early, but takes far longer than reading a small one.
  enum class Listing { at_once, on_demand };

  /// Throws InputError unless the file is a result, in a format that this release knows.
  explicit ResultReader(std::filesystem::path const& path, Listing listing = Listing::at_once);

  /// The bytes of such a file, which must outlive it. They are listed on demand.
  explicit ResultReader(std::span<std::byte const> image);

  ~ResultReader();
  ResultReader(ResultReader const&) = delete;
  ResultReader& operator=(ResultReader const&) = delete;

  std::string const& path() const { return path_; }
  std::int64_t format() const { return integer_attribute("format_version"); }

  /// These are the root group's.
  std::string text_attribute(char const* name) const;
  std::int64_t integer_attribute(char const* name) const;

  /// The paths of all its datasets.
  std::set<std::string> const& names() const;
  bool has(std::string const& name) const;

  Dataset read(std::string const& name) const;

  /// The same, for one that must hold this type.
  template <class T>
  Dataset read_as(std::string const& name) const {
    Dataset dataset = read(name);
    require(std::holds_alternative<std::vector<T>>(dataset.values), name, "is of another type");
    return dataset;
  }
  template <class T>
  std::vector<T> read_list(std::string const& name) const {
    Dataset dataset = read_as<T>(name);
    require(dataset.shape.size() == 1, name, "is not a list");
    return std::move(dataset.as<T>());
  }
  template <class T>
  T read_value(std::string const& name) const {
    Dataset const dataset = read_as<T>(name);
    require(dataset.shape.empty(), name, "is not a single value");
    return dataset.as<T>()[0];
  }

  /// What ResultFile::write_words wrote.
  template <class T>
  std::vector<T> read_words(std::string const& name) const {
    std::vector<T> values(rows_of_words(name, sizeof(T)));
    fill_words(name, values.data());
    return values;
  }

  /// The type and shape of a list of numbers, or of rows of them, which may not fit in memory.
  Column describe_column(std::string const& name) const;

  /// Fills `rows` from its row `first` on.
  void read_rows(Column const& column, std::uint64_t first, std::span<std::byte> rows) const;

  /// Throws InputError, which calls the file damaged, unless `condition` holds.
  void require(bool condition, std::string const& name, char const* fault) const;

 private:
  void read_structure(Listing listing);
  void check_format() const;
  std::vector<std::size_t> shape_of(std::string const& name) const;
  std::size_t rows_of_words(std::string const& name, std::size_t row_bytes) const;
  void fill_words(std::string const& name, void* rows) const;

  std::string path_;
  std::int64_t file_ = -1;
  mutable std::set<std::string> names_;  ///< empty until they are listed
};

}  // namespace fluence::io
