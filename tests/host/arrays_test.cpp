#include "tests/support/arrays.hpp"

#include "tests/support/checks.hpp"
#include "tests/support/reading.hpp"

namespace polycirc::test {
namespace {

using namespace std::string_literals;
using host::DataRequest;
using host::Dataset;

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

TEST_CASE("NumPy values are read in each type, byte order and layout") {
  const host::DataUse unlabelled{.needs_labels = false};
  const std::string file =
      GENERATE(npy("|i1", "(2, 2)", "\1\xFE\3\4"), npy("|i1", "(2, 2)", "\1\3\xFE\4", true),
               npy(">i2", "(2, 2)", "\0\1\xFF\xFE\0\3\0\4"s),
               npy("<f2", "(2, 2)", "\0\x3C\0\xC0\0\x42\0\x44"s));
  CHECK(read(file, {}, unlabelled) == "column 1=1 3; column 2=-2 4; ");
}

TEST_CASE("a bad NumPy file is refused at once") {
  const auto [file, message] = GENERATE(table<std::string, std::string>({
      {npy("|O", "(2, 2)", ""), "astype(float)"},
      {npy("<U1", "(1, 1)", "a\0\0\0"s), "holds text"},
      {npy("<f8", "()", ""), "has no rows"},
      {npy("<f8", "(0, 1000000)", ""), "has no rows. Check that"},
      {npy("<f8", "(99999999999, 2)", ""), "the limit is"},
      {npy("<f8", "(16000000, 1000000)", ""), "ends in row 1"},
      {npy("<f8", "(2, 4294967296, 4294967296)", ""), "a row must have"},
      {npy("|u1", "(2, 2)", "\1\2\3\4"), "--labels"},
  }));
  CHECK_THROWS_WITH(read(file), Contains(message));
}

}  // namespace
}  // namespace polycirc::test
