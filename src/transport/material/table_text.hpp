#pragma once

#include <array>
#include <mutex>
#include <string_view>
#include <vector>

#include "transport/material/material.hpp"

/// The files of data/, which the build embeds. Their formats are in data/README.md.
namespace fluence::embedded {

extern std::string_view const elastic;
extern std::string_view const elements;
extern std::string_view const materials;
extern std::string_view const sternheimer;
extern std::string_view const photoelectric;
extern std::string_view const rayleigh;
extern std::string_view const form_factor;
extern std::string_view const incoherent;
extern std::string_view const seltzer_berger;
extern std::string_view const shells;
extern std::string_view const compton_profiles;
extern std::string_view const relaxation;
extern std::string_view const impact_ionisation;

}  // namespace fluence::embedded

/// Reading those files.
namespace fluence::transport::detail {

/// The words of one line.
struct TableRow {
  std::vector<std::string_view> words;

  double number(std::size_t column) const;
};

/// The lines of `text` that are not comments.
std::vector<TableRow> table_rows(std::string_view text);

/// The lines between the heading "[Z]" and the next one.
std::vector<TableRow> element_rows(std::string_view text, int z);

/// Returns `Read(z)`, which is called only once for each element. It is thread-safe.
template <class T, T (*Read)(int)>
T const& read_once(int z) {
  static std::array<std::once_flag, max_atomic_number> done;
  static std::array<T, max_atomic_number> values;
  std::call_once(done.at(z - 1), [z] { values[z - 1] = Read(z); });
  return values[z - 1];
}

}  // namespace fluence::transport::detail
