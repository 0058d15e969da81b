#include "stack_plan.hpp"

#include <bit>

#include "stages/description.hpp"
#include "support/error.hpp"
#include "support/text.hpp"
#include "train/costs.hpp"

// The rules for sound were chosen on speakers who were held out of training. Those for other
// signals, and the widths for few examples, are judgement.

namespace polycirc::host {
namespace {

constexpr std::uint32_t span = 4;
constexpr std::uint32_t code_bits = 4;

/// Which layers have a stride of 2, as a bit for each from the first.
struct Strides {
  std::uint32_t doubled;
  /// As a `FramePace`'s.
  double worth;
};

/// Every other layer, or for a quarter less work the first two and then every other.
constexpr std::array<Strides, 2> all_strides = {{{0x5555'5555, 1}, {0xAAAA'AAAB, 0.9}}};

/// The frames of one window have to be those of the next, so their hop has to divide its.
std::vector<FramePace> paces_within_hop(std::vector<FramePace> paces, std::uint32_t window_hop) {
  const std::uint32_t wanted = paces.front().hop;
  for (FramePace& pace : paces) {
    while (window_hop % pace.hop != 0) --pace.hop;
  }
  std::erase_if(paces, [&](const FramePace& pace) { return 4 * pace.hop < wanted; });
  if (paces.empty()) {
    throw InputError(
        "layers make a frame about every {}, and those do not divide a hop of {}. Give --hop {}.",
        counted(wanted, "sample"), window_hop, std::max(wanted, window_hop / wanted * wanted));
  }
  return paces;
}

Frames::Shape frames_of_examples(const Framing& framing, FrameKind kind, FramePace pace,
                                 std::uint32_t width) {
  Frames::Shape frames = frames_at(framing, kind, pace, width);
  if (framing.is_windowed()) {
    frames.window += (framing.length - frames.window) % frames.hop;
  } else {
    frames.capacity = framing.capacity;
    frames.tail = 4;
  }
  return frames;
}

/// In a window, a layer sees no zeros, so that a stream's answers are those of its windows alone.
/// It ends early if that uses up the frames.
StackShape stack_on(const Frames::Shape& frames, const Framing& framing, std::uint32_t depth,
                    std::uint32_t width, std::uint32_t weight_bits, std::uint32_t doubled) {
  StackShape stack{frames, {}, {.channels = width, .gain_bits = 8 - code_bits}};
  std::uint32_t left = frames.frames_in(framing.length);
  std::uint32_t hop = framing.hop / frames.hop;
  while (stack.layers.size() < depth && (left >= span || !framing.is_windowed())) {
    const bool may_double = (doubled >> stack.layers.size() & 1U) != 0 && hop % 2 == 0;
    const std::uint32_t stride = may_double && left >= 2 * span ? 2 : 1;
    stack.layers.push_back({.inputs = stack.layers.empty() ? frames.codes() : width,
                            .outputs = width,
                            .span = span,
                            .window = framing.is_windowed() ? span + (left - span) % stride : 1,
                            .stride = stride,
                            .weight_bits = weight_bits,
                            .code_bits = code_bits});
    left = stack.layers.back().outputs_for(left);
    hop /= stride;
  }
  stack.pool.window = framing.is_windowed() ? left : 0;
  stack.pool.hop = hop;
  return stack;
}

}  // namespace

std::vector<FramePace> paces_for(FrameKind kind, std::uint32_t length,
                                 std::optional<double> sound_hz) {
  const auto size_within = [](double wanted, std::uint32_t least, std::uint32_t most) {
    return std::bit_floor(static_cast<std::uint32_t>(std::clamp<double>(wanted, least, most)));
  };
  if (kind == FrameKind::runs) {
    const std::uint32_t size = size_within(length / 32.0, length < 16 ? 1 : 2, 1024);
    return {{size, size, 1}};
  }
  // Speech changes about every 16 ms, and has little above 8 kHz.
  const double rate = sound_hz.value_or(0);
  const auto decimation = static_cast<std::uint32_t>(
      std::clamp<double>(std::min(rate / 16'000 + 0.5, length / 512.0), 1, Frames::max_decimation));
  const std::uint32_t size =
      size_within(std::min(rate > 0 ? rate / 46 : 128, length / 16.0) / decimation, 32, 512);
  const std::uint32_t hop = size * decimation;
  // Frames with gaps between them miss much.
  return {{2 * size, hop, 1, decimation},
          {size, hop, 0.95, decimation},
          {size, hop * 5 / 4, 0.65, decimation},
          {size, hop * 3 / 2, 0.45, decimation},
          {size, hop * 2, 0.3, decimation}};
}

Frames::Shape frames_at(const Framing& framing, FrameKind kind, FramePace pace,
                        std::uint32_t width) {
  Frames::Shape frames{.channels = framing.channels,
                       .rate_samples = framing.rate_samples,
                       .rate_seconds = framing.rate_seconds,
                       .window = std::max(pace.size * pace.decimation, pace.hop),
                       .hop = pace.hop,
                       .size_bits = static_cast<std::uint32_t>(std::countr_zero(pace.size)),
                       .decimation = pace.decimation};
  if (kind == FrameKind::bands) {
    const std::uint32_t wanted = width > 48 ? 32 : width > 24 ? 24 : 16;
    frames.bands = std::min({wanted, pace.size / 4, std::max(8U, 64 / framing.channels * 2)});
  }
  if (frames.codes() > Frames::max_codes)
    throw InputError("layers take up to {} here. Drop some with --ignore.",
                     counted(Frames::max_codes / (frames.codes() / frames.channels), "channel"));
  return frames;
}

double worth_of_weights(std::uint32_t bits) {
  return bits == 4 ? 1 : bits == 2 ? 0.75 : 0.4;
}

std::vector<FrameKind> frame_kinds_for(const Corpus& corpus) {
  if (corpus.framing.length < 512) return {FrameKind::runs};
  if (may_be_speech(corpus)) return {FrameKind::bands};
  return {FrameKind::runs, FrameKind::bands};
}

StackJob stack_job(const SignalJob& job) {
  return {job.options,         job.kernel, job.classes,
          job.corpus.examples, job.labels, job.corpus.framing};
}

StackPlan plan_stack(const SignalJob& job, FrameKind kind, const LayerOptions& asked) {
  const Framing& framing = job.corpus.framing;
  const TrainOptions& options = job.options;
  const std::uint32_t widest = job.labels.size() < 1000 ? 32 : job.labels.size() < 4000 ? 48 : 80;
  std::optional<StackPlan> best;
  double best_worth = 0;
  const auto weigh = [&](const FramePace& pace, const Strides& strides, std::uint32_t width,
                         std::uint32_t bits) {
    const Frames::Shape frames = frames_of_examples(framing, kind, pace, width);
    StackShape stack = stack_on(frames, framing, asked.count.value_or(width > 24 ? 5 : 4), width,
                                bits, strides.doubled);
    if (stack.layers.size() < asked.count.value_or(1)) return;
    Footprint footprint = with_fewest_tables(stack_job(job), stack);
    const double share = strain_of(footprint, options);
    const double worth =
        share > 1 ? -share : width * pace.worth * strides.worth * worth_of_weights(bits);
    if (best && worth <= best_worth) return;
    best = StackPlan{std::move(stack), std::move(footprint), share <= 1};
    best_worth = worth;
  };
  const std::optional<double> sound_hz =
      may_be_speech(job.corpus) ? rate_hz(framing) : std::nullopt;
  for (const FramePace& pace :
       paces_within_hop(paces_for(kind, framing.length, sound_hz), framing.hop)) {
    for (std::uint32_t width = asked.width.value_or(widest);
         width >= asked.width.value_or(CodeLayer::group); width -= CodeLayer::group) {
      for (const std::uint32_t bits : {4U, 2U, 1U}) {
        if (asked.weight_bits.value_or(bits) != bits) continue;
        for (const Strides& strides : all_strides) weigh(pace, strides, width, bits);
      }
    }
  }
  if (!best) {
    throw InputError("a window of {} is too short for {}. Lengthen --window{}.",
                     counted(framing.length, "sample"), counted(asked.count.value_or(1), "layer"),
                     asked.count > 1U ? ", or lower --layers" : "");
  }
  return *best;
}

std::uint64_t plan_run_length(const SignalJob& job, const StackShape& stack, std::size_t windows) {
  if (job.options.epochs) return std::uint64_t{*job.options.epochs} * windows;
  std::uint64_t products = 1;
  std::uint32_t frames = stack.frames.frames_in(job.corpus.framing.length) + stack.frames.tail;
  for (const CodeLayer::Shape& layer : stack.layers) {
    frames = layer.outputs_for(frames);
    products += std::uint64_t{frames} * layer.outputs * layer.patch();
  }
  constexpr std::uint64_t most_products = 3'000'000'000'000;
  return std::min<std::uint64_t>(std::clamp<std::size_t>(280 * windows, 50'000, 2'000'000),
                                 most_products / products);
}

}  // namespace polycirc::host
