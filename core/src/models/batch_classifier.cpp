#include "polycirc/models/batch_classifier.hpp"

#include <algorithm>

#include "bytes.hpp"
#include "kernels/kernel_functions.hpp"

namespace polycirc {
namespace {

using detail::ByteComparisons;
using detail::SlicedComparison;
using detail::SlicedNetwork;
using detail::SlicedTable;

SlicedNetwork* allocate(const TableNetwork& network, Arena& arena) {
  const SlicedNetwork sliced{
      .fan_in = network.fan_in(),
      .score_bits = network.score_bits(),
      .tables = arena.take<SlicedTable>(network.table_count()),
      .first_tables = arena.take<std::uint32_t>(network.class_count() + 1),
      .comparisons = {},
      .inputs = arena.take<detail::Slice>(words_for(network.input_bits()) * word_bits),
      .layout = network.layout(),
      .entries = arena.take<std::uint8_t>(network.is_wide() ? network.parts().entries.size() : 0),
      .totals = arena.take<std::uint32_t>(
          network.is_wide() ? (8 * sizeof(detail::Slice) + 1) * network.class_count() : 0),
      .slide = network.slide()};
  const std::span<SlicedNetwork> kept = arena.take<SlicedNetwork>(1);
  if (arena.exhausted()) return nullptr;
  kept[0] = sliced;
  return kept.data();
}

void slice_tables(const TableNetwork& network, const SlicedNetwork& copy) {
  const std::span<SlicedTable> sliced = copy.tables;
  if (network.is_wide()) std::ranges::copy(network.parts().entries, copy.entries.begin());
  const IndexSpan pins = network.parts().pins;
  const unsigned fan_in = network.fan_in();
  detail::with_unsigned(pins.width_bytes(), [&]<class Index>(Index) {
    for (std::uint32_t t = 0; t < sliced.size(); ++t) {
      for (unsigned k = 0; k < fan_in; ++k) {
        sliced[t].pins[k] = detail::element<Index>(pins.data(), std::size_t{t} * fan_in + k);
      }
      if (!network.is_wide()) sliced[t].set_entries(network.truth_table(t));
    }
  });
}

detail::Scoring of_packed(ConstBitMatrix rows) {
  return {.rows = reinterpret_cast<const std::uint8_t*>(rows.words().data()),
          .row_count = rows.rows(),
          .row_bytes = words_for(rows.columns()) * sizeof(Word)};
}

/// What raw rows need beside a network.
struct RawRoom {
  RawRoom(const Encoder& encoder, Arena& arena) {
    constexpr std::size_t rows = 8 * sizeof(detail::Slice);
    if (const std::optional<PlaneEncoder> image = encoder.planes()) {
      planes = arena.take<BitPlane>(image->planes.size());
      plane_bits = arena.take<std::uint8_t>(words_for(encoder.bit_count()) * word_bits);
      packed = arena.take<Word>(words_for(encoder.bit_count()) * rows);
      return;
    }
    comparisons = arena.take<SlicedComparison>(encoder.bit_count());
    // With more groups than this, it is quicker to transpose the bytes and compare them bit by bit.
    const std::size_t count =
        encoder.row_bytes() < word_bits
            ? 0
            : std::min<std::size_t>({encoder.row_bytes() / 12, encoder.bit_count() / 8, 256});
    groups = arena.take<ByteComparisons>(count);
    packed = arena.take<Word>(count * rows);
  }

  std::span<BitPlane> planes;
  std::span<std::uint8_t> plane_bits;
  std::span<SlicedComparison> comparisons;
  std::span<ByteComparisons> groups;
  std::span<Word> packed;
};

void list_comparisons(const Encoder& encoder, std::span<SlicedComparison> comparisons) {
  for (std::uint32_t i = 0; i < comparisons.size(); ++i) {
    const EncodedBit bit = encoder.bit(i);
    comparisons[i] = {.input = i,
                      .position = bit.position,
                      .threshold = static_cast<std::uint32_t>(bit.threshold - lowest(bit.type)),
                      .width_bits = static_cast<std::uint8_t>(8 * size_bytes(bit.type)),
                      .is_signed = is_signed(bit.type),
                      .tests_equality = bit.comparison == Comparison::equal};
  }
  std::sort(
      comparisons.begin(), comparisons.end(),
      [](const SlicedComparison& a, const SlicedComparison& b) { return a.position < b.position; });
}

/// The groups that make all the comparisons, or none if there is no room or one is not of a u8.
std::span<ByteComparisons> group_bytes(const RawRoom& room, std::uint32_t row_bytes) {
  constexpr auto size = static_cast<std::uint32_t>(word_bits);
  std::size_t used = 0;
  for (std::size_t first = 0; const SlicedComparison& test : room.comparisons) {
    if (room.groups.empty() || test.width_bits != 8 || test.is_signed || test.tests_equality)
      return {};
    const std::uint32_t position = std::min(test.position / size * size, row_bytes - size);
    const std::uint32_t lane = test.position - position;
    if (used > 0 && room.groups[first].position != position) first = used;
    std::size_t g = first;
    while (g < used && room.groups[g].inputs[lane] != ByteComparisons::unused) ++g;
    if (g == room.groups.size()) return {};
    if (g == used) {
      room.groups[used++].position = position;
      room.groups[g].inputs.fill(ByteComparisons::unused);
    }
    room.groups[g].inputs[lane] = test.input;
    room.groups[g].thresholds[lane] = static_cast<std::uint8_t>(test.threshold);
  }
  return room.groups.first(used);
}

}  // namespace

void detail::SlicedTable::set_entries(std::uint64_t truth_table) {
  std::uint64_t terms = truth_table;
  // The Moebius transform in pins 2 to 5 turns values into the coefficients of a polynomial.
  terms ^= (terms & 0x0F0F0F0F0F0F0F0FU) << 4;
  terms ^= (terms & 0x00FF00FF00FF00FFU) << 8;
  terms ^= (terms & 0x0000FFFF0000FFFFU) << 16;
  terms ^= terms << 32;
  // Each nibble goes to a byte of its own.
  for (std::size_t half = 0; half < 2; ++half) {
    std::uint64_t spread = (terms >> (32 * half)) & 0xFFFFFFFFU;
    spread = (spread | spread << 16) & 0x0000FFFF0000FFFFU;
    spread = (spread | spread << 8) & 0x00FF00FF00FF00FFU;
    detail::store(&coefficients[8 * half], (spread | spread << 4) & 0x0F0F0F0F0F0F0F0FU);
  }
}

std::size_t BatchClassifier::bytes_needed(const TableNetwork& network) {
  Arena meter;
  allocate(network, meter);
  return meter.bytes_needed();
}

Result<BatchClassifier> BatchClassifier::create(const TableNetwork& network, Kernel kernel,
                                                Arena& arena) {
  SlicedNetwork* const sliced = allocate(network, arena);
  if (sliced == nullptr) return Status::out_of_memory;
  slice_tables(network, *sliced);
  for (std::uint32_t c = 0; c <= network.class_count(); ++c)
    sliced->first_tables[c] = network.first_table(c);
  return BatchClassifier(*sliced, network.input_bits(), kernel);
}

std::size_t BatchClassifier::bytes_needed(const Encoder& encoder, const TableNetwork& network) {
  Arena meter;
  static_cast<void>(RawRoom(encoder, meter));
  return bytes_needed(network) + meter.bytes_needed();
}

Result<BatchClassifier> BatchClassifier::create(const Encoder& encoder, const TableNetwork& network,
                                                Kernel kernel, Arena& arena) {
  if (encoder.bit_count() != network.input_bits()) return Status::size_mismatch;
  const RawRoom room(encoder, arena);
  Result<BatchClassifier> classifier = create(network, kernel, arena);
  if (!classifier) return classifier;

  SlicedNetwork& sliced = *classifier->network_;
  list_comparisons(encoder, room.comparisons);
  sliced.comparisons = room.comparisons;
  sliced.byte_comparisons = group_bytes(room, encoder.row_bytes());
  sliced.packed = room.packed;
  if (const std::optional<PlaneEncoder> image = encoder.planes()) {
    std::ranges::copy(image->planes, room.planes.begin());
    sliced.planes = *image;
    sliced.planes.planes = room.planes;
    sliced.plane_bits = room.plane_bits;
  }
  classifier->raw_row_bytes_ = encoder.row_bytes();
  return classifier;
}

Status BatchClassifier::classify(ConstBitMatrix rows, std::span<std::uint32_t> classes,
                                 std::span<std::uint32_t> scores) {
  if (rows.columns() != input_bits_) return Status::size_mismatch;
  return run(of_packed(rows), classes, scores);
}

Status BatchClassifier::classify_raw(std::span<const std::uint8_t> rows,
                                     std::span<std::uint32_t> classes,
                                     std::span<std::uint32_t> scores) {
  if (raw_row_bytes_ == 0) return Status::invalid_argument;
  if (rows.size() % raw_row_bytes_ != 0) return Status::size_mismatch;
  return run({rows.data(), rows.size() / raw_row_bytes_, raw_row_bytes_, true}, classes, scores);
}

Status BatchClassifier::run(detail::Scoring job, std::span<std::uint32_t> classes,
                            std::span<std::uint32_t> scores) {
  const std::size_t class_count = network_->first_tables.size() - 1;
  if (classes.size() != job.row_count ||
      (!scores.empty() && scores.size() != job.row_count * class_count)) {
    return Status::size_mismatch;
  }
  job.winners = classes.data();
  job.scores = scores.empty() ? nullptr : scores.data();
  detail::KernelFunctions::of(kernel_).score(*network_, job);
  return Status::ok;
}

Status BatchClassifier::score(const TableNetwork& network, ConstBitMatrix rows,
                              std::span<std::uint32_t> scores) {
  if (network.class_count() + 1 != network_->first_tables.size() ||
      network.layout() != network_->layout || network.slide() != network_->slide ||
      network.fan_in() != network_->fan_in || network.input_bits() != input_bits_ ||
      rows.columns() != input_bits_ || scores.size() != rows.rows() * network.class_count()) {
    return Status::size_mismatch;
  }
  for (std::uint32_t c = 0; c <= network.class_count(); ++c) {
    if (network.first_table(c) != network_->first_tables[c]) return Status::size_mismatch;
  }
  slice_tables(network, *network_);
  detail::Scoring job = of_packed(rows);
  job.scores = scores.data();
  detail::KernelFunctions::of(kernel_).score(*network_, job);
  return Status::ok;
}

}  // namespace polycirc
