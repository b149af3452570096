#include "transport/stepping/failed_track.hpp"

#include <algorithm>
#include <tuple>

namespace fluence::transport {

void keep_first(std::vector<FailedTrack>& failures) {
  constexpr std::size_t most = 100;
  std::sort(failures.begin(), failures.end(), [](FailedTrack const& a, FailedTrack const& b) {
    return std::tie(a.primary, a.id) < std::tie(b.primary, b.id);
  });
  failures.resize(min(failures.size(), most));
}

}  // namespace fluence::transport
