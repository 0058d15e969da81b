#include "data/input_stream.hpp"

#include <zlib.h>

#include <algorithm>
#include <utility>

#include "support/error.hpp"
#include "support/files.hpp"
#include "support/interrupt.hpp"

namespace polycirc::host {

InputStream::InputStream(const std::string& path)
    : name_(path == "-" ? "standard input" : path), file_(nullptr, gzclose) {
  Descriptor file = path == "-" ? open_standard_input() : open_for_reading(path);
  file_.reset(gzdopen(file.get(), "rb"));
  if (!file_) throw InputError("cannot read {}: {}", name_, last_error());
  file.release();
}

InputStream::InputStream(std::string name, std::string bytes)
    : name_(std::move(name)), file_(nullptr, gzclose), buffer_(std::move(bytes)), ended_(true) {}

bool InputStream::is_compressed() const {
  return file_ && gzdirect(file_.get()) == 0;
}

std::string_view InputStream::peek(std::size_t count) {
  while (!ended_ && buffer_.size() - start_ < count) {
    buffer_.erase(0, start_);
    start_ = 0;
    const auto step =
        static_cast<unsigned>(std::clamp<std::uint64_t>(total_bytes_, 1 << 12, 1 << 18));
    const std::size_t had = buffer_.size();
    buffer_.resize(had + step);
    const int got = gzread(file_.get(), &buffer_[had], step);
    throw_if_interrupted();

    int code = Z_OK;
    gzerror(file_.get(), &code);
    if (code == Z_ERRNO) throw InputError("cannot read {}: {}", name_, last_error());
    if (code != Z_OK) {
      throw InputError("{}: its gzip data is {}. Copy or compress it again.", name_,
                       code == Z_BUF_ERROR ? "truncated" : "damaged");
    }
    buffer_.resize(had + static_cast<std::size_t>(got));
    ended_ = got == 0;

    // Deflate can reach 1,030 to 1, and real data stays far below 300.
    constexpr std::uint64_t trusted_bytes = std::uint64_t{64} << 20;
    total_bytes_ += static_cast<std::uint64_t>(got);
    if (const auto read = gzoffset(file_.get());
        read > 0 && total_bytes_ > trusted_bytes + 300 * static_cast<std::uint64_t>(read)) {
      throw InputError(
          "{} expands over 300 times, like a gzip bomb. If it is sound, decompress it first.",
          name_);
    }
  }
  return std::string_view{buffer_}.substr(start_);
}

std::string_view InputStream::peek_exactly(std::size_t count, std::string_view what) {
  const std::string_view bytes = peek(count);
  if (bytes.size() < count)
    throw InputError("{} is truncated: it ends in {}. Copy it again.", name_, what);
  return bytes.substr(0, count);
}

std::string_view InputStream::take(std::size_t count, std::string_view what) {
  const std::string_view bytes = peek_exactly(count, what);
  consume(count);
  return bytes;
}

std::string_view InputStream::peek_all(std::size_t max_bytes) {
  const std::string_view all = peek(max_bytes + 1);
  if (all.size() > max_bytes) {
    throw InputError("{} is larger than {} MiB, which is the limit. Split it up.", name_,
                     max_bytes >> 20);
  }
  return all;
}

std::string InputStream::take_all(std::size_t max_bytes) {
  peek_all(max_bytes);
  buffer_.erase(0, std::exchange(start_, 0));
  return std::exchange(buffer_, {});
}

}  // namespace polycirc::host
