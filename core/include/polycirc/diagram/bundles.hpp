#pragma once

#include <cstddef>
#include <cstdint>
#include <span>
#include <string_view>

#include "polycirc/diagram/diagram.hpp"
#include "polycirc/status.hpp"

namespace polycirc {

/// A named type of wire that stands for several: its `parts`, `repeat` times over. They may be
/// earlier bundles, so a bundle is a bracketing of plain wires. With no parts it is the unit.
struct Bundle {
  std::string_view name;
  std::span<const WireType> parts;
  std::uint32_t repeat = 1;
};

/// A list of bundles that has been checked. It is a view of that list, and of its arena.
class Bundles {
 public:
  /// What a type comes to when it is unpacked all the way.
  struct Extent {
    std::uint64_t plain_wires = 1;
    std::uint64_t bundles = 0;
  };

  /// The type of bundle number `index`.
  static constexpr WireType type(std::uint32_t index) { return {first_id + index}; }
  static constexpr bool is_bundle(WireType type) { return type.id >= first_id; }

  [[nodiscard]] static std::size_t bytes_needed(std::span<const Bundle> list) {
    return Arena::bytes_for<Extent>(list.size());
  }
  /// A part that is the bundle itself, or a later one, is an `invalid_argument`.
  static Result<Bundles> create(std::span<const Bundle> list, Arena& arena);

  constexpr Bundles() = default;

  /// Whether a type is plain or one of these bundles. The functions below need it to be.
  [[nodiscard]] bool knows(WireType type) const;
  [[nodiscard]] Extent extent(WireType type) const;
  [[nodiscard]] Extent extent(std::span<const WireType> types) const;

  // These take a bundle.
  [[nodiscard]] std::string_view name(WireType bundle) const;
  [[nodiscard]] std::uint32_t part_count(WireType bundle) const;
  [[nodiscard]] WireType part(WireType bundle, std::uint32_t index) const;

  friend bool operator==(const Bundles& a, const Bundles& b) {
    return a.list_.data() == b.list_.data() && a.list_.size() == b.list_.size();
  }

 private:
  static constexpr std::uint32_t first_id = 1U << 31;
  [[nodiscard]] std::size_t index_of(WireType bundle) const;

  std::span<const Bundle> list_;
  std::span<const Extent> extents_;
};

/// Any signature, with bundles and the adapters that pack and unpack them.
template <Signature Base>
struct Bundled {
  enum class Kind : std::uint8_t { base, pack, unpack };

  struct Box {
    typename Base::Box base = {};
    Kind kind = Kind::base;
    /// Of an adapter.
    WireType bundle = {};
    friend constexpr bool operator==(const Box&, const Box&) = default;
  };

  /// From a bundle's parts to the bundle.
  static constexpr Box pack(WireType bundle) { return {.kind = Kind::pack, .bundle = bundle}; }
  static constexpr Box unpack(WireType bundle) { return {.kind = Kind::unpack, .bundle = bundle}; }

  [[nodiscard]] std::uint32_t source_count(const Box& box) const {
    if (box.kind == Kind::base) return base.source_count(box.base);
    return box.kind == Kind::pack ? bundles.part_count(box.bundle) : 1;
  }
  [[nodiscard]] std::uint32_t target_count(const Box& box) const {
    if (box.kind == Kind::base) return base.target_count(box.base);
    return box.kind == Kind::unpack ? bundles.part_count(box.bundle) : 1;
  }
  [[nodiscard]] WireType source_type(const Box& box, std::uint32_t port) const {
    if (box.kind == Kind::base) return base.source_type(box.base, port);
    return box.kind == Kind::pack ? bundles.part(box.bundle, port) : box.bundle;
  }
  [[nodiscard]] WireType target_type(const Box& box, std::uint32_t port) const {
    if (box.kind == Kind::base) return base.target_type(box.base, port);
    return box.kind == Kind::unpack ? bundles.part(box.bundle, port) : box.bundle;
  }

  friend bool operator==(const Bundled&, const Bundled&) = default;

  Bundles bundles;
  Base base = {};
};

}  // namespace polycirc
