// Layers over pictures: the stages, a camera's lines, the C, and training them.

#include <fmt/ranges.h>

#include "emit/c_export.hpp"
#include "model/picture_change.hpp"
#include "model/target.hpp"
#include "polycirc/signal/camera.hpp"
#include "polycirc/stages/runner.hpp"
#include "tests/host/c_tools.hpp"
#include "tests/support/layer_models.hpp"
#include "tests/support/markdown.hpp"
#include "tests/support/pictures.hpp"

namespace polycirc::test {
namespace {

using host::Command;

/// As a textbook has it, with the whole picture at hand.
Bytes convolved(const CodeLayer& layer, const Bytes& picture) {
  const CodeLayer::Shape& shape = layer.shape;
  Bytes codes;
  for (std::uint32_t top = 0; top + shape.span <= shape.height + 2 * shape.margin;
       top += shape.stride) {
    for (std::uint32_t left = 0; left + shape.span <= shape.width + 2 * shape.margin;
         left += shape.stride) {
      for (std::uint32_t output = 0; output < shape.outputs; ++output) {
        std::int32_t sum = 0;
        for (std::uint32_t i = 0; i < shape.patch(); ++i) {
          const std::uint32_t x = left + i / shape.inputs / shape.span - shape.margin;
          const std::uint32_t y = top + i / shape.inputs % shape.span - shape.margin;
          if (x < shape.width && y < shape.height)
            sum += layer.weight(output, i) *
                   picture[(y * shape.width + x) * shape.inputs + i % shape.inputs];
        }
        codes.push_back(layer.cut(output, sum));
      }
    }
  }
  return codes;
}

TEST_CASE("layers that keep a few lines give what they would from the whole picture") {
  const std::uint64_t seed = GENERATE(range(0U, 24U));
  CAPTURE(seed);
  const host::StackShape stack = random_picture_stack(seed);
  const StoredModel model = layered_model(stack, seed);
  const std::vector layers = layers_of(*model);
  const host::Rows rows = probing_rows(*model, 1);
  const Row row = rows.view()[0];

  Bytes codes(row.size());
  stack.lines.value().code(row, codes);
  Bytes columns(row.size());
  host::PictureChange{}.apply(model->image_shape(), codes, columns, /*by_columns=*/true);
  for (const host::TrainedLayer& layer : layers) codes = convolved(layer.view(), codes);
  Bytes expected;
  for (std::size_t c = 0; c < stack.pool.channels; ++c) {
    std::uint32_t total = 0;
    for (std::size_t at = c; at < codes.size(); at += stack.pool.channels)
      total = stack.pool.joined(total, codes[at]);
    expected.push_back(
        stack.pool.answer(total, static_cast<std::uint32_t>(codes.size()) / stack.pool.channels));
  }
  CHECK(std::ranges::min(expected) < std::ranges::max(expected));

  HeapArena memory(Runner::bytes_needed(*model));
  Runner runner = expect(Runner::create(*model, memory));
  CHECK(to_vector(expect(runner.codes_of(row))) == expected);
  CHECK(host::FastStack(layers, stack.pool, Kernel::best()).pooled(columns) == expected);

  const Numbers scores = to_vector(expect(runner.run(row)).scores);
  const std::size_t line = model->step_bytes();
  Bytes state(model->state_bytes());
  // A picture that is cut short leaves no trace.
  CHECK(runner.step(state, row.last(line)).status() == Status::not_yet);
  CHECK(runner.finish(state).status() == Status::not_yet);
  for (int turn = 0; turn < 2; ++turn) {
    for (std::size_t at = 0; at + line < row.size(); at += line)
      REQUIRE(runner.step(state, row.subspan(at, line)).status() == Status::not_yet);
    CHECK(to_vector(expect(runner.step(state, row.last(line))).scores) == scores);
  }
}

TEST_CASE("layers that do not fit a picture are refused") {
  host::StackShape stack{{},
                         {{1, 8, 4, 3, 2, 4, 4, 0, 8, 6, 1}},
                         {.channels = 8, .width = 4, .height = 3},
                         PictureLines{8, 6, 1}};
  REQUIRE_NOTHROW(layered_model(stack));
  const int fault = GENERATE(range(0, 7));
  CAPTURE(fault);
  if (fault == 0) stack.lines = {8, 7, 1};
  if (fault == 1) stack.pool.height = 2;
  if (fault == 2) stack.pool.width = 3;
  if (fault == 3) stack.layers[0].window = 4;
  if (fault == 4) stack.pool.window = stack.pool.hop = 1;
  if (fault == 5) stack.pool = {.channels = 32};
  if (fault == 6) stack = {{}, {}, {.channels = 1, .width = 8, .height = 6}, stack.lines};
  CHECK_THROWS(layered_model(stack));
}

Bytes scaled(const CameraFrame& frame, ImageShape shape, std::span<const std::uint8_t> bytes) {
  std::vector<std::uint64_t> sums(std::size_t{shape.width} * shape.channels);
  FrameScaler scaler(frame, shape, sums);
  Bytes picture;
  Bytes line(sums.size());
  for (; !bytes.empty(); bytes = bytes.subspan(frame.line_bytes())) {
    if (scaler.take(bytes.first(frame.line_bytes()), line))
      picture.insert(picture.end(), line.begin(), line.end());
  }
  return picture;
}

Bytes noise_for(const CameraFrame& frame, Random& random) {
  Bytes bytes(frame.line_bytes() * frame.height);
  for (std::uint8_t& byte : bytes) byte = static_cast<std::uint8_t>(random.next());
  return bytes;
}

TEST_CASE("each pixel of a scaled frame is the mean of the part that it covers") {
  Random random(1);
  for (int turn = 0; turn < 40; ++turn) {
    const ImageShape shape{1 + random.below(5), 1 + random.below(5), 1};
    const CameraFrame frame{PixelFormat::grey, shape.width + random.below(9),
                            shape.height + random.below(9)};
    const Bytes bytes = noise_for(frame, random);
    // On a grid so fine that both kinds of pixel are whole squares of it.
    const std::uint32_t area = frame.width * frame.height;
    Numbers sums(std::size_t{shape.width} * shape.height, area / 2);
    for (std::uint32_t y = 0; y < shape.height * frame.height; ++y) {
      for (std::uint32_t x = 0; x < shape.width * frame.width; ++x)
        sums[y / frame.height * shape.width + x / frame.width] +=
            bytes[y / shape.height * frame.width + x / shape.width];
    }
    Bytes expected;
    for (const std::uint32_t sum : sums) expected.push_back(static_cast<std::uint8_t>(sum / area));
    REQUIRE(scaled(frame, shape, bytes) == expected);
  }
}

TEST_CASE("each format of a camera gives the colour that it stands for") {
  using enum PixelFormat;
  // JFIF's Y, U and V of (200, 100, 50) are 124.2, 86.1 and 182.1.
  const auto [format, bytes, colour] = GENERATE(
      table<PixelFormat, Bytes, Bytes>({{grey, {9, 11}, {10, 10, 10}},
                                        {rgb888, {1, 2, 3, 3, 4, 5}, {2, 3, 4}},
                                        {rgb565, {0xFC, 0x01, 0xFC, 0x01}, {255, 130, 8}},
                                        {rgb565_swapped, {0xFF, 0x07, 0xFF, 0x07}, {0, 255, 255}},
                                        {yuv422, {124, 86, 124, 182}, {200, 100, 50}},
                                        {yuv422_swapped, {86, 120, 182, 128}, {200, 100, 50}}}));
  CHECK(scaled({format, 2, 1}, {1, 1, 3}, bytes) == colour);
}

constexpr std::string_view line_checker = R"(
#include <stdio.h>
#include <string.h>
#include "classifier.h"
#include "vectors.h"
static classifier_stream_t stream;
static classifier_camera_t camera;
int main(void) {
  const uint8_t *at = frames;
  classifier_score_t scores[CLASSIFIER_CLASSES];
  unsigned wrong = classifier_camera_begin(&camera, CLASSIFIER_PIXELS_GREY, 3, 99) != 0;
  classifier_begin(&stream);
  classifier_push_line(&stream, rows);
  classifier_begin(&stream);
  for (unsigned f = 0; f < sizeof classes; ++f) {
    const uint8_t *const row = rows + f * CLASSIFIER_ROW_BYTES, *line = row;
    int answer = CLASSIFIER_WAITING;
    wrong += !classifier_camera_begin(&camera, (classifier_pixels_t)f, widths[f], heights[f]);
    for (unsigned y = 0; y < heights[f]; ++y, at += line_bytes[f]) {
      const uint8_t *const scaled = classifier_camera_line(&camera, at);
      if (!scaled) continue;
      wrong += answer != CLASSIFIER_WAITING || memcmp(scaled, line, CLASSIFIER_LINE_BYTES) != 0;
      answer = classifier_push_line(&stream, scaled);
      line += CLASSIFIER_LINE_BYTES;
    }
    wrong += answer != classes[f] || answer != classifier_last_scores(&stream, scores);
    wrong += memcmp(scores, expected + f * CLASSIFIER_CLASSES, sizeof scores) != 0;
    wrong += answer != classifier_classify(row) || answer != classifier_scores(row, scores);
    wrong += memcmp(scores, expected + f * CLASSIFIER_CLASSES, sizeof scores) != 0;
  }
  puts(wrong == 0 ? "all agree" : "some differ");
  return 0;
}
)";

/// It has a frame in each format. One is the model's first probing row.
struct CameraExport : Sandbox {
  explicit CameraExport(const Model& model) {
    add(host::export_c(model, {.learner = true}));
    const ImageShape shape = model.image_shape();
    Random random(1);
    Bytes frames;
    Numbers widths;
    Numbers heights;
    std::vector<std::size_t> line_bytes;
    host::Rows rows{.bytes = {}, .row_bytes = model.row_bytes()};
    for (std::uint32_t f = 0; f < 6; ++f) {
      CameraFrame frame{static_cast<PixelFormat>(f), shape.width / 2 * 2 + 2 + 2 * random.below(9),
                        shape.height + random.below(20)};
      Bytes bytes = noise_for(frame, random);
      if (f == shape.channels / 2) {
        frame = {frame.format, shape.width, shape.height};
        bytes = probing_rows(model, 1).bytes;
      }
      std::ranges::copy(bytes, std::back_inserter(frames));
      std::ranges::copy(scaled(frame, shape, bytes), std::back_inserter(rows.bytes));
      widths.push_back(frame.width);
      heights.push_back(frame.height);
      line_bytes.push_back(frame.line_bytes());
    }
    const host::Answers answers = host::open_host(model, false)->run(rows.view(), {});
    const auto array = [](std::string_view name, const auto& values) {
      return fmt::format("const {}[] = {{{}}};\n", name, fmt::join(values, ","));
    };
    add({{"check.c", std::string(line_checker)},
         {"vectors.h", array("uint8_t frames", frames) + array("uint8_t rows", rows.bytes) +
                           array("unsigned widths", widths) + array("unsigned heights", heights) +
                           array("unsigned line_bytes", line_bytes) +
                           array("uint8_t classes", answers.classes) +
                           array("classifier_score_t expected", answers.scores)}});
  }

  [[nodiscard]] std::string verdict() const {
    run(as_c + strict + Command{"check.c", "classifier.c", "classifier_camera.c", "-o", "check"});
    return run({"./check"}).output;
  }
};

TEST_CASE("the C takes a camera's lines in every format, and gives the host's bits", "[slow]") {
  const std::uint64_t seed = GENERATE(0U, 2U, 6U);
  const CameraExport folder(*layered_model(random_picture_stack(seed), seed));
  CHECK_THAT(folder.verdict(), Contains("all agree"));
  if (seed != 2) return;
  folder.add({{"page.c", "#include \"classifier.h\"\n" +
                             fenced_blocks(folder.read("classifier.md"), "c").at(1)}});
  const std::string manual = fenced_blocks(host::read_file(project_file("docs/images.md")), "c")[0];
  folder.add(host::export_c(*layered_model(random_picture_stack(seed), seed), {.name = "scene"}));
  folder.add(
      {{"manual.c", "const unsigned char *next_camera_line(void);\nint look(void);\n" + manual}});
  folder.run(as_c + strict + Command{"-fsyntax-only", "page.c", "manual.c"});
  folder.run(for_avr + strict + Command{"-c", "classifier.c", "classifier_camera.c"});
  check_as_old_avr_cpp(folder);
}

TEST_CASE("a fault planted in the C's lines or its camera is seen", "[slow]") {
  const auto [file, from, to] = GENERATE(table<std::string, std::string, std::string>(
      {{"classifier.c", "if (taken >= own->height)", "if (taken > own->height)"},
       {"classifier_camera.c", "454 * u", "450 * u"}}));
  const CameraExport folder(*layered_model(random_picture_stack(2)));
  folder.add({{file, replaced(folder.read(file), from, to)}});
  CHECK_THAT(folder.verdict(), Contains("some differ"));
}

/// A short stroke, upright or flat, anywhere among noise. One test picture has the wrong label.
struct WithStrokes : Sandbox {
  WithStrokes() {
    Random random(1);
    for (int take = 0; take < 240; ++take) {
      const bool is_flat = take % 2 == 0;
      Bytes pixels(std::size_t{3} * 12 * 10);
      for (std::uint8_t& value : pixels) value = static_cast<std::uint8_t>(random.below(100));
      const std::size_t x = random.below(7);
      const std::size_t start = x + std::size_t{12} * random.below(5);
      for (std::size_t i = 0; i < 15; ++i)
        pixels[3 * (start + i / 3 * (is_flat ? 1 : 12)) + i % 3] = 240;
      const bool is_test = take >= 200;
      add({{fmt::format("{}/{}/{}.png", is_test ? "test" : "train",
                        is_flat != (take == 233) ? "flat" : "upright", take),
            picture_file(pixels, 12, 10)}});
    }
  }

  [[nodiscard]] Outcome train(const Command& flags) const {
    return attempt(cli({"train", "train", "--validate", "0.3", "--json"}) + flags);
  }
};

TEST_CASE_METHOD(WithStrokes,
                 "layers learn pictures within a budget, and give one file on any threads",
                 "[slow]") {
  const Command flags = {"--features", "layers",   "--flash",  "6K", "--ram",  "2K",  "--shift",
                         "1",          "--mirror", "--epochs", "60", "--test", "test"};
  const Outcome trained =
      train(flags + Command{"--threads", "1", "-o", "one", "--report", "r.html"});
  CHECK(trained.number("test_accuracy") > 0.92);
  CHECK(trained.number("flash_bytes") <= 6144);
  CHECK(trained.number("ram_bytes") <= 2048);
  CHECK_THAT(read("r.html"), Contains("233.png") && Contains("data:image/png,%89%50%4E%47"));
  REQUIRE(train(flags + Command{"--threads", "3", "-o", "three"}).status == 0);
  CHECK(read("one") == read("three"));
  CHECK_THAT(run(cli({"eval", "one", "test", "--stress"})).output,
             Contains("mirrored") && Contains("darker"));
  CHECK_THAT(run(cli({"explain", "one", "test", "--row", "1"})).output, Contains("learnt feature"));
}

TEST_CASE_METHOD(WithStrokes, "spare instructions buy wider layers of 2-bit weights", "[slow]") {
  const Command flags = {"--features", "layers",   "--flash", "20K", "--epochs",
                         "1",          "--tables", "8",       "-o",  "m"};
  const Outcome tight = train(flags + Command{"--instructions", "300000"});
  CHECK(tight.number("layers") == 2);
  CHECK_THAT(tight.errors, Contains("with 4-bit weights"));
  CHECK_THAT(train(flags + Command{"--layer-bits", "4"}).errors,
             Contains("2 layers") && Contains("with 4-bit weights"));
  CHECK_THAT(train(flags).errors, Contains("2 layers") && Contains("with 4- and 2-bit weights"));
}

TEST_CASE_METHOD(WithStrokes, "what layers cannot do with pictures is refused with a remedy",
                 "[slow]") {
  const auto refusal = [&](const Command& flags) {
    return train(flags + Command{"-o", "m"}).errors;
  };
  // The tables above layers are wide, so there may be fewer than classes.
  CHECK(train({"--layers", "1", "--tables", "2", "--classes", "flat,upright,round", "--epochs", "1",
               "-o", "few"})
            .status == 0);
  CHECK_THAT(refusal({"--features", "spectrum"}), Contains("auto, raw or layers"));
  CHECK_THAT(refusal({"--layers", "2", "--shape", "3x3"}), Contains("Give another --shape"));
  CHECK_THAT(refusal({"--layers", "2", "--flash", "1K"}),
             Contains("The least that would do is --flash"));
  CHECK_THAT(refusal({"--layers", "2", "--luts", "900"}), Contains("for the engine"));
  add({{"rows.csv", "x,label\n1,a\n2,b\n"}});
  CHECK_THAT(attempt(cli({"train", "rows.csv", "--mirror", "-o", "m"})).errors,
             Contains("--shape"));
}

TEST_CASE("a budget keeps layers only where they beat tables", "[slow]") {
  // A stroke anywhere suits layers, and one pixel in a fixed place suits tables.
  const auto [pictures, is_stroke, verdict] = GENERATE(table<int, bool, std::string>(
      {{600, true, "chose layers"}, {600, false, "chose tables"}, {20'000, true, "nowhere near"}}));
  Random random(1);
  std::string rows;
  for (int picture = 0; picture < pictures; ++picture) {
    Numbers pixels(100);
    for (std::uint32_t& value : pixels) value = random.below(150);
    const std::size_t label = random.below(2);
    const std::size_t x = random.below(7);
    const std::size_t start = x + std::size_t{10} * random.below(7);
    for (std::size_t i = 0; i < 4 && is_stroke; ++i) pixels[start + i * (1 + 9 * label)] = 240;
    if (!is_stroke) pixels[44] = label == 0 ? 0 : 149;
    rows += fmt::format("{},{}\n", fmt::join(pixels, ","), label);
  }
  const Sandbox sandbox;
  sandbox.add({{"rows.csv", rows}});
  const Outcome trained = sandbox.run(
      cli({"train", "rows.csv", "--shape", "10x10", "--flash", "6K", "--ram", "1500",
           "--instructions", "150000", "--epochs", pictures > 600 ? "2" : "50", "-o", "m"}));
  CHECK_THAT(trained.errors, Contains(verdict));
  CHECK(StoredModel::load(sandbox.file("m"))->takes_lines() == is_stroke);
}

TEST_CASE("a picture is moved, mirrored and lit as its change says") {
  const auto changed = [](const host::PictureChange& change) {
    Bytes result(6);
    change.apply({3, 2, 1}, Bytes{0, 28, 50, 128, 200, 228}, result);
    return result;
  };
  CHECK(changed({.right = 1}) == Bytes{0, 0, 28, 128, 128, 200});
  CHECK(changed({.down = -1}) == Bytes{128, 200, 228, 128, 200, 228});
  CHECK(changed({.is_mirrored = true}) == Bytes{50, 28, 0, 228, 200, 128});
  CHECK(changed({.gain_percent = 150}) == Bytes{0, 42, 75, 192, 255, 255});
  CHECK(changed({.contrast_percent = 50}) == Bytes{64, 78, 89, 128, 164, 178});
}

}  // namespace
}  // namespace polycirc::test
