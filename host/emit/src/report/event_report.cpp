#include "data/names.hpp"
#include "embedded/emit.hpp"
#include "sections.hpp"
#include "stages/description.hpp"
#include "support/text.hpp"
#include "text/description.hpp"

namespace polycirc::host {
namespace {

std::string timeline_section(const Model& model, const EventCard& card) {
  constexpr std::array<std::string_view, 3> lanes = {"found", "missed", "false alarms"};
  constexpr int left = 100;
  constexpr int width = 760;
  text::Lines svg;
  svg.add(
      R"(<svg class="curve" viewBox="0 0 890 130" role="img" aria-label="A timeline of events">)");
  for (std::size_t lane = 0; lane < lanes.size(); ++lane) {
    svg.add(R"(<text x="{}" y="{}" text-anchor="end">{}</text>)", left - 8, 30 * lane + 24,
            lanes.at(lane));
    svg.add(R"(<line x1="{0}" x2="{1}" y1="{2}" y2="{2}"/>)", left, left + width, 30 * lane + 20);
  }
  for (int part = 0; part <= 4; ++part) {
    svg.add(R"(<text x="{}" y="118" text-anchor="middle">{:.3g} min</text>)",
            left + width * part / 4, card.tally.hours * 15 * part);
  }
  // One mark stands for any others that it would hide.
  std::set<std::pair<std::size_t, int>> drawn;
  for (const EventOutcome& outcome : card.outcomes) {
    const auto lane = static_cast<std::size_t>(outcome.verdict);
    const int x =
        left + static_cast<int>(width * std::min(outcome.elapsed_hours / card.tally.hours, 1.0));
    if (!drawn.emplace(lane, x).second) continue;
    svg.add(
        R"(<line class="{0}" x1="{1}" x2="{1}" y1="{2}" y2="{3}" stroke-width="2"><title>{4} at {5:.2f} s of {6}</title></line>)",
        lane == 0 ? "found" : "fault", x, 30 * lane + 9, 30 * lane + 31,
        html_text(model.class_name(outcome.kind)), outcome.moment.seconds,
        html_text(Path(outcome.moment.file).filename().string()));
  }
  return svg.text() + "</svg>";
}

std::string error_section(const Model& model, EventCard card) {
  constexpr std::size_t most_lines = 200;
  // The page may be passed on, and should not show where its files were kept.
  for (EventOutcome& outcome : card.outcomes)
    outcome.moment.file = Path(outcome.moment.file).filename().string();
  std::vector<std::vector<std::string>> lines = error_cells(model, card);
  if (lines.size() == 1) return "<p>There are none.</p>";
  const bool is_cut = lines.size() > most_lines + 1;
  lines.resize(std::min(lines.size(), most_lines + 1));
  return table_of(lines) + (is_cut ? "<p><code>polycirc eval</code> lists the rest.</p>" : "");
}

}  // namespace

std::string report_page(const EventReportFacts& facts) {
  const EventCard& card = facts.card;
  text::Lines tiles;
  if (const std::optional<double> rate = card.tally.detection_rate(card.threshold))
    tiles.add("<div><b>{}</b>found, of {}</div>", percent(*rate),
              counted(card.tally.events, "event"));
  tiles.add("<div><b>{:.2f}</b>false alarms an hour</div>",
            card.tally.false_alarms_per_hour(card.threshold));
  if (const std::optional<double> latency = card.median_latency_seconds())
    tiles.add("<div><b>{:.2f} s</b>median latency</div>", *latency);
  return describe(facts.model)
      .values.in(embedded::emit, "host/emit/templates/")
      .flag("stressed", !facts.stressed.empty())
      .set("KINDS", html_text(some_names(text::class_names(facts.model))))
      .set("SOURCE", html_text(Path(facts.source).filename().string()))
      .set("HOURS", fmt::format("{:.3g}", card.tally.hours))
      .set("SCORED_ON", facts.scored_on)
      .set("TILES", tiles.text())
      .set("CURVE", event_curve_section(card))
      .set("TIMELINE", timeline_section(facts.model, card))
      .set("ERRORS", error_section(facts.model, card))
      .set("STRESS", table_of(stress_cells(facts.stressed)))
      .set("COSTS", cost_section(facts.costs))
      .fill("event_report.html");
}

}  // namespace polycirc::host
