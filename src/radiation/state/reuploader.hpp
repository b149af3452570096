#pragma once

#include "exec/memory.hpp"

namespace fluence::radiation {

/// An exec::Uploader for tables that change. After `rewind`, each vector takes the place of the one
/// that was uploaded at the same turn before, and has its address if it has its size.
class Reuploader {
 public:
  Reuploader& rewind() {
    turn_ = 0;
    return *this;
  }

  template <class T>
  Span<T const> operator()(std::vector<T> const& values) {
    if (turn_ == arrays_.size()) arrays_.emplace_back();
    exec::Array<std::byte>& array = arrays_[turn_++];
    std::size_t const bytes = values.size() * sizeof(T);
    if (array.size() != bytes) array = exec::Array<std::byte>(bytes);
    exec::copy_bytes(array.data(), values.data(), bytes);
    return {reinterpret_cast<T const*>(array.data()), static_cast<std::uint32_t>(values.size())};
  }

 private:
  std::vector<exec::Array<std::byte>> arrays_;
  std::size_t turn_ = 0;
};

}  // namespace fluence::radiation
