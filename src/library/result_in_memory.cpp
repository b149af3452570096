#include "library/result_in_memory.hpp"

namespace fluence {

Result result_in_memory(Call const& call, Origin const& origin,
                        std::function<void(io::ResultFile&)> const& write) {
  std::vector<std::byte> image;
  call.guarded([&] {
    io::ResultFile file(call.world(), io::InMemory());
    write_provenance(file, call.world(), origin, 0);
    write(file);
    image = file.share_image();
  });
  return Result(std::move(image));
}

Result result_in_memory(Call const& call, Problem const& problem, io::Section const& input,
                        std::vector<std::filesystem::path> const& files,
                        std::function<void(io::ResultFile&)> const& write) {
  Origin origin;
  call.together([&] {
    if (call.world().is_root()) origin = {problem.source(), Identity::of(input.text(), files)};
  });
  return result_in_memory(call, origin, write);
}

std::filesystem::path temporary_results() {
  return std::filesystem::temp_directory_path() / "fluence.h5";
}

}  // namespace fluence
