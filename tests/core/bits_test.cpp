#include <zlib.h>

#include <bit>

#include "polycirc/bits/crc32.hpp"
#include "polycirc/bits/operations.hpp"
#include "tests/support/checks.hpp"

namespace polycirc::test {
namespace {

const std::vector<std::size_t> awkward_sizes = {0,  1,  7,   31,  32,  33, 63,
                                                64, 65, 255, 256, 257, 600};

/// Every word is random, so the padding is full of junk.
struct JunkMatrix {
  JunkMatrix(std::size_t rows, std::size_t columns, std::uint64_t seed)
      : words(rows * words_for(columns)), view(words, rows, columns) {
    Random random(seed);
    for (Word& word : words) word = random.next();
  }

  std::vector<Word> words;
  BitMatrix view;
};

/// The words of a matrix with these bits and clear padding.
template <class Bit>
std::vector<Word> words_of(std::size_t rows, std::size_t columns, Bit bit) {
  std::vector<Word> words(rows * words_for(columns));
  const BitMatrix matrix(words, rows, columns);
  for (std::size_t r = 0; r < rows; ++r) {
    for (std::size_t c = 0; c < columns; ++c) matrix[r].set(c, bit(r, c));
  }
  return words;
}

TEST_CASE("both portable kernels are always there, and the best is the processor's widest") {
  CHECK(Kernel::named("portable32"));
  CHECK(Kernel::named("portable64"));
  CHECK_FALSE(Kernel::named("quantum"));
#if defined(__x86_64__)
  CHECK(Kernel::named("avx2").has_value() == static_cast<bool>(__builtin_cpu_supports("avx2")));
  CHECK((Kernel::best().name() == "avx512") ==
        (__builtin_cpu_supports("avx512bw") && __builtin_cpu_supports("avx512vl")));
#endif
}

TEST_CASE("popcount, AND and XOR agree with a loop over the bits, whatever is in the padding") {
  const Kernel kernel = GENERATE(from_range(all_kernels()));
  const std::size_t size = GENERATE(from_range(awkward_sizes));
  CAPTURE(kernel.name(), size);
  const JunkMatrix in(2, size, 1);
  const BitSpan a = in.view[0];
  const BitSpan b = in.view[1];

  std::size_t ones = 0;
  for (std::size_t i = 0; i < size; ++i) ones += a[i] ? 1U : 0U;
  CHECK(popcount(kernel, a) == ones);

  const JunkMatrix out(1, size, 2);
  REQUIRE(bit_and(kernel, a, b, out.view[0]) == Status::ok);
  CHECK(out.words == words_of(1, size, [&](auto, auto i) { return a[i] && b[i]; }));
  REQUIRE(bit_xor(kernel, a, b, out.view[0]) == Status::ok);
  CHECK(out.words == words_of(1, size, [&](auto, auto i) { return a[i] != b[i]; }));
}

TEST_CASE("transposing and counting columns agree with loops over the bits") {
  const std::size_t rows = GENERATE(from_range(awkward_sizes));
  const std::size_t columns = GENERATE(0U, 7U, 33U, 64U, 65U, 257U);
  const JunkMatrix in(rows, columns, 3);
  const auto transposed = words_of(columns, rows, [&](auto c, auto r) { return in.view[r][c]; });
  const auto plane_count = static_cast<std::size_t>(std::bit_width(rows));
  const auto counted = words_of(plane_count, columns, [&](auto plane, auto c) {
    std::size_t ones = 0;
    for (std::size_t r = 0; r < rows; ++r) ones += in.view[r][c] ? 1U : 0U;
    return ((ones >> plane) & 1U) != 0;
  });

  for (const Kernel kernel : all_kernels()) {
    CAPTURE(kernel.name(), rows, columns);
    const JunkMatrix out(columns, rows, 4);
    REQUIRE(transpose(kernel, in.view, out.view) == Status::ok);
    CHECK(out.words == transposed);
    const JunkMatrix planes(plane_count, columns, 5);
    REQUIRE(count_columns(kernel, in.view, planes.view) == Status::ok);
    CHECK(planes.words == counted);
  }
}

TEST_CASE("packing undoes unpacking") {
  const Kernel kernel = GENERATE(from_range(all_kernels()));
  const std::size_t size = GENERATE(from_range(awkward_sizes));
  const JunkMatrix in(1, size, 6);
  Bytes bytes(size, 9);
  REQUIRE(unpack(in.view[0], bytes) == Status::ok);
  for (std::size_t i = 0; i < size; ++i) REQUIRE(bytes[i] == (in.view[0][i] ? 1 : 0));
  const JunkMatrix out(1, size, 7);
  REQUIRE(pack(kernel, bytes, out.view[0]) == Status::ok);
  CHECK(out.words == words_of(1, size, [&](auto, auto i) { return in.view[0][i]; }));
}

TEST_CASE("bit operations refuse sizes that do not agree") {
  const JunkMatrix a(3, 5, 1);
  const JunkMatrix b(3, 6, 1);
  const Kernel kernel = Kernel::best();
  CHECK(bit_xor(kernel, a.view[0], b.view[0], a.view[1]) == Status::size_mismatch);
  CHECK(transpose(kernel, a.view, b.view) == Status::size_mismatch);
  CHECK(count_columns(kernel, a.view, b.view) == Status::size_mismatch);
  CHECK(unpack(a.view[0], {}) == Status::size_mismatch);
}

TEST_CASE("the checksum is zlib's, whole or in pieces") {
  Random random(1);
  Bytes bytes(300);
  for (std::uint8_t& byte : bytes) byte = static_cast<std::uint8_t>(random.next());
  const std::span<const std::uint8_t> all = bytes;
  CHECK(crc32(all) == ::crc32(0, bytes.data(), 300));
  CHECK(crc32(all.subspan(7), crc32(all.first(7))) == crc32(all));
}

TEST_CASE("an arena aligns, and the size that it measures is enough at any address") {
  const auto job = [](Arena& arena) {
    (void)arena.take<char>(3);
    return arena.take<std::uint64_t>(2);
  };
  Arena meter;
  CHECK(job(meter).empty());
  CHECK(meter.exhausted());

  std::vector<std::byte> memory(64, std::byte{0xFF});
  for (std::size_t offset = 0; offset < 8; ++offset) {
    Arena arena({&memory[offset], meter.bytes_needed()});
    const std::span<std::uint64_t> words = job(arena);
    REQUIRE(to_vector(words) == std::vector<std::uint64_t>{0, 0});
    CHECK(reinterpret_cast<std::uintptr_t>(words.data()) % alignof(std::uint64_t) == 0);
  }
  Arena arena(memory);
  CHECK(arena.take<std::uint64_t>(std::uint64_t{1} << 61).empty());
  CHECK(arena.take<char>(1).empty());
}

TEST_CASE("the random numbers are SplitMix64's on every machine") {
  Random random(0);
  CHECK(random.next() == 0xE220A8397B1DCDAFU);
  CHECK(random.next() == 0x6E789E6AA1B965F4U);
}

}  // namespace
}  // namespace polycirc::test
