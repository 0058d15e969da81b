#include "tests/support/models.hpp"

#include <algorithm>
#include <array>
#include <numeric>
#include <tuple>

#include "polycirc/stages/heads.hpp"
#include "stages/answers.hpp"
#include "stages/test_rows.hpp"
#include "support/error.hpp"

namespace polycirc::test {
namespace {

std::uint32_t pick(Random& random, std::size_t count) {
  return random.below(static_cast<std::uint32_t>(count));
}

std::int64_t random_threshold(FeatureType type, Random& random) {
  const auto codes = static_cast<std::uint64_t>(highest(type) - lowest(type)) + 1;
  const std::int64_t any = lowest(type) + static_cast<std::int64_t>(random.next() % codes);
  const std::int64_t middle = lowest(type) + static_cast<std::int64_t>(codes / 2) - 1;
  const std::array choices = {any,     any,    any,          any | 0x1F,
                              any | 3, middle, lowest(type), highest(type)};
  return choices.at(pick(random, choices.size()));
}

std::vector<EncodedBit> random_encoder(const ModelRecipe& recipe, std::uint32_t& row_bytes,
                                       Random& random) {
  std::vector<std::uint32_t> positions;
  for (const FeatureType type : recipe.features) {
    positions.push_back(row_bytes);
    row_bytes += size_bytes(type);
  }
  std::vector<EncodedBit> bits(recipe.bits);
  for (EncodedBit& bit : bits) {
    // The last feature is always read, so that a narrow index would show.
    const std::size_t f =
        &bit == bits.data() ? positions.size() - 1 : pick(random, positions.size());
    bit = {
        positions[f], recipe.features[f],
        random.below(5) == 0 && !recipe.only_thresholds ? Comparison::equal : Comparison::greater,
        random_threshold(recipe.features[f], random)};
  }
  std::stable_sort(bits.begin(), bits.end(), [](const EncodedBit& a, const EncodedBit& b) {
    return std::tie(a.type, a.comparison) < std::tie(b.type, b.comparison);
  });
  return bits;
}

/// Every kind of contrast comes in turn.
std::vector<BitPlane> random_planes(const ModelRecipe& recipe, Random& random) {
  std::vector<BitPlane> planes(recipe.bits);
  const FeatureType type = recipe.features[0];
  for (std::size_t i = 0; i < planes.size(); ++i) {
    const auto contrast = static_cast<Contrast>(recipe.only_thresholds ? 0 : (i + recipe.seed) % 5);
    const std::int64_t any =
        i == 0 ? (lowest(type) + highest(type)) / 2 : random_threshold(type, random);
    planes[i] = {static_cast<std::uint16_t>(random.below(recipe.channels)), contrast,
                 static_cast<std::int32_t>(contrast == Contrast::none ? any : std::abs(any / 4))};
  }
  return planes;
}

std::vector<std::string> named(const ModelRecipe& recipe, std::size_t count, char prefix) {
  std::vector<std::string> names = recipe.names;
  while (names.size() < count) names.push_back(prefix + std::to_string(names.size()));
  names.resize(count);
  return names;
}

std::vector<std::uint8_t> random_ranges(std::span<const FeatureType> types, Random& random) {
  std::vector<Watch> watches;
  std::vector<Extremes> extremes;
  for (std::uint32_t position = 0; const FeatureType type : types) {
    const std::size_t i = watches.size();
    Watch& watch =
        watches.emplace_back(Watch{position, 0, type, static_cast<Watch::Sort>(i % 3), i % 4 == 0});
    const auto part = [&] { return watch.top() / 8 * random.below(4) + random.below(9); };
    const std::uint32_t least = part();
    extremes.push_back(i == 5 ? Extremes{} : Extremes{least, least + part()});
    watch.tolerance = i % 2 == 0 ? 0 : part();
    position += size_bytes(type);
  }
  return host::ranges_section(watches, extremes);
}

}  // namespace

const std::vector<std::string> awkward_names = {
    "input",    "module",         "int",      "2x",         "a b",    "a-b",
    "a_b",      "a\"b",           "*/",       "größe",      "tail\\", "`undef",
    "{{NAME}}", "verilator lint", "what?\?/", "line\nbreak"};

host::StoredModel random_model(const ModelRecipe& recipe) {
  Random random(recipe.seed);
  std::uint32_t row_bytes = 0;
  const Slide& slide = recipe.slide;
  std::vector<EncodedBit> bits;
  std::vector<BitPlane> planes;
  std::optional<PlaneEncoder> image;
  std::vector<FeatureType> types = recipe.features;
  if (slide.slides()) {
    planes = random_planes(recipe, random);
    image = {slide.width, slide.height, recipe.channels, types[0], planes};
    types.assign(std::size_t{slide.plane_bits()} * recipe.channels, recipe.features[0]);
  } else {
    bits = random_encoder(recipe, row_bytes, random);
  }
  const std::uint32_t input_bits = image ? image->bit_count() : recipe.bits;

  std::vector<std::uint32_t> ends = recipe.class_sizes;
  std::partial_sum(ends.begin(), ends.end(), ends.begin());
  if (recipe.weight_bits != 0) ends.assign(ends.size(), recipe.class_sizes[0]);
  std::vector<std::uint32_t> pins(std::size_t{ends.back()} * recipe.fan_in);
  for (std::size_t i = 0; i < pins.size(); ++i) {
    const bool repeats = i % recipe.fan_in == 2 && random.below(4) == 0;
    do {
      pins[i] = repeats ? pins[i - 2] : random.below(input_bits);
    } while (slide.slides() && !slide.has_room_at(pins[i]));
  }

  const CounterFormat format(recipe.counter_bits);
  const WeightLayout layout{recipe.weight_bits, static_cast<std::uint32_t>(ends.size())};
  std::vector<std::uint8_t> entries(ends.back() * (recipe.weight_bits != 0
                                                       ? layout.entry_bytes() << recipe.fan_in
                                                       : TableNetwork::table_bytes(recipe.fan_in)));
  const TableNetwork network = host::expect(TableNetwork::create(
      {recipe.fan_in, input_bits, std::span<const std::uint32_t>(ends),
       std::span<const std::uint32_t>(pins), entries, recipe.weight_bits, slide}));
  std::vector<std::uint8_t> counters(format.bytes_for(network.weight_count()));
  for (std::size_t i = 0; i < network.weight_count(); ++i) {
    const int any = format.lowest() + static_cast<int>(random.below(1U << format.bits()));
    const int counter = !recipe.unanimous ? any : network.is_wide() ? format.highest() : 0;
    format.write(counters, i, counter);
    network.write_weight(entries, i, format.weight_of(counter, network.layout().weight_bits));
  }

  std::vector<Feature> features;
  features.reserve(types.size());
  for (const FeatureType type : types) features.push_back({.type = type});
  const std::vector<std::string> columns = named(recipe, features.size(), 'x');
  const std::vector<std::string> classes = named(recipe, ends.size(), 'c');
  const std::uint32_t middle = network.highest_score() / 2;
  const DecisionHead decision{middle + 1, ends.size() == 2 ? -1 : 1};
  const ProbabilityHead softmax{(5U << 20) / (middle + 2)};
  const AlarmHead alarm{3,
                        1,
                        static_cast<std::uint16_t>(recipe.has_ranges ? 7 : 0),
                        {.level = middle << AlarmHead::fraction_bits}};
  const NumberHead number{.offset = -7, .exponent = 2, .slowness = 1};
  std::vector<std::vector<ModelSection>> heads = {
      {},
      {{DecisionHead::tag, head_bytes(decision)}},
      {{DecisionHead::tag, head_bytes(decision)},
       {ProbabilityHead::tag, head_bytes(softmax)},
       {ProbabilityHead::stage_tag, head_bytes(softmax)}},
      {{AlarmHead::tag, head_bytes(alarm)}},
      {{NumberHead::tag, head_bytes(number)}}};
  const std::vector<std::uint8_t> ranges = random_ranges(types, random);
  if (recipe.has_ranges)
    heads.at(static_cast<std::size_t>(recipe.head)).push_back({Ranges::tag, ranges});
  const ClassRule rule =
      recipe.head == RandomHead::none
          ? ClassRule{}
          : ClassRule{700, 1100, {decision.least_score << ClassRule::fraction_bits}};
  return host::StoredModel(
      {.row_bytes = row_bytes,
       .bits = bits,
       .network = network,
       .learning_state = LearningState{format, recipe.margin, counters, recipe.head_starts,
                                       recipe.is_wary ? &rule : nullptr},
       .features = features,
       .image_shape = {slide.width, slide.height, recipe.channels},
       .column_names = std::vector<std::string_view>(columns.begin(), columns.end()),
       .label_name = "label",
       .class_names = std::vector<std::string_view>(classes.begin(), classes.end()),
       .others = heads.at(static_cast<std::size_t>(recipe.head)),
       .planes = image});
}

host::Rows probing_rows(const Model& model, std::size_t count) {
  // Models of samples and of lines count on the same first rows for any count.
  Random random(model.state_bytes() > 0 ? 0 : count);
  host::Rows rows{.bytes = {}, .row_bytes = model.row_bytes()};
  if (const std::optional<Framing> framing = framing_of(model)) {
    rows.bytes = hw::signal_rows(*framing, count, random);
    return rows;
  }
  for (std::size_t i = 0; i < count; ++i) {
    const std::vector<std::uint8_t> row = hw::random_row(model, random);
    rows.bytes.insert(rows.bytes.end(), row.begin(), row.end());
  }
  return rows;
}

std::vector<std::uint32_t> random_labels(const Model& model, std::size_t count) {
  Random random(count);
  std::vector<std::uint32_t> labels(count);
  for (std::uint32_t& label : labels) label = hw::random_label(model, random);
  // A run, long enough for the rule to turn wary.
  if (model.learning_state() && model.learning_state()->rule != nullptr)
    std::ranges::fill(std::span(labels).subspan(count / 8, count * 3 / 4), 1);
  return labels;
}

std::vector<std::uint8_t> random_bits(std::size_t count, Random& random) {
  std::vector<std::uint8_t> bits(count);
  for (std::uint8_t& bit : bits) bit = static_cast<std::uint8_t>(random.below(2));
  return bits;
}

std::vector<ModelRecipe> heads_to_test() {
  using enum RandomHead;
  return {{.class_sizes = {7, 6}, .fan_in = 3, .head = decision},
          {.class_sizes = {7, 8, 7}, .fan_in = 3, .head = probabilities},
          {.class_sizes = {21}, .fan_in = 3, .counter_bits = 2, .head = alarm},
          {.class_sizes = {6}, .fan_in = 3, .weight_bits = 2, .counter_bits = 3, .head = alarm},
          {.class_sizes = {11}, .fan_in = 2, .weight_bits = 6, .counter_bits = 7, .head = number},
          {.class_sizes = {9}, .fan_in = 3, .counter_bits = 3, .head = alarm, .has_ranges = true},
          {.class_sizes = {9, 9},
           .fan_in = 2,
           .counter_bits = 8,
           .head_starts = {1, 0},
           .head = probabilities,
           .is_wary = true,
           .has_ranges = true},
          {.class_sizes = {5, 4, 6}, .fan_in = 2, .counter_bits = 8, .is_wary = true}};
}

std::vector<ModelRecipe> slides_to_test() {
  return {
      {.bits = 6, .slide = {11, 10, 8, 8}},
      {.bits = 7,
       .class_sizes = {14, 9},
       .fan_in = 4,
       .counter_bits = 8,
       .slide = {7, 6, 3, 2},
       .channels = 3},
      {.bits = 2, .class_sizes = {2, 1, 3, 2, 2}, .fan_in = 2, .seed = 3, .slide = {1, 5, 1, 4}},
      {.bits = 1,
       .fan_in = 3,
       .only_thresholds = true,
       .head = RandomHead::probabilities,
       .slide = {9, 1, 5, 1}},
      {.bits = 3, .fan_in = 5, .seed = 4, .slide = {4, 4, 4, 4}}};
}

}  // namespace polycirc::test
