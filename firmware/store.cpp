#include "firmware/store.hpp"

#include <algorithm>

#include "firmware/platform.hpp"
#include "polycirc/bits/crc32.hpp"

namespace polycirc::firmware {
namespace {

using Bytes = Store::Bytes;
using link::SlotState;

struct Header {
  static constexpr std::uint32_t version_1 = 0x31534350;  // "PCS1"

  [[nodiscard]] Bytes bytes() const {
    return {reinterpret_cast<const std::uint8_t*>(this), sizeof(*this)};
  }
  [[nodiscard]] std::uint32_t own_checksum() const {
    return crc32(bytes().first(sizeof(*this) - 4));
  }

  std::uint32_t magic;
  std::uint32_t sequence;
  std::uint32_t firmware_id;
  std::uint32_t model_bytes;
  std::uint32_t body_bytes;
  std::uint32_t body_checksum;
  std::uint32_t checksum;
};
static_assert(sizeof(Header) == Store::header_bytes);

Bytes slot_bytes(unsigned slot) {
  const Bytes area = platform::store_area();
  const std::size_t size = area.size() / Store::slot_count;
  return area.subspan(slot * size, size);
}

Header header_of(unsigned slot) {
  Header header{};
  __builtin_memcpy(&header, slot_bytes(slot).data(), sizeof(header));
  return header;
}

/// Reads back what it wrote, since worn or protected flash fails without a sign.
bool program(Bytes place, Bytes contents) {
  for (std::size_t at = 0; at < contents.size(); at += 4) {
    std::uint32_t word = 0xFFFFFFFF;
    __builtin_memcpy(&word, &contents[at], std::min<std::size_t>(4, contents.size() - at));
    platform::program_word(&place[at], word);
  }
  return std::equal(contents.begin(), contents.end(), place.begin());
}

}  // namespace

Store::Store(std::uint32_t firmware_id) : firmware_id_(firmware_id) {
  for (unsigned slot = 0; slot < slot_count; ++slot) {
    if (state(slot) == SlotState::valid && header_of(slot).sequence > sequence())
      current_slot_ = slot;
  }
}

SlotState Store::state(unsigned slot) const {
  const Header header = header_of(slot);
  // Flash that has never been erased may read as zeros, as QEMU's does.
  const std::uint8_t first = header.bytes()[0];
  if ((first == 0xFF || first == 0) && std::all_of(header.bytes().begin(), header.bytes().end(),
                                                   [&](auto b) { return b == first; })) {
    return SlotState::blank;
  }
  const Bytes room = slot_bytes(slot).subspan(header_bytes);
  if (header.magic != Header::version_1 || header.checksum != header.own_checksum() ||
      header.body_bytes > room.size() || header.model_bytes > header.body_bytes ||
      header.body_checksum != crc32(room.first(header.body_bytes))) {
    return SlotState::damaged;
  }
  return header.firmware_id == firmware_id_ ? SlotState::valid : SlotState::foreign;
}

std::uint32_t Store::sequence() const {
  return current_slot_ ? header_of(*current_slot_).sequence : 0;
}

std::optional<Store::Record> Store::current() const {
  if (!current_slot_) return std::nullopt;
  const Header header = header_of(*current_slot_);
  const Bytes body = slot_bytes(*current_slot_).subspan(header_bytes, header.body_bytes);
  return Record{body.first(header.model_bytes), body.subspan(header.model_bytes)};
}

bool Store::begin(std::size_t bytes) {
  const Bytes slot = slot_bytes(spare_slot());
  if (bytes > slot.size() - header_bytes) return false;
  for (std::size_t at = 0; at < header_bytes + bytes;) at += platform::erase_page(&slot[at]);
  draft_bytes_ = 0;
  return true;
}

bool Store::append(Bytes piece) {
  const Bytes place = slot_bytes(spare_slot()).subspan(header_bytes + draft_bytes_);
  if (piece.size() > place.size() || !program(place, piece)) return false;
  draft_bytes_ += piece.size();
  return true;
}

Store::Bytes Store::draft() const {
  return slot_bytes(spare_slot()).subspan(header_bytes, draft_bytes_);
}

bool Store::commit(std::size_t model_bytes) {
  Header header{.magic = Header::version_1,
                .sequence = sequence() + 1,
                .firmware_id = firmware_id_,
                .model_bytes = static_cast<std::uint32_t>(model_bytes),
                .body_bytes = static_cast<std::uint32_t>(draft_bytes_),
                .body_checksum = crc32(draft()),
                .checksum = 0};
  header.checksum = header.own_checksum();
  if (!program(slot_bytes(spare_slot()), header.bytes())) return false;
  current_slot_ = spare_slot();
  draft_bytes_ = 0;
  return true;
}

}  // namespace polycirc::firmware
