#include "io/result_reader.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <cerrno>
#include <fstream>
#include <numeric>

#include "core/error.hpp"
#include "core/host_memory.hpp"
#include "io/hdf5_objects.hpp"

namespace fluence::io {
namespace {

constexpr char const* name_a_result = "name a file that `fluence run` or `fluence merge` wrote";

template <class T>
bool read_all(hid_t dataset, std::vector<T>& values) {
  ElementType const type(Element::of<T>());
  return H5Dread(dataset, type, H5S_ALL, H5S_ALL, H5P_DEFAULT, values.data()) >= 0;
}

bool read_all(hid_t dataset, std::vector<std::string>& texts) {
  std::vector<char*> pointers(texts.size());
  if (H5Dread(dataset, TextType(), H5S_ALL, H5S_ALL, H5P_DEFAULT, pointers.data()) < 0) {
    return false;
  }
  for (std::size_t i = 0; i < texts.size(); ++i) {
    if (pointers[i] != nullptr) texts[i] = pointers[i];
    H5free_memory(pointers[i]);
  }
  return true;
}

/// Has HDF5 read an image where it lies. By default it makes several copies.
void lend_image(hid_t access, std::span<std::byte const> image) {
  using Operation = H5FD_file_image_op_t;
  void* const bytes = const_cast<std::byte*>(image.data());
  H5FD_file_image_callbacks_t callbacks{};
  callbacks.image_malloc = [](std::size_t, Operation, void* lent) { return lent; };
  callbacks.image_memcpy = [](void* to, void const*, std::size_t, Operation, void*) { return to; };
  callbacks.image_free = [](void*, Operation, void*) { return herr_t{0}; };
  callbacks.udata_copy = [](void* lent) { return lent; };
  callbacks.udata_free = [](void*) { return herr_t{0}; };
  callbacks.udata = bytes;
  check(H5Pset_fapl_core(access, image.size(), false));
  check(H5Pset_file_image_callbacks(access, &callbacks));
  check(H5Pset_file_image(access, bytes, image.size()));
}

struct DatasetWriter {
  ResultFile& file;
  std::string const& path;
  Dataset const& dataset;

  template <class T>
  void operator()(std::vector<T> const& values) const {
    file.write_array(path, values, dataset.shape, dataset.units.c_str());
  }
  void operator()(std::vector<std::int64_t> const& values) const {
    if (!dataset.shape.empty()) return file.write(path, values, dataset.units.c_str());
    file.write(path, static_cast<std::uint64_t>(values[0]), dataset.units.c_str());
  }
  void operator()(std::vector<std::string> const& texts) const {
    dataset.shape.empty() ? file.write(path, texts[0]) : file.write(path, texts);
  }
};

}  // namespace

bool Dataset::has_rows_like(Dataset const& other) const {
  return values.index() == other.values.index() && units == other.units && !shape.empty() &&
         !other.shape.empty() &&
         std::equal(shape.begin() + 1, shape.end(), other.shape.begin() + 1, other.shape.end());
}

void Dataset::append(Dataset const& other, std::size_t most_rows) {
  std::size_t const rows = std::min(other.shape[0], most_rows - std::min(most_rows, shape[0]));
  if (rows == 0) return;
  std::visit(
      [&]<class T>(std::vector<T>& own) {
        std::vector<T> const& more = other.as<T>();
        own.insert(own.end(), more.data(), more.data() + more.size() / other.shape[0] * rows);
      },
      values);
  shape[0] += rows;
}

void write_datasets(ResultFile& file, Datasets const& datasets) {
  for (auto const& [path, dataset] : datasets) {
    std::visit(DatasetWriter{file, path, dataset}, dataset.values);
  }
}

ResultReader::ResultReader(std::filesystem::path const& path, Listing listing)
    : path_(path.string()) {
  start_hdf5();
  errno = EISDIR;
  if (std::filesystem::is_directory(path) || !std::ifstream(path)) {
    throw InputError({path_}, "cannot read this: " + last_fault(), name_a_result);
  }
  file_ = H5Fopen(path.c_str(), H5F_ACC_RDONLY, FileAccess());
  read_structure(listing);
}

ResultReader::ResultReader(std::span<std::byte const> image) : path_("the result") {
  start_hdf5();
  FileAccess const access;
  lend_image(access, image);
  file_ = H5Fopen(name_in_memory, H5F_ACC_RDONLY, access);
  read_structure(Listing::on_demand);
}

void ResultReader::read_structure(Listing listing) {
  if (file_ < 0) {
    throw InputError({path_}, "this is not an HDF5 file, or it is damaged or truncated",
                     name_a_result);
  }
  try {
    check_format();
    if (listing == Listing::at_once) names();
  } catch (...) {
    H5Fclose(file_);
    throw;
  }
}

ResultReader::~ResultReader() { H5Fclose(file_); }

void ResultReader::check_format() const {
  if (H5Aexists(file_, "format_version") <= 0 || H5Aexists(file_, "solver") <= 0) {
    throw InputError({path_}, "this is not a result of Fluence", name_a_result);
  }
  if (format() <= format_version) return;
  throw InputError({path_},
                   fmt::format("the result is in format {} and this release reads up to format {}",
                               format(), format_version),
                   "use the release that wrote it");
}

bool ResultReader::has(std::string const& name) const {
  if (!names_.empty()) return names_.contains(name);
  Handle const object(H5Oopen(file_, name.c_str(), H5P_DEFAULT));
  return object >= 0 && H5Iget_type(object) == H5I_DATASET;
}

std::set<std::string> const& ResultReader::names() const {
  if (!names_.empty()) return names_;
  auto const collect = [](hid_t root, char const* name, H5L_info_t const* /*link*/,
                          void* names) -> herr_t {
    Handle const object(H5Oopen(root, name, H5P_DEFAULT));
    if (object < 0) return -1;
    if (H5Iget_type(object) == H5I_DATASET) {
      static_cast<std::set<std::string>*>(names)->insert(std::string("/") + name);
    }
    return 0;
  };
  require(H5Lvisit(file_, H5_INDEX_NAME, H5_ITER_INC, collect, &names_) >= 0, "list of datasets",
          "cannot be read");
  return names_;
}

void ResultReader::require(bool condition, std::string const& name, char const* fault) const {
  if (condition) return;
  throw InputError({path_}, fmt::format("the result is damaged: its {} {}", name, fault),
                   "put back a good copy, or repeat its run");
}

std::string ResultReader::text_attribute(char const* name) const {
  std::optional const text = read_text_attribute(file_, name);
  require(text.has_value(), fmt::format("attribute {}", name), "is missing, or is not text");
  return *text;
}

std::int64_t ResultReader::integer_attribute(char const* name) const {
  Handle const attribute(H5Aopen(file_, name, H5P_DEFAULT));
  std::int64_t value = 0;
  require(H5Sget_simple_extent_npoints(Handle(H5Aget_space(attribute))) == 1 &&
              H5Aread(attribute, H5T_NATIVE_INT64, &value) >= 0,
          fmt::format("attribute {}", name), "is missing, or is not a number");
  return value;
}

std::vector<std::size_t> ResultReader::shape_of(std::string const& name) const {
  require(has(name), name, "is missing");
  Handle const space(H5Dget_space(Handle(H5Dopen2(file_, name.c_str(), H5P_DEFAULT))));
  std::vector<hsize_t> shape(std::max(H5Sget_simple_extent_ndims(space), 0));
  require(H5Sget_simple_extent_dims(space, shape.data(), nullptr) >= 0, name, "cannot be read");

  // Damage may give a dataset any size, but deflate packs at most this many bytes into one.
  constexpr double best_compression = 1032;
  double const count = std::accumulate(shape.begin(), shape.end(), 1.0, std::multiplies());
  hsize_t file_bytes = 0;
  H5Fget_filesize(file_, &file_bytes);
  require(count <= best_compression * file_bytes, name, "is larger than the file");
  require_host_bytes(count * sizeof(double), "reading a result");
  return {shape.begin(), shape.end()};
}

std::size_t ResultReader::rows_of_words(std::string const& name, std::size_t row_bytes) const {
  std::vector<std::size_t> const shape = shape_of(name);
  require(shape.size() == 2 && shape[1] * sizeof(std::uint64_t) == row_bytes, name,
          "has another shape");
  return shape[0];
}

void ResultReader::fill_words(std::string const& name, void* rows) const {
  Handle const stored(H5Dopen2(file_, name.c_str(), H5P_DEFAULT));
  require(H5Dread(stored, H5T_NATIVE_UINT64, H5S_ALL, H5S_ALL, H5P_DEFAULT, rows) >= 0, name,
          "cannot be read");
}

Column ResultReader::describe_column(std::string const& name) const {
  require(has(name), name, "is missing");
  Handle const stored(H5Dopen2(file_, name.c_str(), H5P_DEFAULT));
  Handle const space(H5Dget_space(stored));
  Handle const type(H5Dget_type(stored));
  H5T_class_t const kind = H5Tget_class(type);
  std::size_t const size = H5Tget_size(type);
  int const dimensions = H5Sget_simple_extent_ndims(space);
  std::array<hsize_t, 2> shape{0, 1};
  constexpr hsize_t widest = 16;
  require((kind == H5T_FLOAT || kind == H5T_INTEGER) && (size == 4 || size == 8) &&
              (dimensions == 1 || dimensions == 2) &&
              H5Sget_simple_extent_dims(space, shape.data(), nullptr) >= 0 && shape[1] > 0 &&
              shape[1] <= widest,
          name, "has another type or shape");
  return {name,
          {kind == H5T_FLOAT ? Element::Kind::real : Element::Kind::signed_integer, size},
          read_text_attribute(stored, "units").value_or(""),
          shape[1],
          shape[0]};
}

void ResultReader::read_rows(Column const& column, std::uint64_t first,
                             std::span<std::byte> rows) const {
  Handle const stored(H5Dopen2(file_, column.path.c_str(), H5P_DEFAULT));
  RowSelection const selection(stored, first, rows.size() / column.row_bytes());
  require(H5Dread(stored, ElementType(column.element), selection.in_memory, selection.in_file,
                  H5P_DEFAULT, rows.data()) >= 0,
          column.path, "cannot be read");
}

Dataset ResultReader::read(std::string const& name) const {
  std::vector<std::size_t> const shape = shape_of(name);
  Handle const stored(H5Dopen2(file_, name.c_str(), H5P_DEFAULT));
  Handle const type(H5Dget_type(stored));
  Dataset dataset{{}, shape, read_text_attribute(stored, "units").value_or("")};
  H5T_class_t const kind = H5Tget_class(type);
  if (kind == H5T_STRING) {
    dataset.values = std::vector<std::string>();
  } else if (kind == H5T_INTEGER && H5Tget_size(type) <= sizeof(std::int32_t)) {
    dataset.values = std::vector<std::int32_t>();
  } else if (kind == H5T_INTEGER) {
    dataset.values = std::vector<std::int64_t>();
  }
  auto const fill = [&](auto& values) {
    values.resize(std::accumulate(shape.begin(), shape.end(), std::size_t{1}, std::multiplies()));
    return values.empty() || read_all(stored, values);
  };
  require(std::visit(fill, dataset.values), name, "cannot be read");
  return dataset;
}

}  // namespace fluence::io
