#include "io/sha256.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>
#include <openssl/evp.h>

#include <array>
#include <fstream>
#include <memory>
#include <vector>

#include "core/error.hpp"

namespace fluence::io {
namespace {

using Digest = std::array<unsigned char, 32>;

void require_hashed(int status) {
  if (status != 1) throw std::runtime_error("OpenSSL cannot compute SHA-256");
}

}  // namespace

std::string sha256_of_bytes(std::span<std::byte const> bytes) {
  Digest digest{};
  require_hashed(
      EVP_Digest(bytes.data(), bytes.size(), digest.data(), nullptr, EVP_sha256(), nullptr));
  return fmt::format("{:02x}", fmt::join(digest, ""));
}

std::string sha256_of(std::filesystem::path const& file) {
  if (!std::filesystem::is_regular_file(file)) return {};
  std::unique_ptr<EVP_MD_CTX, void (*)(EVP_MD_CTX*)> const hash(EVP_MD_CTX_new(), EVP_MD_CTX_free);
  require_hashed(EVP_DigestInit_ex(hash.get(), EVP_sha256(), nullptr));

  std::ifstream stream(file, std::ios::binary);
  std::vector<char> buffer(1 << 18);
  while (stream) {
    stream.read(buffer.data(), buffer.size());
    require_hashed(EVP_DigestUpdate(hash.get(), buffer.data(), stream.gcount()));
  }
  if (!stream.eof()) throw InputError({file.string()}, "cannot read this file", "check its disk");

  Digest digest{};
  require_hashed(EVP_DigestFinal_ex(hash.get(), digest.data(), nullptr));
  return fmt::format("{:02x}", fmt::join(digest, ""));
}

}  // namespace fluence::io
