#include <algorithm>

#include "sections.hpp"
#include "support/text.hpp"
#include "text/source_text.hpp"

namespace polycirc::host {

std::string stress_section(const Scorecard& unchanged, std::span<const Stressed> stressed) {
  text::Lines html;
  std::string headings;
  for (const Figure& figure : unchanged.main_figures())
    headings += fmt::format(R"(<th colspan="2" class="text">{}</th>)", figure.name);
  html.add(R"(<div class="wide"><table><thead><tr><th>change</th>{}</tr></thead>)", headings);
  const auto add_line = [&](const std::string& change, const Scorecard& card) {
    std::string cells;
    for (const Figure& figure : card.main_figures()) {
      cells += fmt::format(
          R"(<td>{}</td><td><div class="bar{}" style="width:{:.1f}rem"></div></td>)",
          percent(figure.share), figure.is_fault ? " fault" : "", 14 * std::max(0.0, figure.share));
    }
    html.add("<tr><th>{}</th>{}</tr>", change, cells);
  };
  add_line("as recorded", unchanged);
  for (const auto& [change, card] : stressed) add_line(change, card);
  return html.text() + "</table></div>";
}

}  // namespace polycirc::host
