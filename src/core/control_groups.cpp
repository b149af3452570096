#include "core/control_groups.hpp"

#include <fstream>
#include <string>

namespace fluence {

std::vector<std::filesystem::path> control_groups(std::string const& controller,
                                                  std::filesystem::path const& root) {
  std::vector<std::filesystem::path> folders;
  std::ifstream groups(root / "proc/self/cgroup");
  for (std::string line; std::getline(groups, line);) {
    std::string const start = ":" + controller + ":/";  // a line is NUMBER:CONTROLLER:/GROUP
    std::size_t const at = line.find(start);
    if (at == std::string::npos || at != line.find(':')) continue;
    for (std::filesystem::path group = line.substr(at + start.size());;
         group = group.parent_path()) {
      folders.push_back(root / "sys/fs/cgroup" / controller / group);
      if (group.empty()) break;
    }
  }
  return folders;
}

}  // namespace fluence
