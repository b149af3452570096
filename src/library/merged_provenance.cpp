#include "library/merged_provenance.hpp"

#include <algorithm>

#include "library/identity.hpp"

namespace fluence {

bool is_merged(io::ResultReader const& result) { return result.has("/provenance/parts/seed"); }

std::vector<std::int64_t> seeds_of(io::ResultReader const& result) {
  if (is_merged(result)) return result.read_list<std::int64_t>("/provenance/parts/seed");
  std::optional const seed = Identity::read(result).integer("run.seed");
  result.require(seed.has_value(), "/input", "has no run.seed");
  return {*seed};
}

void MergedProvenance::add(io::ResultReader const& result) {
  auto const overrides = result.read_list<std::string>("/provenance/overrides");
  if (lists_.empty()) overrides_ = overrides;
  std::erase_if(overrides_, [&](std::string const& override) {
    return std::ranges::find(overrides, override) == overrides.end();
  });
  restarts_ += result.read_value<std::int64_t>("/provenance/restarts");
  add_parts(result);
  add_ranks(result);
}

void MergedProvenance::join(io::ResultReader const& result, std::string const& path,
                            io::Dataset const& rows) {
  auto const [list, is_new] = lists_.try_emplace(path, rows);
  result.require(rows.has_rows_like(list->second), path, "is not a list of the usual type");
  if (!is_new) list->second.append(rows);
}

void MergedProvenance::add_parts(io::ResultReader const& result) {
  auto const text = [](std::string value) {
    return io::Dataset::list<std::string>({std::move(value)}, "none");
  };
  auto const count = [](std::int64_t value) {
    return io::Dataset::list<std::int64_t>({value}, "1");
  };
  io::Datasets const own{
      {"file", text(result.path())},
      {"commit", text(result.text_attribute("commit"))},
      {"seed", io::Dataset::list(seeds_of(result), "1")},
      {"events", count(result.read_value<std::int64_t>("/counters/events"))},
      {"primaries", count(result.read_value<std::int64_t>("/counters/primaries"))},
      {"ranks", count(result.integer_attribute("ranks"))}};
  for (auto const& [name, row] : own) {
    std::string const path = "/provenance/parts/" + name;
    join(result, path, is_merged(result) ? result.read(path) : row);
  }
}

/// Runs may have gone through different phases, and took no time in the others.
void MergedProvenance::add_ranks(io::ResultReader const& result) {
  std::size_t const ranks = result.integer_attribute("ranks");
  for (std::string const& path : result.names()) {
    bool const is_time = path.starts_with("/timings/");
    if (!is_time && !path.starts_with("/ranks/") && path != "/provenance/hosts" &&
        path != "/provenance/devices") {
      continue;
    }
    io::Dataset const rows = is_time ? result.read_as<double>(path) : result.read(path);
    result.require(rows.shape == std::vector{ranks}, path, "does not have a value for each rank");
    if (is_time) {
      std::vector<double>& seconds = timings_[path];
      seconds.resize(ranks_);
      seconds.insert(seconds.end(), rows.as<double>().begin(), rows.as<double>().end());
    } else {
      join(result, path, rows);
    }
  }
  for (char const* path : {"/ranks/primaries", "/provenance/hosts", "/provenance/devices"}) {
    result.require(result.has(path), path, "is missing");
  }
  ranks_ += ranks;
}

void MergedProvenance::write(io::ResultFile& file, io::ResultReader const& first) const {
  file.describe("format_version", first.format());
  for (char const* name : {"solver", "version", "commit", "compiler", "backend", "device"}) {
    file.describe(name, first.text_attribute(name));
  }
  file.describe("threads", first.integer_attribute("threads"));
  file.describe("ranks", ranks_);

  std::string const note =
      "# This result is merged. /provenance/parts/ has each run's run.seed and run.events.\n";
  file.write("/input", (is_merged(first) ? "" : note) + first.read_value<std::string>("/input"));
  for (char const* path : {"/provenance/files/name", "/provenance/files/sha256"}) {
    file.write(path, first.read_list<std::string>(path));
  }
  file.write("/provenance/overrides", overrides_);
  file.write("/provenance/restarts", restarts_, "1");
  io::write_datasets(file, lists_);
  for (auto [path, seconds] : timings_) {
    seconds.resize(ranks_);
    file.write(path, seconds, "s");
  }
}

}  // namespace fluence
