#include <algorithm>

#include "image/sections.hpp"
#include "polycirc/limits.hpp"
#include "polycirc/require.hpp"
#include "stages/stage.hpp"

namespace polycirc {
namespace {

using detail::Bytes;
using detail::element;
using detail::load;
using detail::Reader;

constexpr std::uint32_t max_row_bytes = 4 * limits::features;

/// Calls `job(T{})` with the C++ type of a feature.
template <class Job>
auto with_type(FeatureType type, Job job) {
  switch (type) {
    case FeatureType::u8: return job(std::uint8_t{});
    case FeatureType::i8: return job(std::int8_t{});
    case FeatureType::u16: return job(std::uint16_t{});
    case FeatureType::i16: return job(std::int16_t{});
    case FeatureType::u32: return job(std::uint32_t{});
    case FeatureType::i32: break;
  }
  return job(std::int32_t{});
}

/// Groups are in rising order of this, so there are at most `kinds` of them.
constexpr std::uint32_t kind_of(const EncodedBit& bit) {
  return 2 * static_cast<std::uint32_t>(bit.type) + static_cast<std::uint32_t>(bit.comparison);
}
constexpr std::uint32_t kinds = 12;
/// A section of planes has this in place of its first group's kind.
constexpr std::uint32_t kind_of_planes = kinds;

static_assert(sizeof(BitPlane) == 8);

/// A run of bits with one type and one comparison.
struct Group {
  Group(Reader& groups, std::uint32_t row_bytes)
      : kind(static_cast<std::uint8_t>(std::min(groups.word(), kinds))),
        position_bytes(static_cast<std::uint8_t>(IndexSpan::width_for(row_bytes))),
        size(groups.word()),
        positions(groups.array(size, position_bytes).data()),
        thresholds(groups.array(size, size_bytes(type())).data()) {}

  [[nodiscard]] FeatureType type() const { return static_cast<FeatureType>(kind % kinds / 2); }
  [[nodiscard]] Comparison comparison() const { return static_cast<Comparison>(kind % 2); }
  [[nodiscard]] std::uint32_t position(std::uint32_t index) const {
    return IndexSpan(positions, size, position_bytes)[index];
  }

  /// It is `kinds` for any that this release does not know.
  std::uint8_t kind;
  std::uint8_t position_bytes;
  std::uint32_t size;
  const std::uint8_t* positions;
  const std::uint8_t* thresholds;
};

template <class Code, class Position, class Compare>
void compare_all(const Group& group, const std::uint8_t* row, std::uint8_t* bits, Compare compare) {
  // Copied, because the compiler must assume that a store to `bits` changes anything in memory.
  const void* const positions = group.positions;
  const void* const thresholds = group.thresholds;
  // Counting down saves an instruction for each bit on a Cortex-M.
  for (std::size_t i = group.size; i-- > 0;)
    bits[i] =
        compare(load<Code>(row + element<Position>(positions, i)), element<Code>(thresholds, i));
}

void encode_group(const Group& group, const std::uint8_t* row, std::uint8_t* bits) {
  detail::with_unsigned(group.position_bytes, [&]<class Position>(Position) {
    // Equality does not depend on the sign, so it needs half as many loops.
    if (group.comparison() == Comparison::equal) {
      detail::with_unsigned(size_bytes(group.type()), [&]<class Code>(Code) {
        compare_all<Code, Position>(group, row, bits, [](Code a, Code b) { return a == b; });
      });
    } else {
      with_type(group.type(), [&]<class Code>(Code) {
        compare_all<Code, Position>(group, row, bits, [](Code a, Code b) { return a > b; });
      });
    }
  });
}

Status open_any_encoder(detail::Opening& opening) {
  opening.stage.input_bytes = opening.model.encoder().row_bytes();
  opening.stage.output_bytes = opening.model.encoder().bit_count();
  return Status::ok;
}

}  // namespace

std::int64_t read_feature(Row row, std::size_t position, FeatureType type) {
  require(position + size_bytes(type) <= row.size());
  return with_type(type,
                   [&]<class Code>(Code) { return std::int64_t{load<Code>(&row[position])}; });
}

void write_feature(std::span<std::uint8_t> row, std::size_t position, FeatureType type,
                   std::int64_t code) {
  require(position + size_bytes(type) <= row.size());
  with_type(type,
            [&]<class Code>(Code) { detail::store(&row[position], static_cast<Code>(code)); });
}

std::optional<PlaneEncoder> Encoder::planes() const {
  if (!detail::built_in("planes")) return std::nullopt;
  Reader in(groups_);
  if (in.word() != kind_of_planes) return std::nullopt;
  PlaneEncoder image{in.word(), in.word(), in.word(),
                     static_cast<FeatureType>(std::min<std::uint32_t>(in.word(), 0xFF))};
  const Bytes records = in.array(in.word(), sizeof(BitPlane));
  // A section is aligned, as its file is.
  if (in.finished())
    image.planes = {reinterpret_cast<const BitPlane*>(records.data()),
                    records.size() / sizeof(BitPlane)};
  return image;
}

EncodedBit Encoder::bit(std::uint32_t index) const {
  require(index < bit_count_);
  if (const std::optional<PlaneEncoder> image = planes()) return image->bit(index);
  for (Reader groups(groups_);;) {
    const Group group(groups, row_bytes_);
    if (index < group.size) {
      const std::size_t size = size_bytes(group.type());
      return {group.position(index), group.type(), group.comparison(),
              read_feature({group.thresholds + index * size, size}, 0, group.type())};
    }
    index -= group.size;
  }
}

Status Encoder::encode(Row row, std::span<std::uint8_t> bits) const {
  if (row.size() != row_bytes_ || bits.size() != bit_count_) return Status::size_mismatch;
  if (const std::optional<PlaneEncoder> image = planes()) {
    image->encode(row, bits);
    return Status::ok;
  }
  std::uint8_t* next = bits.data();
  for (Reader groups(groups_); !groups.finished();) {
    const Group group(groups, row_bytes_);
    encode_group(group, row.data(), next);
    next += group.size;
  }
  return Status::ok;
}

Result<Encoder> detail::EncoderSection::read(Bytes section) {
  Reader in(section);
  Encoder encoder;
  encoder.row_bytes_ = in.word();
  encoder.groups_ = in.rest();
  if (encoder.row_bytes_ > max_row_bytes) return Status::past_limit;
  if constexpr (built_in("planes")) {
    if (const std::optional<PlaneEncoder> image = encoder.planes()) {
      if (const Status status = image->check(); status != Status::ok) return status;
      encoder.bit_count_ = image->bit_count();
      return image->row_bytes() == encoder.row_bytes_ ? Result(encoder) : Status::malformed;
    }
  }

  for (std::uint32_t next_kind = 0; !in.finished();) {
    const Group group(in, encoder.row_bytes_);
    if (!in.ok() || group.kind < next_kind) return Status::malformed;
    if (group.kind >= kinds) return Status::newer_format;
    if (group.size > limits::input_bits - encoder.bit_count_) return Status::past_limit;
    for (std::uint32_t i = 0; i < group.size; ++i) {
      const std::uint64_t end = std::uint64_t{group.position(i)} + size_bytes(group.type());
      if (end > encoder.row_bytes_) return Status::malformed;
    }
    encoder.bit_count_ += group.size;
    next_kind = group.kind + 1;
  }
  return encoder;
}

Status detail::EncoderSection::write(std::uint32_t row_bytes, std::span<const EncodedBit> bits,
                                     Writer& out) {
  out.word(row_bytes);
  while (!bits.empty()) {
    const std::uint32_t kind = kind_of(bits.front());
    std::size_t size = 0;
    while (size < bits.size() && kind_of(bits[size]) == kind) ++size;
    if (size < bits.size() && kind_of(bits[size]) < kind) return Status::invalid_argument;

    out.word(kind);
    out.word(size);
    for (const EncodedBit& bit : bits.first(size)) {
      if (bit.minus || bit.position >= row_bytes || bit.threshold < lowest(bit.type) ||
          bit.threshold > highest(bit.type)) {
        return Status::invalid_argument;
      }
      out.integer(bit.position, IndexSpan::width_for(row_bytes));
    }
    out.align();
    for (const EncodedBit& bit : bits.first(size)) {
      out.integer(static_cast<std::uint64_t>(bit.threshold), size_bytes(bit.type));
    }
    out.align();
    bits = bits.subspan(size);
  }
  return Status::ok;
}

namespace detail {

void EncoderSection::write(const PlaneEncoder& image, Writer& out) {
  for (const std::uint32_t field : {image.row_bytes(), kind_of_planes, image.width, image.height,
                                    image.channels, static_cast<std::uint32_t>(image.type)})
    out.word(field);
  out.word(image.planes.size());
  out.bytes(
      {reinterpret_cast<const std::uint8_t*>(image.planes.data()), image.planes.size_bytes()});
}

Status open_encoder(Opening& opening) {
  const Encoder& encoder = opening.model.encoder();
  std::size_t count = 0;
  for (Reader in(EncoderSection::groups_of(encoder)); !in.rest().empty(); ++count)
    static_cast<void>(Group(in, encoder.row_bytes()));
  const std::span groups = opening.lasting.take_for_overwrite<Group>(count);
  for (Reader in(EncoderSection::groups_of(encoder)); Group & group : groups)
    ::new (&group) Group(in, encoder.row_bytes());
  opening.opened = groups.data();
  return open_any_encoder(opening);
}

bool step_encoder(Signals& signals) {
  const auto* group = static_cast<const Group*>(signals.opened);
  for (std::size_t done = 0; done < signals.tables.input_bits(); done += group++->size)
    encode_group(*group, signals.codes.data(), signals.bits + done);
  return true;
}

Status open_planes(Opening& opening) {
  // The tables slide, so they were read with planes.
  opening.keep(opening.model.encoder().planes().value_or(PlaneEncoder{}));
  return open_any_encoder(opening);
}

bool step_planes(Signals& signals) {
  static_cast<const PlaneEncoder*>(signals.opened)
      ->encode(signals.codes, {signals.bits, signals.tables.input_bits()});
  return true;
}

}  // namespace detail
}  // namespace polycirc
