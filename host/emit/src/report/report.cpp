#include "emit/report.hpp"

#include "embedded/emit.hpp"
#include "sections.hpp"
#include "support/files.hpp"
#include "support/text.hpp"
#include "text/measures.hpp"
#include "text/templates.hpp"

namespace polycirc::host {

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
  text::Templates page(embedded::emit, "host/emit/templates/");
  page.set("LABEL", html_text(model.label_name()))
      .set("SOURCE", html_text(Path(facts.source).filename().string()))
      .set("ROWS", counted(facts.rows, "row"))
      .set("FEATURES", counted(model.feature_count(), "feature"))
      .set("CLASSES", counted(model.class_count(), "class"))
      .set("ACCURACY", percent(facts.confusion.accuracy()))
      .set("BALANCED", percent(facts.confusion.balanced_accuracy()))
      .set("SCORED", counted(facts.confusion.rows(), fmt::format("{} row", facts.scored_on)))
      .set("TABLES", with_commas(model.network().table_count()))
      .set("FAN_IN", model.network().fan_in())
      .set("BITS", with_commas(model.encoder().bit_count()))
      .set("COUNTER_BITS", model.learning_state().value().format.bits())
      .set("CURVE", curve_section(facts))
      .set("TRADE_OFFS", trade_off_section(facts.trade_offs))
      .set("CONFUSION", confusion_section(model, facts.confusion))
      .set("USE", feature_section(model))
      .set("COSTS", cost_section(facts.costs));
  if (const std::optional<FrontEnd> front_end = FrontEnd::of(model)) {
    page.flag("signal")
        .set("ROWS", counted(facts.rows, "example"))
        .set("FEATURES", counted(model.feature_count(), "channel"))
        .set("FRAMING", text::framing_text(front_end->framing))
        .set("SPECIMENS", specimen_section(model, facts.specimens));
  }
  return page.flag("untested", facts.scored_on == "training")
      .flag("wide", model.network().is_wide())
      .flag("budget", !facts.trade_offs.empty())
      .fill("report.html");
}

}  // namespace polycirc::host
