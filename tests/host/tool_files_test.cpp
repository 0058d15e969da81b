// Recordings as phone apps, oscilloscopes, recorders and editors leave them.

#include <sndfile.h>

#include "tests/support/recordings.hpp"
#include "tests/support/sandbox.hpp"

namespace polycirc::test {
namespace {

/// Samples that are `first`, `first` + 1 and so on, each times 1/32768.
std::string rising_sound(int count, int first = 1, std::size_t rate = 8000) {
  std::string samples;
  for (int i = first; i < first + count; ++i) samples += packed_as({static_cast<std::int16_t>(i)});
  return wav_file(samples, 16, 1, rate);
}

/// One channel, x, whose value is its time in hundredths of a second, and a little more.
std::string sensor_log(int start_ms, int step_ms, int count) {
  return "time_ms,x\n" + lines_from(count, [=](int i) {
           const int now = start_ms + i * step_ms;
           return fmt::format("{},{}", now, now / 10.0 + (step_ms == 10 ? i % 2 * 0.4 : 0));
         });
}

TEST_CASE("only the numbers of 16-bit sound are kept small, and none is changed by that") {
  std::vector<double> numbers = {-1, 0, 1 / 32768.0, 32767 / 32768.0, 0.5, -0.25, 0, 0};
  const double last = GENERATE(0.125, 1.0, 1 / 65536.0, 0.1, 1e300);
  numbers.back() = last;
  host::SampleValues values(numbers);
  CHECK(values.weight() == (last == 0.125 ? 1 : 8));
  CHECK(values.copy(0, 8) == numbers);
  CHECK(values.as_doubles() == numbers);
  CHECK(values.size() == 8);
}

TEST_CASE_METHOD(WithRecordings, "a take's sensors are joined where their times overlap") {
  host::FileSet files;
  for (const std::string take : {"walk/a/", "run/b/"}) {
    files[take + "Accelerometer.csv"] = sensor_log(0, 10, 300);
    files[take + "Gyroscope.csv"] = sensor_log(200, 20, 200);
    files[take + "Location.csv"] = sensor_log(0, 1000, 4);
    files[take + "Metadata.csv"] = "version,device name\n3,phone\n";
  }
  request.data.keep = {"x"};
  const Recordings joined = load(files, "");
  CHECK(joined.channels == std::vector<std::string>{"Accelerometer x", "Gyroscope x"});
  CHECK(recording_lengths(joined) == "280 280");
  for (const std::size_t sample : {0U, 101U, 279U})
    CHECK(joined.all[0].values[2 * sample + 1] == Approx(20 + static_cast<double>(sample)));
  CHECK_THAT(warnings, Contains("'Location'") && Contains("Metadata.csv"));

  request = {.data = {}, .needs_labels = false, .channels = joined.channels};
  CHECK(values_of(load(files, "walk/a").all[0]) == values_of(joined.all[1]));

  request.channels = {"x"};
  CHECK_THROWS_WITH(load(files, ""), Contains("trained on one") && Contains("--ignore"));

  request = {};
  files.erase("run/b/Gyroscope.csv");
  CHECK_THROWS_WITH(load(files, ""), Contains("lacks the sensor 'Gyroscope'"));
  files["run/b/Gyroscope.csv"] = sensor_log(9000, 20, 200);
  CHECK_THROWS_WITH(load(files, ""), Contains("--ignore Gyroscope"));
  request.data.ignore = {"Gyroscope", "Location"};
  CHECK(recording_lengths(load(files, "")) == "300 300");
}

TEST_CASE_METHOD(WithRecordings, "sensors are known by their names, or by their clocks") {
  CHECK(folder({{"up.1_acc.csv", "x\n1\n"}, {"up.1_gyro.csv", "x\n2\n"}}) ==
        "acc x gyro x: up=1 2");
  const auto limbs = [&](int second_start) {
    return load({{"a/1/wrist.csv", sensor_log(5000, 10, 9)},
                 {"a/1/ankle.csv", sensor_log(5000, 10, 9)},
                 {"b/1/wrist.csv", sensor_log(second_start, 10, 9)},
                 {"b/1/ankle.csv", sensor_log(second_start, 10, 9)}},
                "");
  };
  CHECK(limbs(90'000).channels.size() == 2);
  CHECK(limbs(5000).channels.size() == 1);
  CHECK_THAT(warnings, Contains("sensors of one take"));
}

TEST_CASE_METHOD(WithRecordings,
                 "files with no samples are skipped, and a broken recording is not") {
  const std::string settings =
      "property,value\n" + lines_from(40, [](int i) { return fmt::format("setting {},{}", i, i); });
  host::FileSet files = {{"a/raw.csv", "x,y\n1,2\n3,4\n"},
                         {"a/meta/device.csv", settings},
                         {"a/meta/events.csv", "event,level\nSTART,3\n"},
                         {"a/about.json", R"({"app": 3})"},
                         {"a/empty.csv", ""},
                         {"b/sound.mp3", "?"},
                         {"$Recycle.Bin/S-1/$R1.csv", "x,y\n9,9\n"},
                         {"System Volume Information/a.dat", "?"}};
  CHECK(folder(files) == "x y: a=1 2 3 4");
  CHECK_THAT(warnings, Contains("4 files with no samples") && Contains("nothing in 'b' could"));
  files["a/more.csv"] = "x,y\n1,2\n3,4\n5,ovf\n";
  CHECK_THROWS_WITH(folder(files), Contains("more.csv, line 4"));
  CHECK(folder({{"a.txt", "1\n2\n"}, {"index.csv", settings}}) == "column 1: a=1 2");
}

TEST_CASE_METHOD(WithRecordings, "an oscilloscope's settings are no samples") {
  const auto samples = [](const char* form, int first = 0) {
    return lines_from(60 - first, [=](int i) {
      return fmt::format(fmt::runtime(form), i + first, (i + first) * 2e-4, (i + first) % 7);
    });
  };
  const std::string file = GENERATE_REF(
      "Record Length,60,,0,0,\nVertical Units,V,,0.0002,1,\n" + samples(",,,{1},{2},", 2),
      "Model,S1\nSample Interval,2e-4\nVertical Units,V\nTIME,CH1\n" + samples("{1},{2}"),
      "X,CH1,Start,Increment,\nSequence,Volt,0,2e-4\n" + samples("{0},{2},"),
      "Time,Channel A\n(us),(V)\n\n" +
          lines_from(60, [](int i) { return fmt::format("{},{}", 200 * i, i % 7); }));
  CAPTURE(file.substr(0, 30));
  const Recordings read = load({{"a/1.csv", file}}, "");
  CHECK((read.channels.size() == 1 && recording_lengths(read) == "60" &&
         read.layout.rate_hz == 5000));
  CHECK(read.all[0].values[8] == 1);
  CHECK((read.unit_of(0) == "V" || file.starts_with('X')));
}

TEST_CASE_METHOD(WithRecordings, "a mark between takes is a gap") {
  const std::string mark = GENERATE("-,-,-\n", "\n=====\n", "x,x,x\n", "Next take\n");
  const std::string take = "1,2,3\n4,5,6\n7,8,9\n";
  CHECK(recording_lengths(load({{"a.txt", mark + take + mark + take}}, "")) == "3 3");
}

TEST_CASE_METHOD(WithRecordings,
                 "a line of many values is a recording once a flag or a model says") {
  Random random(1);
  const auto lines = [&](const auto& value) {
    return lines_from(12, [&](int i) {
      std::string line = "0";
      for (int c = 1; c < 40; ++c) line += fmt::format(",{}", value(i));
      return line;
    });
  };
  const host::FileSet files = {{"a.csv", lines([&](int) { return random.below(99); })}};
  CHECK_THROWS_WITH(load(files, ""),
                    Contains("--each-line recording") && Contains("--each-line sample"));
  CHECK(load({{"a.csv", lines([](int i) { return i * i; })}}, "").channels.size() == 40);
  request.each_line = host::LineHolds::sample;
  CHECK(load(files, "").channels.size() == 40);
  request.each_line = host::LineHolds::recording;
  CHECK(load(files, "").all.size() == 12);
  CHECK(lone("d.csv", "s0,s1,s2,s3,y\n1,2,3,4,up\n5,6,down\n") == "column 1: up=1 2 3 4; down=5 6");
  request = {.data = {}, .channels = {"column 1"}};
  CHECK(load(files, "").all.size() == 12);
}

TEST_CASE_METHOD(WithRecordings, "a WAV file that was never finished is read to its end") {
  const std::string whole = rising_sound(100);
  for (const std::size_t stated : {0U, 64U}) {
    const std::string unfinished = std::string(whole).replace(40, 4, full_word(stated));
    CHECK(lone("a.wav", unfinished) == lone("a.wav", whole));
    load({{"a.wav", unfinished}}, "");
    CHECK_THAT(warnings, Contains("more sound than its header says"));
  }
  for (const std::string& after : {"LIST" + full_word(4) + "INFO", std::string(500, '\0')}) {
    CHECK(recording_lengths(load({{"a.wav", whole + after}}, "")) == "100");
    CHECK(warnings.empty());
  }
}

TEST_CASE_METHOD(WithRecordings, "FLAC is read as WAV is, in the same folder") {
  const Sandbox sandbox;
  SF_INFO info{};
  std::tie(info.samplerate, info.channels, info.format) =
      std::tuple(8000, 1, SF_FORMAT_FLAC | SF_FORMAT_PCM_16);
  SNDFILE* const file = sf_open(sandbox.file("a").c_str(), SFM_WRITE, &info);
  const std::array<short, 3> samples = {1, 2, 3};
  REQUIRE(sf_write_short(file, samples.data(), samples.size()) == 3);
  sf_close(file);
  const Recordings both = load({{"a/1.FLAC", sandbox.read("a")}, {"b/1.wav", rising_sound(3)}}, "");
  CHECK(values_of(both.all.at(0)) == values_of(both.all.at(1)));
  CHECK(warnings.empty());
}

TEST_CASE_METHOD(WithRecordings, "a track of labels cuts the recording beside it") {
  host::FileSet files = {
      {"take1.wav", rising_sound(100, 0, 100)},
      {"take1.txt", "0,1\t0,12\tdoor slam\r\n\\\t20\t900\r\n\r\n0.98\t1.2\thum\r\n"}};
  const Recordings spans = load(files, "");
  CHECK(spans.labels.value().names.words() == std::vector<std::string>{"door slam", "hum"});
  CHECK(values_of(spans.all[0]) == std::vector{10 / 32768.0, 11 / 32768.0});
  CHECK((spans.all[1].first_sample == 98 && spans.length_of(1) == 2 && warnings.empty()));
  CHECK(outline_of(load(files, "take1.wav")) == outline_of(spans));
  CHECK(folder({{"up/a.csv", "ms,x\n500,1\n600,2\n700,3\n800,4\n"},
                {"up/a.txt", "0.1\t0.3\t\n"}}) == "x: up=2 3");

  const auto with_track = [&](const std::string& track) {
    files["take1.txt"] = "0\t0.5\thum\n" + track;
    return load(files, "");
  };
  with_track("0.7\t0.7\thum\n");
  CHECK_THAT(warnings, Contains("line 2: this label is a point"));
  CHECK_THROWS_WITH(with_track("0.7\t0.7\tknock\n"), Contains("'knock' only at points"));
  CHECK_THROWS_WITH(with_track("7\t8\thum\n"), Contains("line 2: 7 s is past the end"));
  CHECK_THROWS_WITH(with_track("0.8\t0.7\thum\n"), Contains("line 2: a label track has"));
  CHECK_THROWS_WITH(
      folder({{"a/1.wav", rising_sound(2)}, {"Label Track.txt", "0.0\t1.0\t2 knocks\n"}}),
      Contains("looks like a label track"));
  for (const char* other : {"0 2 a transcript\n", "0.0\t0.5\t0.25\n"})
    CHECK(load({{"a/1.wav", rising_sound(2)}, {"a/1.txt", other}}, "").labels->names.words()[0] ==
          "a");
  files["take2.wav"] = rising_sound(9, 1, 100);
  CHECK_THROWS_WITH(with_track(""), Contains("take2.wav has no label track"));
  request.needs_labels = false;
  CHECK(recording_lengths(load(files, "")) == "100 9");
}

TEST_CASE_METHOD(WithRecordings, "an Edge Impulse list may have a line for each file, or spans") {
  const std::string take =
      R"({"payload":{"interval_ms":10,"sensors":[{"name":"x"}],"values":[1,5,2,7]}})";
  const auto labelled = [&](const std::string& label) {
    const std::string item = R"({"__key":"files","__item":{"path":"./training/a.json","label":)";
    return outline_of(load(
        {{"training/a.json", take}, {"info.labels", "{\"version\":1}\n" + item + label + "}}\n"}},
        "training"));
  };
  CHECK(labelled(R"({"label":"up"})") == "x: up=1 5 2 7");
  CHECK(labelled(R"({"labels":[{"label":"up","startIndex":0,"endIndex":0},)"
                 R"({"label":"down","startIndex":1,"endIndex":3}]})") == "x: up=1; down=5 2 7");
}

}  // namespace
}  // namespace polycirc::test
