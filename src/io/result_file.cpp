#include "io/result_file.hpp"

#include <cerrno>
#include <cstring>
#include <functional>
#include <numeric>
#include <stdexcept>
#include <utility>

#include "io/hdf5_handle.hpp"

namespace fluence::io {
namespace {

static_assert(std::is_same_v<hid_t, std::int64_t>, "HDF5 1.10 or later is needed");

template <class Status>
Status check(Status status) {
  if (status >= 0) return status;
  throw std::runtime_error(std::string("cannot write the results: ") +
                           (errno != 0 ? std::strerror(errno) : "HDF5 failed"));
}

/// The type of a UTF-8 string of any length, which is passed as a pointer to its characters.
struct TextType : Handle {
  TextType() : Handle(H5Tcopy(H5T_C_S1)) {
    check(H5Tset_size(*this, H5T_VARIABLE));
    check(H5Tset_cset(*this, H5T_CSET_UTF8));
  }
};

void write_attribute(hid_t object, char const* name, hid_t type, void const* value) {
  Handle const space(H5Screate(H5S_SCALAR));
  Handle const attribute(check(H5Acreate2(object, name, type, space, H5P_DEFAULT, H5P_DEFAULT)));
  check(H5Awrite(attribute, type, value));
}

/// With an empty `shape`, the dataset is a scalar.
void write_dataset(hid_t file, std::string const& path, hid_t type,
                   std::vector<hsize_t> const& shape, void const* values, char const* units) {
  Handle const links(H5Pcreate(H5P_LINK_CREATE));
  check(H5Pset_create_intermediate_group(links, 1));
  Handle const space(shape.empty()
                         ? H5Screate(H5S_SCALAR)
                         : H5Screate_simple(static_cast<int>(shape.size()), shape.data(), nullptr));
  Handle const dataset(
      check(H5Dcreate2(file, path.c_str(), type, space, links, H5P_DEFAULT, H5P_DEFAULT)));
  check(H5Dwrite(dataset, type, H5S_ALL, H5S_ALL, H5P_DEFAULT, values));
  write_attribute(dataset, "units", TextType(), &units);
}

/// A shape that `size` values must fill.
std::vector<hsize_t> filled_shape(std::string const& path, std::vector<std::size_t> const& shape,
                                  std::size_t size) {
  if (std::accumulate(shape.begin(), shape.end(), std::size_t{1}, std::multiplies()) != size) {
    throw std::logic_error("the values of " + path + " do not fit its shape");
  }
  return {shape.begin(), shape.end()};
}

constexpr char const* text_units = "none";

}  // namespace

ResultFile::ResultFile(std::filesystem::path const& path) : target_(path) {
  start_hdf5();
  errno = 0;
  file_ = check(H5Fcreate(target_.temporary().c_str(), H5F_ACC_TRUNC, H5P_DEFAULT, H5P_DEFAULT));
}

ResultFile::~ResultFile() {
  if (file_ >= 0) H5Fclose(file_);
}

void ResultFile::describe(char const* name, std::string const& value) {
  char const* const characters = value.c_str();
  write_attribute(file_, name, TextType(), &characters);
}

void ResultFile::describe(char const* name, std::int64_t value) {
  write_attribute(file_, name, H5T_NATIVE_INT64, &value);
}

void ResultFile::write(std::string const& path, double value, char const* units) {
  write_dataset(file_, path, H5T_NATIVE_DOUBLE, {}, &value, units);
}

void ResultFile::write(std::string const& path, std::uint64_t value, char const* units) {
  auto const count =
      static_cast<std::int64_t>(value);  // signed, so that differences of counts work
  write_dataset(file_, path, H5T_NATIVE_INT64, {}, &count, units);
}

void ResultFile::write(std::string const& path, std::vector<double> const& values,
                       char const* units) {
  write_dataset(file_, path, H5T_NATIVE_DOUBLE, {values.size()}, values.data(), units);
}

void ResultFile::write(std::string const& path, std::vector<std::int64_t> const& values,
                       char const* units) {
  write_dataset(file_, path, H5T_NATIVE_INT64, {values.size()}, values.data(), units);
}

void ResultFile::write(std::string const& path, std::string const& text) {
  char const* const characters = text.c_str();
  write_dataset(file_, path, TextType(), {}, &characters, text_units);
}

void ResultFile::write(std::string const& path, std::vector<std::string> const& texts) {
  std::vector<char const*> pointers;
  pointers.reserve(texts.size());
  for (std::string const& text : texts) pointers.push_back(text.c_str());
  write_dataset(file_, path, TextType(), {pointers.size()}, pointers.data(), text_units);
}

void ResultFile::write_rows(std::string const& path, std::vector<double> const& values,
                            std::size_t columns, char const* units) {
  if (columns == 0 || values.size() % columns != 0) {
    throw std::logic_error("the values of " + path + " do not make whole rows");
  }
  write_dataset(file_, path, H5T_NATIVE_DOUBLE, {values.size() / columns, columns}, values.data(),
                units);
}

void ResultFile::write_array(std::string const& path, std::vector<double> const& values,
                             std::vector<std::size_t> const& shape, char const* units) {
  write_dataset(file_, path, H5T_NATIVE_DOUBLE, filled_shape(path, shape, values.size()),
                values.data(), units);
}

void ResultFile::write_array(std::string const& path, std::vector<std::int32_t> const& values,
                             std::vector<std::size_t> const& shape, char const* units) {
  write_dataset(file_, path, H5T_NATIVE_INT32, filled_shape(path, shape, values.size()),
                values.data(), units);
}

void ResultFile::commit() {
  check(H5Fclose(std::exchange(file_, -1)));
  target_.commit();
}

}  // namespace fluence::io
