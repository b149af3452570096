#include "io/result_file.hpp"

#include <array>
#include <deque>
#include <functional>
#include <numeric>
#include <stdexcept>

#include "core/text.hpp"
#include "io/hdf5_objects.hpp"

namespace fluence::io {
namespace {

/// A shape that `size` values must fill.
SharedFile::Shape filled_shape(std::string const& path, std::vector<std::size_t> const& shape,
                               std::size_t size) {
  if (std::accumulate(shape.begin(), shape.end(), std::size_t{1}, std::multiplies()) != size) {
    throw std::logic_error("the values of " + path + " do not fit its shape");
  }
  return {shape.begin(), shape.end()};
}

constexpr char const* text_units = "none";

}  // namespace

void ResultFile::describe(char const* name, std::string const& value) {
  std::string const valid = as_utf8(value);
  char const* const characters = valid.c_str();
  file_.on_root([&](hid_t file) { write_attribute(file, name, TextType(), &characters); });
}

void ResultFile::describe(char const* name, std::int64_t value) {
  file_.on_root([&](hid_t file) { write_attribute(file, name, H5T_NATIVE_INT64, &value); });
}

void ResultFile::write(std::string const& path, double value, char const* units) {
  file_.write(path, Element::of<double>(), {}, &value, units);
}

void ResultFile::write(std::string const& path, std::uint64_t value, char const* units) {
  auto const count =
      static_cast<std::int64_t>(value);  // signed, so that differences of counts work
  file_.write(path, Element::of<std::int64_t>(), {}, &count, units);
}

void ResultFile::write(std::string const& path, std::vector<double> const& values,
                       char const* units) {
  write_array(path, values, {values.size()}, units);
}

void ResultFile::write(std::string const& path, std::vector<std::int64_t> const& values,
                       char const* units) {
  file_.write(path, Element::of<std::int64_t>(), {values.size()}, values.data(), units);
}

void ResultFile::write(std::string const& path, std::string const& text) {
  std::string const valid = as_utf8(text);
  char const* const characters = valid.c_str();
  file_.on_root(
      [&](hid_t file) { create_dataset(file, path, TextType(), {}, &characters, text_units); });
}

void ResultFile::write(std::string const& path, std::vector<std::string> const& texts) {
  std::vector<std::string> valid(texts.size());
  std::vector<char const*> pointers(texts.size());
  for (std::size_t i = 0; i < texts.size(); ++i) {
    valid[i] = as_utf8(texts[i]);
    pointers[i] = valid[i].c_str();
  }
  file_.on_root([&](hid_t file) {
    create_dataset(file, path, TextType(), {pointers.size()}, pointers.data(), text_units);
  });
}

void ResultFile::write_rows(std::string const& path, std::vector<double> const& values,
                            std::size_t columns, char const* units) {
  if (columns == 0) throw std::logic_error("the rows of " + path + " are empty");
  write_array(path, values, {values.size() / columns, columns}, units);
}

void ResultFile::write_array(std::string const& path, std::vector<double> const& values,
                             std::vector<std::size_t> const& shape, char const* units) {
  file_.write(path, Element::of<double>(), filled_shape(path, shape, values.size()), values.data(),
              units);
}

void ResultFile::write_array(std::string const& path, std::vector<std::int32_t> const& values,
                             std::vector<std::size_t> const& shape, char const* units) {
  file_.write(path, Element::of<std::int32_t>(), filled_shape(path, shape, values.size()),
              values.data(), units);
}

void ResultFile::write_compressed(std::string const& path, std::size_t rows, std::size_t words,
                                  void const* values) {
  file_.on_root([&](hid_t file) { create_compressed(file, path, rows, words, values); });
}

void ResultFile::write_columns(ColumnBuffers const& buffers,
                               std::function<void(PutChunk const&)> const& fill) {
  file_.on_root([&](hid_t file) {
    std::deque<Handle> datasets;
    for (Column const& column : buffers.columns()) {
      create_column(file, column);
      datasets.emplace_back(check(H5Dopen2(file, column.path.c_str(), H5P_DEFAULT)));
    }
    auto const grow = [&](std::size_t index) {
      Column const& column = buffers.columns().at(index);
      check(
          H5Dset_extent(datasets[index], std::array<hsize_t, 2>{column.rows, column.width}.data()));
    };
    PutChunk const put = [&](Chunk const& chunk) {
      grow(chunk.column);
      std::array<hsize_t, 2> const start{chunk.number * chunk_rows, 0};
      check(H5Dwrite_chunk(datasets[chunk.column], H5P_DEFAULT, 0, start.data(), chunk.bytes.size(),
                           chunk.bytes.data()));
    };
    fill(put);
    buffers.put_last_chunks(put);
    for (std::size_t i = 0; i < datasets.size(); ++i) grow(i);
  });
}

void ResultFile::write_bytes(std::string const& path, Element element,
                             std::span<std::byte const> bytes, SharedFile::Shape shape,
                             char const* units) {
  std::uint64_t const row_bytes =
      std::accumulate(shape.begin(), shape.end(), std::uint64_t{element.size}, std::multiplies());
  parallel::ScanResult const own = ranks().exclusive_scan(bytes.size() / row_bytes);
  shape.insert(shape.begin(), own.total);
  file_.write_pieces(path, element, shape, units,
                     [&](Put<std::byte> const& put) { put(own.first, bytes); });
}

}  // namespace fluence::io
