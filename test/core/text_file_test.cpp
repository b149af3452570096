#include "core/text_file.hpp"

#include <sys/stat.h>

#include <fstream>
#include <random>
#include <thread>

#include "core/text.hpp"
#include "support/catch.hpp"
#include "support/files.hpp"
#include "support/gzip.hpp"

namespace fluence::test {
namespace {

using namespace std::string_literals;

std::string read_back(std::string const& bytes) { return read_file(Scratch().write("a b", bytes)); }

std::string text_of(std::string const& bytes) { return read_text(Scratch().write("a", bytes)); }

/// A character as each encoding has it.
struct Character {
  std::string utf8;
  std::u16string utf16;
  std::string windows;  ///< empty if it has none
};

std::string bytes_of(std::u16string const& text, bool big_endian) {
  std::string bytes;
  for (char16_t const unit : text) {
    char const high = static_cast<char>(unit >> 8);
    char const low = static_cast<char>(unit & 0xFF);
    bytes += big_endian ? std::string{high, low} : std::string{low, high};
  }
  return bytes;
}

}  // namespace

TEST_CASE("A gzip file is read whatever its name, with all its members") {
  std::string text;
  for (unsigned i = 0; i < 50'000; ++i) text += std::to_string(i * 2654435761U) + '\n';
  CHECK((read_back(gzipped(text)) == text));
  CHECK(read_back(gzipped("a") + gzipped("") + gzipped("b") + "\0\0\0"s) == "ab");
  CHECK(read_back(gzipped(std::string(1 << 20, ' '))).size() == 1 << 20);
}

TEST_CASE("A damaged gzip file is named as such") {
  std::string bytes = gzipped("x,y\n1,2\n");
  for (std::size_t size = 2; size < bytes.size(); ++size) {
    CHECK_THROWS_WITH(read_back(bytes.substr(0, size)), mentions("cut short"));
  }
  bytes[bytes.size() - 5] ^= 1;  // in the checksum
  CHECK_THROWS_WITH(read_back(bytes), mentions("corrupt"));
}

TEST_CASE("A file that is endless, or past the limits, is refused") {
  std::string const member = gzipped(std::string(1 << 20, '0'));
  std::string bomb;
  for (int i = 0; i < 10'000; ++i) bomb += member;
  CHECK_THROWS_WITH(read_back(bomb), mentions("expands more than 100 times"));
  CHECK_THROWS_WITH(read_file("/dev/zero"), mentions("has not ended after 256 MiB"));

  Scratch const scratch;
  auto const sparse = scratch.write("sparse", "");
  std::filesystem::resize_file(sparse, std::uintmax_t{33} << 30);
  CHECK_THROWS_WITH(read_file(sparse), mentions("more than 32 GiB"));
}

TEST_CASE("A pipe is read, plain or gzipped") {
  Scratch const scratch;
  auto const pipe = scratch.path() / "pipe";
  REQUIRE(mkfifo(pipe.c_str(), 0600) == 0);
  for (std::string const& bytes : {"1 \xB5m\r\n"s, gzipped("1 µm\n")}) {
    std::thread writer([&] { std::ofstream(pipe) << bytes; });
    CHECK(read_text(pipe) == "1 µm\n");
    writer.join();
  }
}

TEST_CASE("The bytes of a file stay as they are") {
  std::string const binary = "\xFF\xFE$MeshFormat\r\n\1\0\0\0\x1F\x8B\xB5\r"s;
  CHECK(read_back(binary) == binary);
}

TEST_CASE("A text reads alike in every encoding, however short it is") {
  std::vector<Character> const foreign{
      {"µ", u"µ", "\xB5"}, {"°", u"°", "\xB0"}, {"é", u"é", "\xE9"},
      {"€", u"€", "\x80"}, {"–", u"–", "\x96"}, {"φ", u"φ", ""},
      {"−", u"−", ""},     {"磁", u"磁", ""},   {"𝜋", u"𝜋", ""}};
  // Prose and escapes are what mislead a detector of encodings.
  std::vector<std::string> const plain{
      "the energy of the ", "der und die ", "x,y\n", "1.5", ";", "\t", "@", "K",
      "a = \"1 ",           "\x1B$B",       "+AGE-", "~{"};
  std::mt19937 random(5);
  for (int trial = 0; trial < 3000; ++trial) {
    Character whole;
    bool fits_windows = true;
    for (unsigned pieces = 1 + random() % 12; pieces > 0; --pieces) {
      std::string const& word = plain[random() % plain.size()];
      Character added{word, {word.begin(), word.end()}, word};
      if (trial % 3 > 0 && random() % 4 == 0) {
        Character const& extra = foreign[random() % foreign.size()];
        added = {word + extra.utf8, added.utf16 + extra.utf16, word + extra.windows};
        fits_windows = fits_windows && !extra.windows.empty();
      }
      whole = {whole.utf8 + added.utf8, whole.utf16 + added.utf16, whole.windows + added.windows};
    }
    CAPTURE(whole.utf8);
    REQUIRE(as_utf8(whole.utf8) == whole.utf8);
    REQUIRE(as_utf8("\uFEFF" + whole.utf8) == whole.utf8);
    REQUIRE(as_utf8(bytes_of(u"\uFEFF" + whole.utf16, trial % 2 == 0)) == whole.utf8);
    if (fits_windows) REQUIRE(as_utf8(whole.windows) == whole.utf8);
  }
}

TEST_CASE("The encoding is that of the whole file") {
  std::string const rows(3 << 20, '1');
  CHECK((text_of(rows + "−µ") == rows + "−µ"));
  CHECK((text_of(rows + "\xB5") == rows + "µ"));
  CHECK(text_of(gzipped(bytes_of(u"\uFEFFx,y\r\n1 µm", false))) == "x,y\n1 µm");
  CHECK(text_of("").empty());
}

TEST_CASE("Text has one kind of line end, no zero bytes and a limit") {
  Scratch const scratch;
  CHECK(read_text(scratch.write("a", "a\r\nb\rc\n\r\rd\r")) == "a\nb\nc\n\n\nd\n");
  CHECK_THROWS_WITH(read_text(scratch.write("a", "PK\3\4\x14\0\0\0\0\0"s)),
                    mentions("is not text"));
  std::string const text(1 << 20, 'x');
  CHECK(read_text(scratch.write("a", text), 1 << 20).size() == 1 << 20);
  for (std::string const& bytes : {text + 'x', gzipped(text + 'x')}) {
    CHECK_THROWS_WITH(read_text(scratch.write("a", bytes), 1 << 20), mentions("more than 1 MiB"));
  }
}

TEST_CASE("Typographic blanks and minus signs become plain, and nothing else") {
  CHECK(with_plain_signs("−1\u00A0–2\u202Fµm²\t") == "-1 -2 µm²\t");
}

}  // namespace fluence::test
