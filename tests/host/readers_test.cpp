#include <fmt/format.h>
#include <zlib.h>

#include "host/data/dataset.hpp"
#include "tests/support/checks.hpp"
#include "tests/support/sandbox.hpp"

namespace polycirc::test {
namespace {

using namespace std::string_literals;
using host::DataRequest;
using host::Dataset;

/// "name=1 2; other=3 4; label=a b", with ? for a missing value.
std::string summary(const Dataset& data) {
  std::string text;
  for (const host::Column& column : data.features) {
    text += column.name() + "=";
    for (std::size_t row = 0; row < data.rows; ++row) text += column.text(row).value_or("?") + " ";
    text.back() = ';';
    text += ' ';
  }
  if (!data.labels) return text;
  text += data.labels->column_name + "=";
  for (const std::uint32_t label : data.labels->rows)
    text += data.labels->names.words()[label] + " ";
  text.pop_back();
  return text;
}

std::string read(const std::string& contents, DataRequest request = {},
                 const host::DataUse& use = {}) {
  const Sandbox sandbox;
  sandbox.add({{"data", contents}});
  request.path = sandbox.file("data");
  return summary(host::load_dataset(request, use));
}

std::string gzipped(const std::string& contents) {
  const Sandbox sandbox;
  gzFile file = gzopen(sandbox.file("z").c_str(), "wb");
  gzwrite(file, contents.data(), static_cast<unsigned>(contents.size()));
  gzclose(file);
  return sandbox.read("z");
}

TEST_CASE("every common way of saving a table reads the same") {
  const std::string text = GENERATE(
      "a,b,y\n1,2.5,p\n-3,400,q\n"s, "a,b,y\r\n1,2.5,p\r\n-3,400,q"s, "a,b,y\r1,2.5,p\r-3,400,q\r"s,
      "a\tb\ty\n1\t2.5\tp\n-3\t400\tq\n"s, "a;b;y\n1;2.5;p\n-3;4e2;q\n"s,
      "\xEF\xBB\xBF"
      "a,b,y\n+1,2.50,p\n-3,400,q\n"s,
      "\na , b , y\n\n 1 , 2.5 , p \n,,\n-3,400,q\n\n"s,
      "\"a\",\"b\",\"y\"\n\"1\", \"2.5\" ,\"p\"\n-3,400,q\n"s,
      gzipped("a,b,y\n1,2.5,p\n-3,400,q\n"));
  CHECK(read(text) == "a=1 -3; b=2.5 400; y=p q");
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
      {"a\0,\0y\0"s, "neither UTF-8 text nor an IDX file"},
      {gzipped("a,y\n1,p\n2,q\n").substr(0, 20), "gzip data is truncated"},
  }));
  CHECK_THROWS_AS(read(text), host::InputError);
  CHECK_THROWS_WITH(read(text), Contains(message));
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

const std::string two_images = "\0\0\x08\x03\0\0\0\2\0\0\0\1\0\0\0\2"s + "\1\2\3\xFF";
const std::string two_labels = "\0\0\x08\x01\0\0\0\2"s + "\7\3";

TEST_CASE("IDX images find their labels beside them, gzipped or not") {
  const Sandbox sandbox;
  sandbox.add({{"t-images-idx3-ubyte.gz", gzipped(two_images)},
               {GENERATE("t-labels-idx1-ubyte", "t-labels-idx1-ubyte.gz"), two_labels}});
  const Dataset data = host::load_dataset({sandbox.file("t-images-idx3-ubyte.gz")});
  CHECK(summary(data) == "column 1=1 3; column 2=2 255; label=7 3");
  CHECK(data.image_shape == ImageShape{2, 1});
}

TEST_CASE("IDX values are big-endian, in each type") {
  const host::DataUse unlabelled{.needs_labels = false};
  const std::string one_by_one = "\2\0\0\0\1\0\0\0\1"s;
  CHECK(read("\0\0\x0B"s + one_by_one + "\xFF\xFE", {}, unlabelled) == "column 1=-2; ");
  CHECK(read("\0\0\x0D"s + one_by_one + "\x3F\xC0\0\0"s, {}, unlabelled) == "column 1=1.5; ");
}

TEST_CASE("a bad IDX file is refused at once") {
  const Sandbox sandbox;
  sandbox.add({{"labels", two_labels}, {"one", "\0\0\x08\x01\0\0\0\1\7"s}});
  const DataRequest labelled{.path = {}, .labels_path = sandbox.file("labels")};
  CHECK_THROWS_WITH(read(two_images), Contains("--labels"));
  CHECK_THROWS_WITH(read(two_images.substr(0, 19), labelled), Contains("ends in row 2 of 2"));
  CHECK_THROWS_WITH(read(two_images + "x", labelled), Contains("goes on after"));
  CHECK_THROWS_WITH(read(two_labels, labelled), Contains("like a file of labels"));
  CHECK_THROWS_WITH(read(two_images, {.path = {}, .labels_path = sandbox.file("one")}),
                    Contains("one label for each of the 2 rows"));
  CHECK_THROWS_WITH(read("\0\0\x08\x02\x7F\0\0\0\0\0\0\1"s), Contains("the limit is"));
  CHECK_THROWS_WITH(read("\0\0\x08\x03\0\0\0\1\xFF\0\0\0\xFF\0\0\0"s), Contains("a row must have"));
}

}  // namespace
}  // namespace polycirc::test
