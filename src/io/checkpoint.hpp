#pragma once

#include <string>
#include <vector>

#include "io/shared_file.hpp"

/// A checkpoint is an HDF5 file of named lists, of any type that can be copied as bytes. Before it
/// stands a seal, with its format, its length and a CRC-32 of all the rest.
namespace fluence::io {

/// Rises when what a checkpoint holds changes its meaning. Earlier ones are read too.
inline constexpr std::uint64_t checkpoint_format = 2;

/// All ranks make it, and call `write_pieces` and `commit`, together. If any fails, one of those
/// throws parallel::SharedFailure on all, and the earlier checkpoint stays as it was.
class CheckpointWriter {
 public:
  /// Also removes what killed runs have left of their unfinished checkpoints.
  CheckpointWriter(parallel::Ranks ranks, std::filesystem::path const& path);

  /// These write the root's values, and do nothing on other ranks.
  template <class T>
  void write(std::string const& name, std::vector<T> const& values) {
    write_whole(name, Element::of<T>(), values.size(), values.data());
  }
  template <class T>
  void write_value(std::string const& name, T const& value) {
    write_whole(name, Element::of<T>(), 1, &value);
  }
  void write_text(std::string const& name, std::string const& text) {
    write(name, std::vector<char>(text.begin(), text.end()));
  }

  /// A list of `size` values, each of which exactly one rank puts.
  template <class T>
  void write_pieces(std::string const& name, std::uint64_t size, Pieces<T> const& pieces) {
    write_bytes(name, Element::of<T>(), size, [&](Put<std::byte> const& put) {
      pieces([&](std::uint64_t first, std::span<T const> values) { put(first, as_bytes(values)); });
    });
  }

  /// A list of every rank's values, one rank after another.
  template <class T>
  void write_by_rank(std::string const& name, std::vector<T> const& values) {
    parallel::ScanResult const own = file_.ranks().exclusive_scan(values.size());
    write_pieces<T>(name, own.total, [&](Put<T> const& put) { put(own.first, values); });
  }

  void commit();

 private:
  /// Bytes of the file whose checksum is known from writing them.
  struct Summed {
    std::uint64_t offset = 0;
    std::uint64_t bytes = 0;
    std::uint64_t crc = 0;
  };

  void write_whole(std::string const& name, Element element, std::uint64_t size,
                   void const* values);
  void write_bytes(std::string const& name, Element element, std::uint64_t size,
                   Pieces<std::byte> const& pieces);
  void seal();

  SharedFile file_;
  std::vector<Summed> summed_;
};

/// All ranks make it together, however many wrote the file. They check every byte before HDF5 sees
/// any, and all throw InputError, with the reason, unless it is whole. Then each reads on its own.
/// A list that is missing, or of another type or size, is an InputError too.
class CheckpointReader {
 public:
  CheckpointReader(parallel::Ranks ranks, std::filesystem::path const& path);
  ~CheckpointReader();
  CheckpointReader(CheckpointReader const&) = delete;
  CheckpointReader& operator=(CheckpointReader const&) = delete;

  std::string const& path() const { return path_; }
  std::uint64_t format() const { return format_; }

  bool has(std::string const& name) const;
  std::uint64_t size(std::string const& name) const;

  /// Fills `values` from position `first` of a list.
  template <class T>
  void read_piece(std::string const& name, std::uint64_t first, std::span<T> values) const {
    read_bytes(name, Element::of<T>(), first, as_writable_bytes(values));
  }

  template <class T>
  std::vector<T> read(std::string const& name) const {
    std::vector<T> values(size(name));
    read_piece<T>(name, 0, values);
    return values;
  }
  template <class T>
  T read_value(std::string const& name) const {
    T value{};
    read_piece<T>(name, 0, {&value, 1});
    return value;
  }
  std::string read_text(std::string const& name) const {
    std::vector<char> const text = read<char>(name);
    return {text.begin(), text.end()};
  }

  /// Throws InputError about a list, unless `condition` holds.
  void require(bool condition, std::string const& name, char const* fault) const;

 private:
  void read_bytes(std::string const& name, Element element, std::uint64_t first,
                  std::span<std::byte> bytes) const;

  std::string path_;
  std::uint64_t format_;
  std::int64_t file_ = -1;
};

}  // namespace fluence::io
