// A greedy search for a change that flips a decision. The derivative proposes each move, and
// running the model judges it.

#include <algorithm>
#include <compare>
#include <map>
#include <set>

#include "polycirc/learn/vote_losses.hpp"
#include "probe.hpp"
#include "support/interrupt.hpp"

namespace polycirc::host {
namespace {

struct Move {
  /// What is left of the lead: first as the derivative has it, then as measured.
  std::int64_t lead = 0;
  std::size_t bits_flipped = 0;
  std::uint32_t feature = 0;
  std::int64_t code = 0;

  auto operator<=>(const Move&) const = default;
};

class FlipSearch {
 public:
  FlipSearch(Probe& probe, std::uint32_t rival)
      : probe_(probe), leader_(winner(probe.scores())), rival_(rival) {}

  /// Leaves the probe as it was.
  CodeEdits run() {
    while (!flipped() && advance()) throw_if_interrupted();
    CodeEdits edits;
    if (flipped()) {
      for (bool smaller = true; smaller;) {
        smaller = false;
        for (const auto& [feature, code] : originals_) smaller = retreat(feature, code) || smaller;
      }
      for (const auto& [feature, code] : originals_) {
        if (probe_.code(feature) != code) edits.emplace_back(feature, probe_.code(feature));
      }
    }
    for (const auto& [feature, code] : originals_) probe_.set_code(feature, code);
    return edits;
  }

 private:
  bool flipped() { return winner(probe_.scores()) != leader_; }

  std::int64_t present_lead() {
    const Scores scores = probe_.scores();
    return std::int64_t{scores[leader_]} - scores[rival_];
  }

  /// Those on either side of each threshold, or each category. None stands for a missing value.
  [[nodiscard]] std::set<std::int64_t> codes_of(std::uint32_t feature) const {
    const Feature coding = probe_.model().feature(feature);
    std::set<std::int64_t> codes;
    for (std::uint32_t code = 0; code < coding.category_count; ++code) codes.insert(code);
    if (coding.category_count > 0) return codes;
    for (const Probe::Bit& bit : probe_.bits_of(feature)) {
      for (const std::int64_t code : {bit.rule.threshold, bit.rule.threshold + 1}) {
        if (code >= coding.lowest_code() && code <= coding.highest_code()) codes.insert(code);
      }
    }
    return codes;
  }

  std::vector<Move> proposals() {
    const std::vector<std::int32_t> slopes = probe_.slopes(leader_, rival_);
    std::vector<Move> moves;
    for (std::uint32_t feature = 0; feature < probe_.model().feature_count(); ++feature) {
      const std::int64_t present = probe_.code(feature);
      const std::vector<Probe::Bit> bits = probe_.bits_of(feature);
      for (const std::int64_t code : codes_of(feature)) {
        Move move{.feature = feature, .code = code};
        for (const Probe::Bit& bit : bits) {
          if (bit.rule.holds_at(code) == bit.rule.holds_at(present)) continue;
          move.lead += bit.gain_at(code, slopes);
          ++move.bits_flipped;
        }
        if (move.bits_flipped > 0) moves.push_back(move);
      }
    }
    // Tables that vote at many positions take far longer to run.
    const std::size_t most_tried = probe_.model().network().slide().positions() > 1 ? 24 : 256;
    std::sort(moves.begin(), moves.end());
    moves.resize(std::min(moves.size(), most_tried));
    return moves;
  }

  /// Makes the move that cuts the lead most, if any cuts it.
  bool advance() {
    const std::int64_t lead = present_lead();
    std::vector<Move> moves = proposals();
    for (Move& move : moves) {
      const std::int64_t present = probe_.code(move.feature);
      probe_.set_code(move.feature, move.code);
      // Moves that flip it are all as good, so the slightest of them wins.
      move.lead = flipped() ? -1 : present_lead();
      probe_.set_code(move.feature, present);
    }
    const auto best = std::min_element(moves.begin(), moves.end());
    if (best == moves.end() || best->lead >= lead) return false;
    originals_.emplace(best->feature, probe_.code(best->feature));
    probe_.set_code(best->feature, best->code);
    return true;
  }

  /// Takes a feature as near to its original code as it can go while the class stays flipped.
  bool retreat(std::uint32_t feature, std::int64_t original) {
    const std::int64_t present = probe_.code(feature);
    const auto distance = [original](std::int64_t code) { return std::abs(code - original); };
    std::vector<std::int64_t> nearer;
    if (probe_.model().feature(feature).category_count == 0) {
      for (const std::int64_t code : codes_of(feature)) {
        if (distance(code) < distance(present)) nearer.push_back(code);
      }
    }
    if (present != original) nearer.push_back(original);
    std::ranges::stable_sort(nearer, {}, distance);
    for (const std::int64_t code : nearer) {
      probe_.set_code(feature, code);
      if (flipped()) return true;
    }
    probe_.set_code(feature, present);
    return false;
  }

  Probe& probe_;
  std::uint32_t leader_;
  std::uint32_t rival_;
  std::map<std::uint32_t, std::int64_t> originals_;
};

}  // namespace

CodeEdits find_flip(Probe& probe, std::span<const std::uint32_t> rivals) {
  CodeEdits best;
  for (const std::uint32_t rival : rivals) {
    const CodeEdits edits = FlipSearch(probe, rival).run();
    if (!edits.empty() && (best.empty() || edits.size() < best.size())) best = edits;
  }
  return best;
}

}  // namespace polycirc::host
