#include "search.hpp"

#include <algorithm>
#include <map>

#include "rounds.hpp"
#include "support/progress.hpp"
#include "train/costs.hpp"

namespace polycirc::host {
namespace {

/// Whether a search may choose sliding tables that were not asked for.
bool may_try_sliding(const Job& job) {
  const TrainOptions& options = job.options;
  const bool has_logic =
      !options.fit_learner && job.encoder.features.at(0).coding.type == FeatureType::u8;
  // A layout is kept so that firmware need not change, and a core's ports would.
  return !options.slide && options.task == Task::classify && !options.is_wide() &&
         can_slide_over(job.shape.image) && (has_logic || !options.is_for_logic()) &&
         (options.layout == nullptr || options.layout->network().slide().slides());
}

/// The shapes that a budget allows.
class Field {
 public:
  Field(const Job& job, const Dataset& data) : job_(job), options_(job.options) {
    const std::size_t classes = job.classes.size();
    if (!options_.slides()) {
      const unsigned most = plan_thresholds(job.shape, options_);
      footprints_.emplace(most, job.encoder.footprint(classes));
      for (unsigned fewer = most / 2; fewer > 0 && !options_.bits; fewer /= 2)
        footprints_.emplace(fewer, refit_encoder(job.encoder, data, fewer).footprint(classes));
    }
    if (!options_.slides() && !may_try_sliding(job)) return;
    for (const unsigned planes :
         options_.bits ? std::vector{*options_.bits} : std::vector{1U, 3U, 5U, 11U}) {
      if (options_.slides() || planes * job.shape.features <= limits::input_bits)
        sliding_footprints_.emplace(planes,
                                    fit_planes(job.encoder, data, planes).footprint(classes));
    }
  }

  /// Each kind of table, with as many as fit.
  [[nodiscard]] std::vector<Candidate> candidates() const {
    std::vector<Candidate> all;
    for (Candidate candidate : kinds()) {
      NetworkShape& network = candidate.network;
      network.tables_per_class = plan_tables_per_class(job_.shape, network.is_wide(), options_);
      network.tables_per_class = fit_tables_per_class(footprint_of(candidate), options_);
      if (network.tables_per_class > 0 && std::ranges::none_of(all, [&](const Candidate& richer) {
            return outclasses(richer, candidate);
          }))
        all.push_back(candidate);
    }
    if (all.empty()) refuse();
    return all;
  }

  [[nodiscard]] TradeOff describe(const Candidate& candidate) const {
    const Footprint footprint = footprint_of(candidate);
    return {candidate.network, footprint.tables(), candidate.thresholds,
            bounds_of(footprint, options_), strain(costs_in_limits(footprint, options_))};
  }

 private:
  [[nodiscard]] Footprint footprint_of(const Candidate& candidate) const {
    return (candidate.network.slide.slides() ? sliding_footprints_ : footprints_)
        .at(candidate.thresholds)
        .with(candidate.network);
  }

  /// With one table for each class. Those with more thresholds, or finer weights, come first.
  [[nodiscard]] std::vector<Candidate> kinds() const {
    std::vector<unsigned> widths = {4, 3, 2, 1};
    if (options_.task == Task::regress) widths = {8, 6, 4, 2};
    if (options_.task == Task::anomaly) widths = {2};
    if (options_.weight_bits) widths = {*options_.weight_bits};
    std::erase_if(widths,
                  [&](unsigned bits) { return bits > options_.counter_bits.value_or(bits); });
    if (!options_.is_wide()) {
      // In logic, a wide table costs as much as a plain one for each class, and does less.
      if (!options_.code_limits.any() || (options_.luts && options_.fit_learner)) widths.clear();
      if (plan_tables_per_class(job_.shape, /*wide=*/false, options_) > 0) widths.push_back(0);
    }
    std::vector<Candidate> all;
    for (const auto& [thresholds, footprint] : footprints_) {
      for (const unsigned width : widths) {
        for (unsigned fan_in = options_.fan_in.value_or(limits::max_fan_in);
             fan_in >= options_.fan_in.value_or(limits::min_fan_in); --fan_in)
          all.push_back({{width, fan_in, 1}, thresholds});
      }
    }
    if (plan_tables_per_class(job_.shape, /*wide=*/false, options_) == 0) return all;
    for (const auto& [planes, footprint] : sliding_footprints_) {
      for (const unsigned side : sides()) {
        for (unsigned fan_in = options_.fan_in.value_or(limits::max_fan_in);
             fan_in >= options_.fan_in.value_or(4); --fan_in)
          all.push_back({{0, fan_in, 1, plan_slide(job_.shape, side)}, planes});
      }
    }
    return all;
  }

  /// A processor takes four columns of positions at a time, so fewer would save nothing.
  [[nodiscard]] std::vector<unsigned> sides() const {
    if (options_.slides()) return {options_.slide.value()};
    const ImageShape image = job_.shape.image;
    const unsigned shorter = std::min(image.width, image.height);
    if (shorter < 16) return {shorter < 10 ? 2U : 4U};
    return options_.luts ? std::vector{8U, 6U, 4U} : std::vector{8U, 4U};
  }

  /// A poorer kind is worth a trial only if it buys clearly more tables.
  static bool outclasses(const Candidate& richer, const Candidate& poorer) {
    const NetworkShape& a = richer.network;
    const NetworkShape& b = poorer.network;
    const bool as_rich = a.is_wide() == b.is_wide() && a.slide == b.slide &&
                         a.weight_bits >= b.weight_bits && richer.thresholds >= poorer.thresholds;
    // More pins can overfit, so a wide table's fan-in is always put to the test down to 4.
    const bool tests_fan_in = b.is_wide() && b.fan_in >= 4 && a.fan_in != b.fan_in;
    const unsigned tenths = b.fan_in < 4 && a.fan_in > b.fan_in ? 14 + 6 * (3 - b.fan_in) : 11;
    return as_rich && a.fan_in >= b.fan_in && !tests_fan_in &&
           10 * b.tables_per_class < tenths * a.tables_per_class;
  }

  [[noreturn]] void refuse() const {
    std::vector<Cost> least;
    for (const Candidate& kind : kinds()) {
      const std::vector<Cost> costs = costs_in_limits(footprint_of(kind), options_);
      if (least.empty() || strain(costs) < strain(least)) least = costs;
    }
    if (strain(least) <= 1) refuse_board(options_.budget.value(), footprint_of(kinds().at(0)));
    throw InputError("no model of this data fits that budget. The least that would do is {}.",
                     needs_text(least));
  }

  const Job& job_;
  const TrainOptions& options_;
  /// By thresholds for each feature.
  std::map<unsigned, Footprint, std::greater<>> footprints_;
  /// By planes for each channel.
  std::map<unsigned, Footprint, std::greater<>> sliding_footprints_;
};

/// With no anomalies to validate on, a rule has to choose. On other data's anomalies, a pin more
/// was worth four times the tables, and a doubling of the thresholds a little.
std::uint64_t promise_for_anomalies(const Candidate& candidate) {
  const NetworkShape& network = candidate.network;
  return (std::uint64_t{network.tables_per_class} << (2 * network.fan_in)) *
         static_cast<unsigned>(std::bit_width(candidate.thresholds));
}

/// What speaks for a candidate before any trial: about the log2 of its pins. A model with few pins
/// varies most from run to run, so a good trial flatters it most.
double promise_of(const Candidate& candidate) {
  const std::uint32_t pins = candidate.network.tables_per_class * candidate.network.fan_in;
  return std::bit_width(pins) + static_cast<double>(pins) / std::bit_floor(pins);
}

}  // namespace

Choice search_within_budget(const Job& job, const Dataset& data, std::span<const Split> splits) {
  const Field field(job, data);
  if (job.options.task == Task::anomaly)
    return {std::ranges::max(field.candidates(), {}, promise_for_anomalies)};
  struct Entrant {
    Candidate candidate;
    /// Its accuracy in each round, weighted by the round's length.
    double merit = 0;
  };
  std::vector<Entrant> entrants;
  for (const Candidate& candidate : field.candidates()) entrants.push_back({candidate});
  note(fmt::format("Searching {} within the budget.", counted(entrants.size(), "shape")));

  // Successive halving: many short runs, and then fewer and longer ones.
  Rounds rounds(job, data, splits);
  const auto keep_best = [&](std::size_t kept, unsigned haste, std::size_t wanted_rows) {
    if (entrants.size() <= kept) return;
    std::vector<Candidate> candidates(entrants.size());
    std::ranges::transform(entrants, candidates.begin(), &Entrant::candidate);
    const Rounds::Results results = rounds.run(candidates, haste, wanted_rows);
    // The less a round can tell them apart, the more their promise counts.
    for (std::size_t i = 0; i < entrants.size(); ++i)
      entrants[i].merit += (results.merits[i] + results.noise * promise_of(candidates[i])) / haste;
    std::ranges::stable_sort(entrants, std::greater(), &Entrant::merit);
    entrants.resize(kept);
  };
  keep_best(6, 8, 1500);
  keep_best(3, 4, 3000);
  keep_best(1, 2, 3000);

  // The winner beside its neighbours.
  const Candidate winner = entrants.front().candidate;
  const std::uint32_t tables = winner.network.tables_per_class;
  std::vector<Candidate> ladder;
  for (const std::uint32_t count : {2 * tables, tables, tables / 2, tables / 4}) {
    Candidate rung = winner;
    rung.network.tables_per_class = count;
    if (count > 0 && (count <= tables || field.describe(rung).share_of_budget > 1))
      ladder.push_back(rung);
  }
  // Fewer tables take the winner's place where they prove clearly better, over three rounds.
  constexpr double clear_lead = 0.02;
  const auto first = static_cast<std::size_t>(ladder.front().network != winner.network);
  std::vector<double> merits(ladder.size());
  std::size_t kept = first;
  for (unsigned round = 1; round == 1 || (round <= 3 && kept != first); ++round) {
    const Rounds::Results results = rounds.run(ladder, 3, 1500);
    for (std::size_t i = 0; i < merits.size(); ++i)
      merits[i] += (results.merits[i] - merits[i]) / round;
    const auto beats_kept = [&](double smaller) { return smaller > merits[kept] + clear_lead; };
    for (kept = first; std::ranges::any_of(std::span(merits).subspan(kept + 1), beats_kept);)
      ++kept;
  }

  Choice search{ladder[kept]};
  for (std::size_t i = ladder.size(); i-- > 0;) {
    TradeOff& trade_off = search.trade_offs.emplace_back(field.describe(ladder[i]));
    trade_off.accuracy = merits[i];
    trade_off.chosen = i == kept;
  }
  return search;
}

}  // namespace polycirc::host
