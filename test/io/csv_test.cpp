#include "io/csv.hpp"

#include "support/catch.hpp"
#include "support/files.hpp"
#include "support/gzip.hpp"

namespace fluence::test {
namespace {

io::CsvColumns read_x_and_y(std::string const& text) {
  return io::CsvFile(Scratch().write("my table.csv", text), {"x", "y"}).read({"x", "y"});
}

}  // namespace

TEST_CASE("CSV columns are found by name, however the file was saved") {
  std::string const clean = "x,y\n1.5,-0.002\n3,4\n";
  std::string utf16 = "\xFF\xFE";
  for (char const letter : clean) utf16 += {letter, '\0'};
  for (std::string const& text : std::vector<std::string>{
           clean,
           utf16,
           gzipped(clean),
           "\xEF\xBB\xBF# note\r\n\r\n\"Y\";\"X\"\r\n-0.002;1.5\r\n;\r\n4;3",
           "label\tx\ty\r\"a\tb\"\t1.5\t-2e-3\r\t3\t4\r",
           "x\ty\n1,5\t-0,002\n3\t4\n",
           "x,y\n\"1,5\",\"-0,002\"\n3,4\n",
           "% from MATLAB\n% x y\n1.5 -0.002\n% more\n3 4\n",
           "x   y\n-------\n1.5 -0.002\n3 4\n",
           "x,y\n-,-\n1.5,-0.002\n3,4\n",
           "sep=;\nx;y\n1,5;-2,0E-03\n3;4\n",
           "x,y,\n1.5,-0.002\n3,4,,\n",
           " x , y \n\t# 5 \xB5m\n\"1.5\", -2D-3 \n\n+3.,4d0\n",
           "x,y\n1.5\u00A0,\u22120.002\n3,4\n",
           "x,y\n1.5,-0.002\n3,\2404\n",
           "Scan in x, y and time\nRun 5, 2024\n2\n\nx,y\n1.5,-0.002\n3,4\n",
           "# y, x\nx,y\n# y, x\n1.5,-0.002\n3,4\n",
           "# from NumPy\n# x y\n1.5e+00 -2.0e-03\n3.0e+00 4.0e+00\n",
           "   x    y\n  1.5   -0.002\n  3\t4\n",
           "\"a, b\";x;y\n\"c \"\"d\"\"; e\";1.5;-0.002\nf;3;4\n",
       }) {
    CAPTURE(text);
    CHECK(read_x_and_y(text).columns == std::vector<std::vector<double>>{{1.5, 3}, {-0.002, 4}});
  }
  CHECK(read_x_and_y("title\r\nx,y\r\n1,2\r\n\r\n3,4").lines == std::vector{3, 5});
}

TEST_CASE("The other cells tell whether a mark is for decimals or for thousands") {
  for (auto const& [rows, first] :
       std::vector<std::pair<std::string, double>>{{"x;y\n1.500;0.125", 1.5},
                                                   {"x;y\n1.500;1\n1;2.5", 1.5},
                                                   {"x;y;z\n1.500;1;1e-3\n1;1;2.5", 1.5},
                                                   {"x;y\n1234.500;1", 1234.5},
                                                   {"x,y\n1.500,1", 1.5},
                                                   {"x;y\n1,500;1", 1.5},
                                                   {"x;y\n1.500;2.000,5", 1500},
                                                   {"x;y\n1.500;1.000.000", 1500},
                                                   {"x,y\n\"1,500\",\"2,000.5\"", 1500},
                                                   {"x;y\n-1\u202F500,5;1", -1500.5},
                                                   {"x;y\n1'500.5;1", 1500.5}}) {
    CAPTURE(rows);
    CHECK(read_x_and_y(rows).columns[0].at(0) == first);
  }
}

TEST_CASE("A column's unit stands beside its name, or on a line below") {
  for (char const* header : {"x [mm],y", "X(mm),y", "x/mm,y", "x / mm,y", "x_mm,y", "x in mm,y",
                             "x mm,y", "x,y\nmm,", "x,y\n(mm),(-)", "# x,y\n# [mm],-"}) {
    CAPTURE(header);
    io::CsvFile const csv(Scratch().write("a", std::string(header) + "\n1,2\n"), {"x", "y"});
    CHECK(csv.unit("x", io::Dimension::length) == 0.1);
    CHECK(!csv.unit("y", io::Dimension::length));
    CHECK(csv.read({"x", "y"}).columns == std::vector<std::vector<double>>{{1}, {2}});
    CHECK_THROWS_WITH(csv.unit("x", io::Dimension::energy), mentions("cannot be in 'mm'"));
  }
}

TEST_CASE("A bad or doubtful CSV file is refused by line") {
  for (auto const& [text, cause] : std::vector<std::pair<std::string, std::string>>{
           {"", "is empty"},
           {"1,2\n", ":1: the header has no column 'x'"},
           {"title\nx,z\n1,2\n", ":2: the header has no column 'y'"},
           {"x pos,y\n1,2\n", "is 'x pos' meant for it?"},
           {"x,y,unit\n1,2,mm\n", "a column of units"},
           {"x,X,y\n", "more than one column 'x'"},
           {"1,2\nx,y\n3,4\n", ":1: this row stands above the header"},
           {"x,y\n1,2\nx,y\n3,4\n", ":3: 'x' is not a finite number"},
           {"x,y\n1,2\n\n1\n", ":4: this row has 1 cells"},
           {"x,y\n1,5,2,5\n", "write decimals with a point"},
           {"x,y\n\"1,500\",2\n", ":2: '1,500' may mean 1.5 or 1500"},
           {"x;y\n0;2\n-1.500;2\n", ":3: '-1.500' may mean -1.5 or -1500"},
           {"x;y;day\n1.500;2;01.02.2024\n", ":2: '1.500' may mean"},
           {"x\ty\n1,500\t2\n", ":2: '1,500' may mean"},
           {"x;y\n1,500;2.500\n", ":2: '1,500' may mean"},
           {"x;y\n1.000;2\n1,5;2\n", ":2: '1.000' may mean"},
           {"x;y\n1.50.000;2\n", ":2: '1.50.000' is not"},
           {"x;y\n1.25;2\n1,5;2\n", ":3: with '1,5', the numbers have both points and commas"},
           {"x,y\n1,nan\n", ":2: 'nan'"},
           {"x,y\n1,1e999\n", ":2: '1e999'"},
           {"x,y\n1,\n", ":2: '' is not"},
           {"x,y\n#DIV/0!,1\n", ":2: '#DIV/0!'"},
           {"x,y\n#N/A,1\n", ":2: '#N/A'"},
           {"x,y\n" + std::string(1 << 21, ','), ":2: this line is longer than 1 MiB"},
       }) {
    CHECK_THROWS_WITH(read_x_and_y(text), mentions(cause));
  }
  CHECK_THROWS_WITH(io::CsvFile(Scratch().write("a", "enrgy,weight"), {}).read({"energy"}),
                    mentions("is 'enrgy' meant for it?"));
}

TEST_CASE("A name stays text in a CSV cell") {
  CHECK(io::csv_cell("gap_0") == "gap_0");
  CHECK(io::csv_cell("a,\"b\"") == "\"a,\"\"b\"\"\"");
  CHECK(io::csv_cell("=1+1") == "'=1+1");
}

}  // namespace fluence::test
