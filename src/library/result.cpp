#include "fluence/result.hpp"

#include "core/error.hpp"
#include "io/result_reader.hpp"
#include "library/call.hpp"
#include "library/failure.hpp"

namespace fluence {
namespace {

std::string with_slash(std::string const& name) {
  return name.starts_with('/') ? name : '/' + name;
}

void read_result(Result const& result, std::function<void(io::ResultReader const&)> const& work) {
  std::unique_lock const lock = lock_library();
  attempt([&] {
    if (!result.image().empty()) return work(io::ResultReader(result.image()));
    work(io::ResultReader(result.path(), io::ResultReader::Listing::on_demand));
  }).raise();
}

}  // namespace

std::vector<double> Dataset::numbers() const {
  return std::visit(
      []<class T>(std::vector<T> const& items) -> std::vector<double> {
        if constexpr (std::is_arithmetic_v<T>) return {items.begin(), items.end()};
        throw Error("this dataset holds text, not numbers");
      },
      values);
}

double Dataset::number() const {
  std::vector<double> const all = numbers();
  if (all.size() != 1) throw Error("this dataset does not hold exactly one number");
  return all[0];
}

std::vector<std::string> Dataset::texts() const {
  auto const* const items = std::get_if<std::vector<std::string>>(&values);
  if (items == nullptr) throw Error("this dataset holds numbers, not text");
  return *items;
}

Result::Result(std::filesystem::path file) : path_(std::move(file)) {}

Result::Result(std::vector<std::byte> image)
    : image_(std::make_shared<std::vector<std::byte>>(std::move(image))) {}

std::span<std::byte const> Result::image() const {
  return image_ ? std::span(*image_) : std::span<std::byte const>();
}

std::vector<std::string> Result::names() const {
  std::vector<std::string> names;
  read_result(*this, [&](io::ResultReader const& file) {
    names.assign(file.names().begin(), file.names().end());
  });
  return names;
}

bool Result::has(std::string const& name) const {
  bool found = false;
  read_result(*this, [&](io::ResultReader const& file) { found = file.has(with_slash(name)); });
  return found;
}

Dataset Result::operator[](std::string const& name) const {
  io::Dataset dataset;
  read_result(*this, [&](io::ResultReader const& file) {
    std::string const path = with_slash(name);
    if (!file.has(path)) {
      throw InputError({file.path()}, "there is no dataset " + path,
                       suggest(path, {file.names().begin(), file.names().end()},
                               "see the list in docs/output.md"));
    }
    dataset = file.read(path);
  });
  return {std::move(dataset.values), std::move(dataset.shape), std::move(dataset.units)};
}

void Result::save(std::filesystem::path const& file) const {
  attempt([&] {
    io::AtomicFile copy(file);
    if (image_) return copy.commit({reinterpret_cast<char const*>(image_->data()), image_->size()});
    copy_file(path_, copy.temporary(), std::filesystem::copy_options::overwrite_existing);
    copy.commit();
  }).raise();
}

}  // namespace fluence
