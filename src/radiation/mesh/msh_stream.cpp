#include "radiation/mesh/msh_stream.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <bit>
#include <charconv>
#include <climits>

#include "core/error.hpp"
#include "core/text.hpp"
#include "parallel/ranks.hpp"

namespace fluence::radiation::msh {
namespace {

/// The start of what may be any bytes, fit to show in a message.
std::string excerpt(std::string_view text) {
  std::string shown(text.substr(0, 24));
  std::replace_if(
      shown.begin(), shown.end(), [](char c) { return c < ' ' || c > '~'; }, '?');
  return shown;
}

/// Version 1 closes $NOD with $ENDNOD, and later versions close $Nodes with $EndNodes.
bool is_closing(std::string_view text) {
  return text.starts_with("$End") || text.starts_with("$END");
}

/// One whose whole message came from another rank.
struct ForwardedError : InputError {
  explicit ForwardedError(std::string const& message) : InputError({}, "", "") {
    std::runtime_error::operator=(std::runtime_error(message));
  }
};

}  // namespace

Stream::Stream(std::filesystem::path const& file, parallel::World const& world)
    : world_(world), file_(file.string()) {
  check_together([&] { source_.emplace(file, world.size() > 1); });
  source_->make_index(world);
  bytes_ = source_->bytes();
}

void Stream::check_together(std::function<void()> const& work) const {
  if (world_.size() == 1) return work();
  std::string message;
  try {
    work();
  } catch (InputError const& error) {
    message = error.what();
  }
  double const unread = message.empty() ? -1.0 : 1.0 * (bytes_.size() - last_);
  std::array most{unread};
  world_.largest(most);
  if (most[0] < 0) return;
  throw ForwardedError(parallel::Ranks(world_).first_text(unread == most[0] ? message : ""));
}

std::optional<std::string_view> Stream::open_section() {
  while (next_ < bytes_.size()) {
    std::string_view const line = rest_of_line();
    if (!line.starts_with('$') || is_closing(line)) continue;
    return section_ = line.substr(1, line.find_first_of(" \t") - 1);
  }
  return {};
}

void Stream::close_section() {
  // As for Gmsh, the file may end here, unless that may have cut the last number.
  bool const is_last = std::all_of(bytes_.begin() + next_, bytes_.end(), is_space);
  if (is_last && section_ != "MeshFormat" && (binary_ || next_ < bytes_.size())) return;
  std::string_view const found = word();
  if (is_closing(found) && found.substr(4) == section_) return;
  if (next_ == bytes_.size()) refuse_truncated();
  refuse(fmt::format("expected $End{}, but found '{}'", section_, excerpt(found)),
         "check the section's counts, or write the file again");
}

void Stream::skip_section() {
  std::size_t const opening = last_;
  std::array const ends{"$End" + section_, "$END" + section_};
  while (next_ < bytes_.size()) {
    std::string_view const line = rest_of_line();
    for (std::string const& end : ends) {
      if (line.starts_with(end) || line.ends_with(end)) return;
    }
  }
  refuse_at(opening, fmt::format("the file ends inside ${}", excerpt(section_)),
            fmt::format("close it with $End{}, or copy the file again", excerpt(section_)));
}

void Stream::begin_binary(std::size_t size_bytes) {
  is_converted_ = next_ >= 2 && bytes_[next_ - 2] == '\r';
  binary_ = true;
  size_bytes_ = size_bytes;
  auto const one = decode<std::uint32_t>();
  swapped_ = one == 0x01000000;
  if (one != 1 && !swapped_) refuse("the mark of the byte order is not 1", write_again);
}

template <class Number>
Number Stream::parse(std::string_view expected) {
  std::string_view const text = word();
  if constexpr (std::is_floating_point_v<Number>) {
    if (std::optional const number = parse_number(text)) return *number;
  } else {
    char const* const end = text.data() + text.size();
    Number value{};
    auto const [stop, error] = std::from_chars(text.data() + (text[0] == '+' ? 1 : 0), end, value);
    if (error == std::errc{} && stop == end && !text.starts_with("+-")) return value;
  }
  if (next_ == bytes_.size()) refuse_truncated();
  refuse(fmt::format("expected {} in ${}, but found '{}'", expected, section_, excerpt(text)),
         "check this line and the section's counts, or write the file again");
}

template <class Number>
Number Stream::decode() {
  std::array<char, sizeof(Number)> bytes{};
  if (bytes_.size() - next_ < bytes.size()) refuse_truncated();
  std::copy_n(bytes_.data() + next_, bytes.size(), bytes.begin());
  if (swapped_) std::reverse(bytes.begin(), bytes.end());
  last_ = next_;
  next_ += bytes.size();
  return std::bit_cast<Number>(bytes);
}

std::int64_t Stream::integer() { return binary_ ? decode<std::int32_t>() : text_integer(); }

std::int64_t Stream::text_integer() { return parse<std::int64_t>("an integer"); }

std::uint64_t Stream::size() {
  if (!binary_) return parse<std::uint64_t>("a count or a tag");
  return size_bytes_ == 4 ? decode<std::uint32_t>() : decode<std::uint64_t>();
}

double Stream::real() { return binary_ ? decode<double>() : parse<double>("a finite number"); }

void Stream::skip(std::uint64_t numbers, std::size_t binary_bytes_each) {
  if (binary_) {
    if (numbers > (bytes_.size() - next_) / binary_bytes_each) refuse_truncated();
    next_ += numbers * binary_bytes_each;
    return;
  }
  auto const [position, words] = source_->shortcut(next_, numbers, File::word);
  next_ = position;
  for (std::uint64_t i = 0; i < words; ++i) word();
}

std::size_t Stream::find_word() {
  word();
  return next_ = last_;
}

void Stream::seek_line(std::size_t first, std::uint64_t lines) {
  auto const [position, rest] = source_->shortcut(first, lines, File::line);
  next_ = position;
  for (std::uint64_t i = 0; i < rest; ++i) {
    word();
    rest_of_line();
  }
}

std::uint64_t Stream::count_repeats(std::size_t first, std::size_t header_bytes, std::size_t stride,
                                    std::uint64_t most) const {
  most = std::min<std::uint64_t>(most, (bytes_.size() - first) / stride);
  auto const reaches = [&](std::uint64_t count) {
    return count <= most && bytes_.substr(first + (count - 1) * stride, header_bytes) ==
                                bytes_.substr(first, header_bytes);
  };
  std::uint64_t count = 1;
  std::uint64_t step = 1;
  for (; reaches(count + step); step *= 2) count += step;
  for (step /= 2; step > 0; step /= 2) count += reaches(count + step) ? step : 0;
  return count;
}

void Stream::rewind() {
  next_ = last_ = 0;
  binary_ = swapped_ = is_converted_ = false;
}

std::uint64_t Stream::count(std::size_t numbers) {
  return checked_count(static_cast<std::int64_t>(size()), numbers);
}

std::uint64_t Stream::checked_count(std::int64_t count, std::size_t numbers) const {
  // A number takes at least a digit and a space.
  if (static_cast<std::uint64_t>(count) > (bytes_.size() - next_) / (2 * numbers)) {
    refuse(fmt::format("${} has a count of {}, which the rest of the file cannot hold", section_,
                       count),
           "the file is truncated or damaged, so copy or write it again");
  }
  return count;
}

std::string_view Stream::word() {
  while (true) {
    while (next_ < bytes_.size() && is_space(bytes_[next_])) ++next_;
    if (next_ == bytes_.size()) refuse_truncated();
    if (!is_comment(bytes_.substr(next_))) break;
    rest_of_line();
  }
  last_ = next_;
  while (next_ < bytes_.size() && !is_space(bytes_[next_])) ++next_;
  return bytes_.substr(last_, next_ - last_);
}

bool Stream::quote_follows() const {
  std::size_t const at = bytes_.find_first_not_of(" \t", next_);
  return at != bytes_.npos && bytes_[at] == '"';
}

std::string_view Stream::rest_of_line() {
  last_ = next_;
  next_ = std::min(bytes_.find('\n', next_), bytes_.size() - 1) + 1;
  return trim(bytes_.substr(last_, next_ - last_));
}

void Stream::refuse(std::string_view cause, std::string_view remedy) const {
  refuse_at(last_, cause, remedy);
}

void Stream::refuse_at(std::size_t position, std::string_view cause,
                       std::string_view remedy) const {
  if (is_converted_) {
    refuse_file(cause, "this binary file has been given Windows line ends, so copy it as binary");
  }
  if (binary_) refuse_file(cause, remedy);
  auto const breaks = std::ranges::count(bytes_.substr(0, position), '\n');
  throw InputError({file_, breaks < INT_MAX ? static_cast<int>(breaks + 1) : 0}, cause, remedy);
}

void Stream::refuse_file(std::string_view cause, std::string_view remedy) const {
  throw InputError({file_}, cause, remedy);
}

void Stream::refuse_truncated() const {
  refuse(fmt::format("the file ends inside ${}", excerpt(section_)),
         "it is truncated, so copy or write it again");
}

}  // namespace fluence::radiation::msh
