// A greedy search for a change that flips a decision. The derivative proposes each move, and
// running the model judges it.

#include <algorithm>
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

  [[nodiscard]] auto rank() const { return std::tie(lead, bits_flipped, feature, code); }
  bool operator<(const Move& other) const { return rank() < other.rank(); }
};

class FlipSearch {
 public:
  explicit FlipSearch(Probe& probe) : probe_(probe), leader_(winner(probe.scores())) {}

  /// Leaves the probe as it was.
  CodeEdits towards(std::uint32_t rival) {
    while (!flipped() && advance(rival)) throw_if_interrupted();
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
    for (const auto& [feature, code] : std::exchange(originals_, {}))
      probe_.set_code(feature, code);
    return edits;
  }

 private:
  bool flipped() { return winner(probe_.scores()) != leader_; }

  std::int64_t lead_over(std::uint32_t rival) {
    const Scores scores = probe_.scores();
    return std::int64_t{scores[leader_]} - scores[rival];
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

  std::vector<Move> proposals(std::uint32_t rival) {
    const std::vector<std::int32_t> slopes = probe_.slopes(leader_, rival);
    std::vector<Move> moves;
    for (std::uint32_t feature = 0; feature < probe_.model().feature_count(); ++feature) {
      const std::int64_t present = probe_.code(feature);
      const std::vector<Probe::Bit> bits = probe_.bits_of(feature);
      for (const std::int64_t code : codes_of(feature)) {
        Move move{.feature = feature, .code = code};
        for (const Probe::Bit& bit : bits) {
          if (bit.rule.holds_at(code) == bit.rule.holds_at(present)) continue;
          move.lead += bit.rule.holds_at(code) ? bit.slope(slopes) : -bit.slope(slopes);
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
  bool advance(std::uint32_t rival) {
    const std::int64_t lead = lead_over(rival);
    std::vector<Move> moves = proposals(rival);
    for (Move& move : moves) {
      const std::int64_t present = probe_.code(move.feature);
      probe_.set_code(move.feature, move.code);
      // Moves that flip it are all as good, so the slightest of them wins.
      move.lead = flipped() ? -1 : lead_over(rival);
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
    std::vector<std::int64_t> nearer;
    if (probe_.model().feature(feature).category_count == 0) {
      for (const std::int64_t code : codes_of(feature)) {
        if (std::abs(code - original) < std::abs(present - original)) nearer.push_back(code);
      }
    }
    if (present != original) nearer.push_back(original);
    std::stable_sort(nearer.begin(), nearer.end(), [original](std::int64_t a, std::int64_t b) {
      return std::abs(a - original) < std::abs(b - original);
    });
    for (const std::int64_t code : nearer) {
      probe_.set_code(feature, code);
      if (flipped()) return true;
    }
    probe_.set_code(feature, present);
    return false;
  }

  Probe& probe_;
  std::uint32_t leader_;
  std::map<std::uint32_t, std::int64_t> originals_;
};

}  // namespace

CodeEdits find_flip(Probe& probe, std::span<const std::uint32_t> rivals) {
  CodeEdits best;
  for (const std::uint32_t rival : rivals) {
    const CodeEdits edits = FlipSearch(probe).towards(rival);
    if (!edits.empty() && (best.empty() || edits.size() < best.size())) best = edits;
  }
  return best;
}

}  // namespace polycirc::host
