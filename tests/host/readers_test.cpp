#include <fmt/format.h>

#include "tests/support/checks.hpp"
#include "tests/support/reading.hpp"

namespace polycirc::test {
namespace {

using namespace std::string_literals;
using host::DataRequest;

/// With its mark. `text` is ASCII.
std::string utf16(const std::string& text, bool big_endian) {
  std::string bytes = big_endian ? "\xFE\xFF" : "\xFF\xFE";
  for (const char c : text) bytes += big_endian ? std::string{'\0', c} : std::string{c, '\0'};
  return bytes;
}

TEST_CASE("every common way of saving a table reads the same") {
  const std::string text = GENERATE(
      "a,b,y\n1,2.5,p\n-3,400,q\n"s, "a,b,y\r\n1,2.5,p\r\n-3,400,q"s, "a,b,y\r1,2.5,p\r-3,400,q\r"s,
      "a\tb\ty\n1\t2.5\tp\n-3\t400\tq\n"s, "a;b;y\n1;2.5;p\n-3;4e2;q\n"s,
      "\xEF\xBB\xBF"
      "a,b,y\n+1,2.50,p\n-3,400,q\n"s,
      "\na , b , y\n\n 1 , 2.5 , p \n,,\n-3,400,q\n\n"s,
      "\"a\",\"b\",\"y\"\n\"1\", \"2.5\" ,\"p\"\n-3,400,q\n"s, "a|b|y\n1|2.5|p\n-3|400|q\n"s,
      "a  b y\n 1\t2.5  p\n-3   400  q \n"s, "a;b;y\n1;2,5;p\n-3;400;q\n"s,
      "a,b,y\n1,\"2,5\",p\n-3,400,q\n"s, "a b y\n1 2,5 p\n-3 400,0 q\n"s,
      "a,\tb,\ty\n1,\t2.5,\tp\n-3,\t400,\tq\n"s, "#a,b,y\n1,2.5,p\n-3,400,q\n"s,
      "# rig, \"A\" side\na b y\n1 2.5 p\n# sensor restarted\n-3 400 q\n"s,
      "% a b y\n1 2.5 p\n-3 400 q\n"s, "a,b,y\n1,2.5,p\n% 7,7,p\n-3,400,q\n"s,
      "sep=:\r\na:b:y\r\n1:2.5:p\r\n-3:400:q\r\n"s, "Readings, May\n\na,b,y\n1,2.5,p\n-3,400,q\n"s,
      "Readings,,\n,,\na,b,y\n1,2.5,p\n-3,400,q\n"s,
      "# by a logger, v2\n% units: mV\na,b,y\n1,2.5,p\n# paused\n-3,400,q\n"s,
      "# a b y\n1 2.5 p\n-3 400 q\n"s, utf16("a\tb\ty\r\n1\t2.5\tp\r\n-3\t400\tq\r\n", false),
      utf16("a,b,y\n1,2.5,p\n-3,400,q", true), utf16("a,b,y\n1,2.5,p\n-3,400,q", false).substr(2),
      gzipped("a,b,y\n1,2.5,p\n-3,400,q\n"));
  CAPTURE(text);
  CHECK(read(text) == "a=1 -3; b=2.5 400; y=p q");
}

TEST_CASE("text in any encoding becomes UTF-8") {
  CHECK(read("\xB0"
             "C,y\n1,\x80\n2,gr\xF6\xDF"
             "e\n") == "°C=1 2; y=€ größe");
  CHECK(read("°C,y\n1,€\n2,größe\n") == "°C=1 2; y=€ größe");
  CHECK(read(utf16("a,y\n1,", false) + "\x3D\xD8\x00\xDE"s) == "a=1; y=\U0001F600");
}

TEST_CASE("a comma that could mark decimals or thousands is settled by another cell or a flag") {
  const std::string text = "a\ty\n1,500\tp\n2\tq\n";
  CHECK_THROWS_WITH(read(text), Contains("line 2") && Contains("--decimal"));
  CHECK(read(text, {.path = {}, .decimal_mark = ','}) == "a=1.5 2; y=p q");
  CHECK(read(text, {.path = {}, .decimal_mark = '.'}) == "a=1500 2; y=p q");
  CHECK(read("a;b;y\n950;2,5;p\n1.500;3,5;q\n") == "a=950 1500; b=2.5 3.5; y=p q");
  CHECK(read("a,b,y\n950,2.5,p\n\"1,500\",3,q\n") == "a=950 1500; b=2.5 3; y=p q");
  CHECK_THROWS_WITH(read("a;y\n950;p\n1.500;q\n"), Contains("line 3") && Contains("--decimal"));
  CHECK(read("a;b;y\n3.301;950;p\n3.299;7;q\n") == "a=3.301 3.299; b=950 7; y=p q");
  CHECK_THROWS_WITH(read("a;y\n1,500;p\n0,5;p\n0.5;q\n"), Contains("--decimal"));
  CHECK(read("\"1,234.5\",p\n950,q\n", {.path = {}, .decimal_mark = '.'}) ==
        "column 1=1234.5 950; column 2=p q");
  CHECK(read(text + "0,25\tp\n") == "a=1.5 2 0.25; y=p q p");
  CHECK(read("a;y\n1.234,5;p\n", {.path = {}, .decimal_mark = ','}) == "a=1234.5; y=p");
}

TEST_CASE("flags settle the separator and where the data starts") {
  CHECK(read("a:y\n1:p\n", {.path = {}, .separator = ':'}) == "a=1; y=p");
  CHECK(read("7;8;9\r\n\"Run 5\" export\r\na,y\r\n1,p\r\n", {.path = {}, .skip_lines = 2}) ==
        "a=1; y=p");
}

TEST_CASE("a header may lack the name of the first column, or be words over words") {
  CHECK(read("\"a\",\"y\"\n\"1\",5,0\n\"2\",6,1\n") == "column 1=1 2; a=5 6; y=0 1");
  CHECK(read(";;; about\n\nA,B\n\nSKY,5,6\nPATH,7,8\n", {.path = {}, .label = "1"}) ==
        "A=5 7; B=6 8; column 1=SKY PATH");
  CHECK(read("cap,odour,kind\nx,n,e\nx,f,p\n") == "cap=x x; odour=n f; kind=e p");
  CHECK(read("x,n,e\nx,f,p\n") == "column 1=x x; column 2=n f; column 3=e p");
}

TEST_CASE("a separator at the end of each line moves neither the label nor the names") {
  CHECK(read(GENERATE("a,b,y,\n1,2,p,\n3,4,q,\n", "a,b,y\n1,2,p,\n3,4,q,\n")) ==
        "a=1 3; b=2 4; column 4=? ?; y=p q");
}

TEST_CASE("a first line that only looks like a comment or like data is not lost") {
  CHECK(read("#N/A,3,p\n1,4,q\n") == "column 1=? 1; column 2=3 4; column 3=p q");
  CHECK(read("% fat,b,y\n1,2,p\n") == "% fat=1; b=2; y=p");
  CHECK(read(",0,1,2\n0,5,6,1\n1,5,6,0\n2,7,8,1\n") == "column 1=0 1 2; 0=5 5 7; 1=6 6 8; 2=1 0 1");
}

TEST_CASE("quoted cells hold separators, quotes and line breaks, and labels keep their spelling") {
  CHECK(read("\"a,\nb\",y\n1,\"x,\"\"z\"\n2,007\n3,a\"b\n") == "a,\nb=1 2 3; y=x,\"z 007 a\"b");
}

TEST_CASE("missing values are not zeros") {
  CHECK(read("a,y\n0,p\n,p\nNaN,p\n?,p\nNA,p\ninf,p\n-1e999,p\n") ==
        "a=0 ? ? ? ? inf -inf; y=p p p p p p p");
}

TEST_CASE("a record that straddles the reader's buffer is read whole") {
  std::string text = "a,y\r\n";
  std::string expected;
  for (int row = 0; row < 3000; ++row) {
    text += fmt::format("{},\"{}\"\"\"\r\n", row,
                        std::string(static_cast<std::size_t>(row % 997), 'x'));
    expected += std::to_string(row) + " ";
  }
  expected.pop_back();
  CHECK(read(text).starts_with("a=" + expected + ";"));
  CHECK_THROWS_WITH(read(text + "1\r\n"), Contains("line 3002"));
}

TEST_CASE("the label is the flagged column, else one with a usual name, else the last") {
  const std::string text = "a,Class,c\n1,2,3\n4,5,6\n";
  CHECK(read(text) == "a=1 4; c=3 6; Class=2 5");
  CHECK(read(text, {.path = {}, .label = "a"}) == "Class=2 5; c=3 6; a=1 4");
  CHECK(read(text, {.path = {}, .label = "3", .ignore = {"a"}}) == "Class=2 5; c=3 6");
  CHECK(read("1,2,p\n4,5,q\n") == "column 1=1 4; column 2=2 5; column 3=p q");
  CHECK(read("1,2\n4,5\n", {.path = {}, .has_header = true}) == "1=4; 2=5");
  CHECK(read("a,y\n1,p\n2,q\n", {.path = {}, .max_rows = 1}) == "a=1; y=p");
}

TEST_CASE("a bad table is refused with its place and a remedy") {
  const auto [text, message] = GENERATE(table<std::string, std::string>({
      {"", "is empty"},
      {"a,b,label\n", "has no rows"},
      {"a,b,y\n1,2,p\n\n3,q\n", "line 4: the row has 2 cells, but line 1 has 3"},
      {"a,b,y\n1,2,p\n3,4,q,5\n", "line 3: the row has 4 cells"},
      {"a,y\n1,\"p\n2,q\n", "line 2: a quote is never closed"},
      {"a,y\n1,\"p\"q\n", "line 2: text follows a closing quote"},
      {"a,y\n1,p\n2,\n", "line 3: the label in 'y' is empty"},
      {"a,a,y\n1,2,p\n", "columns 1 and 2 are both called 'a'"},
      {"y\np\nq\n", "no feature column"},
      {"PK\3\4\0\0"s, "If it is a workbook"},
      {utf16("a,y\n1,p", false) + "x", "damaged UTF-16"},
      {"1,2\n1,2,3,p\n4,5,6,q\n7,8,9,p\n", "the row has 4 cells, but line 1 has 2"},
      {"1,2,p;\n3,4,q;5,6,p;\n7,8,q;\n", "line 2: the row has 5 cells"},
      {"p,1,2\nq,3,4\np,5\nq,6,7\n", "line 3: the row has 2 cells"},
      {"a,y\n1,p\n2\0003,q\n4,p\n"s, "line 3 has a zero byte"},
      {"a,y\n1,\x81\x8D\n", "line 2 is not text in UTF-8"},
      {"@relation r\n@attribute a real\n", "no @data line"},
      {"@relation r\n@attribute a real\n@data\n{1 1}\n", "line 4: a sparse row must"},
      {"@relation r\n@attribute a real\n@data\n{0 1\n", "line 4: a sparse row must"},
      {"@relation r\n@attribute a relational\n", "line 2: a relational"},
      {gzipped("a,y\n1,p\n2,q\n").substr(0, 20), "gzip data is truncated"},
  }));
  CHECK_THROWS_AS(read(text), host::InputError);
  CHECK_THROWS_WITH(read(text), Contains(message));
}

TEST_CASE("a gzip bomb is refused long before its end", "[slow]") {
  const std::string member = gzipped(std::string(std::size_t{1} << 20, ' ') + '\n');
  std::string bomb;
  for (int i = 0; i < 20'000; ++i) bomb += member;
  CHECK_THROWS_WITH(read(bomb), Contains("gzip bomb"));
}

TEST_CASE("a model's columns are found by name, and by position only where there are no names") {
  const StoredModel model = random_model({.features = {FeatureType::u8, FeatureType::u8}});
  const host::DataUse predicting{.model = &*model, .needs_labels = false};
  const host::DataUse scoring{.model = &*model};
  CHECK(read("extra,X1,x0\nz,2,1\n", {}, predicting) == "x0=1; X1=2; ");
  CHECK(read("label,x1,x0\nc1,2,1\n", {}, scoring) == "x0=1; x1=2; label=c1");
  CHECK(read("1,2\n", {}, predicting) == "column 1=1; column 2=2; ");
  CHECK(read("1,2,c0\n", {}, scoring) == "column 1=1; column 2=2; column 3=c0");
  CHECK_THROWS_WITH(read("x0,z\n1,2\n", {}, predicting),
                    Contains("lacks the model's feature 'x1'"));
  CHECK_THROWS_WITH(read("x0,x1\n1,2\n", {}, scoring), Contains("no label column 'label'"));
  CHECK_THROWS_WITH(read("1,2,3,4\n", {}, predicting),
                    Contains("4 columns, but the model takes 2"));
}

}  // namespace
}  // namespace polycirc::test
