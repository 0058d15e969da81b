#include "stages/engine_source.hpp"

namespace polycirc::host {

using engine::Address;
using engine::Label;
using engine::Register;

namespace {

Framing framing_for_engine(const Footprint& n) {
  if (n.before.framing) return *n.before.framing;
  // A picture is like a whole recording, of pixels.
  if (const std::optional<PictureLines>& lines = n.before.lines)
    return {.channels = lines->channels, .capacity = lines->width * lines->height};
  throw InputError(
      "the engine takes samples, or pictures through layers, and this model takes rows. Leave out "
      "--engine and --sensor.");
}

}  // namespace

EngineSource::EngineSource(const Footprint& footprint, const Model* trained)
    : n(footprint), model(trained), framing(framing_for_engine(footprint)) {
  scores = p.state(std::uint64_t{4} * n.classes * (n.gives_probabilities ? 2 : 1));
  p.jump(restart_);
  counted_ = p.clocks();
  p.bind(next);
  p.jump_if(ended < 0, ending);
}

void EngineSource::count_work() {
  if (p.clocks() > counted_) work_.push_back({stage_, p.clocks() - counted_, period_, tail});
  counted_ = p.clocks();
}

void EngineSource::add(const HostStage& stage) {
  stage_ = stage.origin.prefix;
  stage.write_engine(*this);
  count_work();
}

void EngineSource::slow_by(std::uint64_t factor) {
  // The first stage's pace is also that of the loop's head.
  if (!work_.empty()) count_work();
  period_ *= factor;
}

void EngineSource::wait_for(std::uint32_t window, std::uint32_t hop) {
  if (window == 1 && hop == 1) return;
  const Address kept = p.state(4);
  Register count(p, engine::word(kept));
  count += 1;
  p.store(engine::word(kept), count);
  p.jump_if(count < window, next);
  count -= hop;
  p.store(engine::word(kept), count);
}

void EngineSource::take(Register& at, const Register& end, std::uint32_t values, Label cut_short) {
  const Label full = p.label();
  p.loop(values, [&] {
    p.take(ended);
    p.store(engine::half(at), ended);
    at += 2;
    p.leave_if(at == end, full);
    return ended >= 0;
  });
  p.jump(cut_short);
  p.bind(full);
  count_work();
}

void EngineSource::gather(std::uint32_t window, std::uint32_t hop) {
  const std::uint32_t sample_bytes = framing.sample_bytes();
  const std::uint32_t held = std::max(window, hop);
  const Address first = p.state(std::uint64_t{held} * sample_bytes);
  const auto last = [&](std::uint32_t count) {
    return first + static_cast<Address>((held - count) * sample_bytes);
  };
  slow_by(hop);
  engine::copy(p, first, last(held - hop), (held - hop) * sample_bytes,
               hop * sample_bytes % 4 == 0);

  // The first window fills more or less than a hop. The mean is still a hop.
  const Address has_begun = p.state(4);
  Register at(p, last(hop));
  if (window != hop) {
    p.when(Register(p, engine::word(has_begun)) == 0, [&] { at = last(window); });
    p.store(engine::word(has_begun), 1);
  }
  const Register end(p, last(0));
  take(at, end, hop * framing.channels, next);
  samples = recording.at = last(window);
}

void EngineSource::claim_ending() {
  p.bind(std::exchange(ending, p.label()));
}

EngineSource::Codes EngineSource::replace_codes(std::uint32_t count, std::uint32_t top) {
  return std::exchange(codes, {.at = p.state(8 * parts_of(count, 8)), .count = count, .top = top});
}

void EngineSource::find_winner(Register& best) {
  Register at(p, scores);
  best = -1;
  p.walk(at, 4, n.classes, [&] {
    const Register score(p, engine::word(at));
    p.when(score > best, [&] {
      best = score;
      answer = at;
    });
  });
  answer -= scores;
  answer >>= 2;
}

void EngineSource::require_signed(std::uint32_t count, std::string_view name) {
  if (count > INT32_MAX)
    throw InputError("this model's {} is too long for the engine. Use C.", name);
}

void EngineSource::check_each(std::span<const Interval> intervals,
                              const std::function<void(Register&)>& use) {
  // A record is a position and two ends: three words, or a half and two bytes.
  const FeatureType type = codes.are_words ? FeatureType::i32 : FeatureType::u8;
  std::vector<std::uint32_t> records;
  for (auto [position, its_type, low, high] : intervals) {
    if (its_type != type || position % size_bytes(type) != 0)
      throw InputError("the engine compares codes only as the stage before made them. Use C.");
    low = std::max(low, lowest(type));
    high = std::min(high, highest(type));
    if (low > high) std::tie(low, high) = std::pair(1, 0);  // every code is beyond just one end
    const auto bottom = static_cast<std::uint32_t>(low);
    const auto top = static_cast<std::uint32_t>(high);
    if (codes.are_words) records.insert(records.end(), {position, bottom, top});
    if (!codes.are_words) records.push_back(position | bottom << 16 | top << 24);
  }
  const auto field = codes.are_words ? engine::word : engine::byte;
  Register record(p, p.constants(records));
  p.walk(record, codes.are_words ? 12 : 4, static_cast<std::uint32_t>(intervals.size()), [&] {
    Register code(p, codes.are_words ? engine::word(record) : engine::half(record));
    code = field(code, codes.at);
    Register below(p, field(record, codes.are_words ? 4 : 2));
    Register above(p, field(record, codes.are_words ? 8 : 3));
    below = less(code, below);
    above = less(above, code);
    above += below;
    use(above);
  });
}

EngineProgram EngineSource::finish() {
  if (n.highest_score() > 0xFFFF) {
    throw InputError(
        "a class can score {}, and the engine gives 16 bits. Train with fewer --tables.",
        n.highest_score());
  }
  stage_ = "answer";
  const std::uint32_t results = n.classes * (n.gives_probabilities ? 2 : 1);
  if (nothing) p.when(answer == *nothing, [&] { p.give(answer, false, false); });
  const auto announce = [&] { p.give(answer, true, false); };
  nothing ? p.when(answer != *nothing, announce) : announce();
  Register at(p, scores);
  p.walk(at, 4, results - 1, [&] { p.give(Register(p, engine::word(at)), false, false); });
  p.give(Register(p, engine::word(at)), false, true);
  if (framing.is_windowed()) p.jump(next);

  // A stream starts afresh too seldom to count.
  p.bind(ending);
  p.bind(restart_);
  p.sometimes(framing.is_windowed() ? 0 : 1, [&] { p.clear_state(); });
  ended = 0;
  p.jump(next);
  count_work();
  return {p.image(), framing, std::move(work_), 1 + results, nothing.has_value()};
}

}  // namespace polycirc::host
