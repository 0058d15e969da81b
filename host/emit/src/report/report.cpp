#include "emit/report.hpp"

#include "embedded/emit.hpp"
#include "sections.hpp"
#include "stages/description.hpp"
#include "support/files.hpp"
#include "support/text.hpp"
#include "text/templates.hpp"

namespace polycirc::host {
namespace {

void set_results(const ReportFacts& facts, const Scorecard& card, text::Templates& page) {
  const std::string scored = counted(card.rows(), fmt::format("{} row", facts.scored_on));
  text::Lines tiles;
  const auto tile = [&](const std::string& figure, const std::string& caption) {
    tiles.add("<div><b>{}</b>{}</div>", figure, caption);
  };
  const Confusion& confusion = card.confusion();
  if (card.task() == Task::regress) {
    const Errors errors = card.errors();
    tile(fmt::format("{:.4g}", errors.rmse), "root mean squared error, of " + scored);
    tile(fmt::format("{:.4g}", errors.mae), "mean absolute error");
    if (errors.r2) tile(percent(*errors.r2), "of the variance explained");
  } else {
    tile(percent(confusion.accuracy()), "right, of " + scored);
    tile(percent(confusion.balanced_accuracy()), "balanced over the classes");
    tile(fmt::format("{:.3f}", confusion.macro_f1()), "mean F1");
    page.flag("confusion").set("CONFUSION", confusion_section(facts.model, confusion));
  }
  if (const std::optional<Ranking> ranking = card.ranking()) {
    tile(fmt::format("{:.3f}", ranking->average_precision), "average precision");
    page.flag("ranking").set("RANKING", ranking_section(facts.model, *ranking));
  }
  if (!facts.stressed.empty())
    page.flag("stressed").set("STRESS", stress_section(card, facts.stressed));
  page.flag("scored").set("TILES", tiles.text());
}

}  // namespace

std::string html_text(std::string_view text) {
  std::string safe;
  for (const char c : printable(text)) {
    const bool is_markup = std::string_view{"<>&\"'"}.find(c) != std::string_view::npos;
    safe += is_markup ? fmt::format("&#{};", int{c}) : std::string(1, c);
  }
  return safe;
}

std::string report_page(const ReportFacts& facts) {
  const Model& model = facts.model;
  text::Templates page = describe(model).values.in(embedded::emit, "host/emit/templates/");
  page.set("LABEL", html_text(model.label_name()))
      .set("SOURCE", html_text(Path(facts.source).filename().string()))
      .set("ROWS", counted(facts.rows, "row"))
      .set("FEATURES", counted(model.feature_count(), "feature"))
      .set("CLASSES", counted(model.class_count(), "class"))
      .set("TABLES", with_commas(model.network().table_count()))
      .set("BITS", with_commas(model.encoder().bit_count()))
      .set("COUNTER_BITS", model.learning_state().value().format.bits())
      .set("CURVE", curve_section(facts))
      .set("TRADE_OFFS", trade_off_section(facts.trade_offs))
      .set("USE", feature_section(model))
      .set("COSTS", cost_section(facts.costs));
  if (facts.card) set_results(facts, *facts.card, page);
  if (!facts.wrong_pictures.empty()) {
    page.flag("wrong_pictures")
        .set("WRONG_PART", facts.scored_on == "test" ? "test" : "training")
        .set("WRONG_PICTURES", wrong_picture_section(facts.wrong_pictures));
  }
  if (framing_of(model)) {
    page.set("ROWS", counted(facts.rows, "example"))
        .set("FEATURES", counted(model.feature_count(), "channel"))
        .set("SPECIMENS", specimen_section(model, facts.specimens));
  }
  return page.flag("untested", facts.card && facts.scored_on == "training")
      .flag("budget", !facts.trade_offs.empty())
      .fill("report.html");
}

}  // namespace polycirc::host
