#include "core/text_file.hpp"

#include "core/encoding.hpp"
#include "core/text.hpp"
#include "support/catch.hpp"
#include "support/files.hpp"
#include "support/gzip.hpp"

namespace fluence::test {
namespace {

using namespace std::string_literals;

std::string read_back(std::string const& bytes) { return read_file(Scratch().write("a b", bytes)); }

}  // namespace

TEST_CASE("A gzip file is read whatever its name, with all its members") {
  std::string text;
  for (unsigned i = 0; i < 50'000; ++i) text += std::to_string(i * 2654435761U) + '\n';
  CHECK((read_back(gzipped(text)) == text));
  CHECK(read_back(gzipped("a") + gzipped("") + gzipped("b") + "\0\0\0"s) == "ab");
  CHECK(read_back(gzipped("\xEF\xBB\xBFx")) == "x");
  CHECK(read_back(gzipped(std::string(1 << 20, ' '))).size() == 1 << 20);
}

TEST_CASE("A damaged gzip file is named as such") {
  std::string bytes = gzipped("x,y\n1,2\n");
  for (std::size_t size = 2; size < bytes.size(); ++size) {
    CHECK_THROWS_WITH(read_back(bytes.substr(0, size)), mentions("cut short"));
  }
  CHECK_THROWS_WITH(read_back(bytes + "more"), mentions("corrupt"));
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

TEST_CASE("Other wrappings are named") {
  CHECK_THROWS_WITH(read_back("BZh91AY&SY"), mentions("bzip2"));
  CHECK_THROWS_WITH(read_back("\xFD\x37\x7A\x58\x5A\0"s), mentions("by xz"));
  CHECK_THROWS_WITH(read_back("\x28\xB5\x2F\xFD"), mentions("zstd"));
  CHECK_THROWS_WITH(read_back("PK\3\4"), mentions("spreadsheet"));
  CHECK_THROWS_WITH(read_back(gzipped(gzipped("x"))), mentions("twice"));
  CHECK_THROWS_WITH(read_back(gzipped(std::string(257, '\0') + "ustar")), mentions("tar archive"));
}

TEST_CASE("UTF-16 becomes UTF-8, and other bytes stay as they are") {
  CHECK(read_back("\xFF\xFEx\0\xB5\0\x12\x22\x35\xD8\x0B\xDF"s) == "xµ−𝜋");
  CHECK(read_back("\xFE\xFF\0x\0\xB5\x22\x12\xD8\x35\xDF\x0B"s) == "xµ−𝜋");
  CHECK(read_back("\xFE\xFF\xD8\x35\0x\0"s) == "\uFFFDx\uFFFD");
  std::string const binary = "$MeshFormat\r\n\1\0\0\0\xFF\xFE\x1F\x8B\xB5\r"s;
  CHECK(read_back(binary) == binary);
}

TEST_CASE("Text has one kind of line end, no zero bytes and a limit") {
  Scratch const scratch;
  CHECK(read_text(scratch.write("a", "a\r\nb\rc\n\r\rd\r")) == "a\nb\nc\n\n\nd\n");
  CHECK_THROWS_WITH(read_text(scratch.write("a", "x\0,\0"s)), mentions("UTF-16 with no"));
  std::string const text(1 << 20, 'x');
  CHECK(read_text(scratch.write("a", text), 1 << 20).size() == 1 << 20);
  for (std::string const& bytes : {text + 'x', gzipped(text + 'x')}) {
    CHECK_THROWS_WITH(read_text(scratch.write("a", bytes), 1 << 20), mentions("more than 1 MiB"));
  }
}

TEST_CASE("Bytes that are not UTF-8 are taken as Latin-1") {
  CHECK(as_utf8("\xB5m µm 𝜋 \xE9") == "µm µm 𝜋 é");
  CHECK(as_utf8("\xC0\xAF\xED\xA0\xBD") == "À¯í\u00A0½");  // too long a form, and a surrogate
}

}  // namespace fluence::test
