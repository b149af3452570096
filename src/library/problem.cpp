#include "fluence/problem.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include "io/sha256.hpp"
#include "library/failure.hpp"
#include "library/input.hpp"

namespace fluence {

Value::Value(double number) : toml_(fmt::format("{}", number)) {}

Value::Value(std::string const& text) : toml_("\"") {
  for (char const letter : text) {
    auto const code = static_cast<unsigned char>(letter);
    if (letter == '"' || letter == '\\') toml_ += '\\';
    toml_ += code < ' ' || code == 0x7f ? fmt::format("\\u{:04x}", code) : std::string(1, letter);
  }
  toml_ += '"';
}

Value::Value(std::vector<Value> const& items) {
  std::vector<std::string_view> parts;
  parts.reserve(items.size());
  for (Value const& item : items) parts.emplace_back(item.toml_);
  toml_ = fmt::format("[{}]", fmt::join(parts, ", "));
}

Value Value::table(std::vector<std::pair<std::string, Value>> const& entries) {
  std::vector<std::string> parts;
  parts.reserve(entries.size());
  for (auto const& [key, value] : entries) parts.push_back(Value(key).toml_ + " = " + value.toml_);
  Value table(false);
  table.toml_ = fmt::format("{{{}}}", fmt::join(parts, ", "));
  return table;
}

Problem Problem::transport() { return parse("solver = \"transport\"\n"); }

Problem Problem::radiation() { return parse("solver = \"radiation\"\n"); }

Problem Problem::read(std::filesystem::path const& file) {
  Source source{file, {}, {}, {}};
  attempt([&] {
    source.text = io::Section::read(file);
    source.sha256 = io::sha256_of(file);
  }).raise();
  return Problem(std::move(source));
}

Problem Problem::parse(std::string toml, std::filesystem::path name) {
  return Problem({std::move(name), std::move(toml), {}, {}});
}

Problem& Problem::set(std::string_view key, Value const& value) {
  return apply(fmt::format("{}={}", key, value.toml()));
}

Problem& Problem::add(std::string_view key, Value const& table) {
  return set(fmt::format("{}.+", key), table);
}

Problem& Problem::apply(std::string assignment) {
  source_.overrides.push_back(std::move(assignment));
  return *this;
}

std::string Problem::toml() const {
  std::string text;
  attempt([&] { text = load_input(*this).text(); }).raise();
  return text;
}

io::Section load_input(Problem const& problem) {
  Problem::Source const& source = problem.source();
  return io::Section::parse(source.text, source.name, source.overrides);
}

io::Section load_input(Problem const& problem, std::string_view solver) {
  io::Section input = load_input(problem);
  if (!input.is("solver", solver)) {
    input.refuse("solver", "is not the one that this call needs",
                 fmt::format("give a problem with solver = \"{}\"", solver));
  }
  return input;
}

}  // namespace fluence
