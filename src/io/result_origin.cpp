#include "io/result_origin.hpp"

#include "io/hdf5_objects.hpp"

namespace fluence::io {
namespace {

/// The strings of a dataset or an attribute, which `read` fetches; none on failure.
template <class Read>
std::vector<std::string> strings_in(Handle const& space, Read read) {
  hssize_t const count = H5Sget_simple_extent_npoints(space);
  if (count <= 0) return {};
  std::vector<char*> pointers(count);
  if (read(static_cast<void*>(pointers.data())) < 0) return {};
  std::vector<std::string> strings;
  for (char* const characters : pointers) {
    strings.emplace_back(characters != nullptr ? characters : "");
    H5free_memory(characters);
  }
  return strings;
}

std::vector<std::string> dataset_strings(hid_t file, char const* path) {
  Handle const dataset(H5Dopen2(file, path, H5P_DEFAULT));
  return strings_in(Handle(H5Dget_space(dataset)), [&](void* to) {
    return H5Dread(dataset, TextType(), H5S_ALL, H5S_ALL, H5P_DEFAULT, to);
  });
}

std::vector<std::string> attribute_strings(hid_t file, char const* name) {
  Handle const attribute(H5Aopen(file, name, H5P_DEFAULT));
  return strings_in(Handle(H5Aget_space(attribute)),
                    [&](void* to) { return H5Aread(attribute, TextType(), to); });
}

}  // namespace

std::optional<ResultOrigin> read_origin(std::filesystem::path const& results) {
  start_hdf5();
  Handle const file(H5Fopen(results.c_str(), H5F_ACC_RDONLY, FileAccess()));
  std::vector const commit = attribute_strings(file, "commit");
  std::vector const input = dataset_strings(file, "/input");
  std::vector const hashes = dataset_strings(file, "/provenance/files/sha256");
  if (commit.empty() || input.empty() || hashes.empty()) return {};
  return ResultOrigin{commit[0], input[0], {hashes.begin() + 1, hashes.end()}};
}

}  // namespace fluence::io
