#pragma once

#include <filesystem>

/// The paths that users give for files to be written.
namespace fluence::io {

/// Where a path leads, even through a link to a file that does not exist yet. So a link keeps
/// pointing at the result, and all spellings of a path come to one.
std::filesystem::path destination_of(std::filesystem::path const& path);

/// Throws InputError if something is there that must not be replaced: a folder, a device or a
/// protected file.
void require_replaceable(std::filesystem::path const& path);

/// Throws InputError, with the remedy for the system's error `fault`.
[[noreturn]] void refuse_output(std::filesystem::path const& path, int fault);

}  // namespace fluence::io
