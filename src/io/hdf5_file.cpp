#include "io/hdf5_file.hpp"

#include <fmt/format.h>

#include "core/error.hpp"
#include "core/host_memory.hpp"
#include "core/text.hpp"
#include "io/hdf5_objects.hpp"

namespace fluence::io {

bool is_hdf5(std::filesystem::path const& path) {
  start_hdf5();
  return path.extension() == ".h5" || path.extension() == ".hdf5" ||
         (std::filesystem::is_regular_file(path) && H5Fis_hdf5(path.c_str()) > 0);
}

Hdf5File::Hdf5File(std::filesystem::path const& path) : path_(path.string()) {
  start_hdf5();
  file_ = H5Fopen(path.c_str(), H5F_ACC_RDONLY, FileAccess());
  if (file_ < 0) {
    throw InputError({path_}, "cannot open this as an HDF5 file",
                     "check that it is whole and readable");
  }
}

Hdf5File::~Hdf5File() { H5Fclose(file_); }

std::vector<std::string> Hdf5File::names() const {
  std::vector<std::string> names;
  auto const collect = [](hid_t /*group*/, char const* name, H5L_info_t const* /*link*/,
                          void* list) -> herr_t {
    static_cast<std::vector<std::string>*>(list)->emplace_back(name);
    return 0;
  };
  if (H5Literate(file_, H5_INDEX_NAME, H5_ITER_INC, nullptr, collect, &names) < 0) {
    throw InputError({path_}, "cannot list what this file holds", "check that it is whole");
  }
  return names;
}

bool Hdf5File::has(std::string const& name) const {
  return Handle(H5Oopen(file_, name.c_str(), H5P_DEFAULT)) >= 0;
}

Hdf5Array Hdf5File::read(std::string const& name) const {
  auto const require = [&](bool condition, char const* cause, char const* remedy) {
    if (!condition) throw InputError({path_}, fmt::format("'{}' {}", name, cause), remedy);
  };
  Handle const dataset(H5Dopen2(file_, name.c_str(), H5P_DEFAULT));
  Handle const space(H5Dget_space(dataset));
  H5T_class_t const kind = H5Tget_class(Handle(H5Dget_type(dataset)));
  int const rank = H5Sget_simple_extent_ndims(space);
  require((kind == H5T_FLOAT || kind == H5T_INTEGER) && rank > 0, "is not an array of numbers",
          "write it as a dataset of floats");

  std::vector<hsize_t> shape(rank);
  H5Sget_simple_extent_dims(space, shape.data(), nullptr);
  double count = 1;
  for (hsize_t const size : shape) count *= size;
  require(2 * count * sizeof(double) < available_host_bytes(), "is too large for the memory left",
          "use fewer values, or fewer ranks on a node");
  Hdf5Array array{{shape.begin(), shape.end()}, std::vector<double>(count), ""};
  require(
      H5Dread(dataset, H5T_NATIVE_DOUBLE, H5S_ALL, H5S_ALL, H5P_DEFAULT, array.values.data()) >= 0,
      "cannot be read", "check that the file is whole, and compressed by gzip if at all");

  if (H5Aexists(dataset, "units") > 0) {
    std::optional const units = read_text_attribute(dataset, "units");
    require(units.has_value(), "has an attribute 'units' that is not a string", "make it one");
    array.units = trim(units.value_or(""));
  }
  return array;
}

}  // namespace fluence::io
