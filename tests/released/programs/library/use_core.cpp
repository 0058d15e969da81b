// Prints what core makes of a model and some rows: use_core MODEL VALUES

#include <array>
#include <cstdlib>
#include <fstream>
#include <iostream>
#include <iterator>
#include <string>
#include <vector>

#include "core_headers.hpp"

namespace {

namespace pc = polycirc;
using Bytes = std::vector<std::uint8_t>;
using Numbers = std::vector<std::uint32_t>;

template <class... Values>
void show(const char* what, const Values&... values) {
  ((std::cout << what) << ... << (' ' + std::to_string(static_cast<std::int64_t>(values)))) << '\n';
}

template <class Range>
void show_all(const char* what, const Range& values) {
  std::cout << what;
  for (const auto value : values) std::cout << ' ' << +value;
  std::cout << '\n';
}

void must(bool holds) {
  if (!holds) std::abort();
}

template <class T>
T value_of(pc::Result<T> result) {
  must(result && result.status() == pc::Status::ok);
  return *result;
}

void describe_model(const pc::Model& model) {
  const pc::TableNetwork& network = model.network();
  show("model", model.structure_id(), value_of(pc::Model::stored_size(model.bytes())),
       pc::Model::alignment, model.image_shape().width, model.image_shape().height);
  show("network", network.fan_in(), network.input_bits(), network.class_count(),
       network.table_count(), network.entry_count(), network.first_table(1), network.class_size(1),
       network.highest_score(), network.score_bits(), network.class_bits(), network.pin(1, 2),
       network.truth_table(1), network.parts().pins.width_bytes());
  std::cout << model.label_name() << ' ' << model.class_name(2) << '\n';
  for (std::uint32_t f = 0; f < model.feature_count(); ++f) {
    const pc::Feature feature = model.feature(f);
    std::cout << model.feature_name(f);
    for (std::uint32_t c = 0; c < feature.category_count; ++c)
      std::cout << ' ' << model.category_name(f, c);
    show("", feature.type, is_signed(feature.type), feature.exponent, feature.offset,
         feature.missing_code, feature.reserves_missing_code, feature.lowest_code(),
         feature.highest_code());
  }
  const pc::IndexSpan dropped = model.dropped_columns();
  show("dropped", dropped.size(), dropped[0], dropped[1]);
  const pc::EncodedBit bit = model.encoder().bit(5);
  show("bit", bit.position, bit.type, bit.comparison, bit.threshold, bit.holds_at(0));
}

/// Each line of the file has a value for each feature, and then a label.
void read_examples(const pc::Model& model, const char* path, Bytes& rows, Numbers& labels) {
  std::ifstream file(path);
  for (std::string word; file >> word;) {
    for (std::uint32_t f = 0; f < model.feature_count(); ++f, file >> word) {
      const pc::Feature feature = model.feature(f);
      const std::size_t position = rows.size();
      const std::int64_t code = pc::code_of(feature, std::stod(word));
      rows.resize(position + pc::size_bytes(feature.type));
      pc::write_feature(rows, position, feature.type, code);
      must(pc::read_feature(rows, position, feature.type) == code);
    }
    labels.push_back(static_cast<std::uint32_t>(std::stoul(word)));
  }
}

void classify_rows(const pc::Model& model, pc::Row rows, std::size_t count) {
  const pc::Encoder& encoder = model.encoder();
  const pc::TableNetwork& network = model.network();
  const pc::Kernel kernel = pc::Kernel::best();
  Bytes bits(encoder.bit_count());
  Numbers scores(network.class_count());
  Numbers classes;
  std::vector<pc::Word> words(count * pc::words_for(bits.size()));
  const pc::BitMatrix packed(words, count, bits.size());
  for (std::size_t r = 0; r < count; ++r) {
    const pc::Row row = rows.subspan(r * encoder.row_bytes(), encoder.row_bytes());
    classes.push_back(value_of(model.classify(row, bits, scores)));
    must(value_of(network.classify(bits, scores)) == pc::winner(scores));
    must(pc::pack(kernel, bits, packed[r]) == pc::Status::ok);
  }
  show_all("classes", classes);
  show("last row", pc::popcount(kernel, packed[count - 1]), network.address(0, bits));

  std::vector<std::byte> memory(pc::BatchClassifier::bytes_needed(encoder, network) +
                                pc::BatchClassifier::bytes_needed(network));
  pc::Arena arena(memory);
  Numbers all_scores(count * scores.size());
  auto raw = value_of(pc::BatchClassifier::create(encoder, network, kernel, arena));
  must(raw.classify_raw(rows, classes, all_scores) == pc::Status::ok);
  show_all("scores of raw rows", all_scores);
  auto batch = value_of(pc::BatchClassifier::create(network, kernel, arena));
  Numbers packed_classes(count);
  Numbers packed_scores(all_scores.size());
  must(batch.classify(packed, packed_classes) == pc::Status::ok);
  must(batch.score(network, packed, packed_scores) == pc::Status::ok);
  show("packed rows agree", packed_classes == classes, packed_scores == all_scores);
  show("kernels", pc::Kernel::named("portable32").has_value(),
       pc::Kernel::named("portable64").has_value(), pc::Kernel::available(0).has_value(),
       kernel.name().empty(), arena.exhausted());
}

void learn_rows(const pc::Model& model, pc::Row rows, const Numbers& labels) {
  const pc::TableNetwork& network = model.network();
  const pc::LearningState state = model.learning_state().value_or(pc::LearningState{});
  std::vector<std::byte> memory(pc::CounterOptimiser::bytes_needed(network, state.format));
  pc::Arena arena(memory);
  Numbers scores(network.class_count());
  pc::DeviceLearner learner(
      value_of(pc::CounterOptimiser::create(network, state.format, state.counters, arena)),
      pc::TableLens(scores), pc::MarginLoss(state.margin));
  Bytes bits(model.encoder().bit_count());
  Numbers answers;
  for (const std::uint32_t label : labels) {
    must(model.encoder().encode(rows.first(model.encoder().row_bytes()), bits) == pc::Status::ok);
    rows = rows.subspan(model.encoder().row_bytes());
    answers.push_back(learner.step(bits, label));
  }
  show_all("answers while learning", answers);
  learner.optimiser().set_counter(3, -100);
  show("learnt", learner.predict(bits), learner.optimiser().counter(3), state.format.bits(),
       state.format.lowest(), state.format.highest(), state.format.read(state.counters, 3),
       pc::first_counter(network, state.format, {}, 3));

  const pc::ModelEdit edit = {
      .entries = learner.optimiser().get().parts().entries,
      .learning_state = pc::LearningState{.format = learner.optimiser().format(),
                                          .margin = state.margin,
                                          .counters = learner.optimiser().counters()},
      .strip = true};
  Bytes file(value_of(pc::model_bytes(model, edit)));
  show("edited", value_of(pc::write_model(model, edit, file)).structure_id());
  show_all("edited file", file);
}

void write_own_model() {
  const std::array<std::uint8_t, 2> class_ends = {1, 2};
  const std::array<std::uint16_t, 4> pins = {0, 1, 1, 0};
  const std::array<std::uint8_t, 2> entries = {0b1001, 0b0110};
  const pc::TableNetwork network =
      value_of(pc::TableNetwork::create({.fan_in = 2,
                                         .input_bits = 2,
                                         .class_ends = std::span<const std::uint8_t>(class_ends),
                                         .pins = std::span<const std::uint16_t>(pins),
                                         .entries = entries}));
  const std::array bits = {pc::EncodedBit{.position = 0,
                                          .type = pc::FeatureType::u8,
                                          .comparison = pc::Comparison::equal,
                                          .threshold = 1},
                           pc::EncodedBit{1, pc::FeatureType::i16, pc::Comparison::greater, -5}};
  const std::array features = {pc::Feature{.type = pc::FeatureType::u8,
                                           .exponent = 0,
                                           .offset = 0,
                                           .category_count = 2,
                                           .missing_code = 2,
                                           .reserves_missing_code = false},
                               pc::Feature{pc::FeatureType::i16, 3, 10, 0, 32767, true}};
  const std::array<std::string_view, 4> column_names = {"lid", "heat", "open", "shut"};
  const std::array<std::string_view, 2> class_names = {"same", "different"};
  const std::array<std::uint32_t, 1> dropped = {1};
  const pc::ModelContents contents = {
      .row_bytes = 3,
      .bits = bits,
      .network = network,
      .learning_state = pc::LearningState{pc::CounterFormat(4), 2, {}},
      .features = features,
      .image_shape = {.width = 0, .height = 0},
      .column_names = column_names,
      .label_name = "parity",
      .class_names = class_names,
      .dropped_columns = dropped};
  Bytes file(value_of(pc::model_bytes(contents)));
  show("own model", value_of(pc::write_model(contents, file)).structure_id());
  show_all("own file", file);
  file[file.size() - 1] ^= 1U;
  const pc::Status status = pc::Model::open(file).status();
  show("damaged", status, status == pc::Status::bad_checksum, *pc::describe(status) != '\0');
}

void train_wiring() {
  const pc::WiringOptimiser::Settings settings = {.input_bits = 4,
                                                  .classes = 2,
                                                  .tables_per_class = 4,
                                                  .fan_in = 3,
                                                  .seed = 1,
                                                  .first_table = 0,
                                                  .max_candidates = pc::limits::input_bits,
                                                  .review_period = 12,
                                                  .move_lead = 16,
                                                  .promising_bits = {}};
  std::vector<std::byte> memory(value_of(pc::WiringOptimiser::bytes_needed(settings)));
  pc::Arena arena(memory);
  std::array<std::uint32_t, 2> scores{};
  pc::TableTrainer trainer(
      value_of(pc::WiringOptimiser::create(settings, pc::Kernel::best(), arena)),
      pc::TableLens(scores),
      pc::SampledSoftmaxLoss({.margin = 2, .temperature_tenths = 7, .seed = 1}));
  trainer.optimiser().set_step(pc::WiringOptimiser::full_step);
  pc::Random random(1);
  Bytes bits(4);
  // Training may improve, so only its success on an easy task is shown.
  unsigned right = 0;
  for (int step = 0; step < 2000; ++step) {
    if (step == 1500) trainer.optimiser().freeze_wiring();
    for (std::uint8_t& bit : bits) bit = static_cast<std::uint8_t>(random.below(2));
    const std::uint32_t label = bits[2];
    if (trainer.step(bits, label) == label && step >= 1900) ++right;
  }
  show("wiring", right, random.next() >> 1);
}

void train_dense() {
  using Q = pc::Fixed<16>;
  const auto network = pc::dense<Q, 2, 4, pc::Relu>() >> pc::dense<Q, 4, 2>();
  pc::Random random(1);
  auto parameters = random_parameters(network, random);
  pc::Learner learner(descend(pc::Momentum(parameters, Q::ratio(1, 2)), Q::ratio(1, 20)), network,
                      pc::SoftmaxCrossEntropyLoss<Q, 2>());
  for (std::uint32_t step = 0; step < 200; ++step)
    learner.step(pc::one_hot<Q, 2>(step % 2), pc::one_hot<Q, 2>(1 - step % 2));
  show("dense", pc::argmax<Q>(learner.predict(pc::one_hot<Q, 2>(0))),
       pc::argmax<Q>(learner.predict(pc::one_hot<Q, 2>(1))));
}

void exchange_frames() {
  namespace link = pc::link;
  link::Greeting greeting = {
      .version = link::protocol_version,
      .abilities = link::Greeting::learns | link::Greeting::stores | link::Greeting::built_to_learn,
      .classes = 3,
      .row_bytes = link::delimiter,
      .structure_id = link::escape,
      .next_lesson = 5,
      .counter_bits = 4,
      .margin = 2};
  Bytes line;
  link::FrameWriter writer([&line](std::uint8_t byte) { line.push_back(byte); });
  writer.byte(static_cast<std::uint8_t>(link::Command::hello) | link::reply_flag);
  writer.bytes(Bytes{7, static_cast<std::uint8_t>(link::Outcome::ok)});
  greeting.for_each_field([&writer](auto field) { writer.integer(field, sizeof field); });
  writer.finish();
  show_all("frame", line);

  std::array<std::uint8_t, link::request_buffer_bytes(0)> buffer{};
  link::FrameReader reader(buffer);
  for (const std::uint8_t byte : line) {
    const auto message = reader.push(byte);
    if (!message) continue;
    link::FieldReader fields(message->subspan(link::reply_header_bytes));
    const std::uint32_t first = fields.integer(4);
    show("message", first, fields.rest().size(), fields.ok(), pc::crc32(*message));
  }
  show("link", greeting.can(link::Greeting::stores), buffer.size(), link::request_header_bytes,
       link::checksum_bytes, link::max_chunk, link::max_score, link::escaped_delimiter,
       link::escaped_escape);
}

void show_enumerators() {
  using C = pc::link::Command;
  show("commands", C::hello, C::classify, C::learn, C::read_counters, C::write_counters, C::save,
       C::begin_load, C::continue_load, C::finish_load, C::store_status, C::circuit_read,
       C::circuit_load, C::circuit_predict, C::circuit_learn);
  using O = pc::link::Outcome;
  show("outcomes", O::ok, O::unknown_command, O::wrong_length, O::no_model, O::out_of_range,
       O::wrong_lesson, O::too_large, O::bad_model, O::flash_failed);
  using Slot = pc::link::SlotState;
  show("slots", Slot::blank, Slot::valid, Slot::damaged, Slot::foreign);
  using S = pc::Status;
  show("statuses", S::ok, S::out_of_memory, S::size_mismatch, S::invalid_argument, S::past_limit,
       S::not_a_model, S::newer_format, S::truncated, S::trailing_bytes, S::bad_checksum,
       S::malformed, S::misaligned);
  using T = pc::FeatureType;
  show("types", T::u8, T::i8, T::u16, T::i16, T::u32, T::i32);
}

// A limit may be raised, but not lowered.
static_assert(pc::limits::features >= 1U << 20 && pc::limits::input_bits >= 1U << 24 &&
              pc::limits::classes >= 1U << 12 && pc::limits::tables >= 1U << 20 &&
              pc::limits::rows >= 1U << 24 && pc::limits::wires >= 1U << 28 &&
              pc::limits::diagram_wires >= 1U << 30 && pc::limits::min_fan_in <= 2 &&
              pc::limits::max_fan_in >= 6 && pc::limits::min_counter_bits <= 2 &&
              pc::limits::max_counter_bits >= 8);

}  // namespace

int main(int argc, char** argv) {
  must(argc == 3);
  std::ifstream file(argv[1], std::ios::binary);
  const Bytes bytes(std::istreambuf_iterator<char>(file), {});
  const pc::Model model = value_of(pc::Model::open(bytes));
  Bytes rows;
  Numbers labels;
  read_examples(model, argv[2], rows, labels);

  describe_model(model);
  classify_rows(model, rows, labels.size());
  learn_rows(model, rows, labels);
  write_own_model();
  train_wiring();
  train_dense();
  exchange_frames();
  show_enumerators();
}
