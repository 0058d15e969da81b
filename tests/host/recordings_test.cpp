#include <cmath>
#include <functional>

#include "data/recording_files.hpp"
#include "tests/support/arrays.hpp"
#include "tests/support/checks.hpp"
#include "tests/support/reading.hpp"
#include "tests/support/recordings.hpp"

namespace polycirc::test {
namespace {

std::string npz_file(const host::FileSet& arrays, bool deflated) {
  std::string members;
  std::string index;
  for (const auto& [array, bytes] : arrays) {
    const std::string name = array + ".npy";
    // gzip puts 10 bytes before deflated data, and its checksum and length after.
    const std::string gzip = gzipped(bytes);
    const std::string stored = deflated ? gzip.substr(10, gzip.size() - 18) : bytes;
    const std::string entry =
        fmt::format("{}{}{}{}{}", half_words({20, 0, deflated ? 8U : 0U, 0, 33}),
                    gzip.substr(gzip.size() - 8, 4), full_word(stored.size()),
                    full_word(bytes.size()), half_words({name.size(), 0}));
    index += fmt::format("PK\1\2{}{}{}{}{}", half_words({20}), entry, half_words({0, 0, 0, 0, 0}),
                         full_word(members.size()), name);
    members += fmt::format("PK\3\4{}{}{}", entry, name, stored);
  }
  return members + index + "PK\5\6" + half_words({0, 0, arrays.size(), arrays.size()}) +
         full_word(index.size()) + full_word(members.size()) + half_words({0});
}

TEST_CASE("a window's length is a number of samples or a time") {
  const auto samples = [](const std::string& text, std::optional<double> rate_hz) {
    return host::Extent::parse(text, "--window").samples(rate_hz, "--window");
  };
  CHECK(samples("128", {}) == 128);
  CHECK(samples("2s", 62.5) == 125);
  CHECK(samples("250ms", 16000) == 4000);
  CHECK(samples("1ms", 50) == 1);
  CHECK_THROWS_WITH(samples("2s", {}), Contains("--rate"));
  CHECK_THROWS_WITH(samples("1e12", {}), Contains("limit"));
  for (const char* bad : {"", "0", "-1", "1.5", "s", "2h", "inf"})
    CHECK_THROWS_WITH(samples(bad, 50), Contains("--window must be"));
}

TEST_CASE_METHOD(WithRecordings, "windows are whole, and stay within their recordings") {
  const Recordings two = load_log("x,label\n1,a\n2,a\n3,a\n4,a\n5,a\n6,b\n7,b\n");
  const auto cut = [&](std::uint32_t length, std::uint32_t hop) {
    std::string text;
    for (const host::Window& window : host::cut_windows(two, length, hop))
      text += fmt::format("{}:{}+{} ", window.recording, window.first, window.length);
    return text;
  };
  CHECK(cut(0, 0) == "0:0+5 1:0+2 ");
  CHECK(cut(2, 2) == "0:0+2 0:2+2 1:0+2 ");
  CHECK(warnings.empty());
  CHECK(cut(3, 2) == "0:0+3 0:2+3 ");
  CHECK_THAT(warnings, Contains("1 of 2 recordings") && Contains("log.csv, line 7"));
  CHECK_THROWS_WITH(cut(6, 1), Contains("every recording") && Contains("5 samples"));
}

TEST_CASE_METHOD(WithRecordings, "a log is cut at labels, groups, blank lines and missing values") {
  request.data.group = "who";
  const Recordings cut = load_log(
      "who,x,state\np,1,a\n# no gap\np,2,a\np,3,b\nq,4,b\n\n# a gap\nq,5,b\nq,NA,b\nq,6,b\nq,7,\n"
      "q,8,b\nwho,x,state\nq,9,b\n\n\n");
  CHECK(outline_of(cut) == "x: a=1 2; b=3; b=4; b=5; b=6; b=8; b=9");
  CHECK(cut.groups.value_or(host::Labels{}).rows == Numbers{0, 0, 1, 1, 1, 1, 1});
  CHECK(cut.layout.group_column == "who");
  CHECK(cut.all[4].first_sample == 6);
  CHECK_THAT(warnings, Contains("line 10: 'x' has no value") && Contains("2 lines"));
  CHECK_THAT(notes, Contains("2 gaps") && Contains("line 9"));
}

TEST_CASE_METHOD(WithRecordings, "a log may be written in any way that a table may") {
  const std::string plain = "x,y,label\n1.5,2,a\n3,4,a\n\n5,6,a\n7,8,a\n";
  std::string utf16 = "\xFF\xFE";
  for (const char c : plain) utf16 += {c, '\0'};
  for (const std::string& text : std::vector<std::string>{
           plain, "\xEF\xBB\xBF" + plain, utf16, gzipped(plain), "A title\n" + plain + "\n\n",
           "x;y;label;\r\n1,5;2;a;\r\n3;4;a;\r\n;;;\r\n5;6;a;\r\n7;8;a;\r\n",
           "x y label\r\r\n1.5 2 a\r\r\n3 4 a\r\r\n\r\r\n5 6 a\r\r\n7 8 a\r\r\n"}) {
    CHECK(log(text) == "x y: a=1.5 2 3 4; a=5 6 7 8");
  }
}

TEST_CASE_METHOD(WithRecordings, "a log's faults are named") {
  CHECK_THROWS_WITH(log("x,label\n1,a\n2,a\novf,a\n"), Contains("line 4: 'ovf' in 'x'"));
  CHECK_THROWS_WITH(log("x,y\n1,0.5\n2,0.5\n"), Contains("--label"));
  CHECK_THROWS_WITH(log("x,y\n1,512\n2,514\n1,511\n"), Contains("--label"));
  CHECK_THROWS_WITH(log("x,label\nNA,a\n1,\n"), Contains("no complete sample"));
  std::string wide;
  for (std::size_t c = 0; c <= host::max_channels; ++c) wide += "1,";
  request.each_line = host::LineHolds::sample;
  CHECK_THROWS_WITH(log(wide + "a\n" + wide + "a\n"), Contains("4,097 channels"));
  CHECK(log("x,note,label\n1,ok,a\n2,ok,a\n") == "x: a=1 2");
  CHECK_THAT(notes, Contains("'note'"));
}

TEST_CASE_METHOD(WithRecordings, "a model finds its channels in a log, and needs no label") {
  request = {.data = {},
             .layout = {.group_column = "who"},
             .needs_labels = false,
             .channels = {"x", "y"},
             .label_name = "state"};
  CHECK(log("Y,other,x\n1,?,2\n3,z,4\n") == "x y: =2 1 4 3");
  CHECK(log("who,x,y,state\np,1,2,a\nq,3,4,a\nq,5,6,b\n") == "x y: a=1 2; a=3 4; b=5 6");
  CHECK(log("1,2\n3,4\n") == "x y: =1 2 3 4");
  CHECK(log("1,2,7\n3,4,7\n") == "x y: 7=1 2 3 4");
  CHECK_THROWS_WITH(log("x,z\n1,2\n"), Contains("lacks the model's channel 'y'"));
  CHECK_THROWS_WITH(log("1\n2\n"), Contains("1 channel, but the model has 2"));
  request.needs_labels = true;
  CHECK_THROWS_WITH(log("x,y\n1,2\n"), Contains("no label column 'state'"));

  request = {.data = {},
             .needs_labels = false,
             .channels = {"column 2", "column 3"},
             .label_name = "column 1"};
  CHECK(log("7,1,2\n7,3,4\n") == "column 2 column 3: 7=1 2 3 4");
  CHECK(log("1,2\n3,4\n") == "column 2 column 3: =1 2 3 4");
}

TEST_CASE_METHOD(WithRecordings, "a folder's files are labelled by their paths, in a fixed order") {
  CHECK(folder({{"walk/b/2.CSV", "y,x\n4,3\n"},
                {"walk/1.csv.gz", gzipped("x,y\n1,2\n")},
                {"flex.7.csv", "x,y\n5,6\n7,8\n\n9,0\n1,1\n\n"},
                {"z.csv", "x,y,label\n2,2,sit\n"},
                {"README.txt", "?"},
                {".git/a.csv", "?"},
                {"walk/._1.csv", "?"}}) ==
        "x y: flex=5 6 7 8; flex=9 0 1 1; walk=1 2; walk=3 4; sit=2 2");
  CHECK(warnings.empty());
  CHECK(folder({{"a.csv", "1,2\n"}, {"b.cbor", "?"}}) == "column 1 column 2: a=1 2");
  CHECK_THAT(warnings, Contains("1 file") && Contains("b.cbor"));
  CHECK(lone("punch.1.csv", "x,y\n1,2\n") == "x y: punch=1 2");

  CHECK_THROWS_WITH(folder({{"README.md", "?"}}), Contains("holds no CSV"));
  CHECK_THROWS_WITH(folder({{"train/a.csv", "1\n"}, {"test/a.csv", "1\n"}}),
                    Contains("Name one part"));
  CHECK_THROWS_WITH(folder({{"a.csv", "x,y\n1,2\n"}, {"b.csv", "x\n1\n"}}),
                    Contains("b.csv lacks the channel 'y'"));
  CHECK_THROWS_WITH(folder({{"a.csv", "x\n1\n"}, {"b.csv", "x,y\n1,2\n"}}),
                    Contains("a.csv lacks the channel 'y'"));
}

TEST_CASE_METHOD(WithRecordings, "WAV files of every depth have one scale") {
  const std::string shorts = wav_file(packed_as<std::int16_t>({16384, -32768}));
  CHECK(folder({{"a.wav", wav_file({'\xC0', 0}, 8)},
                {"b.WAV", shorts},
                {"c.wav", wav_file({0, 0, '\x40', 0, 0, '\x80'}, 24)},
                {"d.wav", wav_file(packed_as({0.5F, -1.0F}), 32, 1, 8000, true)}}) ==
        "column 1: a=0.5 -1; b=0.5 -1; c=0.5 -1; d=0.5 -1");
  CHECK(warnings.empty());
  CHECK(load({{"a.wav", shorts}}, "a.wav").layout.rate_hz == 8000);

  const std::string stereo = wav_file(packed_as<std::int16_t>({0, 8192, 16384, 0}), 16, 2);
  CHECK(lone("a.wav", stereo) == "column 1 column 2: a=0 0.25 0.5 0");
  CHECK(lone("a.wav", stereo.substr(0, stereo.size() - 3)) == "column 1 column 2: a=0 0.25");
  CHECK_THAT(warnings, Contains("a.wav is cut short"));
  CHECK_THROWS_WITH(lone("a.wav", stereo.substr(0, 20)), Contains("a.wav as sound"));
  CHECK_THROWS_WITH(lone("a.wav", wav_file("")), Contains("no complete sample"));
  CHECK_THROWS_WITH(folder({{"a.wav", stereo}, {"b.wav", shorts}}),
                    Contains("b.wav has 1 channel"));
  request.data.ignore = {"1"};
  CHECK(lone("a.wav", stereo) == "column 2: a=0.25 0");
  request = {.data = {}, .channels = {"column 2"}};
  CHECK(lone("a.wav", stereo) == "column 2: a=0.25 0");
  request.channels = {"column 1"};
  CHECK_THROWS_WITH(lone("a.wav", stereo), Contains("2 channels, but the model has 1"));
}

TEST_CASE_METHOD(WithRecordings, "an Edge Impulse export gives names, a rate and labels") {
  const std::string take =
      R"({"payload":{"interval_ms":16,"sensors":[{"name":"x"},{"name":"y"}],"values":[[1,2],[3,4.5]]}})";
  const Recordings exported =
      load({{"idle.1.json", "\xEF\xBB\xBF" + take},
            {"testing.2.json", take},
            {"info.labels", R"({"files":[{"path":"testing.2.json","label":{"label":"wave"}}]})"}},
           "");
  CHECK(outline_of(exported) == "x y: idle=1 2 3 4.5; wave=1 2 3 4.5");
  CHECK(exported.layout.rate_hz == 62.5);
  CHECK(lone("a.json", R"({"payload":{"sensors":[{"name":"x"}],"values":[1,2]}})") == "x: a=1 2");
  CHECK_THROWS_WITH(folder({{"a.json", take}, {"info.labels", R"({"files":[{"path":"a.json"}]})"}}),
                    Contains("no one label"));
  CHECK_THROWS_WITH(lone("a.json", take.substr(0, 40)), Contains("not valid JSON"));
  CHECK_THROWS_WITH(lone("a.json", "[]"), Contains("'sensors'"));
  CHECK_THROWS_WITH(lone("a.json", replaced(take, "3,", "")), Contains("sample 2 has 1 value"));
  CHECK_THROWS_WITH(lone("a.json", replaced(take, "3", "null")), Contains("sample 2 of channel 1"));
}

TEST_CASE_METHOD(WithRecordings, "the cases of a .ts file may differ in length") {
  const std::string cases =
      "# note\r\n@problemName p\r\n@timeStamps false\r\n@classLabel true a b\r\n@DATA\r\n"
      "1,2,3:4,5,6:a\r\n\r\n7,?,NaN:8:b\r\n";
  const std::string expected = "column 1 column 2: a=1 4 2 5 3 6; b=7 8";
  CHECK(lone("p.ts", cases) == expected);
  CHECK(lone("p.TS.gz", gzipped("\xEF\xBB\xBF" + cases)) == expected);
  CHECK(lone("no extension", cases) == expected);
  const auto with = [&](const char* from, const char* to) {
    return lone("p.ts", replaced(cases, from, to));
  };
  CHECK_THROWS_WITH(with("false", "true"), Contains("line 3: cases with timestamps"));
  CHECK_THROWS_WITH(with("5", "?"), Contains("line 6: sample 2 of channel 2 is missing"));
  CHECK_THROWS_WITH(with("5", "x"), Contains("'x' is not a number"));
  CHECK_THROWS_WITH(with(":8", ""), Contains("line 8: the case has 1 channel"));
  CHECK_THROWS_WITH(with(":a", ""), Contains("no label"));
  CHECK_THROWS_WITH(with("@DATA", ""), Contains("@data"));
  CHECK_THROWS_WITH(lone("p.ts", "@data\n1,2\n"), Contains("no labels"));
  request.needs_labels = false;
  CHECK(lone("p.ts", "@data\n1,2") == "column 1: =1 2");
}

TEST_CASE_METHOD(WithRecordings, "an array's channels come first or last") {
  const float pad = std::nanf("");
  const std::string x =
      npy("<f4", "(2, 2, 3)", packed_as<float>({1, 2, 3, 4, 5, 6, 7, 8, pad, 9, 0, pad}));
  const std::string y = npy("|S1", "(2,)", "ab");
  const std::string expected = "column 1 column 2: a=1 4 2 5 3 6; b=7 9 8 0";
  CHECK_FALSE(host::holds_recordings({.data = {"x.npy"}}));
  CHECK(host::holds_recordings({.data = {"x.npz"}}));
  CHECK_THROWS_WITH(lone("a.npz", npz_file({{"X", x}, {"y", y}}, false)), Contains("--channels"));

  request.layout.channel_axis = ChannelAxis::first;
  CHECK(host::holds_recordings(request));
  CHECK(lone("a.npz", npz_file({{"X", x}, {"y", y}}, false)) == expected);
  CHECK(lone("a.npz", npz_file({{"walks", x}, {"labels", y}}, true)) == expected);
  CHECK_THROWS_WITH(lone("a.npz", npz_file({{"X", x}}, true)), Contains("--labels"));
  CHECK_THROWS_WITH(lone("a.npz", npz_file({{"p", x}, {"q", x}}, true)), Contains("'p', 'q'"));
  CHECK_THROWS_WITH(lone("a.npz", replaced(npz_file({{"X", x}}, false), "<f4", "<i4")),
                    Contains("damaged"));
  CHECK_THROWS_WITH(lone("a.npy", npy("|u1", "(1, 5000, 1)", std::string(5000, 1))),
                    Contains("5,000 channels"));
  CHECK_THROWS_WITH(lone("a.npy", npy("|u1", "(9000000, 1, 99)", std::string(99, 1))),
                    Contains("limit"));
  request.data.labels_path = "y.npy";
  CHECK(outline_of(load({{"x.npy", x}, {"y.npy", y}}, "x.npy")) == expected);

  request = {.data = {}, .needs_labels = false, .channels = {"p", "q"}};
  CHECK(lone("x.npy", npy("|u1", "(1, 3, 2)", "\1\2\3\4\5\6")) == "p q: =1 2 3 4 5 6");
  CHECK(lone("x.npy", npy("|u1", "(1, 2, 3)", "\1\2\3\4\5\6")) == "p q: =1 4 2 5 3 6");
  CHECK_THROWS_WITH(lone("x.npy", npy("|u1", "(1, 2, 2)", "\1\2\3\4")), Contains("--channels"));
  CHECK_THROWS_WITH(lone("x.npy", npy("|u1", "(1, 1, 3)", "\1\2\3")), Contains("2 channels"));
}

TEST_CASE_METHOD(WithRecordings,
                 "a log that is read as rows gets a warning, and sorted rows none") {
  const auto warns = [&](const std::string& header, const std::function<std::string(int)>& line) {
    const host::TemporaryFolder place;
    place.add({{"d.csv", header + "\n" + lines_from(400, line)}});
    warnings.clear();
    host::warn_if_log(host::load_dataset({place.path() / "d.csv"}));
    return warnings.find("--window") != std::string::npos;
  };
  Random random(2);
  CHECK(warns("x,y", [](int i) { return fmt::format("{},{}", std::sin(i / 5.0), i / 100); }));
  CHECK(warns("time,x,y",
              [&](int i) { return fmt::format("{},{},{}", 20 * i, random.below(9), i / 100); }));
  CHECK_FALSE(warns("x,y", [](int i) { return fmt::format("{},{}", std::sin(i / 5.0), i % 4); }));
  CHECK_FALSE(warns("id,x,y", [&](int i) {
    return fmt::format("{},{},{}", i, i / 100 * 50 + static_cast<int>(random.below(9)), i / 100);
  }));
}

}  // namespace
}  // namespace polycirc::test
