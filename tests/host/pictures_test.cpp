// Folders of pictures, and the tables that slide over them, from the command line.

#include "data/recording_files.hpp"

#include <fmt/format.h>

#include <nlohmann/json.hpp>

#include "polycirc/bits/crc32.hpp"
#include "support/progress.hpp"
#include "support/text.hpp"
#include "tests/support/pictures.hpp"
#include "tests/support/sandbox.hpp"

namespace polycirc::test {
namespace {

Bytes pixels_read(const std::string& name, const std::string& file,
                  std::optional<ImageShape> shape = {}) {
  const Sandbox sandbox;
  sandbox.add({{name, file}});
  const host::Quiet quiet;
  Bytes pixels;
  for (const host::Column& column :
       host::load_pictures({sandbox.file(name)}, {.needs_labels = false}, shape).features)
    pixels.push_back(column.pixels()[0]);
  return pixels;
}

/// `body` is its type and its contents.
std::string png_chunk(const std::string& body) {
  const auto big_endian = [](std::size_t value) {
    std::string bytes;
    for (int shift = 24; shift >= 0; shift -= 8) bytes += static_cast<char>(value >> shift);
    return bytes;
  };
  return big_endian(body.size() - 4) + body + big_endian(polycirc::crc32(host::bytes_of(body)));
}

/// A grey picture of one line. Its bytes are those of 8-bit grey with opacity, under another
/// header.
std::string deep_picture(const Numbers& pixels) {
  Bytes bytes;
  for (const std::uint32_t pixel : pixels)
    bytes.insert(bytes.end(),
                 {static_cast<std::uint8_t>(pixel >> 8), static_cast<std::uint8_t>(pixel)});
  std::string file = picture_file(bytes, static_cast<int>(pixels.size()), 1);
  return file.replace(8, 25, png_chunk(file.substr(12, 12) + std::string("\x10\0\0\0\0", 5)));
}

/// A short red or blue bar, lying or standing, anywhere in a noisy picture of 12 by 12.
struct WithBars : Sandbox {
  WithBars() {
    Random random(1);
    for (unsigned i = 0; i < 160; ++i) {
      const bool stands = i % 2 == 0;
      const bool is_red = i % 4 < 2;
      Bytes pixels(std::size_t{12} * 12 * 3);
      for (std::uint8_t& value : pixels) value = static_cast<std::uint8_t>(random.below(40));
      const std::size_t place = random.below(49);
      const std::size_t first = 12 * (1 + place / 7) + 1 + place % 7;
      for (std::size_t step = 0; step < 4; ++step)
        pixels[3 * (first + step * (stands ? 12 : 1)) + (is_red ? 0 : 2)] = 250;
      add({{fmt::format("{}/{} {}/{:03}.png", i < 100 ? "train" : "test", is_red ? "red" : "blue",
                        stands ? "post" : "beam", i),
            picture_file(pixels, 12, 12)}});
    }
  }
};

TEST_CASE_METHOD(WithBars, "sliding tables find a shape wherever it lies, alike on any threads") {
  const host::Command train =
      cli({"train", "train", "--test", "test", "--tables", "160", "--bits", "1", "--json"});
  const Outcome sliding =
      run(train + host::Command{"--slide", "6", "-o", "m", "--report", "r.html"});
  CHECK(sliding.number("slide") == 6);
  CHECK(sliding.number("test_accuracy") >= 0.85);
  CHECK(run(train + host::Command{"-o", "fixed"}).number("test_accuracy") <
        sliding.number("test_accuracy") - 0.1);
  run(train + host::Command{"--slide", "6", "-o", "again", "--threads", "1"});
  CHECK(read("again") == read("m"));
  CHECK(run(cli({"info", "m", "--json"})).json("shape") == "[12,12,3]");
  CHECK_THAT(read("r.html"), Contains("of 144 pixels"));
  CHECK(run(cli({"predict", "m", "test/red post/120.png"})).output ==
        "red post\ttest/red post/120.png\n");
  CHECK_THAT(attempt(cli({"train", ".", "-o", "x"})).errors, Contains("both training and test"));
}

TEST_CASE_METHOD(WithBars,
                 "a change that explain finds for difference planes does flip the class") {
  run(cli({"train", "train", "--tables", "24", "--slide", "4", "--bits", "5", "--epochs", "30",
           "-o", "m"}));
  const std::string path = "test/red post/120.png";
  const auto found =
      nlohmann::json::parse(run(cli({"explain", "m", path, "--row", "1", "--json"})).output);
  Bytes pixels = pixels_read("a.png", read(path));
  for (const auto& change : found["flip"]["changes"]) {
    pixels.at(host::position_in(change["name"].get<std::string>()).value()) =
        static_cast<std::uint8_t>(std::stoi(change["to"].get<std::string>()));
  }
  add({{"changed.png", picture_file(pixels, 12, 12)}});
  CHECK(found["flip"]["prediction"] != found["prediction"]);
  CHECK(nlohmann::json::parse(
            run(cli({"predict", "m", "changed.png", "--json"})).output)["predictions"][0] ==
        found["flip"]["prediction"]);
}

TEST_CASE_METHOD(WithBars,
                 "a budget of LUTs chooses sliding tables, which take a byte a clock within it",
                 "[slow]") {
  const Outcome trained = run(cli({"train", "train", "--fit", "arty-a7", "--luts", "400", "--bits",
                                   "1", "--epochs", "150", "-o", "m", "--json"}));
  CHECK(trained.number("slide") > 0);
  const Outcome built = run(cli({"build", "m", "--board", "arty-a7", "-o", "out", "--json"}));
  CHECK(built.number("luts") <= trained.number("luts"));
  CHECK(built.number("luts") > 0.5 * trained.number("luts"));
  CHECK((built.number("clocks_per_row") == 12 * 12 * 3 && built.number("block_rams") == 0));
  const Outcome ran = run(cli({"eval", "m", "test", "--on", "verilator", "--json"}));
  CHECK((ran.number("mismatches") == 0 && ran.number("clocks_per_row") == 12 * 12 * 3));
}

TEST_CASE("a picture is read as a viewer shows it") {
  const Bytes grey = {0, 50, 100, 150, 200, 250};
  CHECK(pixels_read("a.PNG", picture_file(grey, 3, 2)) == grey);
  CHECK(pixels_read("a.png", picture_file({7, 9}, 2, 1), ImageShape{2, 1, 3}) ==
        Bytes{7, 7, 7, 9, 9, 9});
  CHECK(pixels_read("a.png", picture_file({9, 8, 7, 255, 9, 8, 7, 0}, 2, 1)) ==
        Bytes{9, 8, 7, 255, 255, 255});
  CHECK(pixels_read("a.png", picture_file(Bytes(20'000, 77), 200, 100)) == Bytes(512, 77));

  // The eight orientations of Exif, each with where it shows the first stored pixel.
  const auto [orientation, corner] = GENERATE(table<char, std::ptrdiff_t>(
      {{1, 0}, {2, 2}, {3, 5}, {4, 3}, {5, 0}, {6, 1}, {7, 5}, {8, 4}}));
  using namespace std::string_literals;
  std::string jpeg = picture_file({250, 120, 0, 0, 0, 0}, 3, 2, /*as_jpeg=*/true);
  jpeg.insert(2,
              "\xFF\xE1\0\x22"
              "Exif\0\0MM\0*\0\0\0\x08\0\1\1\x12\0\3\0\0\0\1\0"s +
                  orientation + "\0\0\0\0\0\0"s);
  std::string png = picture_file({250, 120, 0, 0, 0, 0}, 3, 2);
  png.insert(png.size() - 12, png_chunk("eXIf" + jpeg.substr(12, 26)));
  const Bytes shown = pixels_read("a.jpg", GENERATE(false, true) ? png : jpeg,
                                  orientation < 5 ? ImageShape{3, 2} : ImageShape{2, 3});
  CAPTURE(int{orientation}, shown);
  CHECK(std::ranges::max_element(shown) - shown.begin() == corner);
  CHECK(
      shown.at(orientation < 5 ? (corner < 3 ? 1 : 4) : 2 + static_cast<std::size_t>(corner % 2)) ==
      Approx(120).margin(8));
}

TEST_CASE("pictures of 16 bits keep their depth, whatever a hot pixel reads") {
  const Sandbox sandbox;
  Random random(1);
  for (unsigned i = 0; i < 60; ++i) {
    Numbers pixels(8);
    for (std::uint32_t& pixel : pixels) pixel = 7950 + 30 * (i % 2) + random.below(20);
    if (i == 7) pixels[3] = 65535;
    sandbox.add({{fmt::format("d/site{}/{}/{}.png", i % 3, i % 2 == 0 ? "empty" : "person", i),
                  deep_picture(pixels)}});
  }
  const Outcome trained =
      sandbox.run(cli({"train", "d", "--paths", "{group}/{label}/*", "--test", "d", "--tables", "8",
                       "--epochs", "20", "-o", "m", "--json"}));
  CHECK((trained.number("test_accuracy") == 1 && trained.number("validation_accuracy") == 1));
}

TEST_CASE("a picture that cannot be read is named, and a few beside recordings are skipped") {
  const bool as_jpeg = GENERATE(false, true);
  Random random(1);
  const std::string whole = picture_file(random_bits(900, random), 30, 30, as_jpeg);
  for (const std::size_t size : {std::size_t{9}, whole.size() - 30})
    CHECK_THROWS_WITH(pixels_read("a.jpg", whole.substr(0, size)),
                      Contains("a.jpg is damaged or cut short"));
  CHECK_THROWS_WITH(pixels_read("a.png", "GIF89a"), Contains("no PNG or JPEG"));
  CHECK_THROWS_WITH(pixels_read("a.png", whole, ImageShape{4, 4, 2}),
                    Contains("one channel or three"));

  const Sandbox sandbox;
  sandbox.add({{"walk/1.csv", "x\n1\n"}, {"walk/1.png", whole}});
  CHECK_FALSE(host::holds_pictures(sandbox.path()));
}

}  // namespace
}  // namespace polycirc::test
