#pragma once

#include <filesystem>
#include <span>
#include <string>

namespace fluence::io {

/// A file's SHA-256, as sha256sum prints it. That of a pipe, which can be read only once, is empty.
/// Throws InputError.
std::string sha256_of(std::filesystem::path const& file);

std::string sha256_of_bytes(std::span<std::byte const> bytes);

}  // namespace fluence::io
