#pragma once

#include <optional>
#include <stdexcept>
#include <string>
#include <vector>

#include "io/columns.hpp"
#include "io/element.hpp"
#include "io/hdf5_handle.hpp"

/// The calls to HDF5 that results and checkpoints share. Failures throw std::runtime_error.
namespace fluence::io {

/// The system's reason for the last failure, if it had one.
std::string last_fault();

template <class Status>
Status check(Status status) {
  if (status < 0) throw std::runtime_error(last_fault());
  return status;
}

struct ElementType : Handle {
  explicit ElementType(Element element);
};

/// The type of a UTF-8 string of any length, which is passed as a pointer to its characters.
struct TextType : Handle {
  TextType();
};

/// Some of the rows of a dataset, as they lie in the file and in memory.
struct RowSelection {
  RowSelection(hid_t dataset, std::uint64_t first, std::uint64_t count);

  Handle in_file;
  Handle in_memory;
};

/// An attribute that is one string, of fixed or variable length; else none.
std::optional<std::string> read_text_attribute(hid_t object, char const* name);

void write_attribute(hid_t object, char const* name, hid_t type, void const* value);

/// Makes a dataset, its groups and its room in the file, and writes `values` and `units` if they
/// are not null. With an empty `shape` it is a scalar.
void create_dataset(hid_t file, std::string const& path, hid_t type,
                    std::vector<std::uint64_t> const& shape, void const* values, char const* units);

/// The same for rows of 64-bit words, which it compresses.
void create_compressed(hid_t file, std::string const& path, std::uint64_t rows, std::uint64_t words,
                       void const* values);

/// Makes a dataset that has no chunks yet, with the filters that ColumnBuffers applies.
void create_column(hid_t file, Column const& column);

}  // namespace fluence::io
