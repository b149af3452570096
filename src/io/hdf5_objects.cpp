#include "io/hdf5_objects.hpp"

#include <algorithm>
#include <array>
#include <cerrno>
#include <cstring>

namespace fluence::io {
namespace {

static_assert(std::is_same_v<hid_t, std::int64_t>, "HDF5 1.10 or later is needed");

hid_t make_type(Element element) {
  bool const is_wide = element.size == 8;
  switch (element.kind) {
    case Element::Kind::real:
      return H5Tcopy(is_wide ? H5T_NATIVE_DOUBLE : H5T_NATIVE_FLOAT);
    case Element::Kind::signed_integer:
      return H5Tcopy(is_wide ? H5T_NATIVE_INT64 : H5T_NATIVE_INT32);
    case Element::Kind::unsigned_integer:
      return H5Tcopy(is_wide ? H5T_NATIVE_UINT64 : H5T_NATIVE_UINT32);
    default:
      return H5Tcreate(H5T_OPAQUE, element.size);
  }
}

/// Selects rows in a dataset's space, and makes a space of their shape.
hid_t select_rows(hid_t space, std::uint64_t first, std::uint64_t count) {
  std::array<hsize_t, H5S_MAX_RANK> const start{first};
  std::array<hsize_t, H5S_MAX_RANK> shape{};
  int const dimensions = check(H5Sget_simple_extent_dims(space, shape.data(), nullptr));
  shape[0] = count;
  check(H5Sselect_hyperslab(space, H5S_SELECT_SET, start.data(), nullptr, shape.data(), nullptr));
  return check(H5Screate_simple(dimensions, shape.data(), nullptr));
}

/// Makes the groups above a path. Those that HDF5 makes by itself are marked as ASCII.
void create_groups(hid_t file, std::string const& path, hid_t links) {
  for (std::size_t end = 0; (end = path.find('/', end + 1)) != std::string::npos;) {
    std::string const group = path.substr(0, end);
    if (check(H5Lexists(file, group.c_str(), H5P_DEFAULT)) > 0) continue;
    check(H5Gclose(check(H5Gcreate2(file, group.c_str(), links, H5P_DEFAULT, H5P_DEFAULT))));
  }
}

/// The filters are those that io/columns.hpp applies to its chunks.
void compress_in_chunks(hid_t layout, int dimensions, hsize_t chunk_width) {
  std::array<hsize_t, 2> const chunk{chunk_rows, chunk_width};
  check(H5Pset_chunk(layout, dimensions, chunk.data()));
  check(H5Pset_shuffle(layout));
  check(H5Pset_deflate(layout, 1));  // which also keeps a checksum
}

void create_with_layout(hid_t file, std::string const& path, hid_t type,
                        std::vector<std::uint64_t> const& shape, hid_t layout, void const* values,
                        char const* units, bool is_extendible = false) {
  Handle const links(H5Pcreate(H5P_LINK_CREATE));
  check(H5Pset_char_encoding(links, H5T_CSET_UTF8));
  create_groups(file, path, links);
  Handle const access(H5Pcreate(H5P_DATASET_ACCESS));
  check(H5Pset_chunk_cache(access, 0, 0, 0));  // so that a failure to write shows in H5Dwrite
  std::vector<hsize_t> const sizes(shape.begin(), shape.end());
  std::vector<hsize_t> limits = sizes;
  if (is_extendible) limits[0] = H5S_UNLIMITED;
  Handle const space(sizes.empty() ? H5Screate(H5S_SCALAR)
                                   : H5Screate_simple(sizes.size(), sizes.data(), limits.data()));
  Handle const dataset(check(H5Dcreate2(file, path.c_str(), type, space, links, layout, access)));
  if (values != nullptr) check(H5Dwrite(dataset, type, H5S_ALL, H5S_ALL, H5P_DEFAULT, values));
  if (units != nullptr) write_attribute(dataset, "units", TextType(), &units);
}

}  // namespace

std::string last_fault() { return errno != 0 ? std::strerror(errno) : "HDF5 failed"; }

ElementType::ElementType(Element element) : Handle(check(make_type(element))) {}

TextType::TextType() : Handle(H5Tcopy(H5T_C_S1)) {
  check(H5Tset_size(*this, H5T_VARIABLE));
  check(H5Tset_cset(*this, H5T_CSET_UTF8));
}

RowSelection::RowSelection(hid_t dataset, std::uint64_t first, std::uint64_t count)
    : in_file(H5Dget_space(dataset)), in_memory(select_rows(in_file, first, count)) {}

std::optional<std::string> read_text_attribute(hid_t object, char const* name) {
  Handle const attribute(H5Aopen(object, name, H5P_DEFAULT));
  Handle const type(H5Aget_type(attribute));
  Handle const space(H5Aget_space(attribute));
  if (H5Tget_class(type) != H5T_STRING || H5Sget_simple_extent_npoints(space) != 1) return {};
  if (H5Tis_variable_str(type) > 0) {
    char* characters = nullptr;
    if (H5Aread(attribute, type, static_cast<void*>(&characters)) < 0) return {};
    std::string text = characters != nullptr ? characters : "";
    H5free_memory(characters);
    return text;
  }
  std::vector<char> characters(H5Tget_size(type) + 1);
  if (H5Aread(attribute, type, characters.data()) < 0) return {};
  return characters.data();
}

void write_attribute(hid_t object, char const* name, hid_t type, void const* value) {
  Handle const space(H5Screate(H5S_SCALAR));
  Handle const attribute(check(H5Acreate2(object, name, type, space, H5P_DEFAULT, H5P_DEFAULT)));
  check(H5Awrite(attribute, type, value));
}

void create_dataset(hid_t file, std::string const& path, hid_t type,
                    std::vector<std::uint64_t> const& shape, void const* values,
                    char const* units) {
  Handle const layout(H5Pcreate(H5P_DATASET_CREATE));
  if (values == nullptr) check(H5Pset_alloc_time(layout, H5D_ALLOC_TIME_EARLY));
  create_with_layout(file, path, type, shape, layout, values, units);
}

void create_compressed(hid_t file, std::string const& path, std::uint64_t rows, std::uint64_t words,
                       void const* values) {
  Handle const layout(H5Pcreate(H5P_DATASET_CREATE));
  compress_in_chunks(layout, 2, 1);
  create_with_layout(file, path, H5T_NATIVE_UINT64, {rows, words}, layout, nullptr, "1", true);
  Handle const dataset(check(H5Dopen2(file, path.c_str(), H5P_DEFAULT)));
  std::span const table(static_cast<std::byte const*>(values),
                        rows * words * sizeof(std::uint64_t));
  put_word_chunks(table, words, [&](Chunk const& each) {
    std::array<hsize_t, 2> const start{each.number * chunk_rows, each.column};
    check(H5Dwrite_chunk(dataset, H5P_DEFAULT, 0, start.data(), each.bytes.size(),
                         each.bytes.data()));
  });
}

void create_column(hid_t file, Column const& column) {
  std::vector<std::uint64_t> shape{column.rows};
  if (column.width > 1) shape.push_back(column.width);
  Handle const layout(H5Pcreate(H5P_DATASET_CREATE));
  compress_in_chunks(layout, static_cast<int>(shape.size()), column.width);
  create_with_layout(file, column.path, ElementType(column.element), shape, layout, nullptr,
                     column.units.c_str(), true);
}

}  // namespace fluence::io
