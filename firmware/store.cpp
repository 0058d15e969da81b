#include "firmware/store.hpp"

#include <algorithm>

#include "firmware/platform.hpp"
#include "polycirc/bits/crc32.hpp"

// For a board that has no definition of its own.
[[gnu::weak]] bool polycirc::platform::flash_refused() {
  return false;
}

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

constexpr unsigned other(unsigned slot) {
  return slot ^ 1U;
}

Bytes slot_bytes(unsigned slot) {
  const Bytes area = platform::store_area();
  const std::size_t size = area.size() / Store::slot_count;
  return area.subspan(slot * size, size);
}

bool is_filled_with(std::uint8_t value, Bytes bytes) {
  return std::ranges::all_of(bytes, [value](std::uint8_t byte) { return byte == value; });
}

Header header_of(unsigned slot) {
  Header header{};
  __builtin_memcpy(&header, slot_bytes(slot).data(), sizeof(header));
  return header;
}

// Both of these read back what they did, since worn or protected flash may fail without a sign.

/// Erases every page that `place` touches. It starts on a page.
bool erase(Bytes place) {
  for (std::size_t at = 0; at < place.size();) {
    const std::size_t page_bytes = platform::erase_page(&place[at]);
    if (page_bytes == 0 || platform::flash_refused()) return false;
    at += page_bytes;
  }
  return is_filled_with(0xFF, place);
}

bool program(Bytes place, Bytes contents) {
  for (std::size_t at = 0; at < contents.size(); at += 4) {
    std::uint32_t word = 0xFFFFFFFF;
    __builtin_memcpy(&word, &contents[at], std::min<std::size_t>(4, contents.size() - at));
    platform::program_word(&place[at], word);
    if (platform::flash_refused()) return false;
  }
  return std::equal(contents.begin(), contents.end(), place.begin());
}

}  // namespace

Store::Store(std::uint32_t firmware_id, std::uint32_t earlier_id)
    : firmware_id_(firmware_id), earlier_id_(earlier_id == 0 ? firmware_id : earlier_id) {
  // Checking a slot reads all of it, so the older one is checked only if it is needed.
  const unsigned newer = header_of(1).sequence > header_of(0).sequence ? 1 : 0;
  for (const unsigned slot : {newer, other(newer)}) {
    if (state(slot) != SlotState::valid) continue;
    sequence_ = header_of(slot).sequence;
    spare_slot_ = other(slot);
    break;
  }
}

SlotState Store::state(unsigned slot) const {
  const Header header = header_of(slot);
  // Flash that has never been erased may read as zeros, as QEMU's does.
  if (is_filled_with(0xFF, header.bytes()) || is_filled_with(0, header.bytes())) {
    return SlotState::blank;
  }
  const Bytes room = slot_bytes(slot).subspan(header_bytes);
  if (header.magic != Header::version_1 || header.checksum != header.own_checksum() ||
      header.body_bytes > room.size() || header.model_bytes > header.body_bytes ||
      header.body_checksum != crc32(room.first(header.body_bytes))) {
    return SlotState::damaged;
  }
  return header.firmware_id == firmware_id_ || header.firmware_id == earlier_id_
             ? SlotState::valid
             : SlotState::foreign;
}

std::optional<Store::Record> Store::current() const {
  if (sequence_ == 0) return std::nullopt;
  const Header header = header_of(other(spare_slot_));
  const Bytes body = slot_bytes(other(spare_slot_)).subspan(header_bytes, header.body_bytes);
  return Record{body.first(header.model_bytes), body.subspan(header.model_bytes)};
}

std::size_t Store::capacity_bytes() {
  return slot_bytes(0).size() - header_bytes;
}

bool Store::begin(std::size_t bytes) {
  draft_bytes_ = 0;
  return erase(slot_bytes(spare_slot_).first(header_bytes + bytes));
}

bool Store::append(Bytes piece) {
  const Bytes place = slot_bytes(spare_slot_).subspan(header_bytes + draft_bytes_);
  if (piece.size() > place.size() || !program(place, piece)) return false;
  draft_bytes_ += piece.size();
  return true;
}

Store::Bytes Store::draft() const {
  return slot_bytes(spare_slot_).subspan(header_bytes, draft_bytes_);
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
  if (!program(slot_bytes(spare_slot_), header.bytes())) return false;
  ++sequence_;
  spare_slot_ = other(spare_slot_);
  draft_bytes_ = 0;
  return true;
}

}  // namespace polycirc::firmware
